"""Reads a results file, or says in one line why it is not one."""

import json
import re
from pathlib import Path
from typing import NoReturn

from .burn_reading import read_burn
from .explanation_reading import EXPLANATION_FORMAT, read_explanation
from .fields import LARGEST, Damage, Fields, compact_samples
from .model import STATUSES, Case, Ceilings, Machine, Result, ResultsFile
from .text import UsageError, bytes_text, counted, printable, settings_text, with_details

# Both as in harness/results.
RESULTS_FORMAT = 1
MOST_BYTES = 1_000_000_000

METHOD_FIELDS = ("compiled_with", "reference", "cache", "timer", "scheduling", "memory")


def read_ceilings(fields: Fields) -> Ceilings:
    rates = fields.part("operations_per_second")
    return Ceilings(
        fields.number("bytes_per_second", least=1),
        {name: rates.number(name, least=1) for name in rates.names()},
        fields.number("latency_seconds", 0),
    )


def describe_gpu(gpu: Fields) -> str:
    details = [bytes_text(gpu.number("memory_bytes", 0))] + [
        f"{name.replace('_', ' ')} {gpu.text(name)}"
        for name in gpu.names()
        if name != "name" and isinstance(gpu.members[name], str)
    ]
    return with_details(gpu.text("name"), details)


def read_machine(fields: Fields) -> Machine:
    host = f"{fields.text('cpu')}, {counted(fields.whole_number('cpus', 1), 'thread')}"
    caches, gpus, ceilings = (fields.part(name) for name in ("caches", "gpus", "ceilings"))
    facts = {
        "CPU": host,
        "caches": ", ".join(
            f"{name} {caches.number(name) / 1024:.0f} KiB" for name in caches.names()
        ),
        "memory": bytes_text(fields.number("memory_bytes", 0)),
        **{f"GPU ({name})": describe_gpu(gpus.part(name)) for name in gpus.names()},
        "system": fields.text("system", ""),
    }
    for title, part in (("compiler", fields.part("compilers")), ("flags", fields.part("flags"))):
        facts |= {f"{title} ({language})": part.text(language) for language in part.names()}
    facts["revision"] = fields.text("revision", "")
    return Machine(
        host,
        fields.text("node", ""),
        {name: gpus.part(name).text("name") for name in gpus.names()},
        {name: read_ceilings(ceilings.part(name)) for name in ceilings.names()},
        facts,
    )


def read_counters(fields: Fields) -> tuple[dict[str, float], dict[str, str]]:
    counters, derived = fields.part("counters"), fields.part("derived")
    events = {name: counters.part(name) for name in counters.names()}
    totals = {name: event.number("total") for name, event in events.items() if event.has("total")}
    return (
        {name.replace("_", " "): derived.number(name) for name in derived.names()} | totals,
        {name: event.text("reason") for name, event in events.items() if name not in totals},
    )


def read_result(fields: Fields, file: str, machine: Machine) -> Result:
    status, backend = fields.text("status"), fields.text("backend", "")
    if status not in STATUSES:
        raise Damage("its status is unknown")
    if status != "ok" and fields.has("seconds"):
        raise Damage("it has a time but is not ok")
    if not fields.has("sizes"):
        raise Damage("'sizes' is missing")
    notes = fields.part("notes")
    counters, not_counted = read_counters(fields)
    return Result(
        file=file,
        case=Case(
            machine.host,
            fields.text("kernel"),
            fields.text("type"),
            fields.text("cache", "cold"),
            fields.whole_number("seed", 0),
            fields.settings("sizes"),
        ),
        dataset=fields.text("dataset", ""),
        variant=fields.text("variant"),
        threads=fields.whole_number("threads", 0),
        ranks=fields.whole_number("ranks", 0),
        knobs=fields.settings("knobs"),
        toolchain=fields.text("toolchain", ""),
        compiler_version=fields.text("compiler_version", ""),
        provenance=fields.text("provenance", ""),
        status=status,
        reason="\n".join(fields.lines("reason", "")),
        machine=machine,
        device=machine.gpus.get(backend, machine.host),
        ceilings=machine.ceilings.get(backend if backend in machine.gpus else "cpu"),
        method={
            name.replace("_", " "): fields.text(name) for name in METHOD_FIELDS if fields.has(name)
        }
        | ({"tuned": settings_text(fields.settings("tuned"))} if fields.has("tuned") else {})
        | {name.replace("_", " "): notes.text(name) for name in notes.names()},
        operations=fields.number("operations", 0),
        compulsory_bytes=fields.number("compulsory_bytes", 0),
        seconds=fields.timing("seconds"),
        device_seconds=fields.timing("device_seconds"),
        copy_in=fields.timing("copy_in_seconds", may_be_zero=True),
        copy_out=fields.timing("copy_out_seconds", may_be_zero=True),
        bytes_sent=fields.number("bytes_sent", 0),
        rank_memory_bytes=fields.number("rank_memory_bytes", 0),
        share_of_limit=fields.number("share_of_limit") if fields.has("share_of_limit") else None,
        beats_limit=fields.has("beats_limit"),
        bound="none" if fields.number("share_of_limit", 1) < 0.2 else fields.text("bound", ""),
        counters=counters,
        not_counted=not_counted,
        explanation=read_explanation(fields) if fields.has("findings") else None,
    )


def refuse(path: Path, fault: str) -> NoReturn:
    raise UsageError(f"'{path}' {fault}")


def syntax_fault(error: json.JSONDecodeError) -> str:
    start = re.search(r"\S", error.doc)
    if not start:
        return "is empty"
    if start.group() != "{":
        return "is not a results file: it is not JSON, as from `polybench run --output FILE.json`"
    at_last_word = re.compile(r"[\w.+-]*\s*").fullmatch(error.doc, error.pos)
    if at_last_word or error.msg.startswith("Unterminated string"):
        return "is truncated: its JSON ends too soon"
    return f"is not a results file: it is not valid JSON at line {error.lineno}"


def bytes_of(path: Path) -> bytes:
    # A pipe has no size to ask for.
    with path.open("rb") as stream:
        if (
            path.stat().st_size <= MOST_BYTES
            and len(data := stream.read(MOST_BYTES + 1)) <= MOST_BYTES
        ):
            return data
    refuse(path, f"is over the limit of {bytes_text(MOST_BYTES)}")


def is_hollow(data: bytes) -> bool:
    """Whether it has far more objects and lists than results of this size have.

    The parser would take gigabytes of memory to find that they are empty.
    """
    return data.count(b"{") + data.count(b"[") > 100_000 + len(data) // 16


def parse(path: Path) -> object:
    try:
        if is_hollow(data := bytes_of(path)):
            refuse(path, "is not a results file: it is JSON of another shape")
        return json.loads(data, object_hook=compact_samples)
    except OSError as error:
        refuse(path, f"cannot be read: {error.strerror}")
    except json.JSONDecodeError as error:
        refuse(path, syntax_fault(error))
    except UnicodeDecodeError as error:
        if error.reason in ("unexpected end of data", "truncated data"):
            refuse(path, "is truncated: it ends inside a character")
        refuse(path, "is not a results file: it is not UTF-8 text")
    except (RecursionError, OverflowError, ValueError):
        refuse(path, "is not a results file: it is JSON of another shape")


def read_results(path: Path, name: str | None = None, may_be_burn: bool = False) -> ResultsFile:
    """`name` is what the file is called in tables; by default its path."""
    name = printable(name or str(path))
    document = parse(path)
    if not isinstance(document, dict):
        refuse(path, "is not a results file: it is JSON of another shape")
    if document.get("format") == EXPLANATION_FORMAT:
        document |= {"format": document.get("version"), "results": document.get("explanations")}
    version = document.get("format")
    if (
        isinstance(version, bool)
        or not isinstance(version, int | float)
        or not 1 <= version < LARGEST
    ):
        refuse(path, "is not a results file: it has no format number")
    if version > RESULTS_FORMAT:
        refuse(
            path, f"is in the newer format {version}: this polybench reads format {RESULTS_FORMAT}"
        )
    if "burn" in document:
        if not may_be_burn:
            refuse(path, "is of a burn, which has no results: use `polybench report`")
        try:
            whole = Fields(document)
            burn = read_burn(whole.part("burn"))
            return ResultsFile(name, read_machine(whole.part("machine")), "", [], burn)
        except Damage as damage:
            refuse(path, f"has a damaged burn: {damage}")
    if "machine" not in document or not isinstance(document.get("results"), list):
        refuse(path, "is not a results file: it needs a machine and a list of results")

    try:
        machine = read_machine(Fields(document["machine"]))
        baseline = Fields(document).text("baseline", "")
    except Damage as damage:
        refuse(path, f"has a damaged heading: {damage}")
    results: list[Result] = []
    machines = {repr(None): machine}
    try:
        for record in map(Fields, document["results"]):
            if (own := repr(record.members.get("machine"))) not in machines:
                machines[own] = read_machine(record.part("machine"))
            results.append(read_result(record, name, machines[own]))
    except Damage as damage:
        refuse(path, f"has a damaged result, number {len(results) + 1}: {damage}")
    if not results:
        refuse(path, "holds no results")
    return ResultsFile(name, machine, baseline, results)
