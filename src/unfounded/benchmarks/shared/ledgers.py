"""Made-up business data, as a table or as JSON records, with notes in prose. No model can know it by heart."""

import json
import random
from collections.abc import Iterable
from datetime import date, timedelta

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
        # Parties come in pairs that differ in one word, as real ones do.
        firms = chance.sample(self._wording.words("firms"), 2)
        stems = _distinct(coined, parties + 2 * sites)
        self.parties = [self._wording.fill(firms[place % 2], name=stems[place // 2]) for place in range(parties)]
        self.sites, surnames = stems[parties : parties + sites], stems[parties + sites :]
        self.managers = [
            self._wording.fill(chance.choice(self._wording.words("people")), name=each) for each in surnames
        ]
        letter, start = chance.choice("BCDFHKMPRT"), date(chance.randint(2016, 2024), 1, 1)
        self.rows = [f"{letter}-{number}" for number in sorted(chance.sample(range(1000, 10_000), rows))]
        self._days = dict(
            zip(self.rows, (start + timedelta(day) for day in sorted(chance.sample(range(360), rows))), strict=True)
        )
        self.cells: dict[Cell, str | int] = {
            (site, "manager"): self.managers[place % max(2, sites // 2)] for place, site in enumerate(self.sites)
        }
        for row in self.rows:
            values: tuple[str | int, ...] = (
                row,
                self._days[row].isoformat(),
                chance.choice(self.parties),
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

    def note(self, cell: Cell, is_true: bool = True, against: Cell | None = None) -> None:
        """The cell in other words. An amount may be given as so much more or less than the one it is set `against`."""
        value, known = self.cells[cell] if is_true else self._other(cell), self._known_by(cell)
        kind = cell[1]
        if against and (gap := int(value) - int(self.cells[against])):
            kind, value = "more" if gap > 0 else "less", abs(gap)
            known |= {f"other_{name}": text for name, text in self._known_by(against).items()}
        pattern = self._chance.choice(self._wording.words(f"{kind}_notes"))
        self.notes.append(self._wording.fill(pattern, **self._theme, **known, value=value))

    def text(self, form: Form) -> str:
        labels = self._theme | {"manager": self.say("manager")}
        rows = [{labels[column]: self._shown((row, column)) for column in _COLUMNS} for row in self.rows]
        sites = [{labels["site"]: site, labels["manager"]: self._shown((site, "manager"))} for site in self.sites]
        parts = [self._theme["title"], *map(_table if form == "table" else _records, (rows, sites))]
        notes = " ".join(self._chance.sample(self.notes, len(self.notes)))
        return "\n\n".join([*parts, self.say("notes", notes=notes)] if notes else parts)

    def _known_by(self, cell: Cell) -> dict[str, str]:
        """A note knows a row by its party and its day, and not by its id."""
        key, column = cell
        if column == "manager":
            return {"place": key}
        return {"name": str(self.cells[key, "party"]), "day": self._language.quantities.spell_day(self._days[key])}

    def _shown(self, cell: Cell) -> str | int | None:
        return None if cell in self.blanks else self.cells[cell]

    def _other(self, cell: Cell) -> str | int:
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
