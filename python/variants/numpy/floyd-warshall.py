import numpy as np


def floyd_warshall(path: np.ndarray) -> None:
    for k in range(len(path)):
        np.minimum(path, np.add.outer(path[:, k], path[k]), out=path)
