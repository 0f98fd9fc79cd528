import numpy as np


def heat_3d(steps: int, A: np.ndarray, B: np.ndarray) -> None:
    for old, new in [(A, B), (B, A)] * steps:
        middle = old[1:-1, 1:-1, 1:-1]
        new[1:-1, 1:-1, 1:-1] = 0.25 * middle + 0.125 * (
            (old[2:, 1:-1, 1:-1] + old[:-2, 1:-1, 1:-1])
            + (old[1:-1, 2:, 1:-1] + old[1:-1, :-2, 1:-1])
            + (old[1:-1, 1:-1, 2:] + old[1:-1, 1:-1, :-2])
        )
