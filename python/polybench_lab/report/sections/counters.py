"""Hardware counters, and the ratios between them."""

from ..dot_plot import Quantity, dot_plots
from ..model import grouped
from ..section import Section
from ..study import Study, at_largest_size
from ..table import Table
from ..text import listed, number_text

#: Values that span less than this read better on a linear axis.
LOGARITHMIC_SPAN = 30


def count_text(value: float) -> str:
    return f"{value:,.0f}" if value == int(value) else number_text(value)


def counter_section(study: Study) -> Section:
    section = Section("counters", "Counters")
    counted = [result for result in study.timed if result.counters]
    if counted:
        section.paragraphs.append(
            "Totals over all threads in one run. The figures show each kernel's largest size, and "
            "each variant at its most threads."
        )
    refusals = dict.fromkeys(
        item for result in study.results for item in result.not_counted.items()
    )
    for reason, events in grouped(refusals, lambda refusal: refusal[1]).items():
        section.paragraphs.append(f"Not counted: {listed(event for event, _ in events)}: {reason}.")

    for name in dict.fromkeys(name for result in counted for name in result.counters):
        having = study.at_most_threads(at_largest_size(r for r in counted if name in r.counters))
        values = [result.counters[name] for result in having]
        is_logarithmic = 0 < LOGARITHMIC_SPAN * min(values) < max(values)
        quantity = Quantity(
            name, dict(zip(having, values, strict=True)), count_text, is_logarithmic
        )
        for results in study.by_conditions(having).values():
            section.charts += dot_plots(study, quantity, name, results)
    rows = (
        study.cells(result) | {name: count_text(value) for name, value in result.counters.items()}
        for result in counted
    )
    section.tables.append(Table.of("counters", "Counters", rows))
    return section
