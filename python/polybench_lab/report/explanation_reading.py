"""Reads the fields that `polybench explain --format json` adds to a result."""

from pathlib import PurePath

from .explanation import Cause, Event, Explanation, Work
from .fields import Damage, Fields
from .text import printable

EXPLANATION_FORMAT = "polybench-explanation"
FIGURES = ("bytes", "blocks", "threads", "registers", "shared_bytes", "occupancy")


def items_of(fields: Fields, name: str) -> list[object]:
    items = fields.value(name, [])
    if not isinstance(items, list):
        raise Damage(f"'{name}' is not a list")
    return items


def parts_of(fields: Fields, name: str) -> list[Fields]:
    return [Fields(item, f"an entry of '{name}'") for item in items_of(fields, name)]


def place_of(fields: Fields) -> str:
    line = fields.whole_number("line", 0)
    place = f"{PurePath(fields.text('file', '')).name}:{line}  {fields.text('code', '')}"
    return place.strip() if line else ""


def read_event(fields: Fields, works: list[Work]) -> Event:
    if (number := fields.whole_number("work")) >= len(works):
        raise Damage("an event of 'timeline' is of no entry of 'works'")
    return Event(
        works[number],
        fields.whole_number("stream"),
        fields.number("start"),
        fields.number("seconds"),
    )


def read_explanation(fields: Fields) -> Explanation:
    works = [
        Work(
            work.text("name"),
            work.whole_number("count"),
            work.number("seconds"),
            {name: work.number(name) for name in FIGURES if work.has(name)},
        )
        for work in parts_of(fields, "works")
    ]
    energy = fields.part("energy")
    return Explanation(
        [
            Cause(
                it.text("title"), place_of(it), "\n".join(it.lines("evidence")), it.text("advice")
            )
            for it in parts_of(fields, "findings")
        ],
        [
            (it.text("name"), it.number("seconds"), it.number("share"))
            for it in parts_of(fields, "phases")
        ],
        [(place_of(it), it.number("share")) for it in parts_of(fields, "hot_lines")],
        works,
        [read_event(it, works) for it in parts_of(fields, "timeline")],
        (energy.number("joules"), energy.number("watts")) if fields.has("energy") else None,
        [printable(str(it)) for name in ("passed", "not_tried") for it in items_of(fields, name)],
    )
