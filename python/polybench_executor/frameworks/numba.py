"""For Numba's CUDA kernels. On the CPU it takes NumPy's arrays."""

from typing import Any

from numba import cuda

from ..buffers import Buffer
from ..verdicts import Skipped
from . import Adapter

DEVICES = "cuda"


class Framework(Adapter):
    def start(self) -> None:
        if not cuda.is_available():
            raise Skipped("Numba cannot use the GPU: install numba-cuda")

    def array_of(self, buffer: Buffer) -> Any:
        return cuda.from_cuda_array_interface(buffer.interface(), sync=False)

    def store(self, value: Any, array: Any, buffer: Buffer) -> None:
        array.copy_to_device(value)
