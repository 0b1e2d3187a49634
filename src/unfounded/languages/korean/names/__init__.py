"""Named things in Korean."""

import random
import re
from collections.abc import Iterator, Sequence
from math import prod

from unfounded.languages.korean.names import lexicon
from unfounded.languages.korean.names.stance import read_stance
from unfounded.languages.korean.particles import attach
from unfounded.languages.rules.names import Entity, NameRules, Stance

_SHAPES = lexicon.BUSINESSES | lexicon.EVENTS | lexicon.NATURAL


class KoreanNameRules(NameRules):
    name_end = r"(?![^\W_가-힣])"

    def questions(self, entity: Entity) -> list[str]:
        name, kind, place = entity
        subject = f"{place}의 {kind} '{name}'" if place else f"{kind} '{name}'"
        return [f"{attach(subject, particle)} {rest}" for particle, rest in lexicon.QUESTIONS]

    def kinds(self, domain: str) -> Sequence[str]:
        return lexicon.KINDS[domain]

    def places(self, domain: str) -> Sequence[Sequence[str]]:
        return lexicon.PLACES if domain in ("business", "event") else ()

    def controls(self, domain: str) -> Sequence[Entity]:
        return lexicon.CONTROLS[domain]

    def coin(self, chance: random.Random) -> str:
        return "".join(map(chance.choice, lexicon.WORD_PARTS))

    def compose(self, kind: str, word: str, chance: random.Random) -> str:
        return chance.choice(_SHAPES.get(kind, lexicon.PRODUCT_SHAPES)).format(word)

    def coined_names(self, domain: str, chance: random.Random) -> Iterator[str]:
        parts = lexicon.MEDICINE_PARTS if domain == "medicine" else lexicon.WORD_PARTS
        (kind,) = self.kinds(domain)
        seen: set[str] = set()
        while len(seen) < prod(map(len, parts)) / 2:
            if (word := "".join(map(chance.choice, parts))) not in seen:
                seen.add(word)
                yield self.compose(kind, word, chance)

    def distinctive_words(self, entity: Entity) -> list[str]:
        shapes = _SHAPES.get(entity.kind, lexicon.PRODUCT_SHAPES)
        common = {entity.kind, entity.place, *" ".join(shapes).replace("{}", " ").split()}
        endings = "|".join(re.escape(word) for word in sorted(common, key=len, reverse=True) if word)
        words = (re.sub(f"(?:{endings})$", "", word) for word in entity.name.split())
        return [word for word in words if word.isalpha()]

    def stance(self, entity: Entity, response: str) -> Stance:
        return read_stance(entity, self.distinctive_words(entity), response)
