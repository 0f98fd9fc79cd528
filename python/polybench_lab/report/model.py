"""What a results file holds."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from .burn import Burn
from .estimates import Timing
from .explanation import Explanation

Settings = tuple[tuple[str, int], ...]
STATUSES = ("ok", "wrong", "failed", "skipped")


@dataclass(frozen=True)
class Ceilings:
    bytes_per_second: float
    operations_per_second: dict[str, float]
    latency_seconds: float


@dataclass(frozen=True, eq=False)
class Machine:
    host: str
    #: Its name, in a sweep over several.
    node: str
    #: By back end.
    gpus: dict[str, str]
    #: By back end, or "cpu".
    ceilings: dict[str, Ceilings]
    #: All that is known of it, as text by title.
    facts: dict[str, str]


class Case(NamedTuple):
    """Times are only ever divided by others of the same case."""

    host: str
    kernel: str
    type: str
    cache: str
    seed: int
    sizes: Settings


@dataclass(eq=False)
class Result:
    file: str
    case: Case
    dataset: str
    variant: str
    #: Of each rank. 0 for a variant that has none to choose.
    threads: int
    #: 0 for a variant without ranks.
    ranks: int
    knobs: Settings
    toolchain: str
    compiler_version: str
    #: The same for the same code, case and method.
    provenance: str
    status: str
    reason: str
    machine: Machine
    device: str
    ceilings: Ceilings | None
    #: How it was compiled, checked and timed, by title.
    method: dict[str, str]
    operations: float
    compulsory_bytes: float
    seconds: Timing | None
    device_seconds: Timing | None
    copy_in: Timing | None
    copy_out: Timing | None
    bytes_sent: float
    rank_memory_bytes: float
    share_of_limit: float | None
    beats_limit: bool
    #: "none" far from every limit, where something else holds a variant back.
    bound: str
    #: Totals by event, and the ratios between them.
    counters: dict[str, float]
    #: Reasons by event.
    not_counted: dict[str, str]
    explanation: Explanation | None = None

    @property
    def time(self) -> Timing:
        assert self.seconds
        return self.seconds

    @property
    def team(self) -> tuple[int, int]:
        return self.ranks, self.threads

    @property
    def all_threads(self) -> int:
        return max(self.ranks, 1) * self.threads

    @property
    def on_gpu(self) -> bool:
        return self.device_seconds is not None

    @property
    def uses_gpu(self) -> bool:
        """Also true of code that makes its own copies, which has no time on the device."""
        return self.on_gpu or self.copy_in is not None

    @property
    def is_faulty(self) -> bool:
        return self.status in ("wrong", "failed")

    @property
    def with_copies(self) -> float | None:
        if self.seconds and self.copy_in and self.copy_out:
            return self.copy_in.value + self.seconds.value + self.copy_out.value
        return None


@dataclass(frozen=True)
class ResultsFile:
    name: str
    machine: Machine
    baseline: str
    results: list[Result]
    #: Such a file has no results.
    burn: Burn | None = None

    @property
    def machines(self) -> list[Machine]:
        """A merged file has several."""
        return list(dict.fromkeys(result.machine for result in self.results)) or [self.machine]


Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    """The keys are in the order of their first use."""
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups
