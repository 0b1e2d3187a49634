"""Word overlap and length: what `validate` shows beside a method, which must beat them to be worth its compute."""

import unicodedata
from typing import NamedTuple

from unfounded.languages import Language
from unfounded.records import Row


class CheapBaselines(NamedTuple):
    """`overlap` is the share of the response's content words that the source lacks; `unseen` marks those words."""

    overlap: float
    unseen: list[tuple[int, int]]
    length: int


def cheap_baselines(row: Row, language: Language) -> CheapBaselines:
    text = language.text
    seen = {term for passage in row.passages for term in text.terms(passage)}
    words = [word for word in text.words(row.response) if not text.is_function_word(word.text)]
    unseen: list[tuple[int, int]] = []
    count, follows_unseen = 0, False
    for word in words:
        is_unseen = text.term(word.text) not in seen
        if is_unseen:
            count += 1
            start = unseen.pop()[0] if follows_unseen else word.start  # neighbours make one span
            unseen.append((start, word.end))
        follows_unseen = is_unseen
    length = len(unicodedata.normalize("NFC", " ".join(row.response.split())))
    return CheapBaselines(count / len(words) if words else 0.0, unseen, length)
