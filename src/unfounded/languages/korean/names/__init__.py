"""Named things in Korean."""

import random
import re
from collections.abc import Iterator, Sequence
from math import prod
from pathlib import Path

from unfounded.languages.korean.particles import fill
from unfounded.languages.rules.names import Entity, NameRules


class KoreanNameRules(NameRules):
    lexicon = Path(__file__).with_name("lexicon.toml")
    name_end = r"(?![^\W_가-힣])"

    def fill(self, pattern: str, /, **values: object) -> str:
        return fill(pattern, **values)

    def places(self, domain: str) -> Sequence[Sequence[str]]:
        """Events happen in the same towns as businesses."""
        return super().places("business" if domain == "event" else domain)

    def coined_names(self, domain: str, chance: random.Random) -> Iterator[str]:
        parts = self._tables["medicine_parts" if domain == "medicine" else "word_parts"]
        (kind,) = self.kinds(domain)
        seen: set[str] = set()
        while len(seen) < prod(map(len, parts)) / 2:  # past that, most draws would be repeats
            if (word := "".join(map(chance.choice, parts))) not in seen:
                seen.add(word)
                yield self.compose(kind, word, chance)

    def distinctive_words(self, entity: Entity) -> list[str]:
        common = {entity.kind, entity.place, *" ".join(self._shapes(entity.kind)).replace("{}", " ").split()}
        endings = "|".join(re.escape(word) for word in sorted(common, key=len, reverse=True) if word)
        words = (re.sub(f"(?:{endings})$", "", word) for word in entity.name.split())
        return [word for word in words if word.isalpha()]
