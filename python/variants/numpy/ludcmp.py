import numpy as np


def ludcmp(A: np.ndarray, b: np.ndarray, x: np.ndarray) -> None:
    for k in range(len(A)):
        A[k, k:] -= A[k, :k] @ A[:k, k:]
        A[k + 1 :, k] -= A[k + 1 :, :k] @ A[:k, k]
        A[k + 1 :, k] /= A[k, k]
    for i in range(len(A)):
        x[i] = b[i] - A[i, :i] @ x[:i]
    for i in reversed(range(len(A))):
        x[i] = (x[i] - A[i, i + 1 :] @ x[i + 1 :]) / A[i, i]
