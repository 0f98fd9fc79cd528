"""The executor's arrays, in the forms in which frameworks take memory without a copy."""

import ctypes
import math
from dataclasses import dataclass
from typing import Any

#: By the harness's names: DLPack's code for the kind, the bytes, and NumPy's name.
TYPES = {
    "double": (2, 8, "float64"),
    "float": (2, 4, "float32"),
    "int": (0, 4, "int32"),
    "char": (0, 1, "int8"),
}
DLPACK_CPU, DLPACK_CUDA = 1, 2


class ManagedTensor(ctypes.Structure):
    """DLPack's DLManagedTensor."""

    _fields_ = (
        ("data", ctypes.c_void_p),
        ("device_type", ctypes.c_int32),
        ("device_id", ctypes.c_int32),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("byte_offset", ctypes.c_uint64),
        ("manager_ctx", ctypes.c_void_p),
        ("deleter", ctypes.c_void_p),
    )


new_capsule = ctypes.PYFUNCTYPE(
    ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p
)(("PyCapsule_New", ctypes.pythonapi))
CAPSULE_NAME = b"dltensor"
#: The memory stays the executor's. A deleter may be called from any thread, so it is one in C.
DOES_NOTHING = ctypes.cast(ctypes.CDLL(None).getpid, ctypes.c_void_p)
#: A framework reads its tensor again when it drops an array, however late that is.
lent_tensors: list[ManagedTensor] = []


@dataclass(frozen=True)
class Buffer:
    name: str
    is_output: bool
    type: str
    address: int
    shape: tuple[int, ...]
    #: None on the host.
    gpu: int | None

    @property
    def dtype(self) -> str:
        return TYPES[self.type][2]

    @property
    def nbytes(self) -> int:
        return math.prod(self.shape) * TYPES[self.type][1]

    def interface(self) -> dict[str, Any]:
        """NumPy's and CUDA's array interfaces have the same fields."""
        typestr = f"<{self.dtype[0]}{TYPES[self.type][1]}"
        return {
            "shape": self.shape,
            "typestr": typestr,
            "data": (self.address, False),
            "version": 3,
        }

    def __dlpack_device__(self) -> tuple[int, int]:
        return (DLPACK_CPU, 0) if self.gpu is None else (DLPACK_CUDA, self.gpu)

    def __dlpack__(self, **_: object) -> Any:
        """The device is idle before a run, so the taker's stream has nothing to wait for."""
        code, size, _name = TYPES[self.type]
        numbers = ctypes.c_int64 * (rank := len(self.shape))
        strides = numbers(*(math.prod(self.shape[axis + 1 :]) for axis in range(rank)))
        tensor = ManagedTensor(
            self.address, *self.__dlpack_device__(), rank, code, 8 * size, 1,
            numbers(*self.shape), strides, 0, None, DOES_NOTHING,
        )  # fmt: skip
        lent_tensors.append(tensor)
        return new_capsule(ctypes.addressof(tensor), CAPSULE_NAME, None)
