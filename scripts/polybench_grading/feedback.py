"""What a student is told: as a page, as text and for Gradescope. It holds nothing of the others."""

import json
from dataclasses import dataclass
from html import escape

from polybench_lab.report.text import counted, printable, ratio_text, seconds_text

from .assignment import STARTER, Assignment, Part
from .marks import Grade, Mark, points_text
from .pages import page_of
from .records import MISSING, OK, UNCHANGED, UNCLEAR, Finding


@dataclass(frozen=True)
class Block:
    """`tag` is HTML's: h2, h3, p or pre."""

    tag: str
    text: str


def baseline_text(part: Part) -> str:
    names = {STARTER: "the starter", "seq": "the sequential program"}
    return names.get(part.baseline, f"the variant {part.baseline}")


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + "." * (not text.endswith("."))


def correctness(mark: Mark) -> list[Block]:
    if mark.status in (MISSING, UNCHANGED):
        return [Block("p", sentence(mark.reason))]
    name = mark.program.name if mark.program else "Your submission"
    if mark.status == OK:
        return [Block("p", f"{name} is right in every case that was tried.")]
    verdict = "could not be graded" if mark.status == UNCLEAR else f"has the status {mark.status}"
    return [Block("p", f"{name} {verdict}, so it gets no points:"), Block("pre", mark.reason)]


def speed(mark: Mark) -> list[Block]:
    part, found = mark.part, mark.speed
    if not found:
        return [Block("p", "Only a right program is timed.")]
    text = (
        f"It takes {seconds_text(found.seconds)} at {part.case_text}. That is "
        f"{ratio_text(found.speedup)} as fast as {baseline_text(part)}. The target is "
        f"{ratio_text(found.target_speedup)}, so your speed is {found.percent:.1f}% on the scale."
    )
    if higher := [band for band in part.scale.bands if band.from_percent > found.percent]:
        wanted = ratio_text(found.target_speedup ** (higher[0].from_percent / 100))
        text += f" The next band starts at {higher[0].from_percent:g}%, which is about {wanted}."
    if found.runs > 1:
        text += f" It lay near the edge of a band, so this is the median of {found.runs} runs."
    return [Block("p", text)]


def finding_blocks(mark: Mark, finding: Finding) -> list[Block]:
    place = f" ({finding.file}, line {finding.line})" if finding.file and finding.line else ""
    blocks = [
        Block("h3", finding.title + place),
        Block("pre" if "\n" in finding.evidence else "p", finding.evidence),
        Block("p", finding.advice),
    ]
    return [Block(block.tag, mark.in_own_names(block.text)) for block in blocks if block.text]


def findings(mark: Mark) -> list[Block]:
    blocks = [block for each in mark.record.findings for block in finding_blocks(mark, each)]
    if mark.record.not_tried:
        blocks.append(Block("h3", "What was not tried"))
        blocks += [Block("p", mark.in_own_names(text)) for text in mark.record.not_tried]
    return blocks


def share_text(points: float, most: float) -> str:
    return f"{points_text(points)} of {points_text(most)} points"


def total_text(grade: Grade) -> str:
    return share_text(grade.points, sum(mark.part.scale.most_points for mark in grade.marks))


def blocks_of(grade: Grade) -> list[Block]:
    blocks = []
    for mark in grade.marks:
        scale = mark.part.scale
        blocks.append(
            Block("h2", f"{mark.part.title}: {share_text(mark.points, scale.most_points)}")
        )
        blocks += correctness(mark) + (speed(mark) if mark.speed else []) + findings(mark)
    return blocks


def plain_text(blocks: list[Block]) -> str:
    lines = "\n\n".join(block.text for block in blocks).split("\n")
    return "\n".join(map(printable, lines))


def feedback_text(grade: Grade) -> str:
    return f"{plain_text(blocks_of(grade))}\n\nIn all: {total_text(grade)}"


def feedback_page(assignment: Assignment, grade: Grade) -> str:
    blocks = [Block("p", f"{grade.student}: {total_text(grade)}.")]
    if grade.alias:
        blocks.append(Block("p", f"On the page of the class, your alias is {grade.alias}."))
    blocks += blocks_of(grade)
    body = "\n".join(f"<{each.tag}>{escape(each.text)}</{each.tag}>" for each in blocks)
    return page_of(assignment.title, body)


def gradescope_results(grade: Grade) -> str:
    def test(name: str, points: float, most: float, blocks: list[Block]) -> dict[str, object]:
        return {"name": name, "score": points, "max_score": most, "output": plain_text(blocks)}

    tests, leaderboard = [], []
    for mark in grade.marks:
        title, scale = mark.part.title, mark.part.scale
        right, fast = correctness(mark), speed(mark)
        (fast if mark.speed else right).extend(findings(mark))
        tests.append(test(f"{title}: right", mark.points_for_right, scale.points_for_right, right))
        tests.append(test(f"{title}: speed", mark.points_for_speed, scale.most_for_speed, fast))
        speedup = round(mark.speed.speedup, 2) if mark.speed else 0
        leaderboard.append({"name": f"{title} speed-up", "value": speedup})
    results = {
        "score": grade.points,
        "output": f"{total_text(grade)}, in {counted(len(grade.marks), 'part')}.",
        # A compiler's message can hold anything that a student wrote.
        "test_output_format": "text",
        "tests": tests,
        "leaderboard": leaderboard,
    }
    return json.dumps(results, indent=1) + "\n"
