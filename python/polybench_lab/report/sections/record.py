"""The sections without figures: faults, notes, how it was measured, and every result."""

from ..model import Result, grouped
from ..notes import MARK, MEANINGS, notes_of
from ..section import Section
from ..study import Study
from ..table import Table
from ..text import listed, number_text, ratio_text, seconds_text, settings_text

METHOD = (
    "Every time is of a result whose output agreed with the reference within the kernel's "
    "tolerance, on random inputs. A time is the median of the samples, on the host's clock from "
    "the call until all work has finished. Its spread is the wider side of its 95% interval."
)


def fault_section(study: Study) -> Section:
    section = Section("faults", "Wrong or failed", is_alarm=True)
    rows = [
        study.cells(result) | {"status": result.status, "reason": result.reason}
        for result in study.results
        if result.is_faulty
    ]
    if rows:
        section.paragraphs.append("These have no time, and are in no mean.")
        section.tables.append(Table.of("faults", "Wrong or failed results", rows))
    return section


def note_section(study: Study) -> Section:
    section = Section("notes", "Notes on the times")
    noted = ((note, result) for result in study.timed for note in notes_of(result))
    groups = grouped(noted, lambda pair: (pair[0], pair[1].method[pair[0]]))
    rows = [
        {
            "note": note,
            "results": str(len(pairs)),
            "variants": listed(study.label(result, with_threads=False) for _, result in pairs),
            "kernels": listed(result.case.kernel for _, result in pairs),
            "reason": reason or MEANINGS[note],
        }
        for (note, reason), pairs in groups.items()
    ]
    if rows:
        section.paragraphs.append(
            f"These results are right, but their times are less sure. The mark {MARK} stands "
            "beside such a time, and beside a speed-up that rests on one."
        )
        section.tables.append(Table.of("notes", section.title, rows))
    return section


def machine_table(study: Study) -> Table:
    machines = [(it.node or file.name, it) for file in study.files for it in file.machines]
    owners: dict[str, dict[str, list[str]]] = {}
    for owner, machine in machines:
        for item, value in machine.facts.items():
            owners.setdefault(item, {}).setdefault(value, []).append(owner)
    rows = (
        {
            "item": item,
            "value": value,
            "only in": listed(names) if len(names) < len(machines) else "",
        }
        for item, values in owners.items()
        for value, names in values.items()
        if value
    )
    return Table.of("machine", "Machine and build", rows)


def method_table(study: Study) -> Table:
    right = [result for result in study.results if result.status == "ok"]
    users: dict[str, dict[str, list[str]]] = {}
    for result in right:
        label = study.label(result, with_threads=False)
        version = {"compiler version": result.compiler_version} if result.compiler_version else {}
        for item, value in (version | result.method).items():
            if item not in MEANINGS:
                users.setdefault(item, {}).setdefault(value, []).append(label)
    rows = (
        {
            "item": item,
            "value": value,
            "for": "all" if len(labels) == len(right) else listed(labels),
        }
        for item, values in users.items()
        for value, labels in values.items()
    )
    return Table.of("method", "Flags and method", rows)


def skipped_table(study: Study) -> Table:
    skipped = (result for result in study.results if result.status == "skipped")
    rows = (
        {
            "variants": listed(result.variant for result in results),
            "kernels": listed(result.case.kernel for result in results),
            "reason": reason,
        }
        for reason, results in grouped(skipped, lambda result: result.reason).items()
    )
    return Table.of("skipped", "Skipped", rows)


def machine_section(study: Study) -> Section:
    tables = [machine_table(study), method_table(study), skipped_table(study)]
    return Section(
        "machine", "Machine and method", [METHOD] if study.results else [], tables=tables
    )


def timing_cells(study: Study, result: Result) -> dict[str, str]:
    time, speedup, share = result.seconds, study.speedup(result), result.share_of_limit
    spread = max(time.value - time.low, time.high - time.value) / time.value if time else 0
    has_interval = speedup and speedup.low < speedup.high
    mark = MARK if notes_of(result) else ""
    ratio_mark = MARK if notes_of(result, study.baseline_of(result)) else ""
    return {
        "time": seconds_text(time.value) + mark if time else "",
        "spread": f"±{spread:.1%}" if spread else "",
        "samples": str(len(time.samples)) if time else "",
        f"vs {study.baseline}": ratio_text(speedup.value) + ratio_mark if speedup else "",
        "interval": f"{number_text(speedup.low)} to {ratio_text(speedup.high)}"
        if speedup and has_interval
        else "",
        "GPU kernel": seconds_text(result.device_seconds.value) if result.device_seconds else "",
        "with copies": seconds_text(result.with_copies) if result.with_copies else "",
        "of limit": "" if share is None else f"{share:.1%}{' !' * result.beats_limit}",
        "bound": result.bound,
        "notes": listed(notes_of(result)),
    }


def result_section(study: Study) -> Section:
    rows = (
        study.cells(result)
        | {"file": result.file if len(study.files) > 1 else ""}
        | {"node": result.machine.node, "status": result.status}
        | timing_cells(study, result)
        for result in study.results
        if result.status != "skipped"
    )
    named = {(r.case.kernel, r.dataset, r.case.sizes): None for r in study.results if r.dataset}
    sizes = (
        {"kernel": kernel, "dataset": name, "sizes": settings_text(sizes)}
        for kernel, name, sizes in named
    )
    tables = [
        Table.of("results", "All results", rows),
        Table.of("datasets", "Sizes of the datasets", sizes),
    ]
    section = Section("results", "All results", tables=tables)
    if any(result.beats_limit for result in study.results):
        section.paragraphs.append(
            "A time marked ! beats the machine's limit. Either the ceilings are too low, or the "
            "variant does less work than the kernel's counts say."
        )
    return section
