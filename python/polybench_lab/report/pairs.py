"""Finds each result's partner in another run."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass

from .estimates import Timing
from .model import Result, grouped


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
    def is_same_code(self) -> bool:
        return bool(self.old and self.new and "" != self.old.provenance == self.new.provenance)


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
