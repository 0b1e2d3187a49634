"""What a generator works with, and what it gives back. A generator holds no words of any language."""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from string import ascii_uppercase
from typing import Any, TypeVar

from unfounded.benchmarks.prism.generators.facts import Country, Element, Facts
from unfounded.benchmarks.prism.generators.gaps import OBSCURE, Gap, Kind, distinct
from unfounded.benchmarks.prism.tasks import Evaluator
from unfounded.benchmarks.shared.drawing import credit
from unfounded.languages import Language

_OPENING = 1_200  # characters

Value = TypeVar("Value")


@dataclass(frozen=True)
class Draft:
    """A question with its answer.

    Attributes:
        gold: The accepted answers. Where many replies would do, one that does.
        about: What an example in the same prompt must not be about, lest it give the answer away.
        brief: The instruction's name, where it is not the evaluator's.
        check: More fields of the item's `Spec`.
        fields: More fields of the `Item`.
    """

    question: str
    gold: list[str]
    evaluator: Evaluator
    about: str
    options: list[str] = field(default_factory=list)
    brief: str = ""
    check: dict[str, Any] = field(default_factory=dict)
    fields: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Kit:
    chance: random.Random
    language: Language
    facts: Facts
    level: int

    def by_level(self, *values: Value) -> Value:
        """The last value also serves the levels above it."""
        return values[min(self.level, len(values)) - 1]

    def toss(self) -> bool:
        return self.chance.random() < 0.5

    def element(self) -> Element:
        """The heavier ones are less known."""
        elements = self.facts.elements
        return self.chance.choice(self.by_level(elements[:30], elements[30:70], elements[70:]))

    def country(self) -> Country:
        familiar = self.facts.familiar_countries
        return self.chance.choice(familiar if self.level == 1 else self.facts.countries)

    def minor_gaps(self, kind: Kind, count: int, bins: Sequence[int] = OBSCURE) -> list[Gap]:
        """Of one obscure document, on different dates, and none from its opening, which is what a model knows best."""
        gaps = distinct([gap for gap in self.gaps(kind, bins) if gap.sentence not in gap.document.text[:_OPENING]])
        return sorted(gaps[:count], key=lambda gap: gap.day) if len(gaps) >= count else []

    def gaps(self, kind: Kind, bins: Sequence[int]) -> list[Gap]:
        return self.facts.gaps.draw(kind, bins, self.chance)

    def say(self, phrase: str, /, **values: object) -> str:
        return self.language.prism.say(phrase, **values)

    def fill(self, pattern: str, /, **values: object) -> str:
        return self.language.prism.fill(pattern, **values)

    def words(self, name: str) -> list[str]:
        return self.language.prism.words(name)

    def pick(self, name: str) -> str:
        return self.chance.choice(self.words(name))

    def coin(self, count: int) -> list[str]:
        """Invented names. No two begin alike, so none holds another."""
        names: dict[str, str] = {}
        while len(names) < count:
            name = self.language.names.coin(self.chance)
            names.setdefault(name[:3], name)
        return list(names.values())

    def shuffled(self, values: Sequence[str]) -> list[str]:
        return self.chance.sample(values, len(values))

    def choice(self, question: str, right: str, wrong: Sequence[str], about: str, count: int = 0) -> Draft:
        """A multiple-choice question, with the first few of `wrong` as the other options."""
        options = self.shuffled(list(dict.fromkeys([right, *wrong]))[: count or self.by_level(2, 4, 6)])
        return Draft(question, [ascii_uppercase[options.index(right)]], "choice", about, options)


def listing(question: str, numbers: Sequence[object], *gaps: Gap) -> Draft:
    """A question whose answer is several numbers, of which all must be right."""
    fields = quoting(question, "", *gaps).fields if gaps else {}
    return Draft(question, [", ".join(map(str, numbers))], "fuzzy", question, brief="list", fields=fields)


def numbered_lines(texts: Iterable[str]) -> str:
    return "".join(f"\n({number}) {text}" for number, text in enumerate(texts, 1))


def quoting(question: str, answer: object, *gaps: Gap, options: Sequence[str] = ()) -> Draft:
    """A question on the corpus, whose answer is a number or one of `options`."""
    document = gaps[0].document
    fields = {"title": document.title, "difficulty": document.difficulty, "details": credit(document)}
    fields["reference"] = " ".join(gap.sentence for gap in gaps)
    if options:
        return Draft(question, [str(answer)], "choice", document.title, list(options), fields=fields)
    return Draft(question, [str(answer)], "judge_math", document.title, brief="recall", fields=fields)


Generator = Callable[[Kit], Draft | None]  # None when this draw gave nothing
