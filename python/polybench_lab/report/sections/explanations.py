"""The findings of `polybench explain`, with the phases and a GPU's timeline."""

from collections.abc import Iterator
from functools import partial

from matplotlib.figure import Figure

from .. import style
from ..dot_plot import draw_rows
from ..explanation import Explanation, Work
from ..model import Result, grouped
from ..section import Chart, Section, joined
from ..study import Study, size_name
from ..table import Table
from ..text import bytes_text, number_text, seconds_text
from ..tips import add_tip

MOST_ROWS, MOST_TIPS = 24, 200
KERNEL_COLOUR, COPY_COLOUR = "#0072b2", "#777777"


def draw_timeline(title: str, explanation: Explanation, figure: Figure) -> None:
    rows = list(grouped(explanation.events, lambda e: (e.work.name, e.stream)).values())[:MOST_ROWS]
    has_streams = len({event.stream for event in explanation.events}) > 1
    style.lay_out(figure, title, {}, 1 + 0.25 * len(rows))
    axes = figure.add_subplot()
    for row, events in enumerate(rows):
        colour = COPY_COLOUR if "bytes" in events[0].work.figures else KERNEL_COLOUR
        spans = [(event.start, event.seconds) for event in events]
        # The edge keeps a launch visible that is shorter than a pixel.
        axes.broken_barh(spans, (row - 0.35, 0.7), color=colour, linewidth=0.3)
        for start, seconds in spans[:MOST_TIPS]:
            text = f"{events[0].work.name}: {seconds_text(seconds)}, from {seconds_text(start)}"
            add_tip(axes, (start, start + seconds), (row - 0.5, row + 0.5), text)
    axes.set_xlim(left=0)
    axes.xaxis.set_major_formatter(lambda seconds, _: style.time_tick(seconds))
    axes.set_xlabel("time since the call")
    draw_rows(
        axes,
        [joined(it.work.name, f"stream {it.stream}" if has_streams else "") for it, *_ in rows],
    )


def work_cells(work: Work) -> dict[str, str]:
    def text_of(name: str, value: float) -> str:
        if name == "occupancy":
            return f"{value:.0%}"
        return bytes_text(value) if name.endswith("bytes") else f"{value:,.0f}"

    return {"what": work.name, "count": f"{work.count:,}", "time": seconds_text(work.seconds)} | {
        name.removesuffix("_bytes"): text_of(name, value) for name, value in work.figures.items()
    }


def section_of(name: str, title: str, explanation: Explanation) -> Section:
    section = Section(name, title)
    for number, cause in enumerate(explanation.causes, start=1):
        place = f" ({cause.place})" if cause.place else ""
        section.paragraphs.append(
            f"{number}. {cause.title}{place}. {cause.evidence} Try: {cause.advice}"
        )
    if explanation.energy:
        joules, watts = explanation.energy
        section.paragraphs.append(f"One run takes {number_text(joules)} J, at {watts:.0f} W.")
    section.paragraphs += explanation.remarks
    if shown := len(explanation.events):
        is_whole = shown >= sum(work.count for work in explanation.works)
        heading = "The GPU in one run" if is_whole else f"The first {shown} launches and copies"
        section.charts.append(Chart(heading, partial(draw_timeline, heading, explanation)))
    phases = (
        {"phase": phase, "time": seconds_text(seconds), "share": f"{share:.0%}"}
        for phase, seconds, share in explanation.phases
    )
    lines = ({"line": place, "share": f"{share:.0%}"} for place, share in explanation.hot_lines)
    section.tables = [
        Table.of(f"{name}-phases", "Phases", phases),
        Table.of(f"{name}-launches", "Launches and copies", map(work_cells, explanation.works)),
        Table.of(f"{name}-lines", "Hot lines", lines),
    ]
    return section


def explanation_sections(study: Study) -> Iterator[Section]:
    explained: list[tuple[Result, Explanation]] = [
        (result, result.explanation) for result in study.results if result.explanation
    ]
    for number, (result, explanation) in enumerate(explained, start=1):
        title = f"{study.label(result)} on {result.case.kernel}, {size_name(result)}"
        yield section_of(f"explanation-{number}", f"Findings for {title}", explanation)
