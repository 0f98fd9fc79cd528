"""The results of one report: what each is called, and what it is compared with."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from .model import Case, Estimate, Result, ResultsFile, grouped
from .palette import variant_look
from .text import UsageError, counted, listed, settings_text, with_details


class Series(NamedTuple):
    """A variant, with whatever tells its results on one case apart, except for the team."""

    variant: str
    details: tuple[str, ...]


def team_text(result: Result) -> str:
    ranks = f"{result.ranks} ranks × " if result.ranks > 1 else ""
    return ranks + counted(result.threads, "thread") if result.threads else ""


def size_name(result: Result) -> str:
    return result.dataset or settings_text(result.case.sizes)


def setup_of(result: Result) -> dict[str, str]:
    knobs = {f"knob {knob[0]}": settings_text([knob]) for knob in result.knobs}
    return knobs | {"memory": result.method.get("memory", ""), "device": result.device}


def series_of(of_variant: list[Result]) -> dict[Result, Series]:
    setups = {result: setup_of(result) for result in of_variant}
    varied: set[str] = set()
    for of_case in grouped(of_variant, lambda result: result.case).values():
        values = {item for result in of_case if result.seconds for item in setups[result].items()}
        varied |= {name for name, count in Counter(name for name, _ in values).items() if count > 1}
    details = {
        result: tuple(value for name, value in setup.items() if name in varied and value)
        for result, setup in setups.items()
    }
    twins = grouped(of_variant, lambda result: (result.case, result.team, details[result]))
    if any(len({r.file for r in same if r.seconds}) > 1 for same in twins.values()):
        details = {result: (*known, result.file) for result, known in details.items()}
    return {result: Series(result.variant, known) for result, known in details.items()}


def choose_baseline(timed: list[Result], asked: str | None, stored: Iterable[str]) -> str:
    cases = Counter(variant for variant, _ in dict.fromkeys((r.variant, r.case) for r in timed))
    if asked is None:
        most_timed = [variant for variant, _ in cases.most_common(1)]
        return next((name for name in (*stored, *most_timed) if name in cases), "")
    for variant in sorted(cases, key=lambda name: name != asked):
        if variant.lower() == asked.lower():
            return variant
    raise UsageError(
        f"the baseline '{asked}' has no time here; these have: {listed(cases) or 'none'}"
    )


class Study:
    def __init__(
        self, files: list[ResultsFile], results: list[Result], baseline: str | None
    ) -> None:
        """`results` are those of the `files` that are to be shown."""
        self.files = files
        self.results = results
        self.timed = [result for result in results if result.seconds]

        all_timed = [result for file in files for result in file.results if result.seconds]
        self.baseline = choose_baseline(all_timed, baseline, (file.baseline for file in files))
        self._baselines = grouped(
            (result for result in all_timed if result.variant == self.baseline), lambda r: r.case
        )

        self.series: dict[Result, Series] = {}
        for of_variant in grouped(results, lambda result: result.variant).values():
            self.series |= series_of(of_variant)
        timed_series = dict.fromkeys(self.series[result] for result in self.timed)
        #: Among the series of its colour and shape.
        self.series_number = {
            series: number
            for same in grouped(timed_series, lambda series: variant_look(series.variant)).values()
            for number, series in enumerate(same)
        }

        cases = {result.case for result in results}
        self._varied = [
            name for name in ("host", "cache", "seed") if len({getattr(c, name) for c in cases}) > 1
        ]
        self._types = Counter(kernel for kernel, _ in {(case.kernel, case.type) for case in cases})

    def speedup(self, result: Result) -> Estimate | None:
        """Chooses as the table of a run does, in the first file that timed the baseline."""
        candidates = self._baselines.get(result.case)
        if not candidates or not result.seconds:
            return None
        threads = None if result.variant == self.baseline else result.all_threads
        base = min(
            candidates,
            key=lambda other: (other.file != candidates[0].file, other.all_threads != threads),
        )
        return base.time.over(result.seconds)

    def label(self, result: Result, with_threads: bool = True) -> str:
        threads = team_text(result) if with_threads else ""
        return with_details(result.variant, (threads, *self.series[result].details))

    def conditions(self, case: Case) -> str:
        """Those of the case that are not the same in the whole study."""
        texts = {"host": case.host, "cache": f"{case.cache} cache", "seed": f"seed {case.seed}"}
        return ", ".join(texts[name] for name in self._varied)

    def kernel_name(self, case: Case) -> str:
        return case.kernel + (f", {case.type}" if self._types[case.kernel] > 1 else "")

    def cells(self, result: Result) -> dict[str, str]:
        """The columns that say which result a row is about."""
        return {
            "kernel": result.case.kernel,
            "type": result.case.type,
            "size": size_name(result),
            "conditions": self.conditions(result.case),
            "variant": self.label(result),
        }

    def by_conditions(self, results: Iterable[Result]) -> dict[str, list[Result]]:
        return grouped(results, lambda result: self.conditions(result.case))

    def at_most_threads(self, results: Iterable[Result]) -> list[Result]:
        groups = grouped(results, lambda result: (result.case, self.series[result]))
        return [max(same, key=lambda result: result.all_threads) for same in groups.values()]


def problem_of(result: Result) -> Case:
    """The case without its sizes."""
    return result.case._replace(sizes=())


def at_largest_size(results: Iterable[Result]) -> list[Result]:
    chosen: list[Result] = []
    for group in grouped(results, problem_of).values():
        largest = max(group, key=lambda result: result.operations).case
        chosen += (result for result in group if result.case == largest)
    return chosen
