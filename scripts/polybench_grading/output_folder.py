"""The folder that `grade` writes, which also remembers what has been run."""

import fcntl
import json
import os
import secrets
from dataclasses import asdict
from itertools import count
from pathlib import Path

from polybench_lab.report.text import UsageError, warn

from .archives import WORK_FOLDER
from .records import Record
from .sources import digest_of


def replace_file(file: Path, text: str) -> None:
    """Whatever happens meanwhile, the file has all of its old text or all of the new."""
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f".{file.name}.draft")
    try:
        with draft.open("w", encoding="utf-8", errors="replace", newline="") as stream:
            stream.write(text)
            stream.flush()
            os.fsync(stream.fileno())
    except OSError as error:
        draft.unlink(missing_ok=True)
        raise OSError(error.errno, error.strerror, str(file)) from error
    draft.replace(file)


class OutputFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.work = path.absolute() / WORK_FOLDER
        if path.exists() and not self.work.is_dir() and (path.is_file() or any(path.iterdir())):
            raise UsageError(f"'{path}' exists and was not written by grade: choose another -o")
        self.work.mkdir(parents=True, exist_ok=True)
        self._lock = (self.work / "lock").open("w")
        try:
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise UsageError(f"another grade is writing '{path}'") from None

    def record(self, key: str) -> Record:
        try:
            return Record.from_json(json.loads((self.work / "records" / key).read_bytes()))
        except (FileNotFoundError, ValueError, TypeError, KeyError):
            return Record()

    def keep(self, key: str, record: Record) -> None:
        replace_file(self.work / "records" / key, json.dumps(asdict(record)))

    def forget(self) -> None:
        for file in (self.work / "records").glob("*"):
            file.unlink()

    def secret(self) -> str:
        """Keeps aliases the same from one grading to the next, and makes them hard to guess."""
        file = self.work / "secret"
        if not file.exists():
            replace_file(file, secrets.token_hex(16))
        return file.read_text()

    def write(self, name: str, text: str) -> None:
        replace_file(self.path / name, text)

    def write_keeping_edits(self, name: str, text: str) -> None:
        """For a file that teachers correct by hand."""
        file, marks = self.path / name, self.work / "written"
        if file.exists():
            earlier = file.read_bytes().decode(errors="replace")
            if not (marks / digest_of(earlier)).exists():
                names = (file.with_stem(f"{file.stem}-edited-{number}") for number in count(1))
                kept = file.rename(next(each for each in names if not each.exists()))
                warn(f"'{file}' had been edited, and is now '{kept}'")
        replace_file(marks / digest_of(text), "")
        self.write(name, text)
