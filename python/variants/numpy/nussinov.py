import numpy as np


def nussinov(seq: np.ndarray, table: np.ndarray) -> None:
    """All stretches of one length at a time."""
    n = len(seq)
    # [i, d] is the best of the stretch of d + 1 bases that starts at i, or that ends at i.
    from_start, from_end = np.zeros_like(table), np.zeros_like(table)
    for d in range(2, n):
        paired = from_start[1 : n - d + 1, d - 2] + (seq[:-d] + seq[d:] == 3)
        split = from_start[: n - d, :d] + from_end[d:, d - 1 :: -1]
        from_start[: n - d, d] = from_end[d:, d] = np.maximum(paired, split.max(axis=1))
    for i in range(n):
        table[i, i:] = from_start[i, : n - i]
