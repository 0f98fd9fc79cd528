"""Rooflines, and each result's share of its limit."""

import math
from collections.abc import Sequence
from functools import partial

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .. import style
from ..dot_plot import Quantity, dot_plots
from ..model import Result, grouped
from ..section import Chart, Section, in_pages, joined
from ..study import Study, at_largest_size, size_name
from ..table import Table
from ..text import bytes_text, number_text, seconds_text, shortened
from ..tips import add_tip

GIGA = 1e9
MOST_KERNELS = 40
#: The width of an upright name, as a share of the axis.
NAME_WIDTH = 0.018
HOW_TO_MEASURE = "run `polybench devices --measure` once, and then the kernels again."


def rate_unit(element_type: str) -> str:
    return "Gop/s" if element_type == "int" else "GFLOP/s"


def intensity(result: Result) -> float:
    return result.operations / result.compulsory_bytes


def rate(result: Result) -> float:
    return result.operations / (result.device_seconds or result.time).value / GIGA


def has_roof(result: Result) -> bool:
    has_counts = result.operations >= 1 and result.compulsory_bytes >= 1
    return (
        has_counts
        and result.ceilings is not None
        and result.case.type in result.ceilings.operations_per_second
    )


def spread_out(places: Sequence[float]) -> list[float]:
    """The places between 0 and 1 that are near these sorted ones, and a name's width apart."""
    clusters: list[list[float]] = []

    def start_of(cluster: list[float]) -> float:
        width = NAME_WIDTH * (len(cluster) - 1)
        return min(max(sum(cluster) / len(cluster) - width / 2, 0), 1 - width)

    for place in places:
        clusters.append([place])
        while len(clusters) > 1 and start_of(clusters[-2]) + NAME_WIDTH * len(
            clusters[-2]
        ) > start_of(clusters[-1]):
            clusters[-2:] = [clusters[-2] + clusters[-1]]
    return [start_of(cluster) + NAME_WIDTH * i for cluster in clusters for i in range(len(cluster))]


def name_kernels(axes: Axes, cases: Sequence[list[Result]]) -> None:
    """All variants of a kernel stand on one upright line, so its name goes on top of that."""
    low, high = axes.get_xlim()
    cases = sorted(cases, key=lambda results: intensity(results[0]))
    places = [math.log(intensity(results[0]) / low, high / low) for results in cases]
    for results, place, name_place in zip(cases, places, spread_out(places), strict=True):
        axes.plot(
            [place, place, name_place],
            [0, 1, 1.07],
            transform=axes.transAxes,
            color="#bbbbbb",
            linewidth=0.6,
            clip_on=False,
            zorder=1,
        )
        name = shortened(results[0].case.kernel, 18)
        axes.text(
            name_place,
            1.08,
            name,
            transform=axes.transAxes,
            rotation=90,
            ha="center",
            va="bottom",
            size=8,
        )


def draw_roofline(study: Study, title: str, cases: Sequence[list[Result]], figure: Figure) -> None:
    results = [result for of_case in cases for result in of_case]
    ceilings, element_type = results[0].ceilings, results[0].case.type
    assert ceilings
    bandwidth = ceilings.bytes_per_second / GIGA
    peak = ceilings.operations_per_second[element_type] / GIGA
    ridge = peak / bandwidth

    axes = figure.add_subplot()
    style.log_axis(axes, "x", [ridge / 4, ridge * 4, *map(intensity, results)])
    left, right = axes.get_xlim()
    style.log_axis(axes, "y", [peak, left * bandwidth, *map(rate, results)], most_ticks=9)
    axes.xaxis.grid(False)
    (roof,) = axes.plot([left, ridge, right], [left * bandwidth, peak, peak], color="black")
    for same in grouped(results, lambda result: study.series[result]).values():
        axes.plot(
            list(map(intensity, same)),
            list(map(rate, same)),
            linestyle="",
            **style.look_of(study, same[0]),
        )
    for result in results:
        fact = f"{number_text(rate(result))} {rate_unit(element_type)}"
        fact += f" at {number_text(intensity(result))} operations a byte"
        add_tip(axes, intensity(result), rate(result), study.describe(result, fact))
    name_kernels(axes, cases)
    axes.set_xlabel("operations per compulsory byte (log scale)")
    axes.set_ylabel(f"{rate_unit(element_type)} (log scale)")
    roof_name = (
        f"{bytes_text(ceilings.bytes_per_second)}/s, {number_text(peak)} {rate_unit(element_type)}"
    )
    style.lay_out(
        figure,
        title,
        style.series_keys(study, results) | {roof_name: roof},
        5.8 if len(cases) > 4 else 4.2,
    )


def rooflines(study: Study, results: list[Result]) -> list[Chart]:
    charts = []
    roofs = grouped(
        filter(has_roof, results),
        lambda r: (r.device, r.case.type, study.conditions(r.case), repr(r.ceilings)),
    )
    for (device, element_type, conditions, _), under_roof in sorted(
        roofs.items(), key=lambda item: -len(item[1])
    ):
        sizes = {size_name(result) for result in under_roof}
        heading = joined(
            f"Roofline of {device}",
            element_type,
            sizes.pop() if len(sizes) == 1 else "",
            conditions.removeprefix(device).lstrip(", "),
        )
        for part, shown in style.in_legible_parts(study, under_roof):
            cases = list(grouped(shown, lambda result: result.case).values())
            for title, page in in_pages(joined(heading, part), cases, MOST_KERNELS):
                charts.append(Chart(title, partial(draw_roofline, study, title, page)))
    return charts


def ceilings_table(study: Study) -> Table:
    rows = [
        {
            "device": machine.gpus.get(backend, machine.host),
            "read bandwidth": bytes_text(ceilings.bytes_per_second) + "/s",
            **{
                f"peak in {name}": f"{number_text(peak / GIGA)} {rate_unit(name)}"
                for name, peak in ceilings.operations_per_second.items()
            },
            "empty run": seconds_text(ceilings.latency_seconds),
        }
        for file in study.files
        for machine in file.machines
        for backend, ceilings in machine.ceilings.items()
    ]
    return Table.of("ceilings", "Measured ceilings", {repr(row): row for row in rows}.values())


def roofline_section(study: Study) -> Section:
    section = Section("roofline", "Roofline", tables=[ceilings_table(study)])
    on_one_machine = [result for result in study.timed if result.ranks <= 1]
    section.charts = rooflines(study, study.at_most_threads(at_largest_size(on_one_machine)))
    if section.charts:
        section.paragraphs.append(
            "At each kernel's largest size, with each variant at its most threads, and on a GPU by "
            "the device's clock. Operations and bytes are the kernel's own, the same for every "
            "variant. With a warm cache, a result can lie above the slope."
        )
        for device in dict.fromkeys(result.device for result in study.timed if not result.ceilings):
            section.paragraphs.append(f"The ceilings of {device} are not known: {HOW_TO_MEASURE}")
    return section


def bounds_text(results: list[Result]) -> str:
    bounds = grouped(results, lambda result: result.bound)
    if len(bounds) == 1:
        return shortened(results[0].bound, 12)
    devices = dict.fromkeys(f"{'GPU' if r.uses_gpu else 'CPU'} {r.bound}" for r in results)
    return shortened(", ".join(devices), 44)


def share_section(study: Study) -> Section:
    section = Section("limit", "Share of the limit")
    shares = {r: r.share_of_limit for r in study.timed if r.share_of_limit is not None}
    if not shares:
        return section
    section.paragraphs.append(
        "The least possible time over the measured one. The least time is the longest of three: "
        "the compulsory bytes at full bandwidth (memory), the arithmetic at the peak of the units "
        "that can do it (arithmetic) and an empty run (latency). Which it is stands beside each "
        "row. The figures show each kernel's largest size. The table of all results has the rest."
    )
    quantity = Quantity(
        "share of the limit",
        shares,
        value_text="{:.1%}".format,
        is_logarithmic=False,
        tick_text="{:.0%}".format,
        guide=1,
        remark=bounds_text,
    )
    for results in study.by_conditions(study.at_most_threads(at_largest_size(shares))).values():
        section.charts += dot_plots(study, quantity, section.title, results)
    return section
