"""polybench grade"""

import re
import unicodedata
from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from polybench_lab.report.text import UsageError, counted, listed, warn

from . import program
from .archives import Unreadable
from .assignment import Assignment, Part
from .assignment_file import read_assignment
from .class_page import ClassPage, identical_groups
from .examination import Examination
from .feedback import feedback_page, feedback_text, gradescope_results
from .grades_table import grades_csv
from .machine import Machine
from .marks import Grade, Mark
from .output_folder import OutputFolder
from .program import CannotRun
from .records import MISSING, OK, UNCHANGED, UNCLEAR, Record
from .roster import joined, read_roster
from .sources import Program, Sources, digest_of
from .starters import starter_of
from .submissions import Submission, single_submission, submissions_of_class

STUDENT_FILES = ("feedback.html", "results.json")


def parts_to_grade(assignment: Assignment, options: Namespace, machine: Machine) -> list[Part]:
    """What would make a grade unfair only makes a practice run less exact."""

    def object_to(obstacle: str, advice: str) -> None:
        if not options.practice:
            raise CannotRun(f"{obstacle}: {advice}")
        warn(f"{obstacle}, so the real grading can differ")

    if why := program.why_no_sandbox():
        object_to(f"there is no sandbox, since {why}", "grade on another machine")
    parts = [part for part in assignment.parts if options.backend in (None, part.backend)]
    if not parts:
        raise UsageError(f"the assignment has no part for {options.backend}")
    for part in parts:
        if why := machine.why_cannot_run(part.backend):
            object_to(
                f"the part for {part.backend} cannot run here ({why})",
                "grade on another machine, or choose the other part with --backend",
            )
        if part.threads > machine.cpus:
            object_to(
                f"the assignment has {part.threads} threads, and this machine has "
                f"{counted(machine.cpus, 'CPU')}",
                "grade on another machine, or change threads",
            )
    parts = [part for part in parts if not machine.why_cannot_run(part.backend)]
    if not parts:
        raise CannotRun("no part of the assignment can run here")
    return parts


def mark_for(sources: Sources, examination: Examination, starter: Program) -> Mark:
    """Its record is filled in as the examination goes on."""
    part = examination.part
    paths = sources.candidates(part.backend == "cuda", examination.assignment.entry)
    paths += sources.scripts(part.backend == "cuda", examination.assignment.python_functions)
    try:
        changed = [path for path in paths if not sources.is_unchanged(path, starter)]
        if changed:
            chosen = sources.choose(changed, starter.name)
            candidate = examination.enter(chosen)
            return Mark(part, candidate.record, chosen, candidate.file)
    except Unreadable as trouble:
        return Mark(part, Record(UNCLEAR, str(trouble)))
    if sources.troubles:
        return Mark(part, Record(UNCLEAR, listed(sources.troubles, 3)))
    if paths:
        return Mark(part, Record(UNCHANGED, "this is still the starter, which gets no points"))
    others = [*sources.texts, *sources.passed_over]
    instead = f", only {listed(others, 3)}" if others else ""
    return Mark(part, Record(MISSING, f"no file such as {starter.name} was handed in{instead}"))


def unused(name: str, taken: set[str]) -> str:
    free, number = name, 1
    while free.casefold() in taken:
        free = f"{name}-{(number := number + 1)}"
    taken.add(free.casefold())
    return free


def grades_for(
    submissions: Sequence[Submission], examinations: Sequence[Examination], secret: str
) -> list[Grade]:
    starters = [starter_of(each.assignment, each.part) for each in examinations]
    namesakes = Counter(submission.name for submission in submissions)
    folders: set[str] = set()
    aliases: set[str] = set()
    grades = []
    for submission in sorted(submissions, key=lambda each: (each.name.casefold(), each.id)):
        name, id = submission.name, submission.id
        if namesakes[name] > 1 and id:
            name += f" ({id})"
        plain = re.sub(r"\W+", "-", unicodedata.normalize("NFC", name))[:60].strip("-")
        folder = "students/" + unused(plain or "student", folders)
        alias = unused("S-" + digest_of(secret, submission.name, id)[:5].upper(), aliases)
        sources = Sources(submission.entries, examinations[0].assignment.allows_python)
        marks = [mark_for(sources, *each) for each in zip(examinations, starters, strict=True)]
        grades.append(Grade(name, id, submission.is_late, alias, folder, marks))
    return grades


def remove_pages_of_others(output: OutputFolder, grades: Sequence[Grade]) -> None:
    """A page of an earlier grading could pass for one of this."""
    current = {output.path / grade.folder for grade in grades}
    for folder in set((output.path / "students").glob("*")) - current:
        with suppress(OSError):
            for name in STUDENT_FILES:
                (folder / name).unlink(missing_ok=True)
            folder.rmdir()


def write_files(
    assignment: Assignment, grades: Sequence[Grade], machine: Machine, output: OutputFolder
) -> None:
    output.write_keeping_edits("grades.csv", grades_csv(grades))
    for grade in grades:
        texts = feedback_page(assignment, grade), gradescope_results(grade)
        for name, text in zip(STUDENT_FILES, texts, strict=True):
            output.write(f"{grade.folder}/{name}", text)
    if grades[0].alias:
        for name, shows_names in (("class.html", True), ("class-aliases.html", False)):
            output.write(name, ClassPage(assignment, grades, machine, shows_names).text())
        remove_pages_of_others(output, grades)


def print_summary(grades: Sequence[Grade], output: Path) -> None:
    statuses = Counter(grade.status for grade in grades).most_common()
    counts = ", ".join(f"{count} {status}" for status, count in statuses)
    print(f"{counted(len(grades), 'student')}: {counts}.")
    groups = sum(len(identical_groups(grades, at)) for at in range(len(grades[0].marks)))
    if groups:
        print(f"Identical programs: {counted(groups, 'group')}.")
    print(f"Wrote {output / 'grades.csv'}, {output / 'class.html'} and each student's page.")


def warn_of_doubts(grades: Sequence[Grade]) -> None:
    def names_where(is_so: Callable[[Record], bool]) -> str:
        return listed(
            (grade.student for grade in grades for mark in grade.marks if is_so(mark.record)), 5
        )

    if names := names_where(lambda record: record.was_disturbed):
        warn(f"the machine was busy, so these times may be too long (--again repeats all): {names}")
    if names := names_where(lambda record: record.status == OK and not record.is_sanitized):
        warn(f"a sanitizer could not examine these, and their pages say why: {names}")
    if names := names_where(lambda record: record.status == UNCLEAR):
        warn(f"these could not be graded, and their pages say why: {names}")


def warn_of_stale_handout(file: Path) -> None:
    handed_out = file.parent / "handout" / "assignment.toml"
    if handed_out.is_file() and handed_out.read_bytes() != file.read_bytes():
        warn(f"the handout has other settings: `polybench assign --update {file.parent}` renews it")


def grade(options: Namespace) -> int:
    assignment = read_assignment(options.assignment)
    warn_of_stale_handout(options.assignment)
    is_single = options.single or options.practice
    if is_single:
        submissions = [single_submission(options.submissions)]
    else:
        submissions = submissions_of_class(options.submissions)
    if options.roster:
        submissions = joined(submissions, read_roster(options.roster))
    machine = Machine.here()
    assignment = replace(assignment, parts=tuple(parts_to_grade(assignment, options, machine)))

    output = OutputFolder(options.output)
    if options.again:
        output.forget()
    program.end_on_signals("interrupted: the same command goes on from here")
    examinations = [
        Examination(assignment, part, machine, output, options.practice)
        for part in assignment.parts
    ]
    grades = grades_for(submissions, examinations, output.secret())
    if is_single:
        grades = [replace(grades[0], alias="", folder=".")]
    for examination in examinations:
        examination.judge()
    # The points are known now, and the explanations can take much longer.
    write_files(assignment, grades, machine, output)
    if not options.no_explain:
        for examination in examinations:
            examination.explain()
        write_files(assignment, grades, machine, output)

    if is_single:
        print(feedback_text(grades[0]))
    else:
        print_summary(grades, options.output)
    warn_of_doubts(grades)
    if options.practice:
        return int(grades[0].status != OK)
    return 0
