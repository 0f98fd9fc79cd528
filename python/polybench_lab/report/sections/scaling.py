"""Scaling over threads and over ranks, against the ideal."""

from collections.abc import Hashable, Iterable, Sequence
from functools import partial

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from .. import style
from ..estimates import Estimate
from ..model import Result, grouped
from ..notes import notes_of
from ..section import Chart, Section, in_pages, joined
from ..study import Study, at_largest_size, size_name
from ..table import Table
from ..text import bytes_text, listed, ratio_text, shortened
from ..tips import add_tip

COLUMNS, MOST_PANELS = 4, 16


class Scaling:
    """Speed-ups over one of `unit`, "threads" or "ranks", while the other stays the same. A line is
    taken as ideal up to its fewest."""

    def __init__(self, study: Study, unit: str, results: list[Result]) -> None:
        self.study, self.unit = study, unit
        gains: dict[Result, Estimate] = {}
        for line in self.lines(results):
            first, fewest = line[0], self.count(line[0])
            if self.count(line[-1]) > fewest:
                for result in line:
                    gain = first.time.over(result.time)
                    gains[result] = Estimate(
                        *(fewest * x for x in (gain.value, gain.low, gain.high))
                    )
        self.gains = {result: gains[result] for result in results if result in gains}

    def count(self, result: Result) -> int:
        return result.ranks if self.unit == "ranks" else result.threads

    def lines(self, results: Iterable[Result]) -> list[list[Result]]:
        def key(result: Result) -> Hashable:
            return result.case, self.study.series[result], result.all_threads // self.count(result)

        return list(grouped(sorted(results, key=self.count), key).values())

    def cells(self, result: Result) -> dict[str, str]:
        gain = self.gains[result].value
        return self.study.cells(result) | {
            "speed-up": ratio_text(gain),
            "efficiency": f"{gain / self.count(result):.0%}",
            "notes": listed(notes_of(result)),
        }


def draw_panel(axes: Axes, study: Study, scaling: Scaling, results: list[Result]) -> None:
    most = max(map(scaling.count, results))
    axes.plot([0, most], [0, most], color=style.GUIDE_COLOUR, linestyle=":")
    for line in scaling.lines(results):
        look = style.look_of(study, line[0], size=4)
        counts, gains = list(map(scaling.count, line)), [scaling.gains[result] for result in line]
        axes.plot(counts, [gain.value for gain in gains], **look)
        axes.vlines(counts, [g.low for g in gains], [g.high for g in gains], color=look["color"])
        for result, count, gain in zip(line, counts, gains, strict=True):
            fact = f"{ratio_text(gain.value)}, which is {gain.value / count:.0%} of the ideal"
            add_tip(axes, count, gain.value, study.describe(result, fact))
    axes.set_xlim(0, 1.05 * most)
    axes.set_ylim(0, 1.08 * max(most, *(scaling.gains[result].value for result in results)))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(4, integer=True, steps=[1, 2, 4, 8, 10]))
    axes.yaxis.set_major_formatter("{x:g}×")
    axes.grid(True)
    axes.set_xlabel(scaling.unit)
    name = joined(study.kernel_name(results[0].case), size_name(results[0]))
    axes.set_title(shortened(name, 34), size=8.5)


def draw(
    study: Study, scaling: Scaling, title: str, cases: Sequence[list[Result]], figure: Figure
) -> None:
    keys = style.series_keys(study, (result for results in cases for result in results))
    keys["ideal"] = Line2D([], [], color=style.GUIDE_COLOUR, linestyle=":")
    for axes, results in zip(
        style.panels(figure, title, keys, len(cases), COLUMNS), cases, strict=True
    ):
        draw_panel(axes, study, scaling, results)


def charts_of(study: Study, scaling: Scaling, heading: str) -> list[Chart]:
    charts = []
    for conditions, results in study.by_conditions(at_largest_size(scaling.gains)).items():
        for part, shown in style.in_legible_parts(study, results):
            cases = list(grouped(shown, lambda result: result.case).values())
            for title, page in in_pages(
                joined(heading, conditions, part), cases, MOST_PANELS, COLUMNS
            ):
                charts.append(Chart(title, partial(draw, study, scaling, title, page)))
    return charts


def thread_section(study: Study) -> Section:
    section = Section("threads", "Thread scaling")
    scaling = Scaling(study, "threads", [r for r in study.timed if r.threads and r.ranks <= 1])
    if not scaling.gains:
        return section
    section.paragraphs.append(
        "Each variant's speed-up over itself on one thread, at each kernel's largest size. A "
        "variant that was not run on one thread is taken as ideal up to its fewest."
    )
    section.charts = charts_of(study, scaling, section.title)
    rows = map(scaling.cells, study.at_most_threads(scaling.gains))
    section.tables.append(Table.of("scaling", "Scaling at the most threads", rows))
    return section


def rank_section(study: Study) -> Section:
    section = Section("ranks", "Rank scaling")
    scaling = Scaling(study, "ranks", [result for result in study.timed if result.ranks])
    if scaling.gains:
        section.paragraphs.append(
            "Each variant's speed-up over itself on one rank, with the same threads in each rank, "
            "at each kernel's largest size. A variant that was not run on one rank is taken as "
            "ideal up to its fewest. Bytes are those that all ranks sent in one run."
        )
    section.charts = charts_of(study, scaling, section.title)
    rows = (
        scaling.cells(result)
        | {
            "sent": bytes_text(result.bytes_sent),
            "memory a rank": bytes_text(result.rank_memory_bytes),
        }
        for result in scaling.gains
    )
    section.tables.append(Table.of("ranks", "Scaling over ranks", rows))
    return section
