"""Thread scaling against the ideal."""

from collections.abc import Sequence
from functools import partial

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from .. import style
from ..model import Estimate, Result, grouped
from ..section import Chart, Section, in_pages, joined
from ..study import Study, at_largest_size, size_name
from ..table import Table
from ..text import ratio_text, shortened

COLUMNS, MOST_PANELS = 4, 16
Scaling = dict[Result, Estimate]


def scaling_of(study: Study) -> Scaling:
    """Speed-ups over one thread. A series is taken as ideal up to its fewest threads."""
    scaling: Scaling = {}
    threaded = sorted((result for result in study.timed if result.threads), key=lambda r: r.threads)
    for line in grouped(threaded, lambda result: (result.case, study.series[result])).values():
        first = line[0]
        if line[-1].threads > first.threads:
            for result in line:
                gain = first.time.over(result.time)
                scaling[result] = Estimate(
                    *(first.threads * x for x in (gain.value, gain.low, gain.high))
                )
    return {result: scaling[result] for result in study.timed if result in scaling}


def draw_panel(axes: Axes, study: Study, scaling: Scaling, results: list[Result]) -> None:
    counts = sorted({result.threads for result in results})
    axes.plot([0, counts[-1]], [0, counts[-1]], color=style.GUIDE_COLOUR, linestyle=":")
    in_order = sorted(results, key=lambda result: result.threads)
    for line in grouped(in_order, lambda result: study.series[result]).values():
        look = style.look_of(study, line[0], size=4)
        threads, gains = [result.threads for result in line], [scaling[result] for result in line]
        axes.plot(threads, [gain.value for gain in gains], **look)
        axes.vlines(threads, [g.low for g in gains], [g.high for g in gains], color=look["color"])
    axes.set_xlim(0, 1.05 * counts[-1])
    axes.set_ylim(0, 1.08 * max(counts[-1], *(scaling[result].value for result in results)))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(4, integer=True, steps=[1, 2, 4, 8, 10]))
    axes.yaxis.set_major_formatter("{x:g}×")
    axes.grid(True)
    axes.set_xlabel("threads")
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


def thread_section(study: Study) -> Section:
    section = Section("threads", "Thread scaling")
    scaling = scaling_of(study)
    if not scaling:
        section.paragraphs.append("Needs several thread counts: run with --threads 1,2,4.")
        return section
    section.paragraphs.append(
        "Each variant's speed-up over itself on one thread, at each kernel's largest size. A "
        "variant that was not run on one thread is taken as ideal up to its fewest."
    )
    for conditions, results in study.by_conditions(at_largest_size(scaling)).items():
        for part, shown in style.in_legible_parts(study, results):
            cases = list(grouped(shown, lambda result: result.case).values())
            for title, page in in_pages(
                joined(section.title, conditions, part), cases, MOST_PANELS, COLUMNS
            ):
                section.charts.append(Chart(title, partial(draw, study, scaling, title, page)))
    rows = (
        study.cells(result)
        | {
            "speed-up": ratio_text(scaling[result].value),
            "efficiency": f"{scaling[result].value / result.threads:.0%}",
        }
        for result in study.at_most_threads(scaling)
    )
    section.tables.append(Table.of("scaling", "Scaling at the most threads", rows))
    return section
