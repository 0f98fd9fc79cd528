"""grades.csv"""

import csv
import io
from collections.abc import Sequence

from polybench_lab.report.text import printable

from .marks import Grade, Mark, points_text

MOST_REASON_LENGTH = 300


def as_text(cell: str) -> str:
    """An apostrophe keeps a spreadsheet from running it as a formula."""
    return "'" + cell if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def cells_of(mark: Mark) -> dict[str, str]:
    speed = mark.speed
    cells = {
        "points": points_text(mark.points),
        "status": mark.status,
        "seconds": f"{speed.seconds:.4g}" if speed else "",
        "speedup": f"{speed.speedup:.4g}" if speed else "",
        "percent": f"{speed.percent:.1f}" if speed else "",
        "runs": str(speed.runs) if speed else "",
        "file": as_text(mark.program.name) if mark.program else "",
        "reason": as_text(printable(mark.reason)[:MOST_REASON_LENGTH]),
    }
    return {f"{mark.part.backend}_{name}": cell for name, cell in cells.items()}


def row_of(grade: Grade) -> dict[str, str]:
    row = {
        "student": as_text(grade.student),
        "points": points_text(grade.points),
        "status": grade.status,
        "id": as_text(grade.id),
        "late": "yes" * grade.is_late,
        "alias": grade.alias,
        "folder": grade.folder,
    }
    for mark in grade.marks:
        row |= cells_of(mark)
    return row


def grades_csv(grades: Sequence[Grade]) -> str:
    rows = [row_of(grade) for grade in grades]
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()
