"""Named things in English."""

from pathlib import Path

from unfounded.languages.english.text import EnglishTextRules
from unfounded.languages.rules.names import Entity, NameRules

_TEXT = EnglishTextRules()


class EnglishNameRules(NameRules):
    lexicon = Path(__file__).with_name("lexicon.toml")

    def __init__(self) -> None:
        tables = [self._tables, *self._traditions]
        shapes = (shape for table in tables for shapes in table.get("shapes", {}).values() for shape in shapes)
        self._common_terms = set(_TEXT.terms(" ".join(shapes)))

    def distinctive_words(self, entity: Entity) -> list[str]:
        common = self._common_terms | set(_TEXT.terms(f"{entity.kind} {entity.place}"))
        words = (word.text for word in _TEXT.words(entity.name) if word.text.isalpha())
        return [word for word in words if not _TEXT.is_function_word(word) and _TEXT.term(word) not in common]
