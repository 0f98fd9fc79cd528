import torch

ARRAYS = "torch:cuda"  # or "torch:cpu"


def gemm(alpha: float, beta: float, A: torch.Tensor, B: torch.Tensor, C: torch.Tensor) -> None:
    C.addmm_(A, B, beta=beta, alpha=alpha)
