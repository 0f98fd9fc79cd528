import numpy as np


def durbin(r: np.ndarray, y: np.ndarray) -> None:
    y[0] = reflection = -r[0]
    error = 1
    for k in range(1, len(r)):
        error *= 1 - reflection * reflection
        reflection = -(r[k] + r[:k][::-1] @ y[:k]) / error
        y[:k] += reflection * y[:k][::-1]
        y[k] = reflection
