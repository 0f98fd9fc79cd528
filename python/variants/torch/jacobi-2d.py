import torch

ARRAYS = "torch:cuda"  # or "torch:cpu"


def jacobi_2d(steps: int, A: torch.Tensor, B: torch.Tensor) -> None:
    for old, new in [(A, B), (B, A)] * steps:
        new[1:-1, 1:-1] = 0.2 * (
            old[1:-1, 1:-1] + old[1:-1, :-2] + old[1:-1, 2:] + old[2:, 1:-1] + old[:-2, 1:-1]
        )
