"""Burns: each device's rate and sensors over time."""

from functools import partial

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from .. import style
from ..burn import GAUGES, BurntDevice
from ..model import grouped
from ..palette import OTHER_COLOURS, OTHER_MARKERS
from ..section import Chart, Section
from ..study import Study
from ..table import Table
from ..text import bytes_text
from ..tips import add_tip

THROTTLE_COLOUR = "#D55E00"


def draw(device: BurntDevice, title: str, figure: Figure) -> None:
    loads = grouped(device.points, lambda point: point.load)
    gauges = [name for name in GAUGES if any(name in point.gauges for point in device.points)]
    throttled = [point.seconds for point in device.points if point.is_throttled]
    keys: dict[str, Artist] = {}
    lines = []
    for number, (load, points) in enumerate(loads.items()):
        best = max(point.operations_per_second for point in points) or 1
        lines.append(
            Line2D(
                [point.seconds for point in points],
                [point.operations_per_second / best for point in points],
                color=OTHER_COLOURS[number % len(OTHER_COLOURS)],
                marker=OTHER_MARKERS[number % len(OTHER_MARKERS)],
                markersize=4,
                linestyle="",
            )
        )
        if len(loads) <= style.MOST_SERIES:
            keys[f"{load}: {best / 1e9:,.1f} Gop/s"] = lines[-1]
    if throttled:
        keys["throttled"] = Line2D([], [], color=THROTTLE_COLOUR, marker="|", linestyle="")

    style.lay_out(figure, title, keys, 2.2 + 1.3 * len(gauges))
    rate_axes, *gauge_axes = figure.subplots(1 + len(gauges), sharex=True, squeeze=False)[:, 0]
    for line in lines:
        rate_axes.add_line(line)
    for (load, points), line in zip(loads.items(), lines, strict=True):
        for point, share in zip(points, np.asarray(line.get_ydata()), strict=True):
            rate = f"{point.operations_per_second / 1e9:,.1f} Gop/s"
            add_tip(rate_axes, point.seconds, share, f"{load}\n{rate} at {point.seconds:.0f} s")
    rate_axes.plot(throttled, [0.04] * len(throttled), "|", color=THROTTLE_COLOUR)
    rate_axes.set(ylabel="rate, of the best", ylim=(0, 1.08))
    rate_axes.set_xlim(0, 1.02 * max(1, *(point.seconds for point in device.points)))
    rate_axes.yaxis.set_major_formatter("{x:.0%}")
    for axes, name in zip(gauge_axes, gauges, strict=True):
        known = [(p.seconds, p.gauges[name]) for p in device.points if name in p.gauges]
        axes.plot(*zip(*known, strict=True), color=style.GUIDE_COLOUR)
        axes.set_ylabel(GAUGES[name])
        for seconds, value in known:
            add_tip(axes, seconds, value, f"{GAUGES[name]}\n{value:.0f} at {seconds:.0f} s")
    for axes in figure.axes:
        axes.grid(True)
    figure.axes[-1].set_xlabel("seconds")


def burn_section(study: Study) -> Section:
    section = Section("burn", "Burn-in")
    rows = []
    for file in study.files:
        if not file.burn:
            continue
        early = f" It stopped early: {file.burn.cut_short}." if file.burn.cut_short else ""
        section.paragraphs.append(f"The verdict of {file.name} is {file.burn.summary}.{early}")
        for device in file.burn.devices:
            section.is_alarm |= bool(device.fault)
            rows.append(
                {
                    "file": file.name if len(study.files) > 1 else "",
                    "device": device.name,
                    "verdict": device.summary,
                    "runs checked": str(sum(point.runs for point in device.points)),
                    "memory tested": bytes_text(device.tested_bytes) if device.tested_bytes else "",
                    "fault": device.fault,
                }
            )
            if device.points:
                title = f"{device.name}: {device.summary}"
                section.charts.append(Chart(title, partial(draw, device, title)))
    section.tables.append(Table.of("burn", "Devices", rows))
    return section
