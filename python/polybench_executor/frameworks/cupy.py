from typing import Any

import cupy

from ..buffers import Buffer
from . import Adapter

DEVICES = "cuda"
PACKAGE = "cupy-cuda13x, or cupy-cuda12x for CUDA 12"


class Framework(Adapter):
    def array_of(self, buffer: Buffer) -> Any:
        return cupy.from_dlpack(buffer)

    def store(self, value: Any, array: Any, buffer: Buffer) -> None:
        array[...] = cupy.asarray(value)
