import numpy as np


def gemver(
    alpha: float,
    beta: float,
    u1: np.ndarray,
    v1: np.ndarray,
    u2: np.ndarray,
    v2: np.ndarray,
    y: np.ndarray,
    z: np.ndarray,
    A: np.ndarray,
    x: np.ndarray,
    w: np.ndarray,
) -> None:
    A += np.column_stack((u1, u2)) @ np.vstack((v1, v2))
    x += beta * (y @ A) + z
    w += alpha * (A @ x)
