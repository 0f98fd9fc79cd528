"""Lists the files of folders and archives.

Nothing is ever unpacked under a name that an archive gives. A file is read into memory, and only
up to the limit that its reader names.
"""

import gzip
import io
import os
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO

from polybench_lab.report.text import bytes_text, printable

MOST_ENTRIES = 100_000
MOST_ARCHIVE_BYTES = 50_000_000
ARCHIVE_ENDINGS = (".zip", ".tar", ".tar.gz", ".tgz", ".rar", ".7z", ".tar.xz", ".tar.bz2")
#: Marks a folder that `grade` wrote. Students' repositories often hold one.
WORK_FOLDER = ".polybench-work"
DAMAGE = (OSError, EOFError, ValueError, RuntimeError, zlib.error, zipfile.BadZipFile)


class Unreadable(Exception):
    pass


@dataclass(frozen=True)
class Entry:
    #: A folder's ends in an empty name.
    path: tuple[str, ...]
    open: Callable[[], IO[bytes]]

    @property
    def name(self) -> str:
        return "/".join(self.path)

    def at(self, *path: str) -> "Entry":
        return Entry(path, self.open)

    def read(self, most_bytes: int) -> bytes:
        try:
            with self.open() as stream:
                data = stream.read(most_bytes + 1)
        except DAMAGE as error:
            cause = error.strerror if isinstance(error, OSError) and error.strerror else error
            raise Unreadable(f"{self.name} cannot be read: {cause}") from None
        if len(data) > most_bytes:
            raise Unreadable(f"{self.name} has over {bytes_text(most_bytes)}")
        return data


def archive_ending(name: str) -> str:
    return next((ending for ending in ARCHIVE_ENDINGS if name.lower().endswith(ending)), "")


def is_clutter(name: str) -> bool:
    return name.startswith(".") or name == "__MACOSX"


def within_limit(entries: Iterable[Entry], holder: str) -> list[Entry]:
    found = list(islice(entries, MOST_ENTRIES + 1))
    if len(found) > MOST_ENTRIES:
        raise Unreadable(f"{holder} holds over {MOST_ENTRIES:,} files")
    kept = [entry for entry in found if any(entry.path) and not any(map(is_clutter, entry.path))]
    return sorted(kept, key=lambda entry: entry.path)


def path_of(name: str) -> tuple[str, ...]:
    *folders, last = printable(name).replace("\\", "/").split("/")
    return (*(folder for folder in folders if folder not in ("", ".")), last)


def open_plain_file(file: Path) -> IO[bytes]:
    # A link in a repository could lead to another submission, or to the teacher's files.
    if file.is_symlink() or not file.is_file():
        raise ValueError("it is a link or a device")
    return file.open("rb")


def walk(top: Path) -> Iterator[Entry]:
    def refuse(error: OSError) -> None:
        raise error

    for place, folders, files in os.walk(top, onerror=refuse):
        here = Path(place)
        links = [name for name in folders if (here / name).is_symlink()]
        folders[:] = [
            name
            for name in folders
            if not is_clutter(name) and not os.path.lexists(here / name / WORK_FOLDER)
        ]
        for name in ["", *files, *links]:
            path = tuple(map(printable, (*here.relative_to(top).parts, name)))
            yield Entry(path, partial(open_plain_file, here / name))


def entries_of_folder(folder: Path) -> list[Entry]:
    return within_limit(walk(folder), f"'{folder}'")


def open_zipped(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    if member.flag_bits & 1:
        raise ValueError("it has a password")
    # The other methods cannot be stopped at a limit.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("it is not compressed with the usual method, Deflate")
    return archive.open(member)


def zipped_name(member: zipfile.ZipInfo) -> str:
    # macOS writes UTF-8 without saying so.
    with suppress(UnicodeError):
        return member.filename.encode("cp437").decode()
    return member.filename


def entries_of_zip(source: Path | IO[bytes], name: str) -> list[Entry]:
    try:
        archive = zipfile.ZipFile(source)
    except DAMAGE:
        raise Unreadable(f"{name} is damaged, or is not a zip file") from None
    entries = (
        Entry(path_of(zipped_name(member)), partial(open_zipped, archive, member))
        for member in archive.infolist()
    )
    return within_limit(entries, name)


def entries_of_tar(data: bytes, name: str) -> list[Entry]:
    def opened(member: tarfile.TarInfo) -> IO[bytes]:
        return io.BytesIO(data[member.offset_data : member.offset_data + member.size])

    try:
        with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as archive:
            members = list(islice(archive, MOST_ENTRIES + 1))
    except (tarfile.TarError, *DAMAGE):
        raise Unreadable(f"{name} is damaged, or is not a tar file") from None
    if len(members) > MOST_ENTRIES:
        raise Unreadable(f"{name} holds over {MOST_ENTRIES:,} files")
    files = (member for member in members if member.isfile())
    return within_limit((Entry(path_of(file.name), partial(opened, file)) for file in files), name)


def entries_inside(archive: Entry) -> list[Entry]:
    """Of one student's archive."""
    ending = archive_ending(archive.name)
    if ending not in (".zip", ".tar", ".tar.gz", ".tgz"):
        raise Unreadable(f"{archive.name} cannot be opened: only zip, tar and tar.gz can")
    data = archive.read(MOST_ARCHIVE_BYTES)
    if ending == ".zip":
        return entries_of_zip(io.BytesIO(data), archive.name)
    if ending != ".tar":
        packed = io.BytesIO(data)
        unpacked = Entry(archive.path, lambda: io.BufferedReader(gzip.GzipFile(fileobj=packed)))
        data = unpacked.read(MOST_ARCHIVE_BYTES)
    return entries_of_tar(data, archive.name)
