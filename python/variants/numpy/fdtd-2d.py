import numpy as np


def fdtd_2d(fict: np.ndarray, ex: np.ndarray, ey: np.ndarray, hz: np.ndarray) -> None:
    for source in fict:
        ey[0] = source
        ey[1:] -= 0.5 * (hz[1:] - hz[:-1])
        ex[:, 1:] -= 0.5 * (hz[:, 1:] - hz[:, :-1])
        hz[:-1, :-1] -= 0.7 * (ex[:-1, 1:] - ex[:-1, :-1] + ey[1:, :-1] - ey[:-1, :-1])
