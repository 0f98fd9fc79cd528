import numba
import numpy as np


@numba.njit(parallel=True, fastmath={"contract"})
def gemm(alpha: float, beta: float, A: np.ndarray, B: np.ndarray, C: np.ndarray) -> None:
    for i in numba.prange(C.shape[0]):
        sums = np.zeros_like(C[i])
        for k in range(A.shape[1]):
            for j in range(C.shape[1]):
                sums[j] += A[i, k] * B[k, j]
        for j in range(C.shape[1]):
            C[i, j] = alpha * sums[j] + beta * C[i, j]
