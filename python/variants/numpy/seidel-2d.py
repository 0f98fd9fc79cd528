import numpy as np


def seidel_2d(steps: int, A: np.ndarray) -> None:
    """Wavefronts keep the order in which each cell sees its neighbours."""
    n = len(A)
    if n < 3:
        return
    cells = A.reshape(-1)
    neighbours = [rows * n + cols for rows in (-1, 0, 1) for cols in (-1, 0, 1)]
    # Cells with the same 2i + j do not depend on each other, and lie n - 2 apart in memory.
    fronts = []
    for front in range(3, 3 * (n - 2) + 1):
        top, bottom = max(1, (front - n + 3) // 2), min(n - 2, (front - 1) // 2)
        first, end = front + top * (n - 2), front + bottom * (n - 2) + 1
        fronts.append([cells[first + at : end + at : n - 2] for at in neighbours])
    for views in fronts * steps:
        views[4][:] = sum(views) / 9
