import torch
import triton
import triton.language as tl

ARRAYS = "torch:cuda"
ROWS, COLS = 16, 256


@triton.jit
def add_band(
    A: tl.tensor, x: tl.tensor, y: tl.tensor, m: int, n: int, ROWS: tl.constexpr, COLS: tl.constexpr
) -> None:
    """The second pass over a band of rows finds it in the cache."""
    i = (tl.program_id(0) * ROWS + tl.arange(0, ROWS)).to(tl.int64)[:, None]
    terms = tl.zeros((ROWS, COLS), A.dtype.element_ty)
    for done in range(0, n, COLS):
        j = (done + tl.arange(0, COLS))[None, :]
        terms += tl.load(A + i * n + j, (i < m) & (j < n), 0) * tl.load(x + j, j < n, 0)
    dots = tl.sum(terms, axis=1)[:, None]
    for done in range(0, n, COLS):
        cols = done + tl.arange(0, COLS)
        a = tl.load(A + i * n + cols[None, :], (i < m) & (cols[None, :] < n), 0)
        tl.atomic_add(y + cols, tl.sum(a * dots, axis=0), cols < n, sem="relaxed")


def atax(A: torch.Tensor, x: torch.Tensor, y: torch.Tensor) -> None:
    y.zero_()
    add_band[(triton.cdiv(len(A), ROWS),)](A, x, y, *A.shape, ROWS, COLS, num_warps=8)
