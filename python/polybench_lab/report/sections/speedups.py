"""Speed-up by kernel and variant: as bars, and as a heat map."""

from collections import Counter
from collections.abc import Iterator

from ..bars import bar_charts
from ..comparison import GAPS, Comparison
from ..heat_map import heat_maps
from ..model import Case
from ..ranking import ranking_charts
from ..section import Section, joined
from ..study import Series, Study, size_name
from ..style import MOST_SERIES
from ..table import Table
from ..text import listed, ratio_text, seconds_text


def cell_text(comparison: Comparison, case: Case | None, series: Series) -> str:
    """A speed-up, or why there is none. Without a case, the mean."""
    if speedup := comparison.speedup(case, series):
        return ratio_text(speedup.value) + comparison.mark(case, series)
    return comparison.gap(case, series) if case else ""


def ranking_rows(comparison: Comparison) -> Iterator[dict[str, str]]:
    wins = Counter(map(comparison.fastest, comparison.cases))
    for place, series in enumerate(dict.fromkeys([*comparison.means, *comparison.series]), start=1):
        results = comparison.in_mean(series) if series in comparison.means else []
        values = [comparison.speedups[result].value for result in results]
        row = {
            "variant": comparison.name(series),
            "size": comparison.dataset,
            "conditions": comparison.conditions,
            "place": str(place) if results else "",
        }
        if len(comparison.cases) == 1:
            row["speed-up"] = cell_text(comparison, next(iter(comparison.cases)), series)
            row["time"] = seconds_text(results[0].time.value) if results else ""
        else:
            counts = {"cases in mean": len(values), "fastest on": wins[series]}
            counts |= Counter(
                comparison.gap(case, series)
                for case in comparison.cases
                if not comparison.speedup(case, series)
            )
            row["geometric mean"] = cell_text(comparison, None, series)
            row["least"] = ratio_text(min(values)) if values else ""
            row["most"] = ratio_text(max(values)) if values else ""
            row |= {
                name: str(counts.get(name) or "") for name in ("cases in mean", "fastest on", *GAPS)
            }
        yield row | {"notes": listed(comparison.notes(*results))}


def matrix_rows(comparison: Comparison) -> Iterator[dict[str, str]]:
    """A column for each variant, as a paper would print it."""
    for case in [*comparison.cases, None] if len(comparison.cases) > 1 else comparison.cases:
        yield {
            "kernel": case.kernel if case else f"geomean of {comparison.scope}",
            "type": case.type if case else "",
            "size": size_name(comparison.cases[case]) if case else comparison.dataset,
            "conditions": comparison.conditions,
            # The space keeps a variant called "size" apart from that column.
        } | {
            series.label() + " ": cell_text(comparison, case, series)
            for series in comparison.rivals
        }


def title_of(comparison: Comparison) -> str:
    return joined(f"Speed-up over {comparison.study.baseline}", comparison.subject)


def speedup_section(study: Study, comparisons: list[Comparison], width: float | None) -> Section:
    section = Section("speedup", f"Speed-up over {study.baseline}")
    if comparisons:
        section.paragraphs.append(
            f"The time of {study.baseline} over that of each variant, both at their most "
            "threads and without copies to a GPU. The scale is logarithmic. A thin line is the "
            "95% interval; under six samples there is none."
        )
    if lacking := [result for result in study.timed if result.case not in study.yardsticks]:
        names = (joined(study.kernel_name(r.case), size_name(r)) for r in lacking)
        section.paragraphs.append(
            f"{study.baseline} has no time, so there is no speed-up, for: "
            f"{listed(f'[{name}]' for name in names)}. Choose another with --baseline."
        )
    for comparison in comparisons:
        can_group = len(comparison.cases) > 1 and len(comparison.rivals) <= MOST_SERIES
        charts = bar_charts if can_group else ranking_charts
        section.charts += charts(comparison, title_of(comparison), width)

    means = (row for comparison in comparisons for row in ranking_rows(comparison))
    section.tables.append(
        Table.of("speedup-means", f"Ranking by speed-up over {study.baseline}", means, GAPS)
    )
    if len({series for it in comparisons for series in it.rivals}) <= MOST_SERIES:
        cells = (row for comparison in comparisons for row in matrix_rows(comparison))
        section.tables.append(Table.of("speedups", f"{section.title}, by case", cells, GAPS))
    return section


def heat_map_section(comparisons: list[Comparison], width: float | None) -> Section:
    section = Section("heatmap", "Heat map")
    for comparison in comparisons:
        if len(comparison.cases) > 1:
            section.charts += heat_maps(comparison, title_of(comparison), width)
    if section.charts:
        section.paragraphs.append(
            "The same speed-ups with their values. Blue is faster than the baseline, and red is "
            "slower. A dash means that the result is missing."
        )
    return section
