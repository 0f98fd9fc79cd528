"""The look that all figures share."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import NullLocator
from matplotlib.transforms import ScaledTranslation, Transform

from .model import Result, grouped
from .section import in_pages
from .study import Study
from .text import seconds_text, short_names, shortened

WIDTH_INCHES = 10.0
LABEL_WIDTH = 48
GUIDE_COLOUR = "#666666"
#: More than this cannot be told apart by colour and shape.
MOST_SERIES = 12

SETTINGS: dict[Any, Any] = {
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.titley": 1.0,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#dddddd",
    "grid.linewidth": 0.6,
    "legend.frameon": False,
    "lines.linewidth": 1.3,
    # A dollar sign in a name is no formula.
    "text.parse_math": False,
    "svg.hashsalt": "polybench",
    "pdf.fonttype": 42,
}


def look_of(study: Study, result: Result, size: float = 5.5) -> dict[str, Any]:
    colour, marker = study.look(result)
    return {
        "color": colour,
        "marker": marker,
        "markersize": 1.5 * size if marker in "*12" else size,
        # Yellow needs an outline on white.
        "markeredgecolor": GUIDE_COLOUR if result.variant == "opencl" else colour,
    }


def raised(axes: Axes, points: float) -> Transform:
    """The coordinates of the data, moved up."""
    return axes.transData + ScaledTranslation(0, points / 72, axes.figure.dpi_scale_trans)


def in_legible_parts(study: Study, results: list[Result]) -> list[tuple[str, list[Result]]]:
    """Splits results among figures, by series. Each part has a name, unless it is the only one."""
    series = list(dict.fromkeys(study.series[r] for r in study.in_legend_order(results)))
    if len(series) <= MOST_SERIES:
        return [("", results)]
    names = {
        each: name for name, part in in_pages("variants", series, MOST_SERIES) for each in part
    }
    parts = grouped(results, lambda result: names[study.series[result]])
    return [(name, parts[name]) for name in dict.fromkeys(names.values())]


def series_keys(study: Study, results: Iterable[Result]) -> dict[str, Artist]:
    """The legend's entries, with the threads where a series has only one count of them."""
    threads: dict[object, set[int]] = {}
    first: dict[object, Result] = {}
    for result in study.in_legend_order(results):
        first.setdefault(study.series[result], result)
        threads.setdefault(study.series[result], set()).add(result.threads)
    return {
        study.label(result, len(threads[series]) == 1): Line2D(
            [], [], linestyle="", **look_of(study, result)
        )
        for series, result in first.items()
    }


def lay_out(figure: Figure, title: str, keys: dict[str, Artist], body_inches: float) -> None:
    """Sizes the figure, and puts its title and legend above the room for the axes."""
    # A legend leaves out labels that start with an underscore, so these start with a space.
    labels = [" " + label for label in short_names(keys, LABEL_WIDTH)]
    columns = max(1, min(len(labels), 135 // (max(map(len, labels), default=0) + 7)))
    title_inches, line_inches = 0.35, 0.19
    head_inches = title_inches + line_inches * math.ceil(len(labels) / columns) + 0.1
    height = head_inches + body_inches
    figure.set_size_inches(WIDTH_INCHES, height)
    figure.set_layout_engine(
        "constrained", h_pad=0.07, w_pad=0.08, rect=(0, 0, 1, body_inches / height)
    )
    figure.text(
        0.5, 1 - 0.1 / height, shortened(title, 105), ha="center", va="top", size=11, weight="bold"
    )
    if keys:
        place = (0.5, 1 - (title_inches - 0.08) / height)
        figure.legend(
            keys.values(),
            labels,
            loc="upper center",
            bbox_to_anchor=place,
            ncols=columns,
            handletextpad=0.3,
        )


def panels(
    figure: Figure, title: str, keys: dict[str, Artist], count: int, columns: int
) -> list[Axes]:
    columns = min(columns, count)
    rows = math.ceil(count / columns)
    lay_out(figure, title, keys, rows * min(4.2, 0.4 + 0.68 * WIDTH_INCHES / columns))
    grid = figure.add_gridspec(rows, columns)
    return [figure.add_subplot(grid[number]) for number in range(count)]


def log_ticks(low: float, high: float, most: int) -> list[float]:
    decades = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    for steps in ((1, 1.5, 2, 3, 5, 7), (1, 2, 5), (1, 3), (1,)):
        ticks = [
            tick
            for decade in decades
            for step in steps
            if low <= (tick := step * 10.0**decade) <= high
        ]
        if len(ticks) <= most:
            return ticks
    stride = math.ceil(len(ticks) / most)
    return [tick for tick in ticks if round(math.log10(tick)) % stride == 0]


def plain_tick(value: float) -> str:
    return f"{value:,.0f}" if 1000 <= value < 1e7 else f"{value:.3g}"


def ratio_tick(value: float) -> str:
    return f"{value / 1000:g}k×" if 1e4 <= value < 1e6 else f"{value:g}×"


def time_tick(seconds: float) -> str:
    number, unit = seconds_text(seconds).split()
    return f"{float(number):g} {unit}" if seconds else "0"


def log_axis(
    axes: Axes,
    which: Literal["x", "y"],
    values: Sequence[float],
    label: Callable[[float], str] = plain_tick,
    most_ticks: int = 12,
    has_margin: bool = True,
) -> None:
    margin = max(1.25, (max(values) / min(values)) ** 0.04) if has_margin else 1
    low, high = min(values) / margin, max(values) * margin
    axes.set(**{f"{which}scale": "log", f"{which}lim": (low, high)})
    axis = axes.xaxis if which == "x" else axes.yaxis
    ticks = log_ticks(low, high, most_ticks)
    axis.set_ticks(ticks, [label(tick) for tick in ticks])
    # They would take most of the time of drawing.
    axis.set_minor_locator(NullLocator())
    axis.grid(True)
