"""Calls of the `polybench` program that started this script."""

import json
import os
import signal
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import FrameType
from typing import Any, NoReturn

from polybench_lab.report.text import UsageError

Json = dict[str, Any]
SOURCE_TREE = Path(__file__).resolve().parents[2]
#: All is right, something is wrong, nothing could run. Each comes with whole results.
STATUSES_WITH_RESULTS = (0, 1, 77)

_running: set["subprocess.Popen[str]"] = set()


class CannotRun(Exception):
    """This machine lacks something: one line, and exit status 77."""


def path() -> Path:
    if "POLYBENCH_PROGRAM" not in os.environ:
        raise UsageError("start this as `polybench assign` or `polybench grade`")
    return Path(os.environ["POLYBENCH_PROGRAM"])


def why_no_sandbox() -> str:
    return os.environ.get("POLYBENCH_WHY_NO_SANDBOX", "")


def call(arguments: Sequence[str | Path], environment: Mapping[str, str] | None = None) -> str:
    """Its standard output. In a group of its own, so that Ctrl-C cannot pass for a verdict."""
    with subprocess.Popen(
        [path(), *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
        env={**os.environ, **(environment or {})},
        start_new_session=True,
    ) as child:
        _running.add(child)
        output, messages = child.communicate()
        _running.remove(child)
    if child.returncode not in STATUSES_WITH_RESULTS or not output:
        last_line = messages.strip().rpartition("\n")[2].removeprefix("polybench: ")
        raise UsageError(last_line or f"polybench {arguments[0]} ended with {child.returncode}")
    return output


def ask(arguments: Sequence[str | Path], environment: Mapping[str, str] | None = None) -> Json:
    answer: Json = json.loads(call([*arguments, "--format=json"], environment))
    return answer


def end_on_signals(message: str) -> None:
    """Ends at once, and with all calls: what a call has half done is never stored."""

    def end(number: int, _: FrameType | None) -> NoReturn:
        for child in list(_running):
            child.terminate()
        os.write(2, f"polybench: {message}\n".encode())
        os._exit(128 + number)

    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, end)
