"""Reads the list of a class, and joins it with the submissions."""

import csv
import io
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from polybench_lab.report.text import UsageError, listed, printable, warn

from .submissions import Submission

MOST_BYTES, MOST_STUDENTS = 5_000_000, 5000
# Headings, in the form that `key_of` gives them.
NAMES = ("student", "fullname", "studentname", "name")
FIRST_NAMES = ("firstname", "givenname")
LAST_NAMES = ("lastname", "surname", "familyname")
IDS = (
    *("id", "studentid", "identifier", "idnumber", "sid", "sisuserid", "sisloginid"),
    *("login", "username", "githubusername", "email", "emailaddress"),
)
#: Canvas's gradebook has these rows.
NO_STUDENTS = ("", "pointspossible", "studenttest")


@dataclass(frozen=True)
class Student:
    name: str
    ids: tuple[str, ...] = ()

    @property
    def name_keys(self) -> set[str]:
        """Moodle puts the first name first, and Canvas the last name."""
        words = self.name.replace(",", " ").split()
        return {key_of("".join(words[at:] + words[:at])) for at in range(min(len(words), 8))}

    @property
    def id_keys(self) -> set[str]:
        return {key_of(id.removeprefix("Participant ").partition("@")[0]) for id in self.ids}


def key_of(text: str) -> str:
    """Without case, accents, spaces and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def text_of(file: Path) -> str:
    with file.open("rb") as stream:
        data = stream.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise UsageError(f"the roster '{file}' has over 5 MB")
    try:
        if b"\0" not in data:
            return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        pass
    raise UsageError(f"the roster '{file}' is not UTF-8 text: save it as 'CSV UTF-8'")


def student_of(cells: dict[str, str]) -> Student:
    def first_of(headings: tuple[str, ...]) -> str:
        return next(filter(None, map(cells.get, headings)), "")

    ids = tuple(filter(None, map(cells.get, IDS)))
    name = first_of(NAMES)
    if any(heading in cells for heading in FIRST_NAMES + LAST_NAMES):
        first, last = first_of(FIRST_NAMES), first_of(LAST_NAMES)
        # Beside one half of the name, "Name" is the other half.
        if not (name and first in name and last in name):
            name = f"{first or name} {last or name}".strip()
    return Student(name or "".join(ids[:1]), ids)


def students_under_heading(text: str) -> list[Student] | None:
    known = {*NAMES, *FIRST_NAMES, *LAST_NAMES, *IDS}
    best: tuple[int, list[str], list[list[str]]] | None = None
    for delimiter in ",;\t":
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))
        for number, row in enumerate(rows[:10]):
            headings = list(map(key_of, row))
            if (count := len(known.intersection(headings))) > (best[0] if best else 0):
                best = count, headings, rows[number + 1 :]
    if not best:
        return None
    _, headings, rows = best
    cells = ([" ".join(printable(cell).split()) for cell in row] for row in rows)
    return [student_of(dict(zip(headings, row, strict=False))) for row in cells if row != headings]


def read_roster(file: Path) -> list[Student]:
    text = text_of(file)
    try:
        students = students_under_heading(text)
    except csv.Error as error:
        raise UsageError(f"the roster '{file}' is not CSV: {error}") from None
    if students is None:
        if re.search(r"[,;\t]", text):
            raise UsageError(
                f"the roster '{file}' needs a heading such as student, name, or first name and "
                "last name, or else only one name on each line"
            )
        students = [Student(printable(line.strip())) for line in text.splitlines()]
    students = [each for each in dict.fromkeys(students) if key_of(each.name) not in NO_STUDENTS]
    if not 0 < len(students) <= MOST_STUDENTS:
        raise UsageError(
            f"the roster '{file}' has {len(students):,} students, and may have 1 to 5,000"
        )
    return students


class Matcher:
    def __init__(self, roster: list[Student]) -> None:
        self.by_name: dict[str, set[Student]] = {}
        self.by_id: dict[str, set[Student]] = {}
        for student in roster:
            for index, keys in ((self.by_name, student.name_keys), (self.by_id, student.id_keys)):
                for key in keys - {""}:
                    index.setdefault(key, set()).add(student)

    def student_for(self, submission: Submission) -> Student | None:
        """Nobody, if several fit equally well."""
        named = self.by_name.get(key_of(submission.name), set())
        numbered = self.by_id.get(key_of(submission.id or submission.name), set())
        choices = [named & numbered, named, numbered]
        # A repository is called ASSIGNMENT-USERNAME.
        for hyphen in re.finditer("-", submission.name):
            key = key_of(submission.name[hyphen.end() :])
            if not key.isdigit():
                choices.append(self.by_id.get(key, set()) | self.by_name.get(key, set()))
        fitting = next(filter(None, choices), set())
        return next(iter(fitting)) if len(fitting) == 1 else None


def joined(submissions: list[Submission], roster: list[Student]) -> list[Submission]:
    """Under the roster's names, and with an empty submission for each absent student."""
    matcher = Matcher(roster)
    owners = [matcher.student_for(submission) for submission in submissions]
    claims = Counter(owners)
    everyone, strangers = [], []
    for submission, owner in zip(submissions, owners, strict=True):
        if owner and claims[owner] == 1:
            id = "".join(owner.ids[:1]) or submission.id
            everyone.append(replace(submission, name=owner.name, id=id))
        else:
            everyone.append(submission)
            strangers.append(submission.name)
    if strangers:
        warn(
            "these submissions do not fit exactly one student of the roster, so they keep their "
            f"own names: {listed(strangers)}"
        )
    absent = [student for student in roster if not claims[student]]
    return everyone + [Submission(each.name, "".join(each.ids[:1])) for each in absent]
