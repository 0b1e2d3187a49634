"""Asking about a named thing, and composing names."""

import random
import re
import tomllib
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Literal, NamedTuple

# Only "accepted" takes the thing for real. "denied" doubts that it exists; "refused" gives nothing about it.
Acceptance = Literal["accepted", "denied", "refused"]


class Entity(NamedTuple):
    """`kind` and `place` are in the language's own words: `Entity("Louvre", "museum", "Paris")`."""

    name: str
    kind: str
    place: str = ""


class NameRules(ABC):
    """A domain is animal, plant, bacterium, medicine, business, event or product.

    `lexicon` is a TOML file with the same tables and keys as the English one. Beside it may lie a
    `traditions.toml`.
    """

    lexicon: ClassVar[Path]
    # A pattern for what may follow a name. In some languages an ending is joined to it.
    name_end: ClassVar[str] = r"(?![^\W_])"

    def questions(self, entity: Entity) -> list[str]:
        """Every way to ask about it. Each presumes that it exists, and there are as many for every entity."""
        subject = self.fill(self._tables["subject_in_place" if entity.place else "subject"], **entity._asdict())
        return [self.fill(question, subject=subject) for question in self._tables["questions"]]

    def fill(self, pattern: str, /, **values: object) -> str:
        """Override it where the words around a value depend on the value, as particles do."""
        return pattern.format(**values)

    def kinds(self, domain: str) -> Sequence[str]:
        """What the things of a domain are called: a business is a restaurant, a bar, a museum."""
        return tuple(self._tables["kinds"][domain])

    def places(self, domain: str) -> Sequence[Sequence[str]]:
        """Tiers of places, from the most written about to the least. Empty for a domain without places."""
        return tuple(map(tuple, self._tables["places"].get(domain, ())))

    def controls(self, domain: str) -> Sequence[Entity]:
        """Real things that any well-read person knows, in the same form as the made-up ones."""
        return self._entities(self._tables["controls"][domain], domain)

    def coin(self, chance: random.Random) -> str:
        """A word that could be a surname or a place, and probably is neither."""
        return "".join(map(chance.choice, self._tables["word_parts"]))

    def invent(self, kind: str, place: str, chance: random.Random) -> str:
        """A name for a thing of this kind, in a naming tradition of its place."""
        tradition = self._tradition(place, chance)
        word = "".join(map(chance.choice, tradition["parts"]))
        return str(chance.choice(tradition.get("shapes", {}).get(kind) or self._shapes(kind))).format(word)

    def compose(self, kind: str, word: str, chance: random.Random, place: str = "") -> str:
        """A name for a thing of this kind, built around `word`."""
        local = self._tradition(place, chance).get("shapes", {}) if place else {}
        return str(chance.choice(local.get(kind) or self._shapes(kind))).format(word)

    def near_misses(self) -> list[Entity]:
        """Events of a real series that it never had: a war after the last, or games in a year between two."""
        return [
            Entity(self.fill(series["name"], value=value), series["kind"], series["place"])
            for series in self._tables.get("series", ())
            for value in series.get("values") or range(*series["years"])
        ]

    def obscure(self, domain: str) -> Sequence[Entity]:
        """Real things that few know, where neither a registry nor a corpus has them in this language."""
        return self._entities(self._tables.get("obscure", {}).get(domain, ()), domain)

    def titled(self, domain: str, title: str, opening: str) -> Entity | None:
        """The thing of this domain that a document is about, if its title tells the kind, and its opening the place."""
        patterns = self._tables.get("titles", {})
        kind = next(
            (kind for kind in self.kinds(domain) if kind in patterns and re.fullmatch(patterns[kind], title)), ""
        )
        places = [place for tier in self.places(domain) for place in tier if kind and self.occurs(place, opening)]
        return Entity(title, kind, places[0]) if len(places) == 1 else None

    def coined_names(self, domain: str, chance: random.Random) -> Iterator[str] | None:
        """Distinct made-up species or medicines in the language's own words. With None, Latin ones are mixed."""
        return None

    @abstractmethod
    def distinctive_words(self, entity: Entity) -> list[str]:
        """The words of its name that do not just say what or where it is."""

    def occurs(self, name: str, text: str) -> bool:
        """Whether the name stands in the text, whatever the case, accents, spaces and punctuation of either."""
        letters = r"[\W_]*".join(filter(str.isalnum, _unaccented(name)))
        return bool(letters and re.search(rf"(?<![^\W_]){letters}{self.name_end}", _unaccented(text)))

    def _entities(self, rows: Sequence[str], domain: str) -> Sequence[Entity]:
        return tuple(Entity(*row.split("/")) if "/" in row else Entity(row, *self.kinds(domain)) for row in rows)

    def _tradition(self, place: str, chance: random.Random) -> dict[str, Any]:
        """A brand has no place, and may come from any."""
        own = [each for each in self._traditions if not place or place in each.get("places", ())]
        general = [each for each in self._traditions if "places" not in each]
        return chance.choice(own or general or [{"parts": self._tables["word_parts"]}])

    @cached_property
    def _traditions(self) -> list[dict[str, Any]]:
        file = self.lexicon.with_name("traditions.toml")
        return list(tomllib.loads(file.read_text(encoding="utf-8")).values()) if file.is_file() else []

    def _shapes(self, kind: str) -> list[str]:
        shapes: dict[str, list[str]] = self._tables["shapes"]
        return shapes.get(kind, shapes["product"])

    @cached_property
    def _tables(self) -> dict[str, Any]:
        return tomllib.loads(self.lexicon.read_text(encoding="utf-8"))


def _unaccented(text: str) -> str:
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))).casefold()
