import numpy as np


def bicg(A: np.ndarray, p: np.ndarray, r: np.ndarray, s: np.ndarray, q: np.ndarray) -> None:
    s[:] = r @ A
    q[:] = A @ p
