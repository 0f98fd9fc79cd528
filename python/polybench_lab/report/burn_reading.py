"""Reads the record of a `polybench burn`."""

from .burn import GAUGES, Burn, BurntDevice, Point
from .fields import Damage, Fields


def items_of(fields: Fields, name: str) -> list[Fields]:
    items = fields.value(name)
    if not isinstance(items, list):
        raise Damage(f"'{name}' is not a list")
    return [Fields(item, f"an item of '{name}'") for item in items]


def read_point(fields: Fields) -> Point:
    return Point(
        fields.number("seconds"),
        fields.text("load"),
        fields.whole_number("runs"),
        fields.number("operations_per_second"),
        {name: fields.number(name, least=-300) for name in GAUGES if fields.has(name)},
        bool(fields.value("throttles", [])),
    )


def read_burn(fields: Fields) -> Burn:
    devices = [
        BurntDevice(
            device.text("name"),
            device.text("summary"),
            device.text("fault", ""),
            device.number("tested_bytes", 0),
            [read_point(point) for point in items_of(device, "points")],
        )
        for device in items_of(fields, "devices")
    ]
    return Burn(fields.text("summary"), fields.text("cut_short", ""), devices)
