"""Says what became of a result, from the interval of its change."""

from enum import Enum

from .estimates import Estimate
from .pairs import Pair

#: "No different" rules out a change that is this much beyond the threshold.
TOLERATED_EXCESS = 0.05
#: The same code can move by less than this factor without a word on why.
LARGE_CHANGE = 1.3
LEAST_SAMPLES = 5


class Verdict(Enum):
    FASTER = "faster"
    SLOWER = "slower"
    SAME = "no different"
    SAME_CODE = "same code"
    UNDECIDED = "undecided"
    TOO_FEW = "too few samples"
    BROKEN = "no longer right"
    MENDED = "right again"
    UNTIMED = "not timed"
    ONLY_OLD = "only in old"
    ONLY_NEW = "only in new"


def may_be_slower(change: Estimate, threshold: float) -> bool:
    return change.high > 1 + threshold + TOLERATED_EXCESS


def judge_change(change: Estimate, threshold: float) -> Verdict:
    if change.low > 1 and change.value > 1 + threshold:
        return Verdict.SLOWER
    if change.high < 1 and change.value < 1 / (1 + threshold):
        return Verdict.FASTER
    may_be_faster = change.low < 1 / (1 + threshold + TOLERATED_EXCESS)
    return Verdict.UNDECIDED if may_be_faster or may_be_slower(change, threshold) else Verdict.SAME


def judge(pair: Pair, change: Estimate | None, threshold: float) -> Verdict:
    """`change` is the new time over the old, and `threshold` a share of the old."""
    if not pair.old or not pair.new:
        return Verdict.ONLY_OLD if pair.old else Verdict.ONLY_NEW
    if change and pair.times:
        verdict = judge_change(change, threshold)
        is_large = max(change.value, 1 / change.value) > LARGE_CHANGE
        if pair.is_same_code and verdict != Verdict.SAME and not is_large:
            return Verdict.SAME_CODE
        has_too_few = min(len(timing.samples) for timing in pair.times) < LEAST_SAMPLES
        return Verdict.TOO_FEW if verdict == Verdict.UNDECIDED and has_too_few else verdict
    if pair.old.status == "ok" and pair.new.is_faulty:
        return Verdict.BROKEN
    if pair.old.is_faulty and pair.new.status == "ok":
        return Verdict.MENDED
    return Verdict.UNTIMED


def may_hide_regression(pair: Pair, change: Estimate | None, threshold: float) -> bool:
    verdict = judge(pair, change, threshold)
    if verdict in (Verdict.UNDECIDED, Verdict.TOO_FEW) and change:
        return may_be_slower(change, threshold)
    return verdict == Verdict.UNTIMED and bool(pair.old and pair.old.seconds)
