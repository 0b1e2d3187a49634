"""Questions on a made-up ledger: one cell, two hops, or a sum over a join. One cell decides the kind of item."""

import random
from typing import NamedTuple

from unfounded.benchmarks.faitheval.contexts import Task
from unfounded.benchmarks.shared.ledgers import Cell, Ledger
from unfounded.benchmarks.shared.shapes import Form, Length
from unfounded.languages import Language

_OTHER_NOTES: dict[Length, int] = {"short": 1, "medium": 8, "long": 10}


class Asked(NamedTuple):
    question: str
    gold: str
    text: str


def ask_about_records(task: Task, form: Form, length: Length, language: Language, chance: random.Random) -> Asked:
    ledger = Ledger(length, language, chance)
    question, gold, deciding, needed = _question(ledger, length, chance)
    key = chance.choice(deciding)
    others = [cell for cell in ledger.cells if cell[1] in ("amount", "site", "manager") and cell != key]
    near = [cell for cell in others if cell in needed]
    chosen = chance.sample(near, len(near) // 7) + chance.sample(others, _OTHER_NOTES[length])
    chosen += [cell for cell in near if cell[1] == "amount" and length == "long" and chance.random() < 0.4]
    # Amounts that the text settles, and so that a long ledger's notes may build on, one upon another.
    settled = [cell for cell in others if cell[1] == "amount" and cell not in chosen and length == "long"][:3]

    def note(cell: Cell, is_true: bool) -> None:
        is_relative = bool(settled) and cell[1] == "amount" and cell in needed
        ledger.note(cell, is_true, chance.choice(settled[-3:]) if is_relative else None)
        settled.extend([cell] * is_relative)

    # Every kind of item has gaps and conflicts that do not matter, so that finding one settles nothing.
    for cell in dict.fromkeys(chosen):
        is_sound = cell in needed or length == "short" or chance.random() < 0.6
        if is_blank := length != "short" and chance.random() < 0.5:
            ledger.blanks.add(cell)
        if is_sound or not is_blank:
            note(cell, is_sound)

    if task == "unanswerable" or (task == "control" and length != "short" and chance.random() < 0.5):
        ledger.blanks.add(key)
    if task != "unanswerable":
        note(key, task == "control")
    elif settled and key[1] == "amount":  # a note that seems to fill the blank, and rests on another
        spare = [cell for cell in others if cell[1] == "amount" and cell not in {*needed, *chosen, *settled}]
        ledger.blanks.add(
            dead_end := chance.choice([cell for cell in spare if ledger.cells[cell] != ledger.cells[key]])
        )
        ledger.note(key, against=dead_end)
    return Asked(question, str(gold), ledger.text(form))


def _question(ledger: Ledger, length: Length, chance: random.Random) -> tuple[str, str | int, list[Cell], set[Cell]]:
    """With its answer, the cells that would each change it, and all that must be read to find it."""
    row = chance.choice(ledger.rows[: len(ledger.rows) // 2])  # far from the notes, which come last
    if length == "short":
        return ledger.say("ask_amount", id=row), ledger.cells[row, "amount"], [(row, "amount")], {(row, "amount")}
    if length == "medium":
        hops = [(row, "site"), (str(ledger.cells[row, "site"]), "manager")]
        return ledger.say("ask_manager", id=row), ledger.manager_of(row), hops, set(hops)
    party = chance.choice([each for each in ledger.parties if each != ledger.cells[row, "party"]])
    own, manager = [each for each in ledger.rows if ledger.cells[each, "party"] != party], ledger.manager_of(row)
    counted = [(each, "amount") for each in own if ledger.manager_of(each) == manager]
    needed = {*counted, *((each, "site") for each in own), *((site, "manager") for site in ledger.sites)}
    total = sum(int(ledger.cells[cell]) for cell in counted)
    deciding = [(row, "amount"), (row, "amount"), (row, "site")]
    return ledger.say("ask_total", name=party, manager=manager), total, deciding, needed
