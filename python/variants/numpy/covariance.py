import numpy as np


def covariance(data: np.ndarray, cov: np.ndarray) -> None:
    data -= data.mean(axis=0)
    cov[:] = data.T @ data / (len(data) - 1)
