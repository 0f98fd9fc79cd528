"""One adapter for each framework, in a file that is named after its module.

DEVICES has those of "cpu" and "cuda" that it serves, with the default first. PACKAGE is what pip
installs, if that has another name. Both are read without importing the file.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..buffers import Buffer


@dataclass
class Adapter:
    on_gpu: bool
    #: To an address, from an address, so many bytes. All on the variant's device.
    copy: Callable[[int, int, int], None]

    def start(self) -> None:
        """Raises Skipped if the framework cannot use the device."""

    def array_of(self, buffer: Buffer) -> Any:
        """It must be the buffer's own memory: the inputs arrive only afterwards."""
        raise NotImplementedError

    def store(self, value: Any, array: Any, buffer: Buffer) -> None:
        """Copies what the function has returned to an output."""
        array[...] = value
