"""Labelled answers: reading them from public sets and from the files in examples/, and joining short ones."""

import json
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

from unfounded.judging.steps.normalise import normalise
from unfounded.judging.steps.quotes import STRAIGHT_QUOTES

WRITTEN = Path(__file__).with_name("examples")
# "wrong" is unfounded in a way that is not known. "somewhere" has a fault in it, at a place that is not known.
FAULTS = ("contradicted", "unsupported", "wrong", "somewhere")

_LABELS = {"c": "contradicted", "u": "unsupported", "n": "no_claim", "d": "declines"}
_PART = re.compile(r"^@(case|source|q|a)\b ?", re.MULTILINE)
_MARK = re.compile(r"\[\[([cund])\|(.*?)\]\](?!\])", re.DOTALL)
_KINDS_OF_FAULT = {"contradiction": "contradicted", "neutral": "unsupported"}


class Mark(NamedTuple):
    start: int
    end: int
    label: str


@dataclass(frozen=True)
class Example:
    """Text outside the marks is not unfounded. Where `marks_talk`, it is known to be a backed claim."""

    collection: str
    passages: tuple[str, ...]
    question: str
    response: str
    marks: tuple[Mark, ...]
    marks_talk: bool = False
    kind: str = ""  # of answer; or, of a fault that is "somewhere", contradicted or unsupported

    @property
    def hallucinated(self) -> bool:
        return any(mark.label in FAULTS for mark in self.marks)

    def normalised(self) -> "Example":
        """As `check` reads it."""
        response = normalise(self.response)
        marks = (Mark(*(bisect_left(response.offsets, edge) for edge in mark[:2]), mark.label) for mark in self.marks)
        return replace(
            self,
            passages=tuple(normalise(passage).text for passage in self.passages),
            question=normalise(self.question).text,
            response=response.text.translate(STRAIGHT_QUOTES),
            marks=tuple(marks),
        )


def read_labelled(path: Path) -> list[Example]:
    examples = []
    for row in map(json.loads, filter(str.strip, path.read_text(encoding="utf-8").split("\n"))):
        source = row["source"] if isinstance(row["source"], list) else [row["source"]]
        passages = tuple(each if isinstance(each, str) else json.dumps(each) for each in source)
        kind = row.get("kind") or _KINDS_OF_FAULT.get(row.get("nli_label"), "")
        examples.append(
            Example(path.stem, passages, row.get("question") or "", row["response"], _marks(row), "marks" in row, kind)
        )
    return examples


def read_written(path: Path, collection: str) -> Iterator[Example]:
    """In the format of examples/README.md."""
    kind, passages, question = "", (), ""
    _, *parts = _PART.split(path.read_text(encoding="utf-8"))
    for name, text in zip(parts[::2], (part.strip("\n").rstrip() for part in parts[1::2]), strict=True):
        if name == "case":
            kind, passages, question = text, (), ""
        elif name == "source":
            passages += (text,)
        elif name == "q":
            question = text
        else:
            response, marks = _unmarked(text)
            if re.search(r"\[\[\w\|", response):
                raise ValueError(f"{path.name} has a mark that is nested or not closed: {text}")
            yield Example(collection, passages, question, response, marks, True, kind)


def joined(parts: Sequence[Example], joint: str = " ") -> Example:
    response, marks = "", []
    for part in parts:
        marks += [Mark(mark.start + len(response), mark.end + len(response), mark.label) for mark in part.marks]
        response += part.response + joint
    return replace(parts[0], response=response.removesuffix(joint), marks=tuple(marks), kind="")


def with_faults_from_twins(examples: list[Example]) -> list[Example]:
    """Where a wrong response differs in a place or two from a faithful one to the same source, those are the faults."""
    faithful: dict[tuple[str, ...], list[list[str]]] = {}
    for example in examples:
        if not example.hallucinated:
            faithful.setdefault(example.passages, []).append(example.response.split())
    return [
        replace(example, marks=_differences(example, faithful.get(example.passages, [])) or example.marks)
        if example.hallucinated
        else example
        for example in examples
    ]


def _marks(row: dict) -> tuple[Mark, ...]:
    if "marks" in row:
        return tuple(Mark(mark["start"], mark["end"], mark["label"]) for mark in row["marks"])
    kinds = {
        label["start"]: "contradicted" if "Conflict" in label["label_type"] else "unsupported"
        for label in row.get("span_labels") or []
    }
    marks = tuple(Mark(start, end, kinds.get(start, "wrong")) for start, end in row.get("spans") or [])
    return marks or (Mark(0, len(row["response"]), "somewhere"),) * row["hallucinated"]


def _unmarked(text: str) -> tuple[str, tuple[Mark, ...]]:
    response, marks, done = "", [], 0
    for mark in _MARK.finditer(text):
        response += text[done : mark.start()]
        marks.append(Mark(len(response), len(response) + len(mark[2]), _LABELS[mark[1]]))
        response, done = response + mark[2], mark.end()
    return response + text[done:], tuple(marks)


def _differences(wrong: Example, twins: list[list[str]]) -> tuple[Mark, ...]:
    words = list(re.finditer(r"\S+", wrong.response))
    matchers = [SequenceMatcher(None, twin, [word[0] for word in words], autojunk=False) for twin in twins]
    for matcher in sorted(matchers, key=lambda matcher: -matcher.ratio())[:1]:
        changes = [(start, end) for tag, _, _, start, end in matcher.get_opcodes() if tag != "equal"]
        if matcher.ratio() >= 0.7 and 0 < len(changes) <= 2 and all(start < end for start, end in changes):
            return tuple(Mark(words[start].start(), words[end - 1].end(), "wrong") for start, end in changes)
    return ()
