import numpy as np


def syrk(alpha: float, beta: float, A: np.ndarray, C: np.ndarray) -> None:
    np.copyto(C, alpha * (A @ A.T) + beta * C, where=np.tri(len(C), dtype=bool))
