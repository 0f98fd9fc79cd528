from typing import Any

import jax

from ..buffers import Buffer
from ..verdicts import Skipped, Wrong
from . import Adapter

DEVICES = "cpu cuda"


class Framework(Adapter):
    def start(self) -> None:
        jax.config.update("jax_platforms", "cuda,cpu" if self.on_gpu else "cpu")
        try:
            jax.devices("cuda" if self.on_gpu else "cpu")
        except RuntimeError:
            raise Skipped("this JAX cannot use the GPU: install jax[cuda13]") from None

    def array_of(self, buffer: Buffer) -> Any:
        if jax.dtypes.canonicalize_dtype(buffer.dtype) != buffer.dtype:
            raise Wrong(
                "JAX computes in float32 by default, and this case is in double. Add the line "
                'jax.config.update("jax_enable_x64", True), or give --type float'
            )
        return jax.dlpack.from_dlpack(buffer, copy=False)

    def store(self, value: Any, array: Any, buffer: Buffer) -> None:
        # Its arrays cannot be written, and this one must live until the device has copied it.
        self.source = jax.device_put(value, array.device).block_until_ready()
        self.copy(buffer.address, self.source.unsafe_buffer_pointer(), buffer.nbytes)
