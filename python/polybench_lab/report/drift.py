"""Tells the machine's drift between two stored runs from a change in the code.

Changes and margins are logarithms of ratios here.
"""

import math
from dataclasses import dataclass
from statistics import median, variance

from .estimates import Estimate, Timing, interval_rank, log_medians, student_t
from .model import grouped
from .pairs import Pair

#: How far a lone sample can lie from the next run's.
LONE_SAMPLE_MARGIN = 0.15
LEAST_RESULTS_FOR_SCATTER = 6
#: The closest 30% of normal values lie within 0.385 deviations. The margin is three of those.
CLOSE_SHARE, MARGIN_PER_CLOSE_DISTANCE = 0.3, 3 / 0.385
MOST_SCATTER_PER_OWN_MARGIN = 4


@dataclass(frozen=True)
class Drift:
    #: What the machine did to the results whose code is the same.
    shift: float
    #: How far a result can lie from the others by chance.
    scatter: float


def calm_centre(changes: list[float]) -> float:
    """Of the smaller half, since the larger changes may be real."""
    return median(sorted(changes, key=abs)[: (len(changes) + 1) // 2]) if changes else 0


def scatter_of(changes: list[float]) -> float:
    if len(changes) < LEAST_RESULTS_FOR_SCATTER:
        return 0
    centre = calm_centre(changes)
    distances = sorted(abs(change - centre) for change in changes)
    return MARGIN_PER_CLOSE_DISTANCE * distances[int(CLOSE_SHARE * len(changes))]


def drift_of(changes: dict[Pair, float], own_margins: list[float]) -> Drift:
    """Without results of the same code, a change in all results alike counts as real."""
    controls = [change for pair, change in changes.items() if pair.is_same_code]
    if len(controls) >= LEAST_RESULTS_FOR_SCATTER:
        return Drift(calm_centre(controls), scatter_of(controls))
    # All these changes may be real, so their scatter is believed only on an unsteady machine.
    most = MOST_SCATTER_PER_OWN_MARGIN * median(own_margins or [0])
    return Drift(calm_centre(controls), min(most, scatter_of([*changes.values()])))


def margin_of_samples(timing: Timing) -> float:
    count = len(timing.samples)
    if interval_rank(count):
        return math.log(timing.high / timing.low) / 2
    half_range = math.log(timing.samples.max() / timing.samples.min()) / 2
    return max(half_range, LONE_SAMPLE_MARGIN / math.sqrt(count))


def medians_over_time(timing: Timing) -> list[float]:
    """Of its blocks. The quarters of a lone block show at least how the machine moved meanwhile."""
    if len(timing.blocks) > 1:
        return timing.log_medians(len(timing.blocks))
    quarter = len(timing.samples) // 4
    return log_medians(timing.samples, (quarter,) * 4, 4) if quarter >= 3 else []


def own_margin(old: Timing, new: Timing) -> float:
    """What the two results show of their own noise."""
    sides = [medians_over_time(old), medians_over_time(new)]
    if not all(sides):
        return math.hypot(margin_of_samples(old), margin_of_samples(new))
    error = math.sqrt(sum(variance(side) / len(side) for side in sides))
    return student_t(sum(map(len, sides)) - 2) * error


def changes_between_runs(pairs: list[Pair]) -> tuple[dict[Pair, Estimate], dict[str, Drift]]:
    """New time over old, for the timed pairs, and each device's drift.

    An interval holds the change both with and without the drift, since the machine need not have
    done to this result what it did to the others.
    """
    estimates: dict[Pair, Estimate] = {}
    drifts: dict[str, Drift] = {}
    for device, its_pairs in grouped(pairs, lambda pair: pair.either.device).items():
        times = {pair: pair.times for pair in its_pairs if pair.times}
        changes = {pair: math.log(new.value / old.value) for pair, (old, new) in times.items()}
        own_margins = {pair: own_margin(*both) for pair, both in times.items()}
        drift = drifts[device] = drift_of(changes, [*own_margins.values()])
        for pair, change in changes.items():
            margin = max(own_margins[pair], drift.scatter)
            estimates[pair] = Estimate.of_logarithm(
                change, margin + max(drift.shift, 0), margin - min(drift.shift, 0)
            )
    return estimates, drifts
