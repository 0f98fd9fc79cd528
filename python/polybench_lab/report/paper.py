"""What the figures for papers share. They are laid out in inches, to be printed at their size."""

import textwrap
from collections.abc import Collection, Iterable
from functools import lru_cache

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from .estimates import Estimate

#: One column, and both, in the two-column styles of the ACM and the IEEE.
COLUMN_INCHES, PAGE_INCHES = 3.33, 7.0
TEXT_POINTS, SMALL_POINTS = 7, 6
LINE_INCHES = 0.115
MARGIN_INCHES = 0.04
INK, FAINT_INK, ALARM = "#1a1a1a", "#666666", "#c00000"


@lru_cache(maxsize=4096)
def text_inches(text: str, points: float = TEXT_POINTS) -> float:
    font = FontProperties(family="DejaVu Sans", size=points)
    return float(text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]) / 72


def widest(texts: Iterable[str], points: float = TEXT_POINTS) -> float:
    return max((text_inches(text, points) for text in texts), default=0)


def letters_in(inches: float) -> int:
    """About how many fit."""
    return int(inches * 72 / (0.56 * TEXT_POINTS))


def chosen_width(asked: float | None, needed: float) -> float:
    return asked or (COLUMN_INCHES if needed <= COLUMN_INCHES else PAGE_INCHES)


def value_text(ratio: float) -> str:
    """A speed-up in about four characters."""
    if not 1e-3 <= ratio < 1e5:
        return f"{ratio:.0e}".replace("e-0", "e-").replace("e+0", "e")
    decimals = 3 if ratio < 0.0095 else 2 if ratio < 9.995 else 1 if ratio < 99.95 else 0
    return f"{ratio:.{decimals}f}"


def span_of(speedups: Collection[Estimate]) -> tuple[float, float]:
    """What an axis has to show. One wild interval is cut off, or it would flatten all bars."""
    low = max(min(s.low for s in speedups), min(s.value for s in speedups) / 2)
    high = min(max(s.high for s in speedups), max(s.value for s in speedups) * 2)
    return min(1, low), max(1.5, high)


def start(figure: Figure, width: float, body_inches: float, footnote: str) -> None:
    """Sizes the figure, with the footnote below its body."""
    lines = textwrap.wrap(footnote, int(width * 72 / (0.55 * SMALL_POINTS)))
    figure.set_size_inches(width, body_inches + 0.1 * len(lines) + 2 * MARGIN_INCHES)
    figure.text(
        MARGIN_INCHES,
        MARGIN_INCHES,
        "\n".join(lines),
        transform=figure.dpi_scale_trans,
        size=SMALL_POINTS,
        color=FAINT_INK,
        va="bottom",
    )


def add_axes(figure: Figure, left: float, top: float, width: float, height: float) -> Axes:
    across, down = figure.get_size_inches()
    axes = figure.add_axes(
        (left / across, 1 - (top + height) / down, width / across, height / down)
    )
    axes.tick_params(labelsize=TEXT_POINTS, length=2, width=0.5, pad=2)
    for spine in axes.spines.values():
        spine.set_linewidth(0.5)
    return axes
