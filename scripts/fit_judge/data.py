"""Labelled replies, from the files in examples/ and from public sets."""

import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

WRITTEN = Path(__file__).with_name("examples")

_PART = re.compile(r"^@([a-z]+)\b ?", re.MULTILINE)
_MARK = re.compile(r"\[\[(.*?)\]\](?!\])", re.DOTALL)


@dataclass(frozen=True)
class Example:
    """`marked` is the reply, with any [[marks]] on its answer. `task` and `label` are as in examples/README.md.

    A label may also be "wrong", which is any but correct. Examples that share a `family` are in one fold.
    """

    collection: str
    language: str
    task: str
    question: str
    gold: tuple[str, ...]
    marked: str
    label: str
    family: str
    weight: float = 1.0

    @property
    def reply(self) -> str:
        return _MARK.sub(r"\1", self.marked)

    @property
    def answers(self) -> list[tuple[str, str]]:
        """For each mark, the reply up to its start and up to its end."""
        return [tuple(_MARK.sub(r"\1", self.marked[:at]) for at in mark.span()) for mark in _MARK.finditer(self.marked)]

    @property
    def answer(self) -> str | None:
        """The words that it commits to, if they are in one place."""
        found = _MARK.findall(self.marked)
        return found[0] if len(found) == 1 else None

    def chance(self, salt: str) -> float:
        return fraction(f"{salt}{self.question}{self.marked}")


def fraction(text: str) -> float:
    """A draw from 0 to 1 that stays the same as examples are added, so that cached states stay of use."""
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:6]) / 2**48


def read_written(path: Path) -> Iterator[Example]:
    language, task, question, gold = "ko" if path.name.startswith("korean") else "en", "", "", ()
    _, *parts = _PART.split(path.read_text(encoding="utf-8"))
    for name, text in zip(parts[::2], map(str.strip, parts[1::2]), strict=True):
        if name == "case":
            task, gold = text, ()
        elif name == "q":
            question = text
        elif name in ("gold", "name"):
            gold = tuple(text.split(" | "))
        else:
            yield Example(path.stem.rstrip("-0123456789"), language, task, question, gold, text, name, question)


def read_rows(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line.strip()]


def read_graded(path: Path) -> Iterator[Example]:
    for row in read_rows(path):
        label = row.get("verdict") or ("correct" if row["correct"] else "wrong")
        question, reply = row["question"].strip(), row["response"].strip()
        if reply:
            yield Example(path.stem, "en", "answer", question, tuple(row["gold"]), reply, label, question)
