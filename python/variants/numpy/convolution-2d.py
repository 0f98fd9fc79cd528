import numpy as np


def convolution_2d(w: np.ndarray, A: np.ndarray, B: np.ndarray) -> None:
    inner = B[1:-1, 1:-1]
    rows, cols = inner.shape
    inner[:] = 0
    for a, b in np.ndindex(w.shape):
        inner += w[a, b] * A[a : a + rows, b : b + cols]
