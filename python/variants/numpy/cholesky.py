import numpy as np


def cholesky(A: np.ndarray) -> None:
    lower = np.tril(A)
    A[:] = np.linalg.cholesky(lower + np.tril(lower, -1).T)
