"""A bar for each series, the fastest first: for one case, or for too many series to group."""

from collections.abc import Sequence
from functools import partial

from matplotlib.figure import Figure

from . import paper, style
from .comparison import Comparison
from .estimates import Estimate
from .palette import BUILT_IN_LOOKS
from .section import Chart, in_pages
from .study import Series
from .text import short_names
from .tips import add_tip

MOST_ROWS = 70
LEAST_BARS_INCHES = 1.5
#: In a crowd, only the built-in variants stand out. The names are beside the bars.
CROWD_COLOUR = "#BBC7D6"


def draw(
    comparison: Comparison, rows: Sequence[Series], asked: float | None, figure: Figure
) -> None:
    names = list(map(comparison.short_name, rows))
    width = paper.chosen_width(asked, paper.widest(names) + LEAST_BARS_INCHES + 0.15)
    names = short_names(names, paper.letters_in(min(4, width - LEAST_BARS_INCHES)))
    left = paper.widest(names) + 0.1
    room = width - left - 0.1
    height = len(rows) * (paper.LINE_INCHES if len(rows) > style.MOST_SERIES else 0.17)
    top = 0.2 if len(rows) > 24 else paper.MARGIN_INCHES
    paper.start(figure, width, top + height + 0.33, comparison.footnote(marks_cases=False))
    axes = paper.add_axes(figure, left, top, room, height)

    has_one_case = len(comparison.cases) == 1
    low, high = paper.span_of(comparison.means.values() or [Estimate.exactly(1)])
    low /= (high / low) ** 0.02
    # Room for the values after the bars, and for what stands in place of a bar.
    gaps = [comparison.why_no_mean(series) for series in rows if series not in comparison.means]
    end = max(
        low * (at / low) ** (room / max(0.3 * room, room - inches))
        for at, inches in ((high, 0.42), (1, paper.widest(gaps, paper.SMALL_POINTS) + 0.1))
    )
    style.log_axis(axes, "x", [low, end], style.ratio_tick, int(room / 0.33), has_margin=False)
    axes.axvline(1, color=paper.INK, linewidth=0.6)
    axes.set_ylim(len(rows) - 0.4, -0.6)
    axes.set_yticks(range(len(rows)), names)
    axes.tick_params(axis="y", length=0)
    axes.tick_params(axis="x", labeltop=len(rows) > 24)
    title = f"{'Speed-up' if has_one_case else 'Mean speed-up'} over {comparison.study.baseline}"
    title = short_names([title], paper.letters_in(width))[0]
    is_wide = paper.text_inches(title) > room
    axes.set_xlabel(title, size=paper.TEXT_POINTS, loc="right" if is_wide else "center", labelpad=2)

    is_crowd = len(comparison.rivals) > style.MOST_SERIES
    for row, series in enumerate(rows):
        tip = comparison.tip(next(iter(comparison.cases)) if has_one_case else None, series)
        add_tip(axes, axes.get_xlim(), (row - 0.5, row + 0.5), tip)
        place, text, ink = 1.0, comparison.why_no_mean(series), paper.ALARM
        if mean := comparison.means.get(series):
            is_plain = is_crowd and series.name not in BUILT_IN_LOOKS
            colour = CROWD_COLOUR if is_plain else comparison.study.looks[series].colour
            axes.barh(row, mean.value - 1, 0.72, 1, color=colour, edgecolor=paper.INK, lw=0.25)
            end = min(mean.high, high) if has_one_case else mean.value
            if has_one_case and mean.low < mean.high:
                axes.plot([mean.low, end], [row, row], color=paper.INK, linewidth=0.5)
            place, ink = max(1, end), paper.INK
            text = f"{paper.value_text(mean.value)}×{comparison.mark(None, series)}"
        axes.annotate(
            text,
            (place, row),
            (2.5, 0),
            textcoords="offset points",
            size=paper.SMALL_POINTS,
            color=ink,
            va="center_baseline",
        )


def ranking_charts(comparison: Comparison, title: str, width: float | None) -> list[Chart]:
    rows = list(dict.fromkeys([*comparison.means, *comparison.series]))
    return [
        Chart(page_title, partial(draw, comparison, page, width), is_for_print=True)
        for page_title, page in in_pages(title, rows, MOST_ROWS)
    ]
