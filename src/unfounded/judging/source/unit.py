"""The smallest part of a source that can be shown or quoted by itself."""

from dataclasses import dataclass
from typing import NamedTuple


class Cell(NamedTuple):
    """A value and the name of its column or field. True, false and null are `flag`."""

    column: str
    text: str
    flag: bool | None = None
    is_flag: bool = False


@dataclass(frozen=True)
class Unit:
    """`passages[passage][start:end]`, and how it reads to the encoder.

    Attributes:
        leads: What it stands under, outermost first: its headings, its speaker, or the record that it is part of.
        cells: Those of a table's row or of a record.
        table: Where its table or list of records starts in the passage, which its fellow rows share.
        header: Where the names of its columns stand, if that is not in the unit itself.
    """

    reading: str
    passage: int
    start: int
    end: int
    leads: tuple[str, ...] = ()
    cells: tuple[Cell, ...] = ()
    table: int | None = None
    header: tuple[int, int] | None = None

    @property
    def lead(self) -> str:
        return " ".join(self.leads)


def as_lead(text: str) -> str:
    return f"{text.rstrip(':.')}:"
