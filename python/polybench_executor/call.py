"""Calls a variant's function with a case's arrays, and stores what it returns."""

import inspect
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from .buffers import Buffer
from .frameworks import Adapter
from .verdicts import Failed, Wrong


def take_anything(**_: object) -> None:
    """A call of this brings the interpreter back into the caches."""


class Call:
    def __init__(
        self,
        function: Callable[..., Any],
        adapter: Adapter,
        buffers: list[Buffer],
        numbers: dict[str, float],
    ) -> None:
        self.function, self.adapter, self.numbers = function, adapter, numbers
        self.buffers = {buffer.name: buffer for buffer in buffers}
        self.outputs = [buffer.name for buffer in buffers if buffer.is_output]
        self.parameters = []
        known = [*self.buffers, *numbers]
        for name, parameter in inspect.signature(function).parameters.items():
            if name in known:
                self.parameters.append(name)
            elif parameter.default is parameter.empty and "VAR" not in parameter.kind.name:
                raise Failed(
                    f"its parameter {name} is not one of the kernel's. It has {', '.join(known)}"
                )

    def bind(self) -> None:
        """Before each run, since a framework may remember what an array has held."""
        self.returned = None
        self.rehearse = partial(take_anything)
        self.arrays = {name: self.adapter.array_of(it) for name, it in self.buffers.items()}
        values = self.numbers | self.arrays
        self.bound = partial(self.function, **{name: values[name] for name in self.parameters})
        self.rehearse = partial(take_anything, **self.bound.keywords)

    def run(self) -> None:
        # It is kept, so that freeing it is no part of the run.
        self.returned = self.bound()
        if self.returned is not None:
            for name, value in self.by_name(self.returned).items():
                self.store(name, value)

    def by_name(self, returned: Any) -> Mapping[str, Any]:
        if isinstance(returned, dict):
            values = returned
        else:
            listed = returned if isinstance(returned, tuple | list) else (returned,)
            values = dict(zip(self.outputs, listed, strict=False))
            if len(listed) != len(self.outputs):
                raise Failed(
                    f"it returns {len(listed)} values. Return nothing, or the outputs in this "
                    f"order: {', '.join(self.outputs)}"
                )
        if unknown := [name for name in values if name not in self.buffers]:
            raise Failed(
                f"it returns {unknown[0]!r}, and the outputs are {', '.join(self.outputs)}"
            )
        return values

    def store(self, name: str, value: Any) -> None:
        if value is self.arrays[name]:
            return
        buffer = self.buffers[name]
        if not hasattr(value, "shape") or not hasattr(value, "dtype"):
            raise Failed(f"it returns a {type(value).__name__} for {name}, and not an array")
        if tuple(value.shape) != buffer.shape:
            raise Wrong(f"it returns {name} in the shape {tuple(value.shape)}, not {buffer.shape}")
        if (dtype := str(value.dtype).rpartition(".")[2]) != buffer.dtype:
            raise Wrong(f"it returns {name} in {dtype}, and this case needs {buffer.dtype}")
        self.adapter.store(value, self.arrays[name], buffer)
