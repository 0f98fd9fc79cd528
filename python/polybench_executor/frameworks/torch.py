from typing import Any

import torch

from ..buffers import Buffer
from ..verdicts import Skipped
from . import Adapter

DEVICES = "cpu cuda"


class Framework(Adapter):
    def start(self) -> None:
        if self.on_gpu and not torch.cuda.is_available():
            raise Skipped("this PyTorch cannot use the GPU: install one that is built for CUDA")

    def array_of(self, buffer: Buffer) -> Any:
        return torch.from_dlpack(buffer)

    def store(self, value: Any, array: Any, buffer: Buffer) -> None:
        array.copy_(torch.as_tensor(value))
