"""Copy-in, kernel and copy-out, stacked."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from .. import style
from ..dot_plot import draw_rows, remark_on_row
from ..model import Result, grouped
from ..notes import notes_of
from ..section import Chart, Section, in_pages, joined
from ..study import Study, at_largest_size, size_name
from ..table import Table
from ..text import listed, seconds_text
from ..tips import add_tip

MOST_ROWS = 48
COPY_IN_COLOUR, COPY_OUT_COLOUR = "#cccccc", "#555555"


def parts_of(result: Result) -> dict[str, float]:
    assert result.copy_in and result.copy_out
    return {
        "copy in": result.copy_in.value,
        "kernel time": result.time.value,
        "copy out": result.copy_out.value,
    }


def draw(study: Study, title: str, results: Sequence[Result], figure: Figure) -> None:
    colours = [study.look(result).colour for result in results]
    series = dict.fromkeys(study.series[result] for result in study.in_legend_order(results))
    keys: dict[str, Artist] = {"copy in": Patch(color=COPY_IN_COLOUR)}
    if len(series) <= style.MOST_SERIES:
        keys |= {f"kernel of {it.label()}": Patch(color=study.looks[it].colour) for it in series}
    keys["copy out"] = Patch(color=COPY_OUT_COLOUR)
    style.lay_out(figure, title, keys, 0.8 + 0.2 * len(results))
    axes = figure.add_subplot()

    lengths = np.array([list(parts_of(result).values()) for result in results])
    if len({result.case for result in results}) == 1:
        axes.xaxis.set_major_formatter(lambda seconds, _: style.time_tick(seconds))
        axes.set_xlabel("time with copies")
    else:
        lengths /= lengths.sum(axis=1, keepdims=True)
        axes.xaxis.set_major_formatter("{x:.0%}")
        axes.set(xlim=(0, 1), xlabel="share of the time with copies")
    starts = lengths.cumsum(axis=1) - lengths
    for part, colour in enumerate((COPY_IN_COLOUR, colours, COPY_OUT_COLOUR)):
        axes.barh(
            range(len(results)), lengths[:, part], left=starts[:, part], color=colour, height=0.7
        )
    for row, result in enumerate(results):
        remark_on_row(axes, row, seconds_text(sum(parts_of(result).values())))
        facts = (f"{name}: {seconds_text(seconds)}" for name, seconds in parts_of(result).items())
        add_tip(
            axes, (0, lengths[row].sum()), (row - 0.5, row + 0.5), study.describe(result, *facts)
        )
        if row and result.case != results[row - 1].case:
            axes.axhline(row - 0.5, color=style.GUIDE_COLOUR, linewidth=0.5)
    draw_rows(
        axes,
        [f"{joined(study.kernel_name(r.case), size_name(r))}: {study.label(r)}" for r in results],
    )


def transfer_section(study: Study) -> Section:
    section = Section("copies", "Copies to and from the GPU")
    copied = [result for result in study.timed if result.with_copies]
    if not copied:
        return section
    section.paragraphs.append("At each kernel's largest size. The total stands beside each bar.")
    for conditions, results in study.by_conditions(at_largest_size(copied)).items():
        cases = grouped(results, lambda result: result.case)
        in_order = [r for same in cases.values() for r in study.in_legend_order(same)]
        for title, page in in_pages(joined(section.title, conditions), in_order, MOST_ROWS):
            section.charts.append(Chart(title, partial(draw, study, title, page)))
    rows = (
        study.cells(result)
        | {name: seconds_text(seconds) for name, seconds in parts_of(result).items()}
        | {"share of copies": f"{1 - result.time.value / sum(parts_of(result).values()):.0%}"}
        | {"notes": listed(notes_of(result))}
        for result in copied
    )
    section.tables.append(Table.of("copies", "Copies and kernel time", rows))
    return section
