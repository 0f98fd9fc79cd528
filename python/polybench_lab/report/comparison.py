"""Speed-ups that belong in one figure, and their geometric means."""

from collections import Counter
from collections.abc import Sequence
from statistics import geometric_mean

from .estimates import Estimate
from .model import Case, Result, grouped
from .notes import MARK, notes_of
from .section import joined
from .study import Series, Study, size_name, team_text
from .text import counted, listed, ratio_text, without_shared_parts

#: What a place without a speed-up can say.
GAPS = ("wrong", "failed", "missing")


def mean_of(ratios: Sequence[Estimate]) -> Estimate:
    """Its interval is on the safe side: it takes all ratios to be at the same end of theirs."""
    return Estimate(
        *map(geometric_mean, zip(*((r.value, r.low, r.high) for r in ratios), strict=True))
    )


def shared_cases(
    cases: dict[Series, set[Case]], rivals: list[Series]
) -> tuple[list[Series], set[Case]]:
    """The series that get a mean, and the cases that all of them have. Those with the fewest cases
    get none if they would take more than half of the cases from the others."""
    most = max((len(cases[series]) for series in rivals), default=0)
    for least in sorted({len(own) for own in cases.values() if own}):
        kept = [series for series, own in cases.items() if len(own) >= least]
        shared = set.intersection(*(cases[series] for series in kept))
        if shared and (2 * len(shared) >= most or least >= most):
            return kept, shared
    return [], set()


class Comparison:
    """Cases by series, for one dataset under the same conditions."""

    def __init__(self, study: Study, tried: list[Result]) -> None:
        self.study = study
        results = [result for result in tried if result.case in study.yardsticks]
        #: The kernels on which there is no speed-up, since the baseline went wrong.
        self._lost = [
            result.case.kernel
            for result in tried
            if result.is_faulty
            and result.case not in study.yardsticks
            and study.baseline in (result.variant, study.series[result].label())
        ]
        self.results = {(r.case, study.series[r]): r for r in results}
        self.cases = {result.case: result for result in results}
        self._by_series = grouped(study.in_legend_order(results), study.series.__getitem__)
        self.series = list(self._by_series)
        self.speedups = {
            r: study.yardsticks[r.case].time.over(r.time) for r in results if r.seconds
        }
        #: Without the baseline, whose speed-ups are all 1.
        self.rivals = [
            series
            for series, own in self._by_series.items()
            if any(study.yardsticks[result.case] is not result for result in own)
        ]

        self.dataset = tried[0].dataset
        self.conditions = study.conditions(tried[0].case)
        self._types = Counter(kernel for kernel, _ in {(c.kernel, c.type) for c in self.cases})
        self.noun = "kernel" if len(self._types) == len(self.cases) else "case"

        own_cases = {s: {r.case for r in self.timed(s)} for s in self.series}
        kept, self.shared = shared_cases(own_cases, self.rivals)
        means = {
            series: mean_of([self.speedups[r] for r in self.in_mean(series)])
            for series in self.series
            if series in kept
        }
        #: The fastest comes first.
        self.means = dict(sorted(means.items(), key=lambda item: -item[1].value))

        teams = {s: {team_text(r) for r in own if r.seconds} for s, own in self._by_series.items()}
        self._teams = {s: next(iter(own)) for s, own in teams.items() if len(own) == 1}
        of_rivals = {team for series in self.rivals for team in teams[series]}
        #: If it is the same for all, it is said once.
        self.team = of_rivals.pop() if len(of_rivals) == 1 and len(self.rivals) > 1 else ""
        #: A note that every speed-up has is also said once.
        compared = [r for r in self.speedups if study.yardsticks[r.case] is not r]
        self.general_notes = [
            note for note in self.notes(*compared) if all(note in self.notes(r) for r in compared)
        ]
        short = without_shared_parts([series.name for series in self.series])
        self._short_names = dict(zip(self.series, short, strict=True))

    def timed(self, series: Series) -> list[Result]:
        return [result for result in self._by_series[series] if result in self.speedups]

    def in_mean(self, series: Series) -> list[Result]:
        return [result for result in self._by_series[series] if result.case in self.shared]

    def fastest(self, case: Case) -> Series | None:
        timed = [r for s in self.series if (r := self.results.get((case, s))) and r.seconds]
        return self.study.series[min(timed, key=lambda r: r.time.value)] if timed else None

    def speedup(self, case: Case | None, series: Series) -> Estimate | None:
        """Here and below, no case stands for the mean."""
        if case is None:
            return self.means.get(series)
        result = self.results.get((case, series))
        return self.speedups.get(result) if result else None

    def gap(self, case: Case | None, series: Series) -> str:
        result = self.results.get((case, series)) if case else None
        return result.status if result and result.is_faulty else "missing"

    def why_no_mean(self, series: Series) -> str:
        if len(self.cases) == 1:
            return self.gap(next(iter(self.cases)), series)
        if count := len(self.timed(series)):
            return f"has only {count} of {counted(len(self.cases), self.noun)}"
        return "has no right result"

    def notes(self, *results: Result) -> list[str]:
        """A speed-up is no surer than the baseline's time."""
        return notes_of(*results, *(self.study.yardsticks[r.case] for r in results))

    def mark(self, case: Case | None, series: Series) -> str:
        results = [self.results[case, series]] if case else self.in_mean(series)
        return MARK if set(self.notes(*results)) - set(self.general_notes) else ""

    def name(self, series: Series) -> str:
        team = self._teams.get(series, "")
        return series.label("" if team == self.team else team)

    def short_name(self, series: Series) -> str:
        return self._short_names[series] + self.name(series).removeprefix(series.name)

    def case_name(self, case: Case) -> str:
        kernel = joined(case.kernel, case.type if self._types[case.kernel] > 1 else "")
        return joined(kernel, "" if self.dataset else size_name(self.cases[case]))

    @property
    def subject(self) -> str:
        only_case = self.case_name(next(iter(self.cases))) if len(self.cases) == 1 else ""
        return joined(only_case, self.dataset, self.conditions)

    @property
    def scope(self) -> str:
        """What the means cover."""
        if len(self.shared) == len(self.cases):
            return f"all {counted(len(self.cases), self.noun)}"
        return f"{len(self.shared)} of {counted(len(self.cases), self.noun)}"

    def footnote(self, marks_cases: bool = True) -> str:
        """What a figure needs to be understood without the page."""
        sentences = [joined(self.subject, self.team and f"on {self.team}")]
        if len(self.cases) > 1:
            rest = ", without those in italics" * (marks_cases and self.shared != set(self.cases))
            sentences.append(f"The geometric mean covers {self.scope}{rest}")
        if self._lost:
            sentences.append(f"The baseline is wrong or failed on {listed(self._lost, 6)}")
        if self.general_notes:
            sentences.append(f"Note on all results: {listed(self.general_notes)}")
        if own := [note for note in self.notes(*self.speedups) if note not in self.general_notes]:
            sentences.append(f"{MARK} {' or '.join(own)}")
        return " ".join(f"{sentence}." for sentence in sentences if sentence)

    def tip(self, case: Case | None, series: Series) -> str:
        if case is None:
            return self._mean_tip(series)
        if result := self.results.get((case, series)):
            return self.study.describe(result)
        return f"{series.label()}\n{self.case_name(case)}\nmissing: it was skipped, or not run"

    def _mean_tip(self, series: Series) -> str:
        if series not in self.means:
            return f"{self.name(series)}\nno mean: it {self.why_no_mean(series)}"
        notes = listed(self.notes(*self.in_mean(series)))
        return (
            f"{self.name(series)}\ngeometric mean over {self.scope}\n"
            f"{ratio_text(self.means[series].value)} over {self.study.baseline}"
            + (f"\n{MARK} {notes}" if notes else "")
        )


def comparisons_of(study: Study) -> list[Comparison]:
    """The largest dataset comes first."""
    tried = study.at_most_threads(r for r in study.results if r.seconds or r.is_faulty)
    groups = grouped(
        tried,
        lambda result: (study.conditions(result.case), result.dataset),
    )
    ordered = sorted(groups.values(), key=lambda group: -max(r.operations for r in group))
    return [it for group in ordered if (it := Comparison(study, group)).speedups and it.rivals]
