import numpy as np


def jacobi_1d(steps: int, A: np.ndarray, B: np.ndarray) -> None:
    for old, new in [(A, B), (B, A)] * steps:
        new[1:-1] = 0.33333 * (old[:-2] + old[1:-1] + old[2:])
