import torch

ARRAYS = "torch:cuda"  # or "torch:cpu"


def atax(A: torch.Tensor, x: torch.Tensor, y: torch.Tensor) -> None:
    torch.mv(A.T, A @ x, out=y)
