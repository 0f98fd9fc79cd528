"""What a `polybench burn` has seen."""

from dataclasses import dataclass

#: By field, the title of its axis.
GAUGES = {"megahertz": "clock, MHz", "celsius": "temperature, °C", "watts": "power, W"}


@dataclass(frozen=True)
class Point:
    seconds: float
    load: str
    runs: int
    operations_per_second: float
    gauges: dict[str, float]
    is_throttled: bool


@dataclass(frozen=True)
class BurntDevice:
    name: str
    summary: str
    fault: str
    tested_bytes: float
    points: list[Point]


@dataclass(frozen=True)
class Burn:
    summary: str
    cut_short: str
    devices: list[BurntDevice]
