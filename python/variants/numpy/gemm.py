import numpy as np


def gemm(alpha: float, beta: float, A: np.ndarray, B: np.ndarray, C: np.ndarray) -> None:
    C *= beta
    C += alpha * (A @ B)
