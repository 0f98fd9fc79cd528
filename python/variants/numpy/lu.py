import numpy as np


def lu(A: np.ndarray) -> None:
    """Doolittle's order: a row of U and then a column of L, each from one product."""
    for k in range(len(A)):
        A[k, k:] -= A[k, :k] @ A[:k, k:]
        A[k + 1 :, k] -= A[k + 1 :, :k] @ A[:k, k]
        A[k + 1 :, k] /= A[k, k]
