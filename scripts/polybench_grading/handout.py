"""The folder that students get."""

from pathlib import Path
from string import Template

from polybench_lab.report.text import UsageError

from .assignment import Assignment, Part
from .feedback import baseline_text
from .marks import points_text
from .output_folder import replace_file
from .sources import digest_of
from .starters import definition_of, original_program, starter_of

TEMPLATES = Path(__file__).with_name("templates")
SEAL = "\n<!-- Written by polybench assign from assignment.toml: {} -->\n"


def filled(template: str, **values: object) -> str:
    return Template((TEMPLATES / template).read_text("utf-8")).substitute(values)


def part_text(assignment: Assignment, part: Part) -> str:
    scale = part.scale
    target = f"a program that is {part.target} times as fast"
    if isinstance(part.target, str):
        target = f"the variant {part.target} of Polybench Lab"
    rows = [("Is right", scale.points_for_right)]
    rows += [
        (f"Is right and reaches {band.from_percent:g}%", scale.points_for_right + band.points)
        for band in scale.bands
    ]
    teams = ", ".join(map(str, part.checked_threads[:-1])) + f" and {part.checked_threads[-1]}"
    return filled(
        "part.md",
        title=part.title,
        file=assignment.file_name(part),
        teams="" if part.backend == "cuda" else f", on {teams} threads",
        case=part.case_text,
        seconds=f"{part.run_seconds:g}",
        flags=f" The compiler also gets `{part.flags}`." if part.flags else "",
        baseline=baseline_text(part),
        target=target,
        rows="\n".join(f"| {text} | {points_text(points)} |" for text, points in rows),
    )


def task_text(assignment: Assignment) -> str:
    if assignment.original:
        function = (
            f"`{assignment.entry}`" if assignment.entry else "whose name starts with `kernel`"
        )
        return (
            f"Make the function {function} faster. Keep its name and its parameters. It must "
            f"compute the same as in `{assignment.original.name}`, as you got that file, for any "
            "inputs and sizes. Your `main` is not run."
        )
    return (
        f"Make the kernel {assignment.kernel} faster. Your function gets this struct, and must "
        "compute the same as the starter for any inputs and sizes.\n\n"
        f"```cpp\n{definition_of(assignment.kernel)}\n```"
    )


def libraries_text(assignment: Assignment) -> str:
    others = ", ".join(assignment.linked_libraries)
    text = f"You may use the standard library, OpenMP and the CUDA runtime{', and ' * bool(others)}"
    may = "may also" if assignment.allows_blas else "may not"
    python = " You may hand in a file in Python instead: `polybench new` writes a start."
    return (
        f"{text}{others}. You {may} use BLAS, LAPACK or cuBLAS.{python * assignment.allows_python}"
    )


def readme_text(assignment: Assignment) -> str:
    text = filled(
        "README.md",
        title=assignment.title,
        task="\n\n".join(filter(None, [assignment.introduction.strip(), task_text(assignment)])),
        files=" and ".join(f"`{assignment.file_name(part)}`" for part in assignment.parts),
        parts="\n".join(part_text(assignment, part) for part in assignment.parts),
        libraries=libraries_text(assignment),
        sanitizers=(
            "\n- On the CPU, a data race, an access outside an array or undefined behaviour makes "
            "a program wrong,\n  even if its output happens to be right."
        )
        * assignment.sanitizers,
        compile_seconds=f"{assignment.compile_seconds:g}",
    )
    return text + SEAL.format(digest_of(text))


def require_unedited(readme: Path) -> None:
    if not readme.exists():
        return
    text, start, end = readme.read_text("utf-8", "replace").rpartition(SEAL.partition("{}")[0])
    if start + end != SEAL.format(digest_of(text)):
        raise UsageError(
            f"'{readme}' has been edited: move your text to `introduction` in assignment.toml, "
            "and delete that file"
        )


def write_handout(assignment: Assignment, file: Path) -> Path:
    """The teacher may have edited a starter or the workflow, so those that exist stay."""
    handout = file.parent / "handout"
    require_unedited(handout / "README.md")
    if original := assignment.original:
        if not original.resolve().is_relative_to(file.parent.resolve()):
            raise UsageError(f"students need the original too: move it into '{file.parent}'")
        place = original.resolve().relative_to(file.parent.resolve())
        original_program(original).write(handout / place)
    replace_file(handout / "README.md", readme_text(assignment))
    replace_file(handout / "assignment.toml", file.read_bytes().decode())
    for part in assignment.parts:
        starter = starter_of(assignment, part)
        if not (handout / starter.name).exists():
            starter.write(handout / starter.name)
    extras = {
        ".github/workflows/classroom.yml": filled(
            "workflow.yml", kernel=assignment.kernel or "atax"
        ),
        ".gitignore": "/grades/\n",
    }
    for name, text in extras.items():
        if not (handout / name).exists():
            replace_file(handout / name, text)
    return handout
