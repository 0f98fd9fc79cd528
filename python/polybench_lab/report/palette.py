"""The colour and shape of each series."""

import colorsys
import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple


class Look(NamedTuple):
    colour: str
    marker: str


# Okabe and Ito's palette for colour-blind readers: cool for the CPU, warm for the GPU. Shapes say
# the same again, for print.
BUILT_IN_LOOKS = {
    "seq": Look("#000000", "o"),
    "openmp-simple": Look("#56B4E9", "v"),
    "openmp": Look("#0072B2", "^"),
    "blas": Look("#009E73", "s"),
    "mkl": Look("#005A41", "8"),
    "openmp-target": Look("#8C510A", "X"),
    "openacc": Look("#B2182B", "P"),
    "cuda-simple": Look("#E69F00", "<"),
    "cuda": Look("#D55E00", ">"),
    "cublas": Look("#CC79A7", "D"),
    "opencl": Look("#F0E442", "p"),
    "starpu": Look("#999999", "h"),
}
# From Paul Tol's muted palette.
TOOLCHAIN_LOOKS = {
    "gcc": Look("#DDCC77", "P"),
    "clang": Look("#44AA99", "X"),
    "graphite": Look("#999933", "d"),
    "polly": Look("#CC6677", "*"),
    "pluto": Look("#332288", "H"),
    "ppcg": Look("#882255", "1"),
    "ppcg-openmp": Look("#AA4499", "2"),
}
FIXED_LOOKS = BUILT_IN_LOOKS | TOOLCHAIN_LOOKS
#: For all other series. Neighbours differ in lightness too.
OTHER_COLOURS = (
    *("#AA4499", "#DDCC77", "#117733", "#88CCEE", "#332288", "#CC6677", "#44AA99", "#882255"),
    *("#999933", "#E69F00", "#0072B2", "#999999", "#D55E00", "#661100"),
)
OTHER_MARKERS = ("P", "X", "*", "d", "H", "s", "D", "v", "^", "<", ">", "p")
#: Colours that are nearer than this in red, green and blue are easily confused.
LEAST_DISTANCE = 80


def distance(colour: str, other: str) -> float:
    return math.dist(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]))


def free_colours(taken: list[str]) -> Iterator[str]:
    """Those that look like none of the taken ones come first."""
    yield from sorted(
        (colour for colour in OTHER_COLOURS if colour not in taken),
        key=lambda colour: any(distance(colour, other) < LEAST_DISTANCE for other in taken),
    )
    for number in itertools.count():
        # Steps of the golden ratio keep each hue far from those just before it.
        parts = colorsys.hls_to_rgb(number * 0.618034 % 1, 0.3 + 0.4 * (number * 0.414214 % 1), 0.6)
        yield "#" + bytes(round(255 * part) for part in parts).hex().upper()


def looks_for(names: Sequence[str]) -> list[Look]:
    """A different colour for each. The first of a well-known name has the same in every report."""
    fixed = {names.index(name): look for name, look in FIXED_LOOKS.items() if name in names}
    colours = free_colours([look.colour for look in fixed.values()])
    used = {look.marker for look in fixed.values()}
    markers = itertools.cycle(sorted(OTHER_MARKERS, key=lambda marker: marker in used))
    return [fixed.get(n) or Look(next(colours), next(markers)) for n in range(len(names))]
