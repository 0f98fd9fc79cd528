"""One figure for any quantity: a row for each case, and in it a mark for each variant."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from . import style
from .model import Result, grouped
from .section import Chart, in_pages, joined
from .study import Study, size_name
from .text import short_names
from .tips import add_tip

MOST_ROWS = 40
Row = tuple[str, list[Result]]


@dataclass(frozen=True)
class Quantity:
    name: str
    values: dict[Result, float]
    value_text: Callable[[float], str]
    is_logarithmic: bool
    tick_text: Callable[[float], str] = style.plain_tick
    #: A value to mark with a line.
    guide: float | None = None
    #: Text for the right-hand end of a row.
    remark: Callable[[list[Result]], str] | None = None


def draw_marks(axes: Axes, study: Study, quantity: Quantity, rows: Sequence[Row]) -> None:
    places = {
        result: number + 0.8 * ((lane + 0.5) / len(row) - 0.5)
        for number, (_, row) in enumerate(rows)
        for lane, result in enumerate(study.in_legend_order(row))
    }
    for results in grouped(places, lambda result: study.series[result]).values():
        look = style.look_of(study, results[0])
        values, heights = [quantity.values[r] for r in results], [places[r] for r in results]
        axes.plot(values, heights, linestyle="", clip_on=False, **look)
    for result, place in places.items():
        value = quantity.values[result]
        fact = f"{quantity.name}: {quantity.value_text(value)}"
        add_tip(axes, value, place, study.describe(result, fact))


def draw_value_axis(axes: Axes, quantity: Quantity, shown: list[Result]) -> None:
    ends = [quantity.values[result] for result in shown]
    if quantity.guide is not None:
        ends.append(quantity.guide)
        axes.axvline(quantity.guide, color=style.GUIDE_COLOUR, linewidth=1, zorder=1)
    if quantity.is_logarithmic:
        style.log_axis(axes, "x", ends, quantity.tick_text)
    else:
        axes.set_xlim(0, 1.02 * max(ends) or 1)
        axes.xaxis.set_major_formatter(lambda value, _: quantity.tick_text(value))
        axes.xaxis.grid(True)
    axes.set_xlabel(quantity.name + (" (log scale)" if quantity.is_logarithmic else ""))


def draw_rows(axes: Axes, labels: Sequence[str]) -> None:
    """Names the rows, from the top down."""
    axes.set_yticks(range(len(labels)), short_names(labels, style.LABEL_WIDTH))
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    # A tall figure needs its scale at both ends.
    axes.tick_params(axis="x", labeltop=len(labels) > 12)


def remark_on_row(axes: Axes, row: int, text: str) -> None:
    axes.text(1.01, row, text, transform=axes.get_yaxis_transform(), va="center", size=8)


def draw(study: Study, quantity: Quantity, title: str, rows: Sequence[Row], figure: Figure) -> None:
    shown = [result for _, row in rows for result in row]
    keys = style.series_keys(study, shown)
    if all(name == study.label(row[0]) for name, row in rows):
        keys = {}
    lanes = max(len(row) for _, row in rows)
    row_inches = max(0.2, lanes * (0.05 if len(rows) > 12 else 0.12))
    style.lay_out(figure, title, keys, 0.8 + row_inches * len(rows))
    axes = figure.add_subplot()
    for number, (_, row) in enumerate(rows):
        if number % 2 == 0:
            axes.axhspan(number - 0.5, number + 0.5, color="#f3f3f3", linewidth=0, zorder=0)
        if quantity.remark:
            remark_on_row(axes, number, quantity.remark(row))
    draw_marks(axes, study, quantity, rows)
    draw_value_axis(axes, quantity, shown)
    draw_rows(axes, [name for name, _ in rows])


def dot_plots(study: Study, quantity: Quantity, title: str, results: list[Result]) -> list[Chart]:
    """For results under the same conditions. With few cases, each variant gets a row."""
    cases = grouped(results, lambda result: result.case).values()
    has_one_dataset = len({result.dataset for result in results}) == 1 and bool(results[0].dataset)

    def case_name(result: Result) -> str:
        return joined(study.kernel_name(result.case), "" if has_one_dataset else size_name(result))

    title = joined(
        title, results[0].dataset if has_one_dataset else "", study.conditions(results[0].case)
    )
    groups: list[tuple[str, list[Row]]] = []
    parts = style.in_legible_parts(study, results)
    if len(cases) > len(parts):
        for part, shown in parts:
            rows = grouped(shown, lambda result: result.case).values()
            groups.append((joined(title, part), [(case_name(row[0]), row) for row in rows]))
    else:
        for of_case in cases:
            ranked = sorted(of_case, key=lambda result: -quantity.values[result])
            groups.append(
                (f"{title}: {case_name(ranked[0])}", [(study.label(r), [r]) for r in ranked])
            )
    return [
        Chart(page_title, partial(draw, study, quantity, page_title, page))
        for group_title, rows in groups
        for page_title, page in in_pages(group_title, rows, MOST_ROWS)
    ]
