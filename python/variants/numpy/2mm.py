import numpy as np


def kernel_2mm(
    alpha: float, beta: float, A: np.ndarray, B: np.ndarray, C: np.ndarray, D: np.ndarray
) -> None:
    D *= beta
    D += alpha * (A @ B @ C)
