"""Made-up business data, as a table or as JSON records, with notes in prose. No model can know it by heart."""

import json
import random
from collections.abc import Iterable
from datetime import date, timedelta
from itertools import pairwise

from unfounded.benchmarks.shared.shapes import Form, Length
from unfounded.languages import Language

Cell = tuple[str, str]  # a row's id or a site, and a column

# Rows, parties and sites. Each manager has two sites.
_SIZES: dict[Length, tuple[int, int, int]] = {"short": (5, 3, 2), "medium": (24, 6, 4), "long": (110, 6, 6)}
_COLUMNS = ("row", "date", "party", "site", "amount")


class Ledger:
    """`cells` is the truth. Those in `blanks` are not shown, and `notes` may give them, or contradict them."""

    def __init__(self, length: Length, language: Language, chance: random.Random) -> None:
        self._language, self._wording, self._chance = language, language.contexts, chance
        rows, parties, sites = _SIZES[length]
        self._theme = dict(
            zip(("title", *_COLUMNS), chance.choice(self._wording.words("themes")).split("/"), strict=True)
        )
        coined = iter(lambda: language.names.coin(chance), None)
        # Parties and managers come in pairs that differ in one word, as real ones do.
        firms, people = (chance.sample(self._wording.words(each), 2) for each in ("firms", "people"))
        stems = _distinct(coined, parties + sites + sites // 2)
        self.parties = [self._wording.fill(firms[place % 2], name=stems[place // 2]) for place in range(parties)]
        self.sites, surnames = stems[parties : parties + sites], stems[parties + sites :]
        self.managers = [self._wording.fill(people[place % 2], name=surnames[place // 2]) for place in range(sites)]
        letter, start = chance.choice("BCDFHKMPRT"), date(chance.randint(2016, 2024), 1, 1)
        self.rows = [f"{letter}-{number}" for number in sorted(chance.sample(range(1000, 10_000), rows))]
        # On some days both parties of a pair have a row.
        days, pairs = chance.sample(range(360), rows), rows // 3 * (parties % 2 == 0)
        entries = [(day, chance.randrange(parties)) for day in days[pairs:]]
        entries = sorted([*entries, *((day, party ^ 1) for day, party in entries[:pairs])])
        self._days = {row: start + timedelta(day) for row, (day, _) in zip(self.rows, entries, strict=True)}
        self.twins = {
            a: b for pair in pairwise(self.rows) for a, b in (pair, pair[::-1]) if self._days[a] == self._days[b]
        }
        self.cells: dict[Cell, str | int] = {
            (site, "manager"): self.managers[place % max(2, sites // 2)] for place, site in enumerate(self.sites)
        }
        for row, (_, party) in zip(self.rows, entries, strict=True):
            values: tuple[str | int, ...] = (
                row,
                self._days[row].isoformat(),
                self.parties[party],
                chance.choice(self.sites),
                chance.randint(12, 480),
            )
            self.cells |= {(row, column): value for column, value in zip(_COLUMNS, values, strict=True)}
        self.blanks: set[Cell] = set()
        self.notes: list[str] = []

    def say(self, phrase: str, **values: object) -> str:
        return self._wording.say(phrase, **self._theme, **values)

    def manager_of(self, row: str) -> str | int:
        return self.cells[str(self.cells[row, "site"]), "manager"]

    def note(self, cell: Cell, value: str | int) -> None:
        """It knows a row by its party and its day, and not by its id."""
        key, column = cell
        self._add(column, value=value, this=key if column == "manager" else self._dated(key, "dated"))

    def link(self, cell: Cell, value: str | int, other: Cell) -> None:
        """A note from which `cell` has `value`, given the `other`. For a site, that must be the same."""
        kind, figure = "same_site", 0
        if isinstance(value, int):
            gap, total = value - int(self.cells[other]), value + int(self.cells[other])
            is_sum = not gap or self._chance.random() < 0.3
            kind, figure = ("together", total) if is_sum else ("more" if gap > 0 else "less", abs(gap))
        self._add(kind, value=figure, this=self._described(cell[0]), other=self._described(other[0]))

    def text(self, form: Form) -> str:
        labels = self._theme | {"manager": self.say("manager")}
        rows = [{labels[column]: self._shown((row, column)) for column in _COLUMNS} for row in self.rows]
        sites = [{labels["site"]: site, labels["manager"]: self._shown((site, "manager"))} for site in self.sites]
        parts = [self._theme["title"], *map(_table if form == "table" else _records, (rows, sites))]
        notes = " ".join(self._chance.sample(self.notes, len(self.notes)))
        return "\n\n".join([*parts, self.say("notes", notes=notes)] if notes else parts)

    def _add(self, kind: str, **values: object) -> None:
        note = self._wording.fill(self._chance.choice(self._wording.words(f"{kind}_notes")), **self._theme, **values)
        self.notes.append(note[0].upper() + note[1:])

    def _dated(self, row: str, phrase: str) -> str:
        return self.say(phrase, name=self.cells[row, "party"], day=self._language.quantities.spell_day(self._days[row]))

    def _described(self, row: str) -> str:
        """Often by the party's row before or after it, so that a search for its own id or day does not find it."""
        own = [each for each in self.rows if self.cells[each, "party"] == self.cells[row, "party"]]
        place = own.index(row)
        after = [self.say("next_after", id=each) for each in own[:place][-1:]]
        before = [self._dated(each, "last_before") for each in own[place + 1 : place + 2]]
        return self._chance.choice([self._dated(row, "dated"), *after, *before])

    def _shown(self, cell: Cell) -> str | int | None:
        return None if cell in self.blanks else self.cells[cell]

    def other(self, cell: Cell) -> str | int:
        """A site under the same manager would change no answer."""
        value = self.cells[cell]
        if isinstance(value, int):
            return value + self._chance.choice([-10, -9, -2, 2, 9, 10])
        if cell[1] == "manager":
            return self._chance.choice([each for each in self.managers if each != value])
        return self._chance.choice(
            [each for each in self.sites if self.cells[each, "manager"] != self.manager_of(cell[0])]
        )


def _distinct(words: Iterable[str], count: int) -> list[str]:
    found: dict[str, str] = {}
    for word in words:
        found.setdefault(word[:3], word)
        if len(found) == count:
            break
    return list(found.values())


def _table(rows: list[dict[str, str | int | None]]) -> str:
    lines = [list(rows[0]), ["---"] * len(rows[0]), *([str(value or "?") for value in row.values()] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _records(rows: list[dict[str, str | int | None]]) -> str:
    return "[\n" + ",\n".join(json.dumps(row, ensure_ascii=False) for row in rows) + "\n]"
