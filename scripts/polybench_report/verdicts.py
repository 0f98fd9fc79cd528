"""Pairs the results of two runs, and judges each pair."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from enum import Enum

from scipy.stats import mannwhitneyu  # type: ignore[import-untyped]

from .model import Result, Samples, Timing, grouped
from .noise import noise_between_runs

#: Of the one-sided test.
SIGNIFICANCE = 0.01
#: With fewer on each side, not even samples that do not overlap reach that significance.
LEAST_SAMPLES = 5
MOST_SAMPLES_FOR_EXACT_TEST = 8
#: In percent, like every threshold.
LEAST_DEFAULT_THRESHOLD = 5


class Verdict(Enum):
    FASTER = "faster"
    SLOWER = "slower"
    SAME = "no different"
    TOO_FEW = "too few samples"
    BROKEN = "no longer right"
    MENDED = "right again"
    UNTIMED = "not timed"
    ONLY_OLD = "only in old"
    ONLY_NEW = "only in new"


@dataclass(frozen=True)
class Pair:
    old: Result | None
    new: Result | None

    @property
    def either(self) -> Result:
        result = self.old or self.new
        assert result
        return result

    @property
    def times(self) -> tuple[Timing, Timing] | None:
        if self.old and self.old.seconds and self.new and self.new.seconds:
            return self.old.seconds, self.new.seconds
        return None

    @property
    def ratio(self) -> float | None:
        """New time over old."""
        return self.times[1].value / self.times[0].value if self.times else None


def is_surely_longer(longer: Samples, shorter: Samples) -> bool:
    is_small = max(len(longer), len(shorter)) <= MOST_SAMPLES_FOR_EXACT_TEST
    method = "exact" if is_small else "asymptotic"
    return bool(
        mannwhitneyu(longer, shorter, alternative="greater", method=method).pvalue < SIGNIFICANCE
    )


def has_enough_samples(pair: Pair) -> bool:
    return pair.times is not None and min(len(it.samples) for it in pair.times) >= LEAST_SAMPLES


def default_threshold(pairs: list[Pair]) -> float:
    times = [pair.times for pair in pairs if pair.times and has_enough_samples(pair)]
    return max(LEAST_DEFAULT_THRESHOLD, round(100 * noise_between_runs(times)))


def judge_times(old: Timing, new: Timing, threshold: float) -> Verdict:
    """Tests against the other run's samples with the threshold added. With 200 samples, a test
    against the samples themselves would find a difference between any two processes."""
    factor = 1 + threshold / 100
    for verdict, longer, shorter in ((Verdict.SLOWER, new, old), (Verdict.FASTER, old, new)):
        if longer.value > shorter.value * factor and is_surely_longer(
            longer.samples, shorter.samples * factor
        ):
            return verdict
    return Verdict.SAME


def judge(pair: Pair, threshold: float) -> Verdict:
    if not pair.old or not pair.new:
        return Verdict.ONLY_OLD if pair.old else Verdict.ONLY_NEW
    if pair.times:
        return judge_times(*pair.times, threshold) if has_enough_samples(pair) else Verdict.TOO_FEW
    if pair.old.status == "ok" and pair.new.is_faulty:
        return Verdict.BROKEN
    if pair.old.is_faulty and pair.new.status == "ok":
        return Verdict.MENDED
    return Verdict.UNTIMED


def subject_of(result: Result) -> Hashable:
    return result.case.kernel, result.case.type, result.case.sizes, result.variant


# From strict to loose: a new default of a knob, or another seed, is still the same result.
LIKENESSES: tuple[Callable[[Result], Hashable], ...] = (
    lambda result: (result.team, result.knobs, result.case.seed),
    lambda result: (result.team, result.knobs),
    lambda result: result.team,
)


def pair_subject(olds: list[Result], news: list[Result]) -> list[Pair]:
    partners: dict[Result, Result] = {}
    for likeness in LIKENESSES:
        taken = set(partners.values())
        free = grouped((new for new in news if new not in taken), likeness)
        for key, same in grouped((old for old in olds if old not in partners), likeness).items():
            if likeness is LIKENESSES[0] or len(same) == len(free.get(key, ())) == 1:
                partners.update(zip(same, free.get(key, ()), strict=False))

    def stand_in(result: Result, others: list[Result]) -> Result | None:
        """One that did not compile or that crashed stands for all its thread counts and knobs."""
        untimed = (
            other
            for other in others
            if other.status != "ok" and other.team in ((0, 0), result.team)
        )
        return next(untimed, None)

    pairs = [Pair(old, partners.get(old) or stand_in(old, news)) for old in olds]
    paired = {pair.new for pair in pairs}
    pairs += (Pair(stand_in(new, olds), new) for new in news if new not in paired)
    stood_in = {pair.old for pair in pairs if pair.new}
    return [pair for pair in pairs if pair.new or pair.old not in stood_in]


def pair_up(olds: list[Result], news: list[Result]) -> list[Pair]:
    old_subjects, new_subjects = grouped(olds, subject_of), grouped(news, subject_of)
    return [
        pair
        for subject in old_subjects | new_subjects
        for pair in pair_subject(old_subjects.get(subject, []), new_subjects.get(subject, []))
        if any(result and result.status != "skipped" for result in (pair.old, pair.new))
    ]
