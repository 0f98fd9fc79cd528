"""Typed access to JSON that may hold anything."""

import unicodedata
from typing import Any

import numpy as np

from .estimates import Timing
from .model import Settings
from .text import printable

# Far beyond anything measured, and near enough for ratios of such numbers to stay finite.
SMALLEST, LARGEST = 1e-30, 1e30


class Damage(Exception):
    """Its text says which field is at fault."""


def compact_samples(members: dict[str, Any]) -> dict[str, Any]:
    """A hook for the JSON parser: in lists, samples would take four times the memory."""
    samples = members.get("samples")
    if isinstance(samples, list) and set(map(type, samples)) <= {float, int}:
        members["samples"] = np.array(samples, dtype=np.float64)
    return members


def is_partition(sizes: list[Any], total: int) -> bool:
    are_whole = all(type(size) in (int, float) and size >= 1 and size % 1 == 0 for size in sizes)
    return are_whole and sum(sizes) in (0, total)


class Fields:
    """A JSON object. A field that is null or absent takes its default, if it has one."""

    def __init__(self, members: object, name: str = "it") -> None:
        if not isinstance(members, dict):
            raise Damage(f"{name} is not an object")
        self.members = {printable(key): value for key, value in members.items()}

    def has(self, name: str) -> bool:
        return self.members.get(name) is not None

    def names(self) -> list[str]:
        """Sorted, because an editor may have changed their order."""
        return sorted(self.members)

    def value(self, name: str, default: object = None) -> object:
        if not self.has(name) and default is None:
            raise Damage(f"'{name}' is missing")
        return self.members[name] if self.has(name) else default

    def part(self, name: str) -> "Fields":
        return Fields(self.value(name, {}), f"'{name}'")

    def text(self, name: str, default: str | None = None) -> str:
        return " ".join(self.lines(name, default))

    def lines(self, name: str, default: str | None = None) -> list[str]:
        value = self.value(name, default)
        if not isinstance(value, str):
            raise Damage(f"'{name}' is not text")
        return [printable(line) for line in unicodedata.normalize("NFC", value).splitlines()]

    def number(self, name: str, default: float | None = None, least: float = 0) -> float:
        value = self.value(name, default)
        if isinstance(value, bool) or not isinstance(value, int | float):
            raise Damage(f"'{name}' is not a number")
        if not least <= value <= LARGEST:
            raise Damage(f"'{name}' is out of range")
        return value

    def whole_number(self, name: str, default: int | None = None, least: float = 0) -> int:
        value = self.number(name, default, least)
        if value != int(value):
            raise Damage(f"'{name}' is not a whole number")
        return int(value)

    def settings(self, name: str) -> Settings:
        part = self.part(name)
        return tuple((key, part.whole_number(key, least=-LARGEST)) for key in part.names())

    def timing(self, name: str, may_be_zero: bool = False) -> Timing | None:
        if not self.has(name):
            return None
        samples = self.part(name).members.get("samples")
        if not isinstance(samples, np.ndarray) or samples.size == 0:
            raise Damage(f"'{name}' has no list of samples")
        if not (samples.min() >= (0 if may_be_zero else SMALLEST) and samples.max() <= LARGEST):
            raise Damage(f"'{name}' has an impossible sample")
        blocks = [] if may_be_zero else self.part(name).value("blocks", [])
        if not isinstance(blocks, list) or not is_partition(blocks, samples.size):
            raise Damage(f"the blocks of '{name}' do not match its samples")
        return Timing.of(samples, tuple(map(int, blocks)), self.text("secret", ""))
