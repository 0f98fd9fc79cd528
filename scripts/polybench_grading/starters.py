"""The sequential programs that students start from."""

import re
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from polybench_lab.report.text import UsageError

from . import program
from .archives import Entry
from .assignment import Assignment, Part
from .sources import Program, Sources, digest_of

OPENING = """\
// This program is right, but it uses only one CPU thread. README.md has your task.
//
// Write only the computation. The inputs are filled in for you, and the outputs start as NaN.
// A second parameter `{backend}::Context& context` gives you temporary memory:
// `context.scratch<T>(rows, cols)`.
"""
CUDA_ADVICE = """\
//
// To move it to the GPU, change `seq` to `cuda` in the last line, and in the context's type if
// there is one. The arrays and the scratch memory are then on the GPU, so only your kernels may
// read and write them. You can pass the whole problem to a kernel:
//
//   template <class T> __global__ void step(PROBLEM<T> p) { ... }
//   step<<<blocks, threads>>>(p);
"""


@cache
def facts_of(kernel: str) -> program.Json:
    found = program.ask(["list", kernel])["kernels"]
    if len(found) != 1 or found[0]["kernel"] != kernel.lower():
        raise UsageError(f"'{kernel}' is not one kernel: `polybench list` shows their names")
    return dict(found[0])


@cache
def new_variant(kernel: str, backend: str) -> str:
    with TemporaryDirectory() as folder:
        file = Path(folder, "new.cu" if backend == "cuda" else "new.cpp")
        program.call(["new", kernel, f"--backend={backend}", file])
        return file.read_text("utf-8")


def kernel_file(kernel: str, name: str) -> str:
    return str((program.SOURCE_TREE / facts_of(kernel)["folder"] / name).read_text("utf-8"))


def definition_of(kernel: str) -> str:
    """The formula and the struct that a variant receives."""
    found = re.search(
        r"^(///.*\n)*.*struct .*\{\n(.*\n)*?\};", kernel_file(kernel, "problem.hpp"), re.M
    )
    return found[0] if found else ""


def sequential_code(kernel: str) -> str:
    """With the headers of the kernel's folder written in, since grading hides those."""

    def header(line: re.Match[str]) -> str:
        return kernel_file(kernel, line[1]).replace("#pragma once\n", "")

    code = new_variant(kernel, "seq")
    return re.sub(r'#include "((?!problem\.hpp)[^"/]+)"', header, code[code.index("#include") :])


def starter_of_kernel(kernel: str, backend: str) -> str:
    code, opening = sequential_code(kernel), OPENING.format(backend=backend)
    if backend == "openmp":
        code = code.replace("seq::Context", "openmp::Context")
        return f"{opening}\n{code.replace('VARIANT(seq,', 'VARIANT(openmp,')}"
    problem = re.findall(r"struct (\w+)", definition_of(kernel))[0]
    code = code.replace('#include "openmp/', '#include "cuda/variant.cuh"\n#include "openmp/', 1)
    code = re.sub(r"#pragma omp.*\n", "", code).replace("omp_get_thread_num()", "0")
    return f"{opening}{CUDA_ADVICE.replace('PROBLEM', problem)}\n{code}"


def original_program(original: Path) -> Program:
    """With the files beside it that it needs, and without the others, which may be solutions."""

    def entry_of(file: Path) -> Entry:
        return Entry((file.name,), lambda: file.open("rb"))

    sources = Sources(map(entry_of, sorted(original.parent.glob("*.[chCH]"))))
    if original.name not in sources.texts:
        raise UsageError("".join(sources.troubles[:1]) or f"'{original}' is not a .c file")
    return sources.program_from(original.name)


def starter_of(assignment: Assignment, part: Part) -> Program:
    name = assignment.file_name(part)
    if assignment.original:
        original = original_program(assignment.original)
        return Program(name, Path(name).suffix, original.text, original.headers)
    return Program(name, Path(name).suffix, starter_of_kernel(assignment.kernel, part.backend), {})


def definition_digest(assignment: Assignment) -> str:
    """Changes when the task does."""
    if assignment.original:
        return original_program(assignment.original).stem
    return digest_of(kernel_file(assignment.kernel, "problem.hpp"))
