import numpy as np


def correlation(data: np.ndarray, corr: np.ndarray) -> None:
    data -= data.mean(axis=0)
    deviation = np.sqrt(np.mean(data * data, axis=0))
    deviation[deviation <= 0.1] = 1
    data /= len(data) ** 0.5 * deviation
    np.matmul(data.T, data, out=corr)
    np.fill_diagonal(corr, 1)
