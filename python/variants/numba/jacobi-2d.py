import numba
import numpy as np


@numba.njit(parallel=True)
def sweep(old: np.ndarray, new: np.ndarray) -> None:
    fifth = old.dtype.type(0.2)
    for i in numba.prange(1, len(old) - 1):
        above, row, below = old[i - 1], old[i], old[i + 1]
        for j in range(len(old) - 2):
            new[i, j + 1] = fifth * (row[j + 1] + row[j] + row[j + 2] + below[j + 1] + above[j + 1])


@numba.njit
def jacobi_2d(steps: int, A: np.ndarray, B: np.ndarray) -> None:
    for _ in range(steps):
        sweep(A, B)
        sweep(B, A)
