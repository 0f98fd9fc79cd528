import torch
import triton
import triton.language as tl

ARRAYS = "torch:cuda"
BLOCK = 512


@triton.jit
def sweep(old: tl.tensor, new: tl.tensor, n: int, BLOCK: tl.constexpr) -> None:
    j = 1 + tl.program_id(1) * BLOCK + tl.arange(0, BLOCK)
    at, inside = (1 + tl.program_id(0)).to(tl.int64) * n + j, j < n - 1
    total = tl.load(old + at, inside) + tl.load(old + at - 1, inside)
    total += tl.load(old + at + 1, inside)
    total += tl.load(old + at + n, inside)
    total += tl.load(old + at - n, inside)
    tl.store(new + at, total * tl.full((), 0.2, total.dtype), inside)


def jacobi_2d(steps: int, A: torch.Tensor, B: torch.Tensor) -> None:
    if (n := len(A)) < 3:
        return
    launch = sweep[(n - 2, triton.cdiv(n - 2, BLOCK))]
    for old, new in [(A, B), (B, A)] * steps:
        launch(old, new, n, BLOCK)
