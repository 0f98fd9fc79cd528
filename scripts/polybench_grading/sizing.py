"""Chooses the case of a new assignment, by measuring the target on this machine."""

import math
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from polybench_lab.report.text import UsageError, ratio_text, seconds_text, warn

from .assignment import Assignment, Part
from .timing import Run, run_alone

#: Times the shortest fair case, so that a somewhat faster machine can grade too.
RESERVE, LOWERED_RESERVE = 2, 1.5
MOST_TRIES, LEAST_GROWTH, MOST_GROWTH = 12, 1.15, 2.5
STEP_NAMES = ("TSTEPS", "TMAX")
#: With more, making and checking the arrays of a run takes seconds.
MOST_GPU_BYTES = 2e9
LEAST_LOWERED_SPEEDUP = 2
LEAST_RUN_SECONDS, BASELINES_IN_A_RUN = 10, 20


def measured(assignment: Assignment, part: Part) -> Run:
    warn(f"{part.backend}: measuring {part.case_text}")
    with TemporaryDirectory() as folder:
        return run_alone(assignment, part, Path(folder))


def rounded_up(size: float) -> int:
    step: int = 10 ** max(0, len(str(int(size))) - 2)
    return math.ceil(size / step) * step


def lacking(run: Run) -> float:
    return RESERVE * run.least_seconds / run.target_seconds


def long_enough(assignment: Assignment, part: Part, run: Run) -> tuple[Part, Run]:
    """A GPU's slack grows with the arrays. So there only the time steps grow, if there are any."""
    steps = [name for name in part.sizes if name in STEP_NAMES and part.backend == "cuda"]
    most_bytes = MOST_GPU_BYTES if part.backend == "cuda" else math.inf
    dimensions = 3.0
    for _ in range(MOST_TRIES):
        if lacking(run) <= 1:
            break
        old_bytes = run.baseline["compulsory_bytes"]
        if steps:
            factor = 1.05 * lacking(run)
        else:
            # The work of most kernels grows with the cube of their sizes.
            room = (most_bytes / old_bytes) ** (1 / dimensions)
            if room < LEAST_GROWTH:
                break
            factor = min(MOST_GROWTH, room, 1.05 * lacking(run) ** (1 / 3))
        grown = {name: rounded_up(part.sizes[name] * factor) for name in steps or part.sizes}
        part = replace(part, sizes=part.sizes | grown)
        run = measured(assignment, part)
        dimensions = max(1, math.log(run.baseline["compulsory_bytes"] / old_bytes, factor))
    return part, run


def with_fair_target(part: Part, run: Run) -> tuple[Part, Run]:
    """Where the tuned variant is too quick for a GPU's slack, the scale ends at a lower speed."""
    baseline_seconds = run.baseline["seconds"]["median"]
    speedup = math.floor(10 * baseline_seconds / (LOWERED_RESERVE * run.least_seconds)) / 10
    if speedup >= run.target_speedup:
        return part, run
    if speedup < LEAST_LOWERED_SPEEDUP:
        raise UsageError(
            f"{part.backend}: this case does too little work for each byte to be timed fairly on a "
            "GPU. Choose a kernel with time steps or with products of matrices, and leave its "
            "sizes to assign. Or give your own program with --original, so that the copies are "
            "timed too"
        )
    warn(
        f"{part.backend}: the variant {part.target} is too quick to be timed fairly, so the scale "
        f"ends at {ratio_text(speedup)} the baseline's speed"
    )
    lowered = replace(run, target_speedup=speedup, target_seconds=baseline_seconds / speedup)
    return replace(part, target=speedup), lowered


def fitted(assignment: Assignment, part: Part, may_grow: bool) -> Part:
    """With a case that `grade` accepts here, and a time limit that suits it."""
    run = measured(assignment, part)
    if may_grow and part.sizes:
        part, run = long_enough(assignment, part, run)
    if part.backend == "cuda" and isinstance(part.target, str):
        part, run = with_fair_target(part, run)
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
