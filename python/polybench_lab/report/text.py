"""Numbers and names as people read them."""

import math
import sys
from collections import Counter
from collections.abc import Iterable


class UsageError(Exception):
    """Bad usage or input: one line, and exit status 2."""


def warn(message: str) -> None:
    print("polybench:", printable(message), file=sys.stderr)


def printable(text: str) -> str:
    """One line, with nothing that a terminal would obey or that cannot be encoded."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else " " if c.isspace() else "?" for c in text)


def shortened(text: str, width: int) -> str:
    """Cuts out the middle, since paths differ at either end."""
    if len(text) <= width:
        return text
    kept = (width - 1) // 2
    return f"{text[:kept]}…{text[-kept:]}"


def without_shared_parts(names: list[str]) -> list[str]:
    """Drops the folders and the file name that all paths among the names have in common."""
    paths = {name: name.split("/") for name in names if "/" in name}
    for end in (0, -1):
        while (
            len(paths) > 1
            and len({parts[end] for parts in paths.values()}) == 1
            and min(map(len, paths.values())) > 1
        ):
            for parts in paths.values():
                del parts[end]
    short = {name: "/".join(parts) for name, parts in paths.items()}
    return names if set(short.values()) & set(names) else [short.get(name, name) for name in names]


def short_names(names: Iterable[str], width: int) -> list[str]:
    """Names that fit and still differ."""
    whole = list(names)
    short = {name: shortened(name, width) for name in whole}
    users = Counter(short.values())
    for number, (name, text) in enumerate(short.items(), start=1):
        if users[text] > 1 and text != name:
            short[name] = f"{shortened(text, width - 4)} #{number}"
    return [short[name] for name in whole]


def number_text(value: float) -> str:
    """Three significant digits at least, without an exponent unless it is extreme."""
    if not 1e-5 < abs(value) < 1e9:
        return f"{value:.3g}"
    return f"{value:.{max(0, 2 - math.floor(math.log10(abs(value) * 1.0005)))}f}"


def seconds_text(seconds: float) -> str:
    for unit, size in (("s", 1), ("ms", 1e-3), ("µs", 1e-6)):
        if seconds >= 0.9995 * size:
            return f"{number_text(seconds / size)} {unit}"
    return f"{number_text(seconds / 1e-9)} ns"


def bytes_text(count: float) -> str:
    for unit, size in (("TB", 1e12), ("GB", 1e9), ("MB", 1e6), ("kB", 1e3)):
        if count >= size:
            return f"{number_text(count / size)} {unit}"
    return f"{count:.0f} B"


def ratio_text(ratio: float) -> str:
    return number_text(ratio) + "×"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def settings_text(settings: Iterable[tuple[str, object]]) -> str:
    return " ".join(f"{name}={value}" for name, value in settings)


def listed(names: Iterable[str], most: int = 12) -> str:
    """Each name once, in order."""
    distinct = list(dict.fromkeys(names))
    rest = f" and {len(distinct) - most} more" if len(distinct) > most else ""
    return ", ".join(distinct[:most]) + rest


def with_details(name: str, details: Iterable[str]) -> str:
    text = ", ".join(filter(None, details))
    return f"{name} ({text})" if text else name
