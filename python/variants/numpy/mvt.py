import numpy as np


def mvt(A: np.ndarray, y_1: np.ndarray, y_2: np.ndarray, x1: np.ndarray, x2: np.ndarray) -> None:
    x1 += A @ y_1
    x2 += y_2 @ A
