"""Writes a page and the files beside it, and replaces nothing but an earlier report."""

import os
import re
import shutil
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from .text import UsageError, listed

#: One of these is near the start of every report. Those of version 0.1.0 have only the second.
SIGNATURES = (
    b'<meta name="generator" content="Polybench Lab">',
    b"</title>\n<style>\nbody { font: 15px/1.5 system-ui, sans-serif; color: #1a1a1a; "
    b"background: white; max-width: 72rem; margin: 2rem auto; padding: 0 1rem; }\n",
)
HEAD_BYTES = 65536
#: In the folder beside the page: the names of the files that the last report wrote there.
CONTENTS = ".contents"
OWN_NAME = re.compile(r"[a-z][\w-]*\.(png|svg|pdf|md|tex)")
WAY_OUT = "move that away, or choose another name for the page"


def folder_beside(page: Path) -> Path:
    return page.with_name(page.stem + "-files")


def require_replaceable(page: Path) -> None:
    if not page.exists():
        return
    if not page.is_file():
        raise UsageError(f"'{page}' exists and is not a file: {WAY_OUT}")
    with page.open("rb") as stream:
        head = stream.read(HEAD_BYTES).replace(b"\r\n", b"\n")
    if head and not any(signature in head for signature in SIGNATURES):
        raise UsageError(f"'{page}' exists and is not a report of polybench: {WAY_OUT}")
    if not os.access(page, os.W_OK):
        raise UsageError(f"'{page}' is write-protected: {WAY_OUT}")


def earlier_files(folder: Path, wanted: Iterable[str]) -> list[str]:
    """What the last report wrote. Any other file that has a wanted name is the user's."""
    contents = folder / CONTENTS
    earlier = contents.read_text(errors="replace").split() if contents.exists() else []
    foreign = [name for name in wanted if name not in earlier and os.path.lexists(folder / name)]
    if not all(map(OWN_NAME.fullmatch, earlier)):
        foreign = [CONTENTS]
    if foreign:
        raise UsageError(f"'{folder}' holds {listed(foreign, 3)}, which no report wrote: {WAY_OUT}")
    return earlier


def replace_together(files: list[tuple[Path, bytes]]) -> None:
    """No file changes until all are on the disk. Then they do, in this order."""
    with ExitStack() as stack:
        workplaces: dict[Path, str] = {}
        drafts = []
        for number, (path, data) in enumerate(files):
            try:
                if path.parent not in workplaces:
                    workplace = TemporaryDirectory(prefix=".polybench-", dir=path.parent)
                    workplaces[path.parent] = stack.enter_context(workplace)
                draft = Path(workplaces[path.parent], str(number))
                with draft.open("wb") as stream:
                    stream.write(data)
                    stream.flush()
                    os.fsync(stream.fileno())
            except OSError as error:
                raise OSError(error.errno, error.strerror, str(path)) from error
            if path.exists():
                shutil.copymode(path, draft)
            drafts.append((draft, path))
        for draft, path in drafts:
            draft.replace(path)


def write_report(page: Path, text: str, beside: dict[str, bytes]) -> None:
    """Also removes what an earlier report left, which could pass for part of this one."""
    require_replaceable(page)
    folder = folder_beside(page)
    stale = [name for name in earlier_files(folder, beside) if name not in beside]
    files = [(folder / name, data) for name, data in beside.items()]
    page.parent.mkdir(parents=True, exist_ok=True)
    is_new = not folder.exists()
    if beside:
        folder.mkdir(exist_ok=True)
        # First, and with the stale names, so that no file is ours and unlisted after a kill.
        files.insert(0, (folder / CONTENTS, "\n".join([*beside, *stale, ""]).encode()))
    try:
        replace_together([*files, (page.resolve(), text.encode())])
    except OSError:
        if is_new:
            with suppress(OSError):
                folder.rmdir()
        raise
    for name in stale:
        (folder / name).unlink(missing_ok=True)
    if beside:
        # Shortening a file needs no room on the disk.
        os.truncate(folder / CONTENTS, len("\n".join([*beside, ""])))
    elif stale:
        (folder / CONTENTS).unlink()
