from types import SimpleNamespace
from typing import Any

import numpy as np

from ..buffers import Buffer
from . import Adapter

DEVICES = "cpu"


class Framework(Adapter):
    def array_of(self, buffer: Buffer) -> Any:
        # An array from DLPack would be read-only.
        return np.asarray(SimpleNamespace(__array_interface__=buffer.interface()))
