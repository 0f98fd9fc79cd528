"""The answer that the page opens with: what is fastest, by how much, and whether the GPU pays."""

from collections import Counter
from collections.abc import Iterator
from statistics import geometric_mean, median

from ..comparison import Comparison, mean_of
from ..model import Result, grouped
from ..notes import MEANINGS, notes_of
from ..section import Finding, Section, joined
from ..study import Study, size_name
from ..text import counted, listed, ratio_text, seconds_text

MOST_MACHINES = 4


def caution(notes: list[str]) -> list[str]:
    return [f"Take care: this rests on times with the note {' or '.join(notes)}."] if notes else []


def winner(comparison: Comparison) -> Finding:
    study, (first, *others) = comparison.study, comparison.means
    name, mean = comparison.name(first), comparison.means[first]
    results = comparison.in_mean(first)
    has_one_case = len(comparison.cases) == 1
    headline = f"{name} is fastest" if others else f"Only {name} can be ranked"
    if first in comparison.rivals:
        speed = "as fast as" if mean.value >= 1 else "the speed of"
        headline += f": {ratio_text(mean.value)} {speed} {study.baseline}"
    if any(result.on_gpu for result in results):
        headline += ", without copies"
    where = f" ({comparison.subject})" if comparison.subject else ""
    sentences = [
        f"It takes {seconds_text(results[0].time.value)}{where}."
        if has_one_case
        else f"This is by the geometric mean over {comparison.scope}{where}."
    ]
    if others:
        second = others[0]
        next_results = [comparison.results[result.case, second] for result in results]
        pairs = zip(results, next_results, strict=True)
        lead = mean_of([theirs.time.over(ours.time) for ours, theirs in pairs])
        sentences.append(
            f"It is {ratio_text(mean.value / comparison.means[second].value)} as fast as the "
            f"next, {comparison.name(second)}."
        )
        if lead.low == lead.high:
            sentences.append("There are too few samples to say how sure that is.")
        elif lead.low <= 1:
            sentences.append("That lead is within the 95% intervals, so it may be chance.")
        results = results + next_results
    if not has_one_case:
        wins = Counter(filter(None, map(comparison.fastest, comparison.cases)))
        ranks = (
            f"{comparison.short_name(series)} on {count}" for series, count in wins.most_common(3)
        )
        sentences.append(
            f"Of the {len(comparison.cases)} {comparison.noun}s, the best time is that of "
            f"{listed(ranks)}."
            if set(wins) != {first}
            else f"It has the best time on every {comparison.noun}."
        )
        left_out = (
            f"{comparison.short_name(series)} {comparison.why_no_mean(series)}"
            for series in comparison.series
            if series not in comparison.means and comparison.timed(series)
        )
        if text := listed(left_out, 3):
            sentences.append(f"There is no mean where too much is missing: {text}.")
    sentences += caution(comparison.notes(*results))
    return Finding(headline + ".", " ".join(sentences))


def gpu_verdict(study: Study, results: list[Result]) -> Finding:
    """On each case, the fastest GPU variant meets the fastest CPU variant."""
    with_copies: dict[Result, float] = {}
    without: list[float] = []
    used: list[Result] = []
    for same in grouped(results, lambda result: result.case).values():
        on_cpu = [result for result in same if not result.uses_gpu]
        totals = {result: total for result in same if (total := result.with_copies)}
        if on_cpu and totals:
            cpu = min(on_cpu, key=lambda result: result.time.value)
            gpu = min(totals, key=totals.__getitem__)
            with_copies[gpu] = cpu.time.value / totals[gpu]
            without.append(cpu.time.value / min(result.time.value for result in totals))
            used += (cpu, gpu)
    if not with_copies:
        share = median(1 - r.time.value / total for r in results if (total := r.with_copies))
        return Finding(
            "These results cannot say whether the GPU pays.",
            "No CPU variant was timed on the same cases. By the median, copies take "
            f"{share:.0%} of a GPU variant's time.",
        )

    datasets = grouped(with_copies, lambda result: result.dataset)
    largest, *smaller = sorted(datasets.values(), key=lambda rs: -max(r.operations for r in rs))
    paying = [result for result in largest if with_copies[result] > 1]
    dataset = largest[0].dataset
    extent = f" on {len(paying)} of {len(largest)} cases" if 0 < len(paying) < len(largest) else ""
    headline = f"With copies, the GPU {'pays' if paying else 'does not pay'}{extent}"
    bare = dict(zip(with_copies, without, strict=True))
    sentences = [
        f"The best GPU variant has {ratio_text(geometric_mean(with_copies[r] for r in largest))} "
        "the speed of the best CPU variant with its copies, and "
        f"{ratio_text(geometric_mean(bare[r] for r in largest))} without them"
        + (f", by the geometric mean over {len(largest)} cases." if len(largest) > 1 else ".")
    ]
    if extent:
        paying.sort(key=lambda result: -with_copies[result])
        names = (
            f"{study.kernel_name(r.case)} {'' if dataset else size_name(r)}".strip() for r in paying
        )
        sentences.append(f"It pays on {listed(names, 6)}.")
    sentences += (
        f"At {same[0].dataset or 'other sizes'} it pays on "
        f"{sum(with_copies[result] > 1 for result in same)} of {len(same)}."
        for same in smaller
    )
    sentences += caution(notes_of(*used))
    where = joined(dataset, study.conditions(largest[0].case))
    return Finding(headline + (f" ({where})." if where else "."), " ".join(sentences))


def warnings(study: Study) -> Iterator[Finding]:
    if faulty := [result for result in study.results if result.is_faulty]:
        names = listed((study.label(result, with_threads=False) for result in faulty), 4)
        headline = f"{len(faulty):,} of {counted(len(study.results), 'result')} "
        headline += f"{'is' if len(faulty) == 1 else 'are'} wrong or failed."
        yield Finding(headline, f"This concerns {names}.", warns_of="faults")
    counts = Counter(note for result in study.timed for note in notes_of(result))
    for note, count in counts.items():
        headline = f"{count:,} of {counted(len(study.timed), 'time')} "
        headline += f"{'has' if count == 1 else 'have'} the note {note}."
        yield Finding(headline, MEANINGS[note], warns_of="notes")


def summary_section(study: Study, comparisons: list[Comparison]) -> Section:
    section = Section("summary", "Summary")
    largest = grouped(comparisons, lambda comparison: comparison.conditions)
    for conditions, results in list(study.by_conditions(study.timed).items())[:MOST_MACHINES]:
        if conditions in largest and largest[conditions][0].means:
            section.findings.append(winner(largest[conditions][0]))
        if any(result.with_copies for result in results):
            section.findings.append(gpu_verdict(study, results))
    section.findings += warnings(study)
    return section
