import numpy as np


def convolution_3d(w: np.ndarray, A: np.ndarray, B: np.ndarray) -> None:
    inner = B[1:-1, 1:-1, 1:-1]
    planes, rows, cols = inner.shape
    inner[:] = 0
    for a, b, c in np.ndindex(w.shape):
        inner += w[a, b, c] * A[a : a + planes, b : b + rows, c : c + cols]
