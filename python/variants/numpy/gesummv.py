import numpy as np


def gesummv(
    alpha: float, beta: float, A: np.ndarray, B: np.ndarray, x: np.ndarray, y: np.ndarray
) -> None:
    y[:] = alpha * (A @ x) + beta * (B @ x)
