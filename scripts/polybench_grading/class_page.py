"""The page of the whole class: under names for the teacher, or under aliases to be shown."""

import statistics
from collections import Counter
from collections.abc import Iterable, Sequence
from html import escape
from urllib.parse import quote

from polybench_lab.report.text import counted, ratio_text, seconds_text

from .assignment import Assignment
from .feedback import baseline_text
from .machine import Machine
from .marks import Grade, Mark, points_text
from .pages import page_of
from .records import UNCLEAR

BAR_REMS = 20


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The headings are text, and the cells are HTML."""
    head = "".join(f"<th>{escape(heading)}</th>" for heading in headings)
    body = "\n".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    return f"<table><thead><tr>{head}</tr></thead><tbody>\n{body}\n</tbody></table>"


def standing(grade: Grade) -> tuple[float, int, float]:
    speeds = [mark.speed.percent for mark in grade.marks if mark.speed]
    return -grade.points, -len(speeds), -sum(speeds)


def identical_groups(grades: Sequence[Grade], part_number: int) -> list[list[Grade]]:
    groups: dict[str, list[Grade]] = {}
    for grade in grades:
        if program := grade.marks[part_number].program:
            groups.setdefault(program.fingerprint, []).append(grade)
    return [group for group in groups.values() if len(group) > 1]


def cells_of(mark: Mark) -> list[str]:
    if not mark.speed:
        return [mark.status, "", ""]
    return [mark.status, seconds_text(mark.speed.seconds), ratio_text(mark.speed.speedup)]


class ClassPage:
    def __init__(
        self, assignment: Assignment, grades: Sequence[Grade], machine: Machine, shows_names: bool
    ) -> None:
        self.assignment, self.machine, self.shows_names = assignment, machine, shows_names
        # Ties go by alias, since the order of the names would give them away.
        self.grades = sorted(grades, key=lambda grade: (standing(grade), grade.alias))

    def text(self) -> str:
        sections = [self.summary(), self.unclear(), self.distribution(), self.ranking()]
        return page_of(self.assignment.title, "\n".join([*sections, self.identical()]))

    def label(self, grade: Grade) -> str:
        if not self.shows_names:
            return grade.alias
        return f'<a href="{quote(grade.folder)}/feedback.html">{escape(grade.student)}</a>'

    def summary(self) -> str:
        statuses = Counter(grade.status for grade in self.grades).most_common()
        median = statistics.median(grade.points for grade in self.grades)
        lines = [
            f"{counted(len(self.grades), 'student')}: "
            f"{', '.join(f'{count} {status}' for status, count in statuses)}. The median is "
            f"{points_text(median)} of {points_text(self.assignment.most_points)} points."
        ]
        lines += [
            f"{part.title}: {part.case_text}, on {self.machine.device_of(part.backend)}. "
            f"Speed-ups are over {baseline_text(part)}."
            for part in self.assignment.parts
        ]
        return "\n".join(f"<p>{escape(line)}</p>" for line in lines)

    def unclear(self) -> str:
        rows = [
            (self.label(grade), escape(mark.reason))
            for grade in self.grades
            for mark in grade.marks
            if mark.status == UNCLEAR
        ]
        if not rows or not self.shows_names:
            return ""
        return "<h2>Please look at these</h2>\n" + table(["Student", "Reason"], rows)

    def distribution(self) -> str:
        counts = Counter(grade.points for grade in self.grades)
        rems = BAR_REMS / max(counts.values())
        rows = [
            (
                points_text(points),
                str(count),
                f'<i class="bar" style="width:{count * rems:.1f}rem"></i>',
            )
            for points, count in sorted(counts.items(), reverse=True)
        ]
        return "<h2>Distribution</h2>\n" + table(["Points", "Students", ""], rows)

    def ranking(self) -> str:
        headings = ["Rank", "Student", "Points"]
        for part in self.assignment.parts:
            headings += [part.title, "Time", "Speed-up"]
        ranks: dict[tuple[float, int, float], int] = {}
        rows = []
        for place, grade in enumerate(self.grades, start=1):
            rank = ranks.setdefault(standing(grade), place)
            is_ranked = any(mark.speed for mark in grade.marks)
            cells = [cell for mark in grade.marks for cell in cells_of(mark)]
            rows.append(
                [str(rank) * is_ranked, self.label(grade), points_text(grade.points), *cells]
            )
        return (
            "<h2>Ranking</h2>\n<p>Students with equal points are in the order of their speed. "
            "Another run could swap those whose times are close.</p>\n" + table(headings, rows)
        )

    def identical(self) -> str:
        rows = [
            (part.title, ", ".join(map(self.label, group)))
            for number, part in enumerate(self.assignment.parts)
            for group in identical_groups(self.grades, number)
        ]
        heading = "<h2>Identical submissions</h2>\n"
        if not rows:
            return heading + "<p>No two programs are the same, apart from comments and spaces.</p>"
        explanation = "<p>These programs are the same, apart from comments and spaces.</p>\n"
        return heading + explanation + table(["Part", "Students"], rows)
