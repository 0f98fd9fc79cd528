"""The results of one report: what each is called, and what it is compared with."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from .builds import build_names
from .estimates import Estimate
from .model import Case, Result, ResultsFile, grouped
from .notes import MARK, notes_of
from .palette import BUILT_IN_LOOKS, Look, looks_for
from .text import (
    UsageError,
    counted,
    listed,
    number_text,
    ratio_text,
    seconds_text,
    settings_text,
    shortened,
    with_details,
)


class Series(NamedTuple):
    """A variant, with whatever tells its results on one case apart, except for the team."""

    name: str
    details: tuple[str, ...] = ()

    def label(self, team: str = "") -> str:
        return with_details(self.name, (team, *self.details))


def team_text(result: Result) -> str:
    ranks = f"{result.ranks} ranks × " if result.ranks > 1 else ""
    return ranks + counted(result.threads, "thread") if result.threads else ""


def size_name(result: Result) -> str:
    return result.dataset or settings_text(result.case.sizes)


def setup_of(result: Result) -> dict[str, str]:
    knobs = {f"knob {knob[0]}": settings_text([knob]) for knob in result.knobs}
    return knobs | {"memory": result.method.get("memory", ""), "device": result.device}


def builds_as_series(results: list[Result]) -> dict[Result, Series]:
    """`seq` from several compilers goes by their names, as it does under --toolchain."""
    variants = {result.variant for result in results}
    return {
        result: Series(compiler)
        if result.variant == "seq" and compiler and compiler not in variants
        else Series(result.variant, tuple(filter(None, (compiler, file))))
        for result, (compiler, file) in build_names(results).items()
    }


def series_of(build: Series, results: list[Result]) -> dict[Result, Series]:
    setups = {result: setup_of(result) for result in results}
    varied: set[str] = set()
    for of_case in grouped(results, lambda result: result.case).values():
        values = {item for result in of_case if result.seconds for item in setups[result].items()}
        varied |= {name for name, count in Counter(name for name, _ in values).items() if count > 1}
    details = {
        result: tuple(value for name, value in setup.items() if name in varied and value)
        for result, setup in setups.items()
    }
    return {result: Series(build.name, own + build.details) for result, own in details.items()}


def choose_baseline(
    timed: list[Result], builds: dict[Result, Series], asked: str | None, stored: Iterable[str]
) -> list[Result]:
    """Its results. On each CPU they are of one build, so that all kernels have one yardstick."""
    by_name = grouped(timed, lambda result: builds[result].label())
    by_variant = grouped(timed, lambda result: result.variant)
    known = by_name | by_variant
    if asked is None:
        most_timed = sorted(by_variant, key=lambda name: -len({r.case for r in by_variant[name]}))
        name = next((name for name in (*stored, *most_timed) if name in by_variant), None)
    else:
        matches = (name for name in (asked, *known) if name.lower() == asked.lower())
        if (name := next((name for name in matches if name in known), None)) is None:
            raise UsageError(
                f"the baseline '{asked}' has no time here; these have: {listed(by_name) or 'none'}"
            )
    by_host = grouped(known[name] if name is not None else [], lambda result: result.case.host)
    return [r for same in by_host.values() for r in same if builds[r] == builds[same[0]]]


class Study:
    def __init__(
        self, files: list[ResultsFile], results: list[Result], baseline: str | None
    ) -> None:
        """`results` are those of the `files` that are to be shown."""
        self.files = files
        self.results = results
        self.timed = [result for result in results if result.seconds]

        everything = [result for file in files for result in file.results]
        self._builds = builds = builds_as_series(everything)
        all_timed = [result for result in everything if result.seconds]
        chosen = choose_baseline(all_timed, builds, baseline, (file.baseline for file in files))
        names = {builds[result].label() for result in chosen}
        self.baseline = names.pop() if len(names) == 1 else chosen[0].variant if chosen else ""
        self._baselines = grouped(chosen, lambda result: result.case)
        #: What a figure divides all of a case's times by: the baseline at its most threads.
        self.yardsticks = {
            case: max(same, key=lambda r: (r.file == same[0].file, r.all_threads))
            for case, same in self._baselines.items()
        }

        self.series: dict[Result, Series] = {}
        for build, of_build in grouped(results, builds.__getitem__).items():
            self.series |= series_of(build, of_build)
        places = {name: place for place, name in enumerate(BUILT_IN_LOOKS)}
        shown = sorted(
            dict.fromkeys(self.series[r] for r in results if r.status != "skipped"),
            key=lambda series: places.get(series.name, len(places)),
        )
        self._places = {series: place for place, series in enumerate(shown)}
        self.looks = dict(zip(shown, looks_for([series.name for series in shown]), strict=True))

        cases = {result.case for result in results}
        self._varied = [
            name for name in ("host", "cache", "seed") if len({getattr(c, name) for c in cases}) > 1
        ]
        self._types = Counter(kernel for kernel, _ in {(case.kernel, case.type) for case in cases})

    def baseline_of(self, result: Result) -> Result | None:
        """Chooses as the table of a run does, in the first file that timed the baseline."""
        candidates = self._baselines.get(result.case)
        if not candidates:
            return None
        is_baseline = self._builds[result] == self._builds[candidates[0]]
        threads = None if is_baseline else result.all_threads
        return min(
            candidates,
            key=lambda other: (other.file != candidates[0].file, other.all_threads != threads),
        )

    def speedup(self, result: Result) -> Estimate | None:
        baseline = self.baseline_of(result)
        return baseline.time.over(result.time) if baseline and result.seconds else None

    def label(self, result: Result, with_threads: bool = True) -> str:
        return self.series[result].label(team_text(result) if with_threads else "")

    def look(self, result: Result) -> Look:
        return self.looks[self.series[result]]

    def in_legend_order(self, results: Iterable[Result]) -> list[Result]:
        return sorted(results, key=lambda result: self._places[self.series[result]])

    def describe(self, result: Result, *facts: str) -> str:
        """Some lines for the pointer to show. Without facts, they give the speed-up."""
        lines = [self.label(result), f"{self.kernel_name(result.case)}, {size_name(result)}"]
        if not result.seconds:
            return "\n".join([*lines, f"{result.status}: {shortened(result.reason, 200)}"])
        lines += facts
        baseline = None if facts else self.yardsticks.get(result.case)
        if baseline:
            speedup = baseline.time.over(result.time)
            interval = f"{number_text(speedup.low)} to {number_text(speedup.high)}"
            ratio = f"{ratio_text(speedup.value)} over {self.baseline}"
            lines.append(with_details(ratio, [interval] * (speedup.low < speedup.high)))
        copies = f", {seconds_text(result.with_copies)} with copies" if result.with_copies else ""
        lines.append(seconds_text(result.time.value) + copies)
        lines += (f"{MARK} {note}" for note in notes_of(result))
        if baseline is not result:
            lines += (f"{MARK} {self.baseline}: {note}" for note in notes_of(baseline))
        return "\n".join(lines)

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
