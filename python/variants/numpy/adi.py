import numpy as np


def solved_columns(old: np.ndarray, implicit: float, explicit: float) -> np.ndarray:
    """Solves a tridiagonal system down each inner column, with 1 at both its ends."""
    new = np.ones_like(old[:, 1:-1], order="C")
    new[1:-1] = explicit * (old[1:-1, :-2] + old[1:-1, 2:]) + (1 - 2 * explicit) * old[1:-1, 1:-1]
    factors = [0.0]
    for j in range(1, len(old) - 1):
        pivot = 1 + 2 * implicit - implicit * factors[-1]
        factors.append(implicit / pivot)
        new[j] = (new[j] + implicit * new[j - 1]) / pivot
    for j in range(len(old) - 2, 0, -1):
        new[j] += factors[j] * new[j + 1]
    return new


def adi(steps: int, u: np.ndarray) -> None:
    n = len(u)
    if n < 3:
        return
    along, across = n * n / steps, n * n / steps / 2
    v = np.ones_like(u)
    for _ in range(steps):
        # v is kept transposed, so that both halves of a step are the same.
        v[1:-1] = solved_columns(u, along, across).T
        u[1:-1] = solved_columns(v, across, along).T
