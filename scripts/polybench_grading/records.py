"""What is known of one program so far."""

from dataclasses import dataclass, field
from typing import Any

from polybench_lab.report.text import counted, settings_text

from .scale import Timing

OK, WRONG, FAILED, INCOMPLETE = "ok", "wrong", "failed", "incomplete"
#: These need no run: there is no file, only the starter, or something that the teacher must see.
MISSING, UNCHANGED, UNCLEAR = "missing", "unchanged", "unclear"


@dataclass(frozen=True)
class Finding:
    """One of `polybench explain`."""

    title: str
    evidence: str
    advice: str
    file: str
    line: int
    is_fault: bool


@dataclass
class Record:
    #: Empty until the program has been checked.
    status: str = ""
    reason: str = ""
    #: The options for the case on which it is not right.
    faulty_case: list[str] = field(default_factory=list)
    is_explained: bool = False
    #: False if a sanitizer could not follow the program.
    is_sanitized: bool = True
    findings: list[Finding] = field(default_factory=list)
    not_tried: list[str] = field(default_factory=list)
    timings: list[Timing] = field(default_factory=list)
    #: Some of its runs had to wait for a CPU.
    was_disturbed: bool = False

    def reject(self, result: dict[str, Any]) -> None:
        """For a result of the judge that is not ok."""
        self.status = INCOMPLETE if result["status"] == "skipped" else result["status"]
        self.reason = result["reason"]
        has_run = bool(result.get("secret"))
        self.is_explained = not has_run
        if has_run or result["notes"].get("declined"):
            sizes, threads = result["sizes"].items(), result["threads"]
            team = f" on {counted(threads, 'thread')}" if threads else ""
            self.reason = f"at {settings_text(sizes)}{team}: {self.reason}"
            self.faulty_case = [f"--size={name}={value}" for name, value in sizes]
            self.faulty_case.append(f"--threads={threads or 1}")

    @staticmethod
    def from_json(values: dict[str, Any]) -> "Record":
        record = Record(**values)
        record.findings = [Finding(**each) for each in values["findings"]]
        record.timings = [Timing(**each) for each in values["timings"]]
        return record
