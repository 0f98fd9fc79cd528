import numpy as np


def gramschmidt(A: np.ndarray, R: np.ndarray, Q: np.ndarray) -> None:
    columns = A.T.copy()
    for k in range(min(A.shape)):
        R[k, k] = np.linalg.norm(columns[k])
        Q[:, k] = unit = columns[k] / R[k, k]
        R[k, k + 1 :] = columns[k + 1 :] @ unit
        columns[k + 1 :] -= np.outer(R[k, k + 1 :], unit)
