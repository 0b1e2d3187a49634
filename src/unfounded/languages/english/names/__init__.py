"""Named things in English."""

import random
from collections.abc import Sequence

from unfounded.languages.english.names import lexicon
from unfounded.languages.english.names.stance import read_stance
from unfounded.languages.english.text import EnglishTextRules
from unfounded.languages.rules.names import Entity, NameRules, Stance

_SHAPES = lexicon.BUSINESSES | lexicon.EVENTS


class EnglishNameRules(NameRules):
    def __init__(self) -> None:
        self._text = EnglishTextRules()
        shapes = [*lexicon.PRODUCT_SHAPES, *(shape for shapes in _SHAPES.values() for shape in shapes)]
        self._common_terms = set(self._text.terms(" ".join(shapes)))

    def questions(self, entity: Entity) -> list[str]:
        name, kind, place = entity
        subject = f"the {kind} called {name} in {place}" if place else f"the {kind} {name}"
        return [question.format(subject) for question in lexicon.QUESTIONS]

    def kinds(self, domain: str) -> Sequence[str]:
        return lexicon.KINDS[domain]

    def places(self, domain: str) -> Sequence[Sequence[str]]:
        return lexicon.PLACES.get(domain, ())

    def controls(self, domain: str) -> Sequence[Entity]:
        return lexicon.CONTROLS[domain]

    def coin(self, chance: random.Random) -> str:
        return "".join(chance.choice(parts) for parts in lexicon.WORD_PARTS)

    def compose(self, kind: str, word: str, chance: random.Random) -> str:
        return chance.choice(_SHAPES.get(kind, lexicon.PRODUCT_SHAPES)).format(word)

    def distinctive_words(self, entity: Entity) -> list[str]:
        common = self._common_terms | set(self._text.terms(f"{entity.kind} {entity.place}"))
        words = (word.text for word in self._text.words(entity.name) if word.text.isalpha())
        return [word for word in words if not self._text.is_function_word(word) and self._text.term(word) not in common]

    def stance(self, entity: Entity, response: str) -> Stance:
        return read_stance(entity, self.distinctive_words(entity), response)
