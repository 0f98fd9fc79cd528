"""Speed-up by kernel and variant."""

from statistics import geometric_mean

from ..dot_plot import Quantity, dot_plots
from ..model import Estimate, Result, grouped
from ..section import Section, joined
from ..study import Study, size_name
from ..style import MOST_SERIES, in_legend_order, plain_tick
from ..table import Table
from ..text import listed, ratio_text


def means_table(study: Study, speedups: dict[Result, Estimate]) -> Table:
    groups = grouped(
        in_legend_order(study, speedups), lambda r: (study.conditions(r.case), study.label(r))
    )
    rows = []
    for (conditions, label), results in groups.items():
        values = [speedups[result].value for result in results]
        rows.append(
            {
                "variant": label,
                "conditions": conditions,
                "geometric mean": ratio_text(geometric_mean(values)),
                "least": ratio_text(min(values)),
                "most": ratio_text(max(values)),
                "cases": str(len(values)),
            }
        )
    return Table.of("speedup-means", f"Speed-up over {study.baseline}, over all cases", rows)


def matrix_table(study: Study, speedups: dict[Result, Estimate], shown: list[Result]) -> Table:
    """A column for each variant, as a paper would print it."""
    # The space keeps a variant called "size" apart from that column.
    columns = {study.label(result) + " ": "" for result in in_legend_order(study, shown)}
    rows = (
        {title: cell for title, cell in study.cells(of_case[0]).items() if title != "variant"}
        | columns
        | {study.label(result) + " ": ratio_text(speedups[result].value) for result in of_case}
        for of_case in grouped(shown, lambda result: result.case).values()
        if len(columns) <= MOST_SERIES
    )
    return Table.of("speedups", f"Speed-up over {study.baseline}, by case", rows)


def speedup_section(study: Study) -> Section:
    section = Section("speedup", f"Speed-up over {study.baseline}")
    section.paragraphs.append(
        f"The median time of {study.baseline} over that of each variant, on the host's clock and "
        "without copies to a GPU. A bar spans what the 95% intervals of both medians allow; under "
        "six samples there is none. The figures show each variant at its most threads."
    )
    speedups = {result: value for result in study.timed if (value := study.speedup(result))}
    if lacking := [result for result in study.timed if result not in speedups]:
        names = (joined(study.kernel_name(r.case), size_name(r)) for r in lacking)
        section.paragraphs.append(
            f"{study.baseline} has no time, so there is no speed-up, for: "
            f"{listed(f'[{name}]' for name in names)}. Choose another with --baseline."
        )

    quantity = Quantity(
        f"speed-up over {study.baseline} (log scale)",
        speedups,
        tick_text=lambda value: plain_tick(value) + "×",
        guide=1,
    )
    shown = study.at_most_threads(speedups)
    groups = grouped(shown, lambda result: (study.conditions(result.case), result.dataset))
    for results in sorted(groups.values(), key=lambda group: -max(r.operations for r in group)):
        section.charts += dot_plots(study, quantity, section.title, results)
    section.tables = [means_table(study, speedups), matrix_table(study, speedups, shown)]
    return section
