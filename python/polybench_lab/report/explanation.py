"""What `polybench explain` adds to a result."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Cause:
    title: str
    #: The file's name, the line's number and its text.
    place: str
    evidence: str
    advice: str


@dataclass(frozen=True)
class Work:
    """All launches of one kernel, or all copies in one direction."""

    name: str
    count: int
    seconds: float
    #: Such as its blocks or its bytes.
    figures: dict[str, float]


@dataclass(frozen=True)
class Event:
    work: Work
    stream: int
    start: float
    seconds: float


@dataclass(frozen=True)
class Explanation:
    causes: list[Cause]
    #: Name, seconds and share.
    phases: list[tuple[str, float, float]]
    #: Place and share.
    hot_lines: list[tuple[str, float]]
    works: list[Work]
    events: list[Event]
    #: Of one run: joules and watts.
    energy: tuple[float, float] | None
    #: Sentences on what passed, and on what could not be tried.
    remarks: list[str]
