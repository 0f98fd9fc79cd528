import torch
import triton
import triton.language as tl

ARRAYS = "torch:cuda"
TILE, DEPTH = 64, 16


@triton.jit
def multiply(
    A: tl.tensor,
    B: tl.tensor,
    product: tl.tensor,
    m: int,
    n: int,
    depth: int,
    TILE: tl.constexpr,
    DEPTH: tl.constexpr,
) -> None:
    across = tl.cdiv(n, TILE)
    i = (tl.program_id(0) // across * TILE + tl.arange(0, TILE)).to(tl.int64)[:, None]
    j = (tl.program_id(0) % across * TILE + tl.arange(0, TILE))[None, :]
    sums = tl.zeros((TILE, TILE), A.dtype.element_ty)
    for done in range(0, depth, DEPTH):
        k = (done + tl.arange(0, DEPTH)).to(tl.int64)
        a = tl.load(A + i * depth + k[None, :], (i < m) & (k[None, :] < depth), 0)
        b = tl.load(B + k[:, None] * n + j, (k[:, None] < depth) & (j < n), 0)
        # By default floats would be multiplied in TF32.
        sums = tl.dot(a, b, sums, input_precision="ieee", out_dtype=A.dtype.element_ty)
    tl.store(product + i * n + j, sums, (i < m) & (j < n))


def gemm(alpha: float, beta: float, A: torch.Tensor, B: torch.Tensor, C: torch.Tensor) -> None:
    (m, n), product = C.shape, torch.empty_like(C)
    tiles = triton.cdiv(m, TILE) * triton.cdiv(n, TILE)
    multiply[(tiles,)](A, B, product, m, n, A.shape[1], TILE, DEPTH)
    # Triton would round these two scalars to float32.
    C.mul_(beta).add_(product, alpha=alpha)
