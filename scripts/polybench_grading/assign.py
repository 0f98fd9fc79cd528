"""polybench assign"""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from polybench_lab.report.text import UsageError, warn

from . import program
from .assignment import COMPILE_SECONDS, Assignment, Part
from .assignment_file import assignment_text, default_baseline, read_assignment
from .handout import write_handout
from .machine import Machine
from .output_folder import replace_file
from .scale import DEFAULT_SCALE
from .sizing import fitted
from .starters import facts_of, original_program

#: Students' own machines have that many, so their practice runs resemble the grading.
MOST_DEFAULT_THREADS = 4
UNMEASURED_RUN_SECONDS = 120
#: An original has no tuned variant. On the CPU its target is twice the number of threads.
GPU_SPEEDUP = 50


def case_of_original(options: Namespace) -> tuple[str, dict[str, int]]:
    words = [
        f"--{name}={value}"
        for name in ("original", "entry", "dataset", "type")
        if (value := getattr(options, name))
    ]
    words += [f"--size={name}={value}" for name, value in options.size.items()]
    result = program.ask(["run", *words, "--repeat=1"])["results"][0]
    if result["status"] != "ok":
        raise UsageError(f"'{options.original}' cannot be the original: {result['reason']}")
    return result["type"], result["sizes"]


def case_of_kernel(kernel: str, options: Namespace, dataset: str) -> tuple[str, dict[str, int]]:
    facts = facts_of(kernel)
    if dataset not in facts["datasets"]:
        raise UsageError(f"unknown dataset '{dataset}': choose from {', '.join(facts['datasets'])}")
    if options.type and options.type not in facts["types"]:
        raise UsageError(f"{kernel} has only the types {', '.join(facts['types'])}")
    sizes = dict(facts["datasets"][dataset])
    for name, value in options.size.items():
        if name.upper() not in sizes:
            raise UsageError(f"{kernel} has no size {name}, but only {', '.join(sizes)}")
        sizes[name.upper()] = value
    return options.type or facts["types"][0], sizes


def new_part(assignment: Assignment, backend: str, options: Namespace, machine: Machine) -> Part:
    threads = 1 if backend == "cuda" else options.threads or min(machine.cpus, MOST_DEFAULT_THREADS)
    obstacle = machine.why_cannot_run(backend)
    if threads > machine.cpus:
        obstacle = f"it has fewer than {threads} CPUs"
    target: str | float = backend
    if assignment.original:
        element_type, sizes = case_of_original(options)
        target = GPU_SPEEDUP if backend == "cuda" else 2 * threads
    else:
        usual = "LARGE" if options.size else "MEDIUM"
        if backend == "cuda" or obstacle:
            usual = "HUGE" if backend == "cuda" and obstacle else "LARGE"
        element_type, sizes = case_of_kernel(assignment.kernel, options, options.dataset or usual)
    part = Part(
        backend=backend,
        type=element_type,
        sizes=sizes,
        threads=threads,
        flags="",
        run_seconds=UNMEASURED_RUN_SECONDS,
        baseline=default_baseline(backend, bool(assignment.original)),
        target=options.speedup or target,
        scale=DEFAULT_SCALE,
    )
    if obstacle:
        warn(
            f"{backend}: this machine cannot try the case ({obstacle}), so its sizes may be too "
            "small: it is better to run assign on the machine that will grade"
        )
        return part
    return fitted(assignment, part, may_grow=not options.size and not options.dataset)


def new_assignment(kernel: str, options: Namespace) -> Assignment:
    original: Path | None = options.original
    if original and not original.is_file():
        raise UsageError(f"cannot read the file '{original}'")
    assignment = Assignment(
        title=f"Make {original.stem if original else kernel} fast",
        introduction="",
        kernel=kernel,
        original=original,
        entry=options.entry or "",
        libraries=(),
        sanitizers=True,
        compile_seconds=COMPILE_SECONDS,
        parts=(),
    )
    machine = Machine.here()
    with TemporaryDirectory() as folder:
        # Students get a copy, so it is a copy that has to work.
        copy = original and original_program(original).write(Path(folder, original.name))
        tried = replace(assignment, original=copy)
        parts = tuple(new_part(tried, backend, options, machine) for backend in options.backend)
    return replace(assignment, parts=parts)


def create(kernel: str, file: Path, options: Namespace) -> None:
    folder = file.parent
    if file.exists():
        raise UsageError(
            f"'{file}' exists: choose another folder, or write its handout again with "
            f"`polybench assign --update {folder}`"
        )
    for name in ["handout", *["original"] * bool(options.original)]:
        if (folder / name).exists():
            raise UsageError(f"'{folder / name}' exists: move it away, or choose another folder")
    assignment = new_assignment(kernel, options)
    if assignment.original:
        original_program(assignment.original).write(folder / "original" / assignment.original.name)
    replace_file(file, assignment_text(assignment))


def assign(options: Namespace) -> int:
    names: list[str] = options.names
    if len(names) != (1 if options.update or options.original else 2):
        raise UsageError(
            "give KERNEL FOLDER, or --original FILE.c FOLDER, or --update FOLDER "
            "(see polybench assign --help)"
        )
    program.end_on_signals("interrupted")
    file = Path(names[-1], "assignment.toml")
    if not options.update:
        create("".join(names[:-1]).lower(), file, options)
    handout = write_handout(read_assignment(file), file)
    print(f"Wrote {handout}." if options.update else f"Wrote {file} and {handout}.")
    print(f"Hand out that folder. Then: polybench grade {file} SUBMISSIONS -o OUT")
    return 0
