"""A heat map of cases by series, with each speed-up and the geometric means written in."""

import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure

from . import paper, style
from .comparison import Comparison
from .model import Case
from .section import Chart, in_pages
from .study import Series
from .text import short_names
from .tips import add_tip

MOST_ROWS = 64
LEAST_CELL, WIDEST_CELL, ROW_INCHES = 0.3, 0.8, 0.125
SCALE_INCHES = 0.45
#: Red is slower and blue is faster. The darkest ends are left out, as they look alike.
COLOURS, OVERREACH = colormaps["RdBu"], 1.16
#: A case, a series, or None for the means.
Heading = Case | Series | None


class Cell(NamedTuple):
    text: str
    tip: str
    speedup: float | None = None


def cell_of(comparison: Comparison, row: Heading, column: Heading) -> Cell:
    series, case = (row, column) if isinstance(row, Series) else (column, row)
    assert isinstance(series, Series) and not isinstance(case, Series)
    tip = comparison.tip(case, series)
    if speedup := comparison.speedup(case, series):
        text = paper.value_text(speedup.value) + comparison.mark(case, series)
        return Cell(text, tip, speedup.value)
    return Cell(comparison.gap(case, series).replace("missing", "–"), tip)


def names_of(comparison: Comparison, headings: Sequence[Heading], letters: int) -> list[str]:
    def name(heading: Heading) -> str:
        if isinstance(heading, Series):
            return comparison.short_name(heading)
        return comparison.case_name(heading) if heading else "geomean"

    return short_names(map(name, headings), letters)


def draw_cells(axes: Axes, cells: list[list[Cell]], scale: LogNorm) -> None:
    values = np.array([[cell.speedup or np.nan for cell in row] for row in cells])
    axes.pcolormesh(values, cmap=COLOURS, norm=scale, edgecolors="white", linewidth=0.4)
    for y, row in enumerate(cells):
        for x, cell in enumerate(row):
            red, green, blue, _ = COLOURS(scale(cell.speedup or 1))
            ink = "white" if 0.3 * red + 0.59 * green + 0.11 * blue < 0.54 else paper.INK
            axes.text(
                x + 0.5,
                y + 0.5,
                cell.text,
                size=paper.SMALL_POINTS,
                color=paper.ALARM if cell.text.isalpha() else ink,
                ha="center",
                va="center_baseline",
            )
            add_tip(axes, (x, x + 1), (y, y + 1), cell.tip)


def draw_scale(axes: Axes, comparison: Comparison, scale: LogNorm) -> None:
    values = [speedup.value for speedup in comparison.speedups.values()]
    edges = np.geomspace(min(1, *values), max(2, *values), 65).tolist()
    axes.pcolormesh(edges, [0, 1], [edges[1:]], cmap=COLOURS, norm=scale, edgecolors="face", lw=0.2)
    style.log_axis(axes, "x", edges, style.ratio_tick, most_ticks=6, has_margin=False)
    axes.set(xlim=(edges[0], edges[-1]), yticks=[])
    axes.grid(False)
    axes.spines[:].set_visible(False)
    axes.tick_params(labelsize=paper.SMALL_POINTS)
    title = short_names([f"Speed-up over {comparison.study.baseline}"], 42)[0]
    axes.set_xlabel(title, size=paper.TEXT_POINTS, labelpad=1.5)


def draw(
    comparison: Comparison,
    rows: dict[Heading, str],
    columns: dict[Heading, str],
    width: float,
    figure: Figure,
) -> None:
    left = paper.widest(rows.values()) + 0.1
    cell = min(WIDEST_CELL, (width - left - paper.MARGIN_INCHES) / len(columns))
    left += (width - left - paper.MARGIN_INCHES - cell * len(columns)) / 2
    # A name's details go on a second line, which keeps the head low.
    heads = [re.sub(r" (?=[(-])", "\n", name, count=1) for name in columns.values()]
    longest = paper.widest(line for head in heads for line in head.splitlines())
    is_level = longest < cell - 0.04
    top = 0.08 + (paper.LINE_INCHES * (1 + any("\n" in h for h in heads)) if is_level else longest)
    height = ROW_INCHES * len(rows)
    paper.start(figure, width, top + height + SCALE_INCHES, comparison.footnote())
    axes = paper.add_axes(figure, left, top, cell * len(columns), height)

    extreme = max(2, *(max(s.value, 1 / s.value) for s in comparison.speedups.values()))
    scale = LogNorm(extreme**-OVERREACH, extreme**OVERREACH)
    draw_cells(axes, [[cell_of(comparison, r, c) for c in columns] for r in rows], scale)
    axes.set(xlim=(0, len(columns)), ylim=(len(rows), 0))
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.set_yticks(np.arange(len(rows)) + 0.5, rows.values())
    axes.set_xticks(np.arange(len(columns)) + 0.5, heads, rotation=0 if is_level else 90)
    for headings, labels, rule in (
        (rows, axes.get_yticklabels(), axes.axhline),
        (columns, axes.get_xticklabels(), axes.axvline),
    ):
        for place, (heading, label) in enumerate(zip(headings, labels, strict=True)):
            if headings is columns and not is_level:
                label.set(multialignment="left")
            if heading is None:
                label.set(weight="bold")
                rule(place, color=paper.INK, linewidth=0.8)
            elif isinstance(heading, Case) and heading not in comparison.shared:
                label.set(style="italic", color=paper.FAINT_INK)
    length = min(2.0, width - 0.6)
    start = min(left + (cell * len(columns) - length) / 2, width - length - 0.25)
    draw_scale(paper.add_axes(figure, start, top + height + 0.09, length, 0.06), comparison, scale)


def heat_maps(comparison: Comparison, title: str, asked_width: float | None) -> list[Chart]:
    """The cases are the rows, unless the series are many and more than they."""
    rows: list[Heading] = [*comparison.cases, None]
    columns: list[Heading] = list(comparison.rivals)
    if len(columns) > max(style.MOST_SERIES, len(rows)):
        ranked = dict.fromkeys([*comparison.means, *comparison.rivals])
        rows, columns = [series for series in ranked if series in comparison.rivals], rows

    def left_inches(width: float) -> tuple[list[str], float]:
        names = names_of(comparison, rows, paper.letters_in(0.45 * width))
        return names, paper.widest(names) + 0.1 + paper.MARGIN_INCHES

    needed = left_inches(paper.PAGE_INCHES)[1] + LEAST_CELL * len(columns)
    width = paper.chosen_width(asked_width, needed)
    row_names, left = left_inches(width)
    named_rows = list(zip(rows, row_names, strict=True))
    named_columns = list(zip(columns, names_of(comparison, columns, 40), strict=True))
    most_columns = max(1, int((width - left) / LEAST_CELL))
    return [
        Chart(name, partial(draw, comparison, dict(down), dict(across), width), is_for_print=True)
        for part, across in in_pages(title, named_columns, most_columns)
        for name, down in in_pages(part, named_rows, MOST_ROWS)
    ]
