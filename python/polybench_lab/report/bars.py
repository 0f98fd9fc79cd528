"""Grouped bars: a group for each case, and a last one for the geometric means."""

import itertools
import math
from collections.abc import Sequence
from functools import partial
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle

from . import paper, style
from .comparison import GAPS, Comparison
from .model import Case
from .section import Chart, in_pages
from .text import short_names, shortened
from .tips import add_tip

#: Widths in inches. The bar of a mean has room for its value.
LEAST_BAR, WIDEST_BAR, MEAN_BAR, LEAST_GROUP = 0.038, 0.16, 0.095, 0.14
GAP_INCHES, AXIS_INCHES = 0.045, 0.56
LEAST_BAND, TALLEST_BAND = 0.9, 1.3
#: Of all bands with their names, so that a caption still fits on the page.
MOST_INCHES = 8.3
NAME_LETTERS = 44
GAP_LOOKS: dict[str, dict[str, Any]] = {
    "wrong": {"marker": "x", "color": paper.ALARM, "markersize": 3.4, "markeredgewidth": 1},
    "failed": {"marker": "^", "color": paper.ALARM, "markersize": 4, "markeredgewidth": 0},
    "missing": {
        "marker": "o",
        "color": paper.FAINT_INK,
        "markersize": 2.4,
        "markeredgewidth": 0.5,
        "fillstyle": "none",
    },
}
MEAN_TITLE = "geomean"


def group_inches(comparison: Comparison) -> float:
    return max(LEAST_GROUP, LEAST_BAR * len(comparison.rivals) + GAP_INCHES)


def mean_inches(comparison: Comparison) -> float:
    return MEAN_BAR * len(comparison.rivals) + 2 * GAP_INCHES


def cases_in(comparison: Comparison, width: float, bands: int) -> int:
    """How many fit in so many bands, of which the last also holds the means."""
    room, group = width - AXIS_INCHES - paper.MARGIN_INCHES, group_inches(comparison)
    in_last = max(0, int((room - mean_inches(comparison)) / group))
    return (bands - 1) * int(room / group) + in_last


def draw_gap(axes: Axes, x: float, width: float, gap: str) -> None:
    if gap != "missing":
        axes.axvspan(x - width / 2, x + width / 2, color=paper.ALARM, alpha=0.13, linewidth=0)
    axes.plot([x], [1], linestyle="", transform=style.raised(axes, 3.5), **GAP_LOOKS[gap])


def write_above(axes: Axes, x: float, y: float, text: str, rotation: int = 0) -> None:
    axes.text(
        x,
        max(y, 1),
        text,
        transform=style.raised(axes, 1.5),
        size=paper.SMALL_POINTS,
        rotation=rotation,
        rotation_mode="anchor",
        ha="left" if rotation else "center",
        va="center_baseline" if rotation else "bottom",
    )


def draw_bar(axes: Axes, x: float, width: float, value: float, colour: str) -> None:
    bar = Rectangle((x - width / 2, 1), width, value - 1, fc=colour, ec=paper.INK, lw=0.25)
    axes.add_artist(bar)


def draw_group(axes: Axes, comparison: Comparison, case: Case, middle: float, room: float) -> None:
    count = len(comparison.rivals)
    width = min(WIDEST_BAR, (room - max(GAP_INCHES, 0.16 * room)) / count)
    _, highest = paper.span_of(comparison.speedups.values())
    for number, series in enumerate(comparison.rivals):
        x = middle + width * (number - (count - 1) / 2)
        add_tip(axes, (x - width / 2, x + width / 2), axes.get_ylim(), comparison.tip(case, series))
        if not (speedup := comparison.speedup(case, series)):
            draw_gap(axes, x, width, comparison.gap(case, series))
            continue
        draw_bar(axes, x, width, speedup.value, comparison.study.looks[series].colour)
        end = min(speedup.high, highest)
        if speedup.low < speedup.high:
            axes.plot([x, x], [speedup.low, end], color=paper.INK, linewidth=0.5)
        mark = comparison.mark(case, series)
        if width >= MEAN_BAR:
            write_above(axes, x, end, paper.value_text(speedup.value) + mark, rotation=90)
        elif mark:
            write_above(axes, x, end, mark)


def draw_means(axes: Axes, comparison: Comparison, left: float, room: float) -> None:
    axes.axvspan(left, left + room, color="#eeeeee", linewidth=0, zorder=0)
    count = len(comparison.rivals)
    width = min(WIDEST_BAR, (room - 2 * GAP_INCHES) / count)
    for number, series in enumerate(comparison.rivals):
        x = left + room / 2 + width * (number - (count - 1) / 2)
        add_tip(axes, (x - width / 2, x + width / 2), axes.get_ylim(), comparison.tip(None, series))
        if mean := comparison.means.get(series):
            draw_bar(axes, x, width, mean.value, comparison.study.looks[series].colour)
            text = paper.value_text(mean.value) + comparison.mark(None, series)
            write_above(axes, x, mean.value, text, rotation=90)
        else:
            draw_gap(axes, x, width, "missing")


def draw_speedup_axis(axes: Axes, comparison: Comparison, has_values: bool) -> None:
    """The same in every band, with room for the values above the bars."""
    speedups = comparison.speedups.values()
    low, high = paper.span_of(speedups)
    labelled = [high] if has_values else []
    labelled += (mean.value for mean in comparison.means.values())
    low /= (high / low) ** 0.03
    top = max(high * (high / low) ** 0.08, low * (max(1, *labelled) / low) ** 1.38)
    style.log_axis(axes, "y", [low, top], style.ratio_tick, most_ticks=7, has_margin=False)
    axes.axhline(1, color=paper.INK, linewidth=0.6)


def keys_of(comparison: Comparison, cases: Sequence[Case], width: float) -> dict[str, Artist]:
    names = short_names(
        map(comparison.short_name, comparison.rivals), paper.letters_in(width - 0.4)
    )
    keys: dict[str, Artist] = {
        # A legend leaves out labels that start with an underscore.
        f" {name}": Patch(
            facecolor=comparison.study.looks[series].colour, edgecolor=paper.INK, linewidth=0.25
        )
        for series, name in zip(comparison.rivals, names, strict=True)
    }
    gaps = {
        comparison.gap(case, series)
        for case in cases
        for series in comparison.rivals
        if not comparison.speedup(case, series)
    } | {"missing" for series in comparison.rivals if series not in comparison.means}
    return keys | {
        f" {gap} ": Line2D([], [], linestyle="", **GAP_LOOKS[gap]) for gap in GAPS if gap in gaps
    }


def legend_columns(labels: list[str], width: float) -> int:
    """As few rows as will fit. A legend is filled column by column."""
    for rows in range(1, len(labels)):
        columns = math.ceil(len(labels) / rows)
        size, longer = divmod(len(labels), columns)
        starts = [size * number + min(number, longer) for number in range(columns + 1)]
        needed = sum(paper.widest(labels[starts[n] : starts[n + 1]]) + 0.22 for n in range(columns))
        if needed <= width:
            return columns
    return 1


def in_bands(
    comparison: Comparison, cases: Sequence[Case], width: float
) -> tuple[list[Sequence[Case]], float]:
    """As few bands as will do, and the widest group with which the means still fit in the last."""
    count = next(n for n in itertools.count(1) if cases_in(comparison, width, n) >= len(cases))
    room = width - AXIS_INCHES - paper.MARGIN_INCHES

    def group_with(in_band: int) -> float:
        in_last = len(cases) - (count - 1) * in_band
        beside_means = (room - mean_inches(comparison)) / in_last if in_last > 0 else room
        return min(room / in_band, room / max(1, in_last + 1), beside_means)

    in_band = max(range(math.ceil(len(cases) / count), len(cases) + 1), key=group_with)
    return [cases[n * in_band : (n + 1) * in_band] for n in range(count)], group_with(in_band)


def slant_of(bands: list[list[str]], group: float) -> int:
    """The least angle at which the names keep clear of each other and of the axis's title."""
    if paper.widest([MEAN_TITLE, *itertools.chain(*bands)]) < group - 0.04:
        return 0
    for degrees in (30, 45):
        angle = math.radians(degrees)
        if group * math.sin(angle) > 0.095 and all(
            math.cos(angle) * paper.text_inches(name) < AXIS_INCHES - 0.14 + group * (place + 0.5)
            for band in bands
            for place, name in enumerate(band)
        ):
            return degrees
    return 90


def names_of(comparison: Comparison) -> dict[Case, str]:
    names = short_names(map(comparison.case_name, comparison.cases), NAME_LETTERS)
    return dict(zip(comparison.cases, names, strict=True))


def draw_legend(
    figure: Figure, comparison: Comparison, cases: Sequence[Case], width: float
) -> float:
    """Returns its height."""
    keys = keys_of(comparison, cases, width)
    columns = legend_columns(list(keys), width)
    figure.legend(
        keys.values(),
        keys,
        loc="upper center",
        ncols=columns,
        fontsize=paper.TEXT_POINTS,
        handlelength=1,
        handletextpad=0.15,
        columnspacing=1,
        labelspacing=0.2,
        borderpad=0,
        borderaxespad=0.3,
    )
    return 0.1 + paper.LINE_INCHES * math.ceil(len(keys) / columns)


def draw(comparison: Comparison, cases: Sequence[Case], width: float, figure: Figure) -> None:
    bands, group = in_bands(comparison, cases, width)
    count, room = len(bands), width - AXIS_INCHES - paper.MARGIN_INCHES
    names = names_of(comparison)
    texts = [[names[case] for case in band] for band in bands]
    slant = slant_of(texts, group)
    depths = [0.17 + math.sin(math.radians(slant)) * paper.widest([MEAN_TITLE, *t]) for t in texts]
    height = max(LEAST_BAND, TALLEST_BAND - 0.1 * (count - 1))
    top = draw_legend(figure, comparison, cases, width)
    paper.start(figure, width, top + count * height + sum(depths), comparison.footnote())
    title = f"Speed-up over {shortened(comparison.study.baseline, 26 * count - 12)}"
    figure.text(
        0.02 / width,
        1 - (top + (count * height + sum(depths[:-1])) / 2) / figure.get_figheight(),
        title,
        size=paper.TEXT_POINTS,
        rotation=90,
        va="center",
    )

    has_values = 0.84 * group / len(comparison.rivals) >= MEAN_BAR
    for band, depth in zip(bands, depths, strict=True):
        axes = paper.add_axes(figure, AXIS_INCHES, top, room, height)
        top += height + depth
        axes.set_xlim(0, room)
        draw_speedup_axis(axes, comparison, has_values)
        ticks = {group * (place + 0.5): names[case] for place, case in enumerate(band)}
        for middle, case in zip(ticks, band, strict=True):
            draw_group(axes, comparison, case, middle, group)
        if band is bands[-1]:
            of_means = min(room - group * len(band), max(group, mean_inches(comparison)))
            draw_means(axes, comparison, room - of_means, of_means)
            ticks[room - of_means / 2] = MEAN_TITLE
        axes.set_xticks(list(ticks), list(ticks.values()))
        for label, case_or_mean in zip(axes.get_xticklabels(), [*band, None], strict=False):
            if slant:
                label.set(rotation=slant, ha="right", va="center", rotation_mode="anchor")
            if case_or_mean is None:
                label.set(weight="bold")
            elif case_or_mean not in comparison.shared:
                label.set(style="italic", color=paper.FAINT_INK)


def bar_charts(comparison: Comparison, title: str, asked_width: float | None) -> list[Chart]:
    cases = list(comparison.cases)
    fits_column = cases_in(comparison, paper.COLUMN_INCHES, 1) >= len(cases)
    width = asked_width or (paper.COLUMN_INCHES if fits_column else paper.PAGE_INCHES)
    longest = paper.widest(names_of(comparison).values())
    bands = max(2, int(MOST_INCHES / (LEAST_BAND + longest)))
    return [
        Chart(page_title, partial(draw, comparison, page, width), is_for_print=True)
        for page_title, page in in_pages(title, cases, cases_in(comparison, width, bands))
    ]
