"""Chooses the case of a new assignment, by measuring the target on this machine."""

import math
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from polybench_lab.report.text import UsageError, ratio_text, seconds_text, warn

from .assignment import Assignment, Part
from .timing import Run, run_alone

#: Times the shortest fair case, so that a somewhat faster machine can grade too.
RESERVE = 2
MOST_TRIES, MOST_GROWTH = 12, 2.5
LEAST_RUN_SECONDS, BASELINES_IN_A_RUN = 10, 20


def measured(assignment: Assignment, part: Part) -> Run:
    warn(f"{part.backend}: measuring {part.case_text}")
    with TemporaryDirectory() as folder:
        return run_alone(assignment, part, Path(folder))


def grown(sizes: dict[str, int], lacking: float) -> dict[str, int]:
    """The work of most kernels grows with the cube of their sizes."""
    factor = min(MOST_GROWTH, 1.05 * lacking ** (1 / 3))

    def rounded_up(size: float) -> int:
        step = 10 ** max(0, len(str(int(size))) - 2)
        return int(math.ceil(size / step) * step)

    return {name: rounded_up(size * factor) for name, size in sizes.items()}


def fitted(assignment: Assignment, part: Part, may_grow: bool) -> Part:
    """With a case that `grade` accepts here, and a time limit that suits it."""
    run = measured(assignment, part)
    for _ in range(MOST_TRIES if may_grow and part.sizes else 0):
        lacking = RESERVE * run.least_seconds / run.target_seconds
        if lacking <= 1:
            break
        part = replace(part, sizes=grown(part.sizes, lacking))
        run = measured(assignment, part)
    if run.why_too_short:
        raise UsageError(f"{part.backend}: {run.why_too_short}")
    run.require_room_for_bands()
    baseline_seconds = run.baseline["seconds"]["median"]
    warn(
        f"{part.backend}: the baseline takes {seconds_text(baseline_seconds)}, and the target is "
        f"{ratio_text(run.target_speedup)} as fast"
    )
    limit = max(LEAST_RUN_SECONDS, math.ceil(BASELINES_IN_A_RUN * baseline_seconds))
    return replace(part, run_seconds=limit)
