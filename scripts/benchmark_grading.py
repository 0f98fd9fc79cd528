"""Grades a generated class twice, and says how long that took and whether the points are right.

python3 scripts/benchmark_grading.py build/polybench FOLDER [--backend cuda] [--explain]

Each program differs from all others and from those of the other grading, so nothing is reused.
"""

import argparse
import csv
import random
import secrets
import subprocess
import sys
import time
import zipfile
from collections import Counter
from pathlib import Path

sys.path.insert(1, str(Path(__file__).resolve().parent.parent / "python"))

from made_up_class import CLASSES, Kind
from polybench_grading.assignment_file import read_assignment

Rows = dict[str, dict[str, str]]
#: A program that does this much more work than another must not get more points.
CLEARLY_MORE_WORK = 1.25


def write_moodle_zip(file: Path, students: dict[str, Kind], starter: Path) -> None:
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, (student, kind) in enumerate(students.items()):
            if kind.text is None:
                continue
            folder = f"{student}_{1000 + number}_assignsubmission_file"
            own_line = f"[[maybe_unused]] static const long own = {secrets.randbits(60)};\n"
            text = kind.text + own_line if kind.text else starter.read_text()
            name = starter.name.upper() if number % 3 else starter.name
            archive.writestr(f"{folder}/{name}", text.replace("\n", "\r\n") if number % 2 else text)
            archive.writestr(f"{folder}/report.txt", "What I tried.\n")


def timed(command: list[str | Path]) -> float:
    start = time.monotonic()
    subprocess.run(command, check=True)
    return time.monotonic() - start


def mistakes_in(rows: Rows, students: dict[str, Kind], points_for_right: float) -> list[str]:
    points = {student: float(row["points"]) for student, row in rows.items()}

    def is_deserved(student: str, kind: Kind) -> bool:
        if rows[student]["status"] != kind.status:
            return False
        if kind.status != "ok" or kind.is_slow:
            return points[student] == (points_for_right if kind.is_slow else 0)
        return points[student] >= points_for_right and all(
            points[student] <= points[other]
            for other, its in students.items()
            if 0 < its.work * CLEARLY_MORE_WORK <= kind.work
        )

    return [
        f"{student} ({kind.name}) is {rows[student]['status']} with {points[student]:g} points"
        for student, kind in students.items()
        if not is_deserved(student, kind)
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--backend", choices=CLASSES, default="openmp")
    parser.add_argument("--explain", action="store_true", help="also time the explanations")
    options = parser.parse_args()
    program, folder = options.program.absolute(), options.folder

    subprocess.run([program, "assign", "gemm", folder, "--backend", options.backend], check=True)
    assignment = read_assignment(folder / "assignment.toml")
    [part] = assignment.parts
    kinds = random.Random(1).sample(CLASSES[options.backend], len(CLASSES[options.backend]))
    students = {f"student-{number:02}": kind for number, kind in enumerate(kinds, start=1)}
    (folder / "roster.csv").write_text("\n".join(["student", *students, ""]))

    gradings: list[Rows] = []
    mistakes = []
    for name in ("first", "second"):
        archive = folder / f"{name}.zip"
        write_moodle_zip(archive, students, folder / "handout" / assignment.file_name(part))
        command = [program, "grade", folder, archive, "--roster", folder / "roster.csv"]
        command += ["-o", folder / name]
        seconds = timed([*command, "--no-explain"])
        again = timed([*command, "--no-explain"])
        with (folder / name / "grades.csv").open(newline="") as stream:
            gradings.append({row["student"]: row for row in csv.DictReader(stream)})
        mistakes += mistakes_in(gradings[-1], students, part.scale.points_for_right)
        print(
            f"The {name} grading took {seconds:.0f} s, and {again:.1f} s with nothing new.",
            flush=True,
        )
    if options.explain:
        print(f"The explanations took {timed(command):.0f} s.")

    first, second = ({name: row["points"] for name, row in rows.items()} for rows in gradings)
    equal = sum(first[student] == second[student] for student in students)
    print(f"The case is {part.case_text}. {equal} of {len(students)} got the same points twice.")
    for (kind_name, points), count in sorted(
        Counter((kind.name, first[student]) for student, kind in students.items()).items()
    ):
        print(f"{count:3} × {kind_name}: {points} points")
    print(*mistakes or ["Each got the status and the points that it deserves."], sep="\n")
    return int(bool(mistakes) or equal < 0.95 * len(students))


if __name__ == "__main__":
    sys.exit(main())
