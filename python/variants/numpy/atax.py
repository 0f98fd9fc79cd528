import numpy as np


def atax(A: np.ndarray, x: np.ndarray, y: np.ndarray) -> None:
    y[:] = (A @ x) @ A
