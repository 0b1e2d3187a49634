"""The rows to fit on: sets that people labelled, examples written for the purpose, and edits made by rule."""

import json
import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import groupby
from pathlib import Path

from unfounded.languages import Language

WRITTEN = Path(__file__).with_name("examples.txt")


@dataclass(frozen=True)
class Fault:
    """Wrong words. `conflict` is whether the source contradicts them, where that is known."""

    start: int
    end: int
    conflict: bool | None = None


@dataclass(frozen=True)
class Example:
    """`faults` is None where the row is labelled and its words are not."""

    collection: str
    source: str
    question: str | None
    response: str
    hallucinated: bool
    faults: tuple[Fault, ...] | None


def read_labelled(path: Path, language: Language) -> list[Example]:
    examples = []
    for line in path.read_text(encoding="utf-8").split("\n"):
        if line.strip():
            row = json.loads(line)
            kinds = {label["start"]: "Conflict" in label["label_type"] for label in row.get("span_labels") or []}
            marked = "spans" in row or not row["hallucinated"]
            faults = tuple(Fault(start, end, kinds.get(start)) for start, end in row.get("spans", []))
            source, question = row["source"], row.get("question")
            example = Example(path.stem, source, question, row["response"], row["hallucinated"], faults)
            examples.append(example if marked else replace(example, faults=None))
    return _with_faults_from_twins(examples, language)


def read_written(chance: random.Random) -> list[Example]:
    """Each line of examples.txt alone, and then several in a row."""
    single: list[Example] = []
    source, question = "", None
    for line in WRITTEN.read_text(encoding="utf-8").splitlines():
        sign, text = line[:1], line[2:]
        if sign == "=":
            source, question = text.replace("\\n", "\n"), None
        elif sign == "?":
            question = text
        elif sign in ("+", "-", "~"):
            marks = enumerate(re.finditer(r"\{.*?\}", text))
            faults = tuple(Fault(m.start() - 2 * n, m.end() - 2 * n - 2, sign == "-") for n, m in marks)
            response = re.sub("[{}]", "", text)
            single.append(Example("written", source, question, response, sign != "+", faults))
    longer = []
    for _, examples in groupby((example for example in single if not example.question), lambda example: example.source):
        lines = list(examples)
        faithful, wrong = ([line for line in lines if line.hallucinated == kind] for kind in (False, True))
        for wrong_count in (0, 0, 0, 1, 1, 2):
            picked = chance.sample(faithful, chance.randint(2, len(faithful))) + chance.sample(wrong, wrong_count)
            longer.append(joined(sorted(picked, key=lines.index)))
    return single + longer


def joined(parts: Sequence[Example]) -> Example:
    response, faults = "", []
    for part in parts:
        shift = len(response)
        faults += [replace(fault, start=fault.start + shift, end=fault.end + shift) for fault in part.faults or ()]
        response += f"{part.response} "
    return replace(parts[0], response=response.rstrip(), hallucinated=bool(faults), faults=tuple(faults))


def _with_faults_from_twins(examples: list[Example], language: Language) -> list[Example]:
    """Where a wrong response differs in one place from a faithful one to the same source, that place is the fault."""
    faithful: dict[str, list[list[str]]] = {}
    for example in examples:
        if not example.hallucinated:
            words = [word.text for word in language.text.words(example.response)]
            faithful.setdefault(example.source, []).append(words)
    return [
        replace(example, faults=next(_differences(example, faithful.get(example.source, []), language), None))
        if example.faults is None
        else example
        for example in examples
    ]


def _differences(wrong: Example, twins: list[list[str]], language: Language) -> Iterator[tuple[Fault, ...]]:
    pieces = language.text.words(wrong.response)
    matchers = [SequenceMatcher(None, twin, [piece.text for piece in pieces], autojunk=False) for twin in twins]
    for matcher in sorted(matchers, key=lambda matcher: -matcher.ratio())[:1]:
        changes = [(start, end) for tag, _, _, start, end in matcher.get_opcodes() if tag != "equal"]
        if matcher.ratio() >= 0.7 and 0 < len(changes) <= 2 and all(start < end for start, end in changes):
            yield tuple(Fault(pieces[start].start, pieces[end - 1].end) for start, end in changes)
