"""Two cheap tricks that any method must beat to be worth its compute."""

import unicodedata
from typing import NamedTuple

from unfounded.languages import Language
from unfounded.records import Row


class Baselines(NamedTuple):
    """`overlap` is the share of the response's content words that the source lacks; `unseen` marks those words."""

    overlap: float
    unseen: list[tuple[int, int]]
    length: int


def baselines(row: Row, language: Language) -> Baselines:
    text = language.text
    seen = {term for passage in row.passages for term in text.terms(passage)}
    words = [word for word in text.words(row.response) if not text.is_function_word(word.text)]
    unseen: list[tuple[int, int]] = []
    count, follows_one = 0, False
    for word in words:
        is_unseen = text.term(word.text) not in seen
        if is_unseen:
            count += 1
            unseen.append((unseen.pop()[0] if follows_one else word.start, word.end))
        follows_one = is_unseen
    length = len(unicodedata.normalize("NFC", " ".join(row.response.split())))
    return Baselines(count / len(words) if words else 0.0, unseen, length)
