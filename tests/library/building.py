"""Builds and runs the small programs that test the instrumentation library."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

UTILITIES = Path(__file__).resolve().parents[2] / "utilities"
PROGRAMS = Path(__file__).resolve().parent / "programs"
LIBRARY = UTILITIES / "polybench.c"
STRICT = "-O2 -Wall -Wextra -Werror"

Finished = subprocess.CompletedProcess[str]


def run(*command: str | Path, **variables: str) -> Finished:
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("POLYBENCH_", "OMP_"))}
    return subprocess.run(
        command, env=inherited | variables, capture_output=True, text=True, timeout=120
    )


def need(*names: str) -> str:
    """The first of these programs that is installed; skips the test if none is."""
    for name in names:
        if shutil.which(name):
            return name
    pytest.skip(f"{names[-1]} is not installed")


def need_header(compiler: str, header: str) -> None:
    if run(*compiler.split(), "-E", "-x", "c", "-include", header, os.devnull).returncode != 0:
        pytest.skip(f"{compiler} has no <{header}>")


def compile_to(
    output: Path, command: str, *sources: Path, libraries: str = "", headers: Path = UTILITIES
) -> Path:
    """Any diagnostic fails the test."""
    words: list[str | Path] = [*shlex.split(command), f"-I{headers}", *sources, "-o", output, *libraries.split()]
    compiler = run(*words)
    assert (compiler.returncode, compiler.stderr) == (0, ""), compiler.stderr
    return output


def build(folder: Path, program: str, flags: str = "", libraries: str = "") -> Path:
    command = f"{need('gcc')} {STRICT} {flags}"
    return compile_to(
        folder / program, command, LIBRARY, PROGRAMS / f"{program}.c", libraries=f"{libraries} -lm"
    )


def facts(finished: Finished) -> dict[str, float]:
    """The name=number lines of a run that must have succeeded."""
    assert finished.returncode == 0, finished.stderr
    pairs = (line.split("=") for line in finished.stdout.splitlines())
    return {name: float(value) for name, value in pairs}
