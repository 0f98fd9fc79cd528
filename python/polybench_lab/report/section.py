"""What a page is made of."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from matplotlib.figure import Figure

from .model import Item
from .table import Table


@dataclass(frozen=True)
class Chart:
    """Drawn only when it is needed, so that one figure at a time is in memory."""

    title: str
    draw: Callable[[Figure], None]
    #: It has a paper's size and small letters, so the page enlarges it.
    is_for_print: bool = False


@dataclass(frozen=True)
class Finding:
    headline: str
    detail: str
    #: If it is a warning, the name of the section that has more.
    warns_of: str = ""


@dataclass
class Section:
    #: Of its anchor and its files.
    name: str
    title: str
    paragraphs: list[str] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    charts: list[Chart] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    #: Its tables are never folded away.
    is_alarm: bool = False


def in_pages(
    title: str, items: Sequence[Item], most: int, columns: int = 1
) -> list[tuple[str, Sequence[Item]]]:
    """As few pages as will do, evenly filled with whole rows, each with its title."""
    count, rows = math.ceil(len(items) / most), math.ceil(len(items) / columns)
    return [
        (
            title + (f" ({page + 1} of {count})" if count > 1 else ""),
            items[rows * page // count * columns : rows * (page + 1) // count * columns],
        )
        for page in range(count)
    ]


def joined(*parts: str) -> str:
    return ", ".join(filter(None, parts))
