"""Times and their ratios, with intervals. harness/results/statistics.cpp has the same formulas."""

import math
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from statistics import fmean, median

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtr as binomial_cdf  # type: ignore[import-untyped]
from scipy.special import stdtrit

Samples = NDArray[np.float64]


@cache
def interval_rank(count: int) -> int:
    """The sign test's 95% interval starts at this sample; 0 if there is none."""
    return int(np.count_nonzero(binomial_cdf(np.arange(count), count, 0.5) <= 0.025))


@cache
def student_t(degrees: int) -> float:
    return float(stdtrit(degrees, 0.975))


def mean_of_middle_half(values: list[float]) -> float:
    cut = (len(values) + 1) // 4
    return fmean(sorted(values)[cut : len(values) - cut])


def margin_of(values: list[float]) -> float:
    """How far the centre of as many new values can lie from that of these."""
    ordered, cut = sorted(values), 0 if len(values) < 10 else len(values) // 5
    kept = len(values) - 2 * cut
    clipped = [min(max(value, ordered[cut]), ordered[-1 - cut]) for value in values]
    mean = fmean(clipped)
    squares = sum((value - mean) ** 2 for value in clipped)
    return student_t(kept - 1) * math.sqrt(2 * squares / (kept * (kept - 1)))


def log_medians(samples: Samples, blocks: tuple[int, ...], turns: int) -> list[float]:
    """Of each turn, when the blocks are spread evenly over so many turns."""
    ends = {number * turns // len(blocks): end for number, end in enumerate(accumulate(blocks))}
    values = samples.tolist()
    return [math.log(median(values[ends.get(turn - 1, 0) : end])) for turn, end in ends.items()]


@dataclass(frozen=True)
class Estimate:
    """A value with its interval, which is the value alone where there is none."""

    value: float
    low: float
    high: float

    @staticmethod
    def exactly(value: float) -> "Estimate":
        return Estimate(value, value, value)

    @staticmethod
    def of_logarithm(centre: float, below: float, above: float) -> "Estimate":
        # Beyond these, the interval says nothing more, and its ends would overflow.
        low, high = max(centre - below, -300), min(centre + above, 300)
        return Estimate(math.exp(centre), math.exp(low), math.exp(high))

    def over(self, other: "Estimate") -> "Estimate":
        if other is self:
            return Estimate.exactly(1)
        if self.low == self.high or other.low == other.high:
            return Estimate.exactly(self.value / other.value)
        return Estimate(self.value / other.value, self.low / other.high, self.high / other.low)


@dataclass(frozen=True)
class Timing(Estimate):
    """The median of some samples."""

    samples: Samples
    #: How many of them each executor gave; empty if one gave all.
    blocks: tuple[int, ...] = ()
    #: The same for timings that took turns. Empty where that is not known.
    run: str = ""

    @staticmethod
    def of(samples: Samples, blocks: tuple[int, ...] = (), run: str = "") -> "Timing":
        ordered, count = np.sort(samples), len(samples)
        low = high = centre = float(ordered[(count - 1) // 2] + ordered[count // 2]) / 2
        if rank := interval_rank(count):
            margin = margin_of(log_medians(samples, blocks, len(blocks))) if blocks[1:] else 0
            factor = Estimate.of_logarithm(0, margin, margin).high
            low = min(float(ordered[rank - 1]), centre / factor)
            high = max(float(ordered[-rank]), centre * factor)
        return Timing(centre, low, high, samples, blocks, run)

    def log_medians(self, turns: int) -> list[float]:
        return log_medians(self.samples, self.blocks, turns)

    def over(self, other: Estimate) -> Estimate:
        """Of one run, each block is divided by those of its own turn."""
        if not isinstance(other, Timing) or not self.run or self.run != other.run:
            return super().over(other)
        turns = min(len(self.blocks), len(other.blocks))
        if turns < 2:
            return super().over(other)
        mine, its = self.log_medians(turns), other.log_medians(turns)
        differences = [above - below for above, below in zip(mine, its, strict=True)]
        margin = margin_of(differences)
        return Estimate.of_logarithm(mean_of_middle_half(differences), margin, margin)
