"""Finds and calls the program `polybench`."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable, Mapping
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from .function_source import name_of, source_of
from .results import PolybenchError, Results, load

Variant = str | PathLike[str] | Callable[..., Any]
#: All is right, something is wrong, nothing could run. Each comes with whole results.
STATUSES_WITH_RESULTS = (0, 1, 77)


def find_program() -> str:
    in_checkout = Path(__file__).resolve().parents[2] / "build/polybench"
    if named := os.environ.get("POLYBENCH_PROGRAM"):
        if not shutil.which(named):
            raise PolybenchError(f"POLYBENCH_PROGRAM names '{named}', which is not a program")
        return named
    if found := shutil.which("polybench") or shutil.which(in_checkout):
        return found
    raise PolybenchError(
        "the program polybench was not found. Clone Polybench Lab, and run `make deps build` "
        "there. Then put its folder build on your PATH, or set POLYBENCH_PROGRAM to build/polybench"
    )


def words_of(name: str, value: object) -> list[str]:
    option = "--" + name.replace("_", "-")
    if value is None or isinstance(value, bool):
        return [option] if value else []
    if isinstance(value, Mapping):
        return [f"{option}={key}={words_of('', it)[0][3:]}" for key, it in value.items()]
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [f"{option}={','.join(map(str, value))}"]
    return [f"{option}={value}"]


def call(
    command: str,
    kernel: str,
    variants: Iterable[Variant],
    arrays: str | Mapping[str, str] | None,
    options: dict[str, object],
) -> Results:
    words = [find_program(), command, kernel]
    with TemporaryDirectory() as folder:
        for number, variant in enumerate(variants):
            if callable(variant):
                name = name_of(variant)
                kind = arrays.get(name) if isinstance(arrays, Mapping) else arrays
                file = Path(folder, str(number), f"{name}.py")
                file.parent.mkdir()
                entry = "kernel_" + kernel.lower().replace("-", "_")
                file.write_text(source_of(variant, entry, kind), "utf-8")
                variant = file
            words.append(f"--with={os.fspath(variant)}")
        output = Path(str(options.pop("output", None) or Path(folder, "results.json")))
        words += [word for name, value in options.items() for word in words_of(name, value)]
        done = subprocess.run(
            [*words, f"--output={output}"],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            errors="replace",
            env={"POLYBENCH_PYTHON": sys.executable, **os.environ},
        )
        if done.returncode not in STATUSES_WITH_RESULTS:
            raise PolybenchError(done.stderr.strip().removeprefix("polybench: "))
        sys.stderr.write(done.stderr)
        return load(output)


def run(
    kernel: str,
    *variants: Variant,
    arrays: str | Mapping[str, str] | None = None,
    **options: object,
) -> Results:
    """Checks and times files and functions, beside the kernel's own variants.

    `arrays` says what the functions take, such as "torch:cuda", for all or by their names. The
    other options are those of `polybench run`, as in dataset="MEDIUM", variant=["seq", "cuda"],
    size={"N": [100, 200]} or no_sandbox=True.
    """
    return call("run", kernel, variants, arrays, options)


def check(
    kernel: str,
    *variants: Variant,
    arrays: str | Mapping[str, str] | None = None,
    **options: object,
) -> Results:
    """The same for `polybench check`, which tries awkward sizes and takes no times."""
    return call("check", kernel, variants, arrays, options)
