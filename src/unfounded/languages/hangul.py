"""The Hangul script: what can be told from the letters alone, without the `ko` extra."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

SYLLABLE = re.compile("[가-힣]")
_DECOMPOSED = re.compile("[\u1100-\u1112][\u1161-\u1175][\u11a8-\u11c2]?|[가-힣][\u11a8-\u11c2]")
_FINALS = " ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ"


class Composed(NamedTuple):
    """A text with whole syllables. `offsets[i]` is where its offset `i` lies in the original."""

    text: str
    offsets: Sequence[int]


def compose(text: str) -> Composed:
    """Join the letters that macOS and some PDFs store one by one. Nothing else is changed."""
    if text.isascii() or not _DECOMPOSED.search(text):
        return Composed(text, range(len(text) + 1))
    parts: list[str] = []
    offsets: list[int] = []
    done = 0
    for letters in _DECOMPOSED.finditer(text):
        syllable = unicodedata.normalize("NFC", letters[0])
        parts += [text[done : letters.start()], syllable]
        offsets += range(done, letters.start() + len(syllable))
        done = letters.end()
    return Composed("".join(parts) + text[done:], [*offsets, *range(done, len(text) + 1)])


def final_consonant(syllable: str) -> str:
    """ㄹ for 울, and nothing for 서."""
    return _FINALS[(ord(syllable) - ord("가")) % len(_FINALS)].strip()
