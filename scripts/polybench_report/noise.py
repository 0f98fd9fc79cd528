"""How far two runs of one build can differ on the machine that made these results.

The samples of a result come from one process within a second. On a shared machine they agree with
each other far better than with those of the next run, so a test on the samples alone finds changes
everywhere. That larger noise has two signs, and is believed only as far as both show it.
"""

import math
from collections.abc import Sequence

import numpy as np
from scipy.stats import kruskal  # type: ignore[import-untyped]

from .model import Samples, Timing

#: Repeated runs on a busy virtual machine differ by up to this many times either sign's upper
#: quartile, in all but a few results of a hundred.
NOISE_PER_QUARTILE = 3.5
LEAST_BLOCKS, MOST_BLOCKS, BLOCK_SAMPLES = 3, 6, 4
LEAST_RESULTS_FOR_SCATTER, RESULTS_FOR_SURE_SCATTER = 4, 10
ENOUGH_RESULTS_FOR_DRIFT = 200


def drift(samples: Samples, may_overstate: bool) -> float:
    """How far the median moved while the samples were taken, as the logarithm of a ratio."""
    count = min(MOST_BLOCKS, len(samples) // BLOCK_SAMPLES)
    if samples.min() in (0, samples.max()):
        return 0
    if count < LEAST_BLOCKS:
        # So few cannot tell drift from jitter, which the rank test copes with by itself.
        return math.log(samples.max() / samples.min()) if may_overstate else 0
    blocks = np.array_split(samples, count)
    medians = [np.median(block) for block in blocks]
    return math.log(max(medians) / min(medians)) if kruskal(*blocks).pvalue < 0.05 else 0


def noise_between_runs(pairs: Sequence[tuple[Timing, Timing]]) -> float:
    """As a share of the time.

    Drift cannot mistake a real change for noise, but it overstates that of runs that agree. The
    scatter of the changes around their median shows the noise itself, unless many are real.
    """
    if not pairs:
        return 0
    some = pairs[:: math.ceil(len(pairs) / ENOUGH_RESULTS_FOR_DRIFT)]
    may_overstate = len(pairs) >= RESULTS_FOR_SURE_SCATTER
    signs = [np.array([drift(it.samples, may_overstate) for pair in some for it in pair])]
    if len(pairs) >= LEAST_RESULTS_FOR_SCATTER:
        changes = np.log([new.value / old.value for old, new in pairs])
        # A change that stands alone among a few results must not count as their scatter.
        signs.append(np.sort(abs(changes - np.median(changes)))[:-1])
    return math.expm1(NOISE_PER_QUARTILE * min(np.percentile(sign, 75) for sign in signs))
