"""Tells whose files are whose, from the names that teachers, Moodle and Canvas give them."""

import re
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from polybench_lab.report.text import UsageError, listed, printable, warn

from .archives import Entry, Unreadable, archive_ending, entries_of_folder, entries_of_zip
from .sources import SOURCE_ENDINGS, without_txt

#: A folder, or with "_" and the file's own name behind it a file.
MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
#: After the student's number comes the file's, or else a page with a text or a link.
CANVAS = re.compile(
    r"(?:(?!LATE_)(?P<name>[^_]+(?:_[^\W\d_]+)*?)_)??(?P<late>LATE_)?(?P<id>\d+|anon_[^\W_]+)_"
    r"(?:\d+_(?P<file>.+)|(?:text|link)\.html)"
)


@dataclass
class Submission:
    name: str
    #: The student's number in Moodle or Canvas.
    id: str = ""
    is_late: bool = False
    entries: list[Entry] = field(default_factory=list)


def entries_at(place: Path) -> list[Entry]:
    if not place.exists():
        raise UsageError(f"'{place}' is not there")
    try:
        return entries_of_folder(place) if place.is_dir() else entries_of_zip(place, f"'{place}'")
    except Unreadable as error:
        raise UsageError(str(error)) from None


def without_wrapper(entries: list[Entry]) -> list[Entry]:
    """People zip the folder that holds the students' folders."""
    tops = {entry.path[0] for entry in entries}
    below = {entry.path[1] for entry in entries if len(entry.path) > 1} - {""}
    if len(tops) != 1 or MOODLE.fullmatch(min(tops)) or len(below) < 2:
        return entries
    return [entry.at(*entry.path[1:]) for entry in entries if any(entry.path[1:])]


def claim(entry: Entry) -> tuple[Submission, Entry] | None:
    """The owner of an entry, and the entry as its owner named it."""
    top, *rest = entry.path
    if found := MOODLE.fullmatch(top):
        return Submission(found["name"], found["id"]), entry.at(*rest or [found["file"]])
    if rest:
        return Submission(top), entry.at(*rest)
    if found := CANVAS.fullmatch(top):
        owner = Submission(found["name"] or found["id"], found["id"], bool(found["late"]))
        return owner, entry.at(found["file"] or top)
    if ending := archive_ending(top):
        return Submission(top[: -len(ending)]), entry
    source = PurePath(without_txt(top))
    return (Submission(source.stem), entry) if source.suffix.lower() in SOURCE_ENDINGS else None


def submissions_of_class(place: Path) -> list[Submission]:
    entries = entries_at(place)
    found: dict[tuple[str, str], Submission] = {}
    strays = []
    for entry in entries if place.is_dir() else without_wrapper(entries):
        if claimed := claim(entry):
            owner, own_entry = claimed
            found.setdefault((owner.name, owner.id), owner).entries.append(own_entry)
        else:
            strays.append(entry.name)
    if not found:
        raise UsageError(f"'{place}' holds no student's folder, archive or source file")
    if strays:
        warn(f"these belong to no student, and are left out: {listed(strays, 5)}")
    return list(found.values())


def single_submission(place: Path) -> Submission:
    name = printable(place.resolve().name)
    if place.is_file():
        return Submission(name, entries=[Entry((name,), lambda: place.open("rb"))])
    return Submission(name, entries=entries_at(place))
