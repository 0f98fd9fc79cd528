"""Takes the programs of one part through the judge: checks, sanitizers, times and explanations."""

import hashlib
import math
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from polybench_lab.report.text import UsageError, counted, warn

from . import program
from .assignment import Assignment, Part
from .machine import Machine
from .output_folder import OutputFolder
from .records import FAILED, INCOMPLETE, OK, UNCLEAR, WRONG, Finding, Record
from .sources import Program, digest_of
from .starters import definition_digest
from .timing import Run, hiding_options, run_alone, run_in_turns

MOST_CHECKS_AT_ONCE = 8
#: An interruption loses one such run. Each costs the baseline and the expected outputs again.
MOST_FILES_IN_A_RUN = 12
#: Checks share the CPUs, so their threads must neither spin nor be pinned.
SHARING = {"OMP_WAIT_POLICY": "passive", "OMP_PROC_BIND": "false"}


@dataclass
class Candidate:
    key: str
    file: Path
    record: Record


class Examination:
    def __init__(
        self,
        assignment: Assignment,
        part: Part,
        machine: Machine,
        output: OutputFolder,
        is_practice: bool,
    ) -> None:
        self.assignment, self.part, self.machine, self.output = assignment, part, machine, output
        self.is_practice = is_practice
        self.candidates: dict[str, Candidate] = {}
        self._has_warned = False
        # Not the scale: other points need no other runs. Nor the place of the original.
        self._setup = digest_of(
            repr(replace(assignment, original=None, title="", introduction="", parts=())),
            repr({**vars(part), "scale": None}),
            definition_digest(assignment),
            machine.device_of(part.backend),
            hashlib.sha256(program.path().read_bytes()).hexdigest(),
            repr((hiding_options(assignment), is_practice)),
        )

    def enter(self, submitted: Program) -> Candidate:
        stem = submitted.stem
        if stem not in self.candidates:
            key = digest_of(self._setup, stem)
            file = submitted.write(self.output.work / "programs" / stem / (stem + submitted.ending))
            self.candidates[stem] = Candidate(key, file, self.output.record(key))
        return self.candidates[stem]

    def judge(self) -> None:
        unchecked = self._those(lambda record: not record.status)
        if known := len(self.candidates) - len(unchecked):
            self._tell(f"keeping what is known of {counted(known, 'program')}")
        if unchecked:
            self._require_fair(run_alone(self.assignment, self.part, self.output.work))
            self._tell(f"checking {counted(len(unchecked), 'program')}")
            self._side_by_side(self._check, unchecked)
        scale = self.part.scale
        while waiting := self._those(
            lambda record: record.status == OK and scale.wants_another_run(record.timings)
        ):
            is_again = all(candidate.record.timings for candidate in waiting)
            self._tell(
                f"timing {counted(len(waiting), 'program')}"
                + " again, near the edge of a band" * is_again
            )
            runs = math.ceil(len(waiting) / MOST_FILES_IN_A_RUN)
            for number in range(runs):
                self._time(waiting[number::runs])

    def explain(self) -> None:
        """One at a time, since `explain` measures too."""
        waiting = self._those(lambda record: not record.is_explained and record.status != UNCLEAR)
        if waiting:
            self._tell(f"explaining {counted(len(waiting), 'program')}")
        for candidate in waiting:
            record = candidate.record
            options = [*self.assignment.case_options(self.part), "--only=speed", "--no-tuning"]
            if record.status != OK:
                options = [
                    *self.assignment.options(self.part),
                    *record.faulty_case,
                    "--only=faults",
                ]
            try:
                self._add_findings(candidate, options)
            except UsageError as error:
                record.not_tried.append(f"The explanation could not be made: {error}.")
                continue
            record.is_explained = True
            self.output.keep(candidate.key, record)

    def _those(self, is_wanted: Callable[[Record], bool]) -> list[Candidate]:
        return [each for _, each in sorted(self.candidates.items()) if is_wanted(each.record)]

    def _tell(self, message: str) -> None:
        warn(f"{self.part.backend}: {message}")

    def _require_fair(self, run: Run) -> None:
        run.require_room_for_bands()
        if run.why_too_short and not self.is_practice:
            raise UsageError(f"[{self.part.backend}]: {run.why_too_short}")
        if run.why_too_short and not self._has_warned:
            self._tell("the case is very short on this machine, so your time is less exact")
            self._has_warned = True

    def _side_by_side(self, work: Callable[[Candidate], None], those: Iterable[Candidate]) -> None:
        at_once = 1 if self.part.backend == "cuda" else min(self.machine.cpus, MOST_CHECKS_AT_ONCE)
        pool = ThreadPoolExecutor(at_once)
        try:
            list(pool.map(work, those))
        finally:
            pool.shutdown(cancel_futures=True)

    def _own_options(self, candidate: Candidate) -> list[str]:
        return [*hiding_options(self.assignment), f"--with={candidate.file}"]

    def _check(self, candidate: Candidate) -> None:
        record = candidate.record
        try:
            self._check_awkward_sizes(candidate)
            if record.status == OK and self.assignment.sanitizers and self.part.backend != "cuda":
                self._sanitize(candidate)
        except UsageError as error:
            # It may be no fault of the student's, so the next grading tries again.
            record.status, record.reason = UNCLEAR, f"the judge gave no verdict: {error}"
            return
        self.output.keep(candidate.key, record)

    def _check_awkward_sizes(self, candidate: Candidate) -> None:
        record, part = candidate.record, self.part
        options = [
            *self.assignment.options(part),
            f"--threads={','.join(map(str, part.checked_threads))}",
            f"--variant={candidate.file.stem}",
            *self._own_options(candidate),
        ]
        results = program.ask(["check", *options], SHARING)["results"]
        allowed = {"", "cuda"} if part.backend == "cuda" else {"", "seq", "openmp", "host"}
        if any("offload" in result["notes"] for result in results):
            record.status, record.is_explained = INCOMPLETE, True
            record.reason = "it has offload directives, but this part is for the CPU"
        elif others := {result["backend"] for result in results} - allowed:
            record.status, record.is_explained = INCOMPLETE, True
            record.reason = f"it uses the back end {min(others)}, and not {part.backend}"
        elif faults := [result for result in results if result["status"] != OK]:
            record.reject(min(faults, key=lambda result: result["status"] == "skipped"))
        else:
            record.status = OK

    def _sanitize(self, candidate: Candidate) -> None:
        assignment, record = self.assignment, candidate.record
        options = [*assignment.options(self.part), "--dataset=MEDIUM", "--threads=3"]
        if assignment.original:
            options = assignment.case_options(self.part)
        self._add_findings(candidate, [*options, "--only=faults"], SHARING)
        record.is_sanitized = not record.not_tried
        faults = [finding for finding in record.findings if finding.is_fault]
        if faults and record.status == OK:
            record.status, record.reason = WRONG, f"a sanitizer found a fault: {faults[0].title}"
        record.is_explained = record.status != OK

    def _add_findings(
        self, candidate: Candidate, options: list[str], environment: dict[str, str] | None = None
    ) -> None:
        record = candidate.record
        answer = program.ask(["explain", *options, *self._own_options(candidate)], environment)
        for explanation in answer["explanations"]:
            # A race counts once it is seen, in whichever run.
            if record.status == OK and explanation["status"] in (WRONG, FAILED):
                record.reject(explanation)
            for values in explanation["findings"]:
                finding = Finding(**{name: values[name] for name in Finding.__annotations__})
                record.findings += [finding] * (finding not in record.findings)
            record.not_tried = list(dict.fromkeys(record.not_tried + explanation["not_tried"]))

    def _time(self, candidates: Sequence[Candidate]) -> None:
        files = [candidate.file for candidate in candidates]
        run = run_in_turns(
            self.assignment, self.part, self.output.work, files, hiding_options(self.assignment)
        )
        self._require_fair(run)
        for candidate in candidates:
            record, result = candidate.record, run.results[candidate.file.stem]
            if result["status"] == OK:
                record.timings.append(run.timing_of(result))
                record.was_disturbed |= "disturbed" in result["notes"]
            else:
                record.reject(result)
            self.output.keep(candidate.key, record)
