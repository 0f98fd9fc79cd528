import math

import numpy as np


def smoothed_columns(alpha: float, image: np.ndarray) -> np.ndarray:
    e, f = math.exp(-alpha), math.exp(-2 * alpha)
    k = (1 - e) ** 2 / (1 + 2 * alpha * e - math.exp(2 * alpha))
    # Two rows of zeros at each end stand for what lies outside the image.
    x = np.pad(np.ascontiguousarray(image), ((2, 2), (0, 0)))
    down, up = np.zeros_like(x), np.zeros_like(x)
    down[2:-2] = k * x[2:-2] + k * e * (alpha - 1) * x[1:-3]
    up[2:-2] = k * e * (alpha + 1) * x[3:-1] - k * f * x[4:]
    for i in range(2, len(x) - 2):
        down[i] += 2**-alpha * down[i - 1] - f * down[i - 2]
        up[-1 - i] += 2**-alpha * up[-i] - f * up[1 - i]
    both: np.ndarray = down[2:-2] + up[2:-2]
    return both


def deriche(alpha: float, imgIn: np.ndarray, imgOut: np.ndarray) -> None:
    imgOut[:] = smoothed_columns(alpha, smoothed_columns(alpha, imgIn.T).T)
