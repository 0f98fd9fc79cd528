"""Times files in turns with the baseline and the target."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from polybench_lab.report.text import UsageError, ratio_text, seconds_text

from . import program
from .assignment import STARTER, Assignment, Part
from .program import CannotRun, Json
from .scale import Timing
from .starters import new_variant, starter_of

SLACKS_IN_A_CASE = 20
#: The judge's own, for runs in which no result states one.
LEAST_SLACK_SECONDS = 3e-4
LEAST_TARGET_SPEEDUP = 1.25


@dataclass(frozen=True)
class Run:
    """The results of one `polybench run`, by their variants' names."""

    results: dict[str, Json]
    baseline: Json
    target_speedup: float
    target_seconds: float

    @property
    def least_seconds(self) -> float:
        """On a shorter case, work outside the clock could gain over 5%."""
        slacks = [
            each["slack_seconds"] for each in self.results.values() if "slack_seconds" in each
        ]
        return SLACKS_IN_A_CASE * float(statistics.median(slacks or [LEAST_SLACK_SECONDS]))

    @property
    def why_too_short(self) -> str:
        if self.target_seconds >= self.least_seconds:
            return ""
        return (
            f"the case is too short to time fairly: the target takes "
            f"{seconds_text(self.target_seconds)}, and must take {seconds_text(self.least_seconds)}"
            f", which is {SLACKS_IN_A_CASE} times the clock's slack. Make the sizes larger, "
            "or the target slower"
        )

    def require_room_for_bands(self) -> None:
        if self.target_speedup < LEAST_TARGET_SPEEDUP:
            raise UsageError(
                f"the target is only {ratio_text(self.target_speedup)} as fast as the baseline, "
                "which leaves no room for bands: choose other sizes, or another target or kernel"
            )

    def timing_of(self, result: Json) -> Timing:
        return Timing(result["seconds"]["median"], result["speedup"], self.target_speedup)


def hiding_options(assignment: Assignment) -> list[str]:
    """Only a student's practice run comes this far without a sandbox."""
    return [] if program.why_no_sandbox() else [f"--hide={assignment.hidden}"]


def required(results: dict[str, Json], name: str, role: str) -> Json:
    result = results[name]
    if result["status"] != "ok":
        kind = CannotRun if result["status"] == "skipped" else UsageError
        raise kind(f"the {role} '{name}' gets no time here: {result['reason'][:500]}")
    return result


def run_in_turns(
    assignment: Assignment, part: Part, folder: Path, files: Sequence[Path], options: Sequence[str]
) -> Run:
    """`folder` is for the baseline's file."""
    baseline, variants = part.baseline, [part.baseline]
    if baseline == STARTER:
        starter = starter_of(assignment, part)
        files = [starter.write(folder / STARTER / f"{STARTER}{starter.ending}"), *files]
    if isinstance(part.target, str):
        variants.append(part.target)
    answer = program.ask(
        [
            "run",
            *assignment.case_options(part),
            *options,
            "--no-tuning",
            f"--baseline={baseline}",
            f"--variant={','.join(variants)}",
            *(f"--with={file}" for file in files),
        ]
    )
    # A program with its sizes written in can bring a case of its own, which comes later.
    results = {result["variant"]: result for result in reversed(answer["results"])}
    base = required(results, baseline, "baseline")
    if isinstance(part.target, str):
        target = required(results, part.target, "target")
        return Run(results, base, target["speedup"], target["seconds"]["median"])
    return Run(results, base, part.target, base["seconds"]["median"] / part.target)


def run_alone(assignment: Assignment, part: Part, folder: Path) -> Run:
    """Shows whether the case suits this machine, before any submission runs."""
    if part.backend != "cuda" or assignment.original:
        return run_in_turns(assignment, part, folder, [], hiding_options(assignment))
    # A GPU's slack depends on the case, and the judge measures it only for a user's file.
    probe = folder / "probe.cu"
    probe.write_text(new_variant(assignment.kernel, "cuda"), "utf-8")
    return run_in_turns(assignment, part, folder, [probe], [])
