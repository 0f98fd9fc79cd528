import numpy as np


def trmm(alpha: float, A: np.ndarray, B: np.ndarray) -> None:
    B += np.tril(A, -1).T @ B
    B *= alpha
