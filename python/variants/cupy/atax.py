import cupy as cp

ARRAYS = "cupy"


def atax(A: cp.ndarray, x: cp.ndarray, y: cp.ndarray) -> None:
    cp.matmul(A @ x, A, out=y)
