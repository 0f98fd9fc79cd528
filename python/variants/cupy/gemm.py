import cupy as cp

ARRAYS = "cupy"


def gemm(alpha: float, beta: float, A: cp.ndarray, B: cp.ndarray, C: cp.ndarray) -> None:
    C *= beta
    C += alpha * (A @ B)
