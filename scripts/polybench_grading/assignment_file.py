"""Reads and writes assignment.toml."""

import difflib
import json
import re
import sys
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import Any

from polybench_lab.report.text import UsageError

from .assignment import BACKENDS, COMPILE_SECONDS, STARTER, UNLINKED, Assignment, Part
from .scale import DEFAULT_SCALE, Band, Scale

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

MOST_BYTES = 65536
REQUIRED = object()


def is_number(value: object, least: float, most: float = 1e6) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and least <= value <= most


def is_count(value: object, most: float) -> bool:
    return isinstance(value, int) and is_number(value, 1, most)


def is_name(value: object) -> bool:
    return isinstance(value, str) and bool(re.fullmatch(r"\w[\w.+-]*", value, re.ASCII))


class Table:
    """Hands out each value once, so that what is left over is a mistake."""

    def __init__(self, values: dict[str, Any], place: str = "") -> None:
        self.values = {key.lower().replace("-", "_"): value for key, value in values.items()}
        self.place = place
        self.known: list[str] = []
        self.lacking: list[str] = []

    def take(self, key: str, default: Any, wanted: str, is_fit: Callable[[Any], bool]) -> Any:
        self.known.append(key)
        if key not in self.values:
            self.lacking += [key] * (default is REQUIRED)
            return default
        if not is_fit(value := self.values.pop(key)):
            raise UsageError(f"{key}{self.place} must be {wanted}, not {value!r}")
        return value

    def text(self, key: str, default: str = "") -> str:
        return str(self.take(key, default, "text in quotes", lambda v: isinstance(v, str)))

    def number(self, key: str, default: object, least: float) -> Any:
        return self.take(key, default, f"a number from {least} on", lambda v: is_number(v, least))

    def finish(self) -> None:
        for key in self.values:
            near = difflib.get_close_matches(key, self.known, 1)
            advice = f"did you mean {near[0]}?" if near else f"known are {', '.join(self.known)}"
            raise UsageError(f"unknown key '{key}'{self.place}: {advice}")
        for key in self.lacking:
            raise UsageError(f"{key} is missing{self.place}")


def scale_of(table: Table) -> Scale:
    right = table.number("points_for_right", DEFAULT_SCALE.points_for_right, 0)
    rows = table.take(
        "bands",
        [vars(band) for band in DEFAULT_SCALE.bands],
        "a list like [{ from_percent = 50, points = 30 }]",
        lambda value: isinstance(value, list) and all(isinstance(row, dict) for row in value),
    )
    bands = []
    for values in rows:
        row = Table(values, f" in a band{table.place}")
        band = Band(row.number("from_percent", REQUIRED, 1), row.number("points", REQUIRED, 0))
        row.finish()
        bands.append(band)
    bands.sort(key=lambda band: band.from_percent)
    for low, high in pairwise(bands):
        if low.from_percent == high.from_percent or low.points > high.points:
            raise UsageError(
                f"the bands{table.place} must start at different places, and a faster band "
                "must not give fewer points"
            )
    return Scale(right, tuple(bands))


def default_baseline(backend: str, has_original: bool) -> str:
    return "seq" if has_original else "cuda-simple" if backend == "cuda" else STARTER


def part_of(backend: str, table: Table, has_original: bool) -> Part:
    is_gpu = backend == "cuda"
    element_type = table.take(
        "type",
        REQUIRED,
        '"double", "float" or "int"',
        lambda value: str(value).lower() in ("double", "float", "int"),
    )
    sizes = table.take(
        "sizes",
        REQUIRED,
        "a table like { N = 1000 }",
        lambda value: (
            isinstance(value, dict)
            and all(is_name(name) and is_count(size, 2**62) for name, size in value.items())
        ),
    )
    threads = 1
    if not is_gpu:
        threads = table.take("threads", REQUIRED, "from 1 to 4096", lambda v: is_count(v, 4096))
    baseline = table.take("baseline", default_baseline(backend, has_original), "a name", is_name)
    target = table.take(
        "target",
        REQUIRED if has_original else backend,
        "a speed-up of at least 1.5" + ("" if has_original else ", or a variant's name"),
        lambda value: is_number(value, 1.5) or (is_name(value) and not has_original),
    )
    flags, run_seconds = table.text("flags"), table.number("run_seconds", 30, 0.1)
    scale = scale_of(table)
    table.finish()
    if is_gpu and baseline.lower() == STARTER:
        raise UsageError(f"the baseline{table.place} cannot be the starter, which uses no GPU")
    return Part(
        backend=backend,
        type=element_type.lower(),
        sizes=sizes,
        threads=threads,
        flags=flags,
        run_seconds=run_seconds,
        baseline=baseline.lower(),
        target=target.lower() if isinstance(target, str) else target,
        scale=scale,
    )


def assignment_of(table: Table, folder: Path) -> Assignment:
    kernel, original = table.take("kernel", "", "a name", is_name).lower(), table.text("original")
    title, introduction = table.text("title", kernel or original), table.text("introduction")
    entry = table.take("entry", "", "a function's name", is_name)
    libraries = table.take(
        "libraries",
        [],
        'a list of names like ["blas", "fftw3"]',
        lambda value: isinstance(value, list) and all(map(is_name, value)),
    )
    sanitizers = table.take("sanitizers", True, "true or false", lambda v: isinstance(v, bool))
    compile_seconds = table.number("compile_seconds", COMPILE_SECONDS, 1)
    sections = {
        name: table.take(name, None, f"a table [{name}]", lambda value: isinstance(value, dict))
        for name in BACKENDS
    }
    table.finish()
    if bool(kernel) == bool(original):
        raise UsageError("it needs either kernel or original")
    if original and not (folder / original).is_file():
        raise UsageError(f"the original '{folder / original}' is not there")
    parts = tuple(
        part_of(name, Table(values, f" in [{name}]"), bool(original))
        for name, values in sections.items()
        if values is not None
    )
    if not parts:
        raise UsageError("it needs a table [openmp] or [cuda], or both")
    return Assignment(
        title=title,
        introduction=introduction,
        kernel=kernel,
        original=(folder / original).absolute() if original else None,
        entry=entry,
        libraries=tuple(name.lower() if name.lower() in UNLINKED else name for name in libraries),
        sanitizers=sanitizers,
        compile_seconds=compile_seconds,
        parts=parts,
    )


def read_assignment(file: Path) -> Assignment:
    with file.open("rb") as stream:
        data = stream.read(MOST_BYTES + 1)
    try:
        if len(data) > MOST_BYTES:
            raise UsageError("it has over 64 kB")
        return assignment_of(Table(tomllib.loads(data.decode("utf-8-sig"))), file.parent)
    except UnicodeDecodeError:
        raise UsageError(f"{file}: it is not UTF-8 text: save it again as that") from None
    except (UsageError, ValueError, RecursionError) as error:
        raise UsageError(f"{file}: {error}") from None


def quoted(value: str | float) -> str:
    return json.dumps(value, ensure_ascii=False)


def part_text(part: Part) -> str:
    sizes = ", ".join(f"{name} = {value}" for name, value in part.sizes.items())
    threads = "" if part.backend == "cuda" else f"threads = {part.threads}\n"
    bands = "".join(
        f"  {{ from_percent = {band.from_percent}, points = {band.points} }},\n"
        for band in part.scale.bands
    )
    return f"""
[{part.backend}]
type = {quoted(part.type)}
sizes = {{ {sizes} }}
{threads}flags = {quoted(part.flags)}  # more flags for the compiler
run_seconds = {part.run_seconds}  # a longer run fails
points_for_right = {part.scale.points_for_right}
# Speed is 0% at the baseline and 100% at the target, which is a variant or a speed-up.
baseline = {quoted(part.baseline)}
target = {quoted(part.target)}
# A right submission also gets the points of the highest band that it reaches.
bands = [
{bands}]
"""


def assignment_text(assignment: Assignment) -> str:
    """For a new assignment, whose original has been copied into the folder `original`."""
    subject = f"kernel = {quoted(assignment.kernel)}"
    if assignment.original:
        subject = f"original = {quoted('original/' + assignment.original.name)}"
    if assignment.entry:
        subject += f"\nentry = {quoted(assignment.entry)}"
    return f"""\
# After a change here, write the handout again with: polybench assign --update FOLDER
title = {quoted(assignment.title)}
introduction = ""  # your own text for the handout, in Markdown
{subject}
libraries = []  # "blas" allows BLAS and its like, "python" Python too; others are linked as -lNAME
sanitizers = true  # a race or another fault that they find makes a submission wrong
compile_seconds = {assignment.compile_seconds}
{"".join(map(part_text, assignment.parts))}"""
