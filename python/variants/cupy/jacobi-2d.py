import cupy as cp

ARRAYS = "cupy"

# One launch for each sweep. Written with + and *, a sweep would be six launches.
average = cp.ElementwiseKernel(
    "T middle, T left, T right, T below, T above",
    "T mean",
    "mean = T(0.2) * (middle + left + right + below + above)",
    "average",
)


def jacobi_2d(steps: int, A: cp.ndarray, B: cp.ndarray) -> None:
    sweeps = [
        (
            old[1:-1, 1:-1],
            old[1:-1, :-2],
            old[1:-1, 2:],
            old[2:, 1:-1],
            old[:-2, 1:-1],
            new[1:-1, 1:-1],
        )
        for old, new in ((A, B), (B, A))
    ]
    for views in sweeps * steps:
        average(*views)
