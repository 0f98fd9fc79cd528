import numpy as np


def trisolv(L: np.ndarray, b: np.ndarray, x: np.ndarray) -> None:
    for i in range(len(b)):
        x[i] = (b[i] - L[i, :i] @ x[:i]) / L[i, i]
