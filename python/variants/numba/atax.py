import numba
import numpy as np


# With "reassoc" a sum may be vectorised.
@numba.njit(parallel=True, fastmath={"contract", "reassoc"})
def atax(A: np.ndarray, x: np.ndarray, y: np.ndarray) -> None:
    m, n = A.shape
    bands = numba.get_num_threads()
    sums = np.zeros((bands, n), A.dtype)
    for band in numba.prange(bands):
        for i in range(m * band // bands, m * (band + 1) // bands):
            dot = A.dtype.type(0)
            for j in range(n):
                dot += A[i, j] * x[j]
            for j in range(n):
                sums[band, j] += A[i, j] * dot
    y[:] = sums.sum(axis=0)
