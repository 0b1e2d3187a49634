"""What the rules found out about stretches of a sentence, for the tagger to weigh."""

from typing import NamedTuple


class Mark(NamedTuple):
    """`value` is from 0 to 1. Offsets count from the sentence's start."""

    start: int
    end: int
    name: str
    value: float = 1.0


def marks_on(start: int, end: int, **values: float) -> list[Mark]:
    return [Mark(start, end, name, float(value)) for name, value in values.items() if value]
