"""Time against size, and where the GPU overtakes the CPU."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from .. import style
from ..model import Case, Result, grouped
from ..palette import BUILT_IN_LOOKS
from ..section import Chart, Section, in_pages, joined
from ..study import Study, problem_of, size_name
from ..table import Table
from ..text import settings_text, shortened
from ..tips import add_tip

COLUMNS, MOST_PANELS = 3, 12
SHORT_DATASETS = {"SMALL": "S", "MEDIUM": "M", "LARGE": "L", "EXTRALARGE": "XL", "HUGE": "H"}


@dataclass(frozen=True)
class Clock:
    name: str
    gpu_seconds: Callable[[Result], float | None]
    line_style: Literal["-", "--"]


WITHOUT_COPIES = Clock("without copies", lambda result: result.time.value, "-")
WITH_COPIES = Clock("with copies", lambda result: result.with_copies, "--")
CLOCKS = (WITHOUT_COPIES, WITH_COPIES)


@dataclass(frozen=True)
class Crossover:
    text: str
    #: On the size axis; None if the GPU does not end up ahead.
    place: float | None = None
    is_ahead_throughout: bool = False


class Sweep:
    """One problem at several sizes. Its axis is the size that varies, or else the operations."""

    def __init__(self, results: list[Result]) -> None:
        self.results = results
        cases = grouped(results, lambda result: result.case)
        values = grouped({size for case in cases for size in case.sizes}, lambda size: size[0])
        varied = sorted(name for name, sizes in values.items() if len(sizes) > 1)
        sizes = {case: {dict(case.sizes).get(name, 0) for name in varied} for case in cases}
        self.is_by_size = all(len(same) == 1 for same in sizes.values())
        self.axis_title = " = ".join(varied) if self.is_by_size else "operations"
        self.places: dict[Case, float] = {
            case: max(1, *(sizes[case] if self.is_by_size else [same[0].operations]))
            for case, same in cases.items()
        }
        self.steps = sorted(cases.values(), key=lambda same: self.places[same[0].case])

    def crossover(self, clock: Clock) -> Crossover | None:
        """From where on the fastest GPU variant stays ahead of the fastest CPU variant."""
        leads = []
        for step in self.steps:
            cpu = [result.time.value for result in step if not result.uses_gpu]
            gpu = [
                time for result in step if result.uses_gpu and (time := clock.gpu_seconds(result))
            ]
            if cpu and gpu:
                leads.append((step[0], math.log(min(cpu) / min(gpu))))
        if not leads:
            return None
        behind = [number for number, (_, lead) in enumerate(leads) if lead <= 0]
        if not behind:
            first = leads[0][0]
            return Crossover(f"already at {size_name(first)}", self.places[first.case], True)
        if behind[-1] == len(leads) - 1:
            return Crossover(f"not at {size_name(leads[-1][0])}")
        (before, deficit), (after, lead) = leads[behind[-1] : behind[-1] + 2]
        low, high = self.places[before.case], self.places[after.case]
        place = low * (high / low) ** (deficit / (deficit - lead))
        text = f"between {size_name(before)} and {size_name(after)}"
        if self.is_by_size:
            text += f", near {settings_text([(self.axis_title, round(place))])}"
        return Crossover(text, place)


def dataset_labels(names: Mapping[float, str]) -> dict[float, str]:
    """Short names by place. Those too close to be read apart share the first one's place."""
    nearest = (max(names) / min(names)) ** 0.1
    labels: dict[float, str] = {}
    for place in sorted(names):
        name = SHORT_DATASETS.get(names[place], names[place])
        if labels and place < max(labels) * nearest:
            labels[max(labels)] += f",{name}"
        else:
            labels[place] = name
    return labels


def draw_size_axis(axes: Axes, sweep: Sweep) -> None:
    places = list(sweep.places.values())
    style.log_axis(axes, "x", places, most_ticks=4)
    axes.set_xlabel(shortened(sweep.axis_title, 36))
    if not sweep.is_by_size and all(step[0].dataset for step in sweep.steps):
        names = {sweep.places[step[0].case]: step[0].dataset for step in sweep.steps}
        labels = dataset_labels(names)
        axes.set_xticks(list(labels), list(labels.values()))
        axes.set_xlabel("dataset, placed by its operations")


def draw_crossovers(axes: Axes, sweep: Sweep) -> None:
    remarks = []
    for clock in CLOCKS:
        if not (crossover := sweep.crossover(clock)):
            continue
        if crossover.place and not crossover.is_ahead_throughout:
            axes.axvline(crossover.place, color=style.GUIDE_COLOUR, linestyle=clock.line_style)
        else:
            verdict = "GPU ahead throughout" if crossover.place else "CPU ahead at the end"
            remarks.append(f"{clock.name}: {verdict}")
    backing = {"color": "white", "pad": 1}
    axes.text(
        0.02, 1, "\n".join(remarks), transform=axes.transAxes, va="top", size=7.5, bbox=backing
    )


def draw_panel(axes: Axes, study: Study, sweep: Sweep) -> None:
    times: list[float] = []
    in_order = (result for step in sweep.steps for result in step)
    for line in grouped(in_order, lambda result: study.series[result]).values():
        look = style.look_of(study, line[0], size=4)
        places = [sweep.places[result.case] for result in line]
        axes.plot(places, [result.time.value for result in line], **look)
        times += (result.time.value for result in line)
        if copied := {sweep.places[r.case]: r.with_copies for r in line if r.with_copies}:
            axes.plot(list(copied), list(copied.values()), linestyle="--", color=look["color"])
            times += copied.values()
        for result, place in zip(line, places, strict=True):
            for seconds in filter(None, (result.time.value, result.with_copies)):
                add_tip(axes, place, seconds, study.describe(result))
    # Room at the top for what is said of the crossovers.
    headroom = (max(times) / min(times)) ** 0.15 if sweep.crossover(WITHOUT_COPIES) else 1
    style.log_axis(axes, "y", [*times, max(times) * headroom], style.time_tick, most_ticks=7)
    draw_size_axis(axes, sweep)
    draw_crossovers(axes, sweep)
    axes.set_title(shortened(study.kernel_name(sweep.results[0].case), 36))


def draw(study: Study, title: str, sweeps: Sequence[Sweep], figure: Figure) -> None:
    shown = [result for sweep in sweeps for result in sweep.results]
    keys = style.series_keys(study, shown)
    if any(result.with_copies for result in shown):
        keys["time with copies"] = Line2D(
            [], [], color=BUILT_IN_LOOKS["cuda"].colour, linestyle="--"
        )
    for clock in CLOCKS:
        if any(sweep.crossover(clock) for sweep in sweeps):
            keys[f"GPU overtakes, {clock.name}"] = Line2D(
                [], [], color=style.GUIDE_COLOUR, linestyle=clock.line_style
            )
    for axes, sweep in zip(
        style.panels(figure, title, keys, len(sweeps), COLUMNS), sweeps, strict=True
    ):
        draw_panel(axes, study, sweep)


def crossover_table(study: Study, sweeps: list[Sweep]) -> Table:
    rows = []
    for sweep in sweeps:
        case = sweep.results[0].case
        if found := {
            clock.name: where.text for clock in CLOCKS if (where := sweep.crossover(clock))
        }:
            rows.append(
                {"kernel": case.kernel, "type": case.type, "conditions": study.conditions(case)}
                | found
            )
    return Table.of("crossovers", "Where the GPU overtakes the CPU", rows)


def size_section(study: Study) -> Section:
    section = Section("size", "Time against size")
    all_sweeps: list[Sweep] = []
    for conditions, results in study.by_conditions(study.at_most_threads(study.timed)).items():
        problems = grouped(results, problem_of).values()
        swept = [same for same in problems if len({result.case for result in same}) > 1]
        all_sweeps += map(Sweep, swept)
        for part, shown in style.in_legible_parts(study, [r for same in swept for r in same]):
            sweeps = [
                Sweep(same)
                for same in grouped(shown, problem_of).values()
                if len({r.case for r in same}) > 1
            ]
            for title, page in in_pages(
                joined(section.title, conditions, part), sweeps, MOST_PANELS, COLUMNS
            ):
                section.charts.append(Chart(title, partial(draw, study, title, page)))
    section.tables.append(crossover_table(study, all_sweeps))
    if not all_sweeps:
        return section
    section.paragraphs.append("Median times on log scales, with each variant at its most threads.")
    if section.tables[0].rows:
        section.paragraphs.append(
            "An upright line marks where the fastest GPU variant overtakes the fastest CPU variant "
            "for good, interpolated between the sizes that were measured: solid without the copies "
            "to and from the GPU, and dashed with them."
        )
    return section
