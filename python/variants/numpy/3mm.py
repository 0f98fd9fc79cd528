import numpy as np


def kernel_3mm(A: np.ndarray, B: np.ndarray, C: np.ndarray, D: np.ndarray, G: np.ndarray) -> None:
    np.matmul(A @ B, C @ D, out=G)
