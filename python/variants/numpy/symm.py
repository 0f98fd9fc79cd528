import numpy as np


def symm(alpha: float, beta: float, A: np.ndarray, B: np.ndarray, C: np.ndarray) -> None:
    C *= beta
    C += alpha * ((np.tril(A) + np.tril(A, -1).T) @ B)
