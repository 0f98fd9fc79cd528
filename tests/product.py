"""The built program and the source tree, as the tests use them."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / os.environ.get("POLYBENCH_BUILD", "build")
PROGRAM = BUILD / "polybench"
FOLDERS = {
    makefile.parent.name: makefile.parent
    for pattern in ("*/*/Makefile", "*/*/*/Makefile")
    for makefile in sorted(ROOT.glob(pattern))
    if makefile.with_name("problem.hpp").exists()
}
#: For variants that are slow to check on a CPU, whose floats are left to `make test-full`.
each_type = pytest.mark.parametrize(
    "types", ["double,int", pytest.param("float,int", marks=pytest.mark.full)]
)


def polybench(*arguments, **options):
    command = [PROGRAM, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, errors="replace", **options)


def results(*arguments, status=0, **options):
    """The results of `run` or `check`, which must end with this exit status."""
    done = polybench(*arguments, "--format", "json", **options)
    assert done.returncode == status, done.stderr + faults_in(done.stdout)
    return json.loads(done.stdout)["results"]


def faults_in(output):
    return "\n".join(line for line in output.splitlines()[3:] if '"status":"ok"' not in line)[:4000]


def by_variant(found):
    return {result["variant"]: result for result in found}


def has_gpu():
    return Path("/dev/nvidiactl").exists()


def opencl_devices(**options):
    found = json.loads(polybench("devices", "--format", "json", **options).stdout)["devices"]
    return [device for device in found if device["backend"] == "opencl"]


def preloaded(source, folder):
    """The environment in which this C code stands in for a library's functions."""
    compiler = ["gcc", "-shared", "-fPIC", "-x", "c", "-", "-o", folder / "shim.so"]
    subprocess.run(compiler, input=source, text=True, check=True)
    return {"LD_PRELOAD": str(folder / "shim.so")}


def copy_of_the_tree(top: Path, *kernel_folders: str) -> Path:
    """The sources that these kernels need, for tests that build or edit them."""
    kernel_groups = {folder.relative_to(ROOT).parts[0] for folder in FOLDERS.values()}
    unneeded = {*kernel_groups, BUILD.name, "docs", "results", "tests"}
    for part in ROOT.iterdir():
        if part.is_dir() and part.name not in unneeded and not part.name.startswith((".", "build")):
            shutil.copytree(part, top / part.name)
    for folder in kernel_folders:
        shutil.copytree(ROOT / folder, top / folder)
    for file in ("Makefile", "VERSION"):
        shutil.copy(ROOT / file, top)
    # The harness takes most of a minute to build, and is the same as the one under test.
    for part in ("harness", "utilities", "deps"):
        if (BUILD / part).exists():
            shutil.copytree(BUILD / part, top / "build" / part, symlinks=True)
    return top


def outside_make():
    """The environment of a shell, not of a child of `make test`."""
    names = ("MAKEFLAGS", "MFLAGS", "MAKELEVEL", "BUILD", "CC", "CFLAGS")
    return {name: value for name, value in os.environ.items() if name not in names}


def make(*arguments, cwd=ROOT):
    return subprocess.run(
        ["make", *arguments], cwd=cwd, env=outside_make(), capture_output=True, text=True
    )
