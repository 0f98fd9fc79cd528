"""`polybench compare`: what it warns of and prints."""

import json
import math
from argparse import Namespace
from collections import Counter
from dataclasses import dataclass
from statistics import geometric_mean

from .drift import Drift, changes_between_runs
from .estimates import Estimate
from .model import Result, grouped
from .pairs import Pair, pair_up
from .reading import read_results
from .study import size_name, team_text
from .table import WRITERS, Table, as_text
from .text import UsageError, counted, listed, seconds_text, settings_text, warn, with_details
from .verdicts import Verdict, judge, may_hide_regression

REGRESSIONS = (Verdict.SLOWER, Verdict.BROKEN)
REGRESSED, UNDECIDED = 1, 3


@dataclass(frozen=True)
class Comparison:
    pairs: list[Pair]
    #: New time over old, of the timed pairs.
    changes: dict[Pair, Estimate]
    warnings: list[str]


def change_text(old: str, new: str) -> str:
    """Of long lines of flags, only the words that differ."""
    if old.startswith("-") or " -" in old:
        old_words, new_words = old.split(), new.split()
        gone = " ".join(word for word in old_words if word not in new_words)
        come = " ".join(word for word in new_words if word not in old_words)
        old, new = (gone, come) if gone or come else (old, new)
    return f"{old or 'nothing'} in the old run, {new or 'nothing'} in the new"


def method_of(result: Result) -> dict[str, str]:
    method = {
        name: result.method.get(name, "")
        for name in ("cache", "timer", "scheduling", "memory", "pinning", "tuned")
    }
    return method | {"seed": str(result.case.seed), "flags": result.method.get("compiled with", "")}


def differences(pairs: list[Pair]) -> list[str]:
    machines = dict.fromkeys((p.old.machine, p.new.machine) for p in pairs if p.old and p.new)
    found = dict.fromkeys(
        f"the runs differ in {name}: {change_text(fact, new.facts[name])}"
        for old, new in machines
        for name, fact in old.facts.items()
        if name != "revision" and fact != new.facts.get(name, fact)
    )
    variants_with: dict[str, list[str]] = {}
    for pair in pairs:
        if pair.times and pair.old and pair.new:
            before, after = method_of(pair.old), method_of(pair.new)
            for name in (name for name in before if before[name] != after[name]):
                change = f"{name}: {change_text(before[name], after[name])}"
                variants_with.setdefault(change, []).append(pair.old.variant)
    return list(found) + [
        f"the runs of {listed(variants, 4)} differ in {change}"
        for change, variants in variants_with.items()
    ]


def change_percent(ratio: float) -> str:
    return f"{ratio - 1:+.1%}"


def interval_text(change: Estimate) -> str:
    return f"{change_percent(change.low)} to {change_percent(change.high)}"


def outcome_text(result: Result | None) -> str:
    return (
        ""
        if not result
        else seconds_text(result.seconds.value)
        if result.seconds
        else result.status
    )


def table_of(verdicts: dict[Pair, Verdict], changes: dict[Pair, Estimate]) -> Table:
    def cells(pair: Pair) -> dict[str, str]:
        result = pair.either
        team = max(team_text(side) for side in (pair.old, pair.new) if side)
        return {
            "kernel": result.case.kernel,
            "type": result.case.type,
            "size": size_name(result),
            "variant": with_details(result.variant, [team]),
        }

    rows = []
    for same in grouped(verdicts, lambda pair: tuple(cells(pair).values())).values():
        has_seeds = len({pair.either.case.seed for pair in same}) > 1
        rows += [
            cells(pair)
            | {
                "knobs": settings_text(pair.either.knobs) if len(same) > 1 else "",
                "seed": str(pair.either.case.seed) if has_seeds else "",
                "old": outcome_text(pair.old),
                "new": outcome_text(pair.new),
                "time": change_percent(changes[pair].value) if pair in changes else "",
                "interval": interval_text(changes[pair]) if pair in changes else "",
                "verdict": verdicts[pair].value,
            }
            for pair in same
        ]
    return Table.of("comparison", "Change in time from the old run to the new", rows)


def record_of(pair: Pair, verdict: Verdict, change: Estimate | None) -> dict[str, object]:
    def side(result: Result | None) -> dict[str, object] | None:
        if not result:
            return None
        return {
            "status": result.status,
            "threads": result.threads or None,
            "ranks": result.ranks or None,
            "knobs": dict(result.knobs),
            "seed": result.case.seed,
            "median": result.seconds.value if result.seconds else None,
            "samples": len(result.seconds.samples) if result.seconds else 0,
        }

    result = pair.either
    return {
        "kernel": result.case.kernel,
        "variant": result.variant,
        "type": result.case.type,
        "sizes": dict(result.case.sizes),
        "old": side(pair.old),
        "new": side(pair.new),
        "ratio": change and change.value,
        "low": change and change.low,
        "high": change and change.high,
        "verdict": verdict.value,
    }


def summary_text(verdicts: dict[Pair, Verdict], ratios: list[float], threshold: float) -> str:
    counts = Counter(verdicts.values())
    always = (Verdict.FASTER, Verdict.SLOWER, Verdict.SAME)
    tally = ", ".join(f"{counts[v]} {v.value}" for v in Verdict if counts[v] or v in always)
    lines = [f"{tally}; the threshold is {threshold:g}%"]
    if ratios:
        mean = geometric_mean(ratios)
        lines.append(
            f"Geometric mean of new time over old: {mean:.3f} ({change_percent(mean)}), "
            f"of {counted(len(ratios), 'result')}"
        )
    return "\n".join(lines)


def drift_warnings(drifts: dict[str, Drift], threshold: float) -> list[str]:
    return [
        f"the time of unchanged code moved by {change_percent(math.exp(drift.shift))} on {device}, "
        "so the machine's speed has changed"
        for device, drift in drifts.items()
        if abs(drift.shift) > threshold
    ] + [
        f"the runs on {device} are noisy: a time can move by {math.expm1(drift.scatter):.0%} "
        "by chance"
        for device, drift in drifts.items()
        if drift.scatter > 2 * threshold
    ]


def compare_files(options: Namespace) -> Comparison:
    old, new = read_results(options.old), read_results(options.new)
    if options.in_turns:
        pairs = [Pair(*both) for both in zip(old.results, new.results, strict=True)]
        changes = {pair: pair.times[1].over(pair.times[0]) for pair in pairs if pair.times}
        return Comparison(pairs, changes, [])
    pairs = pair_up(old.results, new.results)
    if not any(pair.old and pair.new for pair in pairs):
        raise UsageError(
            f"'{old.name}' and '{new.name}' have no result in common: kernel, variant, type, sizes "
            "and threads must be the same"
        )
    changes, drifts = changes_between_runs(pairs)
    warnings = differences(pairs) + drift_warnings(drifts, options.threshold / 100)
    return Comparison(pairs, changes, warnings)


def explain_gate(verdicts: dict[Pair, Verdict], doubts: int, in_turns: bool) -> None:
    if doubts:
        advice = "compare the two source files or build folders, which measures them in turns"
        warn(
            f"a regression cannot be ruled out in {counted(doubts, 'result')}: "
            + ("measure on an idle machine" if in_turns else advice)
        )
    unjudged = Counter(verdicts.values())
    for verdict in (Verdict.SAME_CODE, Verdict.UNTIMED, Verdict.ONLY_OLD):
        if unjudged[verdict]:
            count = counted(unjudged[verdict], "result")
            warn(f"warning: the verdict on {count} is '{verdict.value}', which is no regression")


def compare(options: Namespace) -> int:
    comparison, threshold = compare_files(options), options.threshold / 100
    changes = comparison.changes
    verdicts = {pair: judge(pair, changes.get(pair), threshold) for pair in comparison.pairs}
    ratios = [change.value for change in changes.values()]
    regressions = sum(verdict in REGRESSIONS for verdict in verdicts.values())
    doubts = [pair for pair in verdicts if may_hide_regression(pair, changes.get(pair), threshold)]
    for warning in comparison.warnings:
        warn(f"warning: {warning}")

    if options.format == "json":
        document = {
            "threshold_percent": options.threshold,
            "geometric_mean": geometric_mean(ratios) if ratios else None,
            "regressions": regressions,
            "undecided": len(doubts),
            "warnings": comparison.warnings,
            "results": [record_of(pair, verdicts[pair], changes.get(pair)) for pair in verdicts],
        }
        print(json.dumps(document, indent=1))
    else:
        summary = summary_text(verdicts, ratios, options.threshold)
        print(WRITERS.get(options.format, as_text)(table_of(verdicts, changes)))
        print("% " + summary.replace("\n", "\n% ") if options.format == "tex" else summary)
    if not options.fail_on_regression:
        return 0
    if regressions:
        return REGRESSED
    for pair in doubts:
        del verdicts[pair]
    explain_gate(verdicts, len(doubts), options.in_turns)
    return UNDECIDED if doubts else 0
