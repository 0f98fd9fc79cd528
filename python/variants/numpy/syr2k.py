import numpy as np


def syr2k(alpha: float, beta: float, A: np.ndarray, B: np.ndarray, C: np.ndarray) -> None:
    product = A @ B.T
    np.copyto(C, alpha * (product + product.T) + beta * C, where=np.tri(len(C), dtype=bool))
