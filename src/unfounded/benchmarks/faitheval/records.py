"""Questions on a made-up ledger: one cell, two hops, or a sum over a join. One cell decides the kind of item."""

import random
from typing import NamedTuple

from unfounded.benchmarks.faitheval.contexts import Task
from unfounded.benchmarks.shared.ledgers import Cell, Ledger
from unfounded.benchmarks.shared.shapes import Form, Length
from unfounded.languages import Language

_OTHER_NOTES = 8
_MOST_AMOUNTS, _MOST_SITES = 6, 3  # that a long ledger's notes reach by way of other rows
_DECOYS: tuple[Task, ...] = ("unanswerable", "inconsistent", "unanswerable", "inconsistent")


class Asked(NamedTuple):
    question: str
    gold: str
    text: str


def ask_about_records(task: Task, form: Form, length: Length, language: Language, chance: random.Random) -> Asked:
    """Every kind of item has gaps and conflicts that do not matter, so that finding one settles nothing."""
    ledger = Ledger(length, language, chance)
    question, gold = _total(task, ledger, chance) if length == "long" else _look_up(task, ledger, length, chance)
    return Asked(question, str(gold), ledger.text(form))


def _look_up(task: Task, ledger: Ledger, length: Length, chance: random.Random) -> tuple[str, str | int]:
    row = chance.choice(ledger.rows[: len(ledger.rows) // 2])  # far from the notes, which come last
    is_short = length == "short"
    needed = [(row, "amount")] if is_short else [(row, "site"), (str(ledger.cells[row, "site"]), "manager")]
    key = chance.choice(needed)
    others = [cell for cell in ledger.cells if cell[1] in ("amount", "site", "manager") and cell != key]
    for cell in chance.sample(others, 1 if is_short else _OTHER_NOTES):
        is_sound = cell in needed or is_short or chance.random() < 0.6
        if is_blank := not is_short and chance.random() < 0.5:
            ledger.blanks.add(cell)
        if is_sound or not is_blank:
            ledger.note(cell, ledger.cells[cell] if is_sound else ledger.other(cell))
    if task == "unanswerable" or (task == "control" and not is_short and chance.random() < 0.5):
        ledger.blanks.add(key)
    if task != "unanswerable":
        ledger.note(key, ledger.cells[key] if task == "control" else ledger.other(key))
    return ledger.say("ask_amount" if is_short else "ask_manager", id=row), ledger.cells[needed[-1]]


def _total(task: Task, ledger: Ledger, chance: random.Random) -> tuple[str, int]:
    row = chance.choice(ledger.rows)
    party, manager = ledger.cells[row, "party"], ledger.manager_of(row)
    own = [each for each in chance.sample(ledger.rows, len(ledger.rows)) if ledger.cells[each, "party"] == party]
    counted = [each for each in own if ledger.manager_of(each) == manager]
    key = (row, chance.choice(["amount", "amount", "amount", "site"]))
    sound = [(each, "amount") for each in counted[:_MOST_AMOUNTS]] + [(each, "site") for each in own[:_MOST_SITES]]
    decoys = zip(((each, "amount") for each in own if each not in counted), _DECOYS, strict=False)
    trails = _Trails(ledger, [each for each in ledger.rows if each not in own], chance)
    plan: dict[Cell, Task] = {**dict.fromkeys(sound, "control"), **dict(decoys), key: task}
    for cell, kind in plan.items():
        trails.lay(cell, kind)
    total = sum(int(ledger.cells[each, "amount"]) for each in counted)
    return ledger.say("ask_total", name=party, manager=manager), total


class _Trails:
    """Notes that lead from a cell, through blank ones, to one that is shown. No two trails share a cell."""

    def __init__(self, ledger: Ledger, rows: list[str], chance: random.Random) -> None:
        self._ledger, self._chance = ledger, chance
        self._spare = {column: chance.sample(rows, len(rows)) for column in ("amount", "site")}

    def lay(self, cell: Cell, task: Task) -> None:
        """A gap is a trail whose end is blank too. A conflict is a second trail, which in a control agrees."""
        ledger, chance = self._ledger, self._chance
        is_blank = task == "unanswerable" or chance.random() < 0.7
        trail = self._trail(cell, ledger.cells[cell]) if is_blank else [cell]
        ledger.blanks.update(trail if task == "unanswerable" else trail[:-1])
        if task == "inconsistent" or not is_blank or chance.random() < 0.3:
            fork = chance.choice(trail[:2])
            second = self._trail(fork, ledger.other(fork) if task == "inconsistent" else ledger.cells[fork])
            ledger.blanks.update(second[1:] if task == "unanswerable" else second[1:-1])
        # A row that differs in one word does have what a blank one lacks.
        for row, column in trail:
            if (row, column) in ledger.blanks and (twin := ledger.twins.get(row)) in self._spare[column]:
                self._spare[column].remove(twin)
                ledger.blanks.add((twin, column))
                ledger.note((twin, column), ledger.cells[twin, column])

    def _trail(self, cell: Cell, value: str | int) -> list[Cell]:
        """Two links, by which `cell` has `value`."""
        trail, column = [cell], cell[1]
        for _ in range(2):
            other = (self._spare[column].pop(), column)
            if column == "site":
                self._ledger.cells[other] = value
            self._ledger.link(trail[-1], value, other)
            trail, value = [*trail, other], self._ledger.cells[other]
        return trail
