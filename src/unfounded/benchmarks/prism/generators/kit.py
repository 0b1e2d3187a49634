"""What a generator works with, and what it gives back. A generator holds no words of any language."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from string import ascii_uppercase
from typing import Any

from unfounded.benchmarks.prism.generators.facts import Facts
from unfounded.benchmarks.prism.tasks import Evaluator
from unfounded.languages import Language

OPTIONS = 4


@dataclass(frozen=True)
class Draft:
    """A question with its answer.

    Attributes:
        gold: The accepted answers. Where many replies would do, one that does.
        about: What an example in the same prompt must not be about, lest it give the answer away.
        check: More fields of the item's `Spec`.
        fields: More fields of the `Item`.
    """

    question: str
    gold: list[str]
    evaluator: Evaluator
    about: str
    options: list[str] = field(default_factory=list)
    check: dict[str, Any] = field(default_factory=dict)
    fields: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Kit:
    chance: random.Random
    language: Language
    facts: Facts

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
            names.setdefault(name[:2], name)
        return list(names.values())

    def shuffled(self, values: Sequence[str]) -> list[str]:
        return self.chance.sample(values, len(values))

    def choice(self, question: str, right: str, wrong: Sequence[str], about: str) -> Draft:
        """A multiple-choice question, with the first few of `wrong` as the other options."""
        options = self.shuffled(list(dict.fromkeys([right, *wrong]))[:OPTIONS])
        return Draft(question, [ascii_uppercase[options.index(right)]], "choice", about, options)


Generator = Callable[[Kit], Draft | None]  # None when this draw gave nothing
