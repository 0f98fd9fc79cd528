"""The notes that give a reason to doubt a time."""

from .model import Result

MARK = "†"
MEANINGS = {
    "disturbed": "The machine was busy during the samples.",
    "unguarded": "The judge could not give all its guarantees.",
    "corrected": "The judge had to raise most samples to agree with its own clock.",
    "handicap": "The library was held back, so the comparison is not fair to it.",
    "throttled": "The GPU lowered its clock during the samples.",
    "shared": "Another program used the GPU during the samples.",
}


def notes_of(*results: Result | None) -> list[str]:
    return [note for note in MEANINGS if any(r and r.seconds and note in r.method for r in results)]
