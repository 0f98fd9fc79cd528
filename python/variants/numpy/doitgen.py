import numpy as np


def doitgen(C4: np.ndarray, A: np.ndarray) -> None:
    A[:] = (A.reshape(-1, len(C4)) @ C4).reshape(A.shape)
