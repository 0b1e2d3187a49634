"""Facts: the stretches of a sentence that can each be true or false while the others are not."""

import re
from abc import ABC, abstractmethod
from bisect import bisect_left
from itertools import pairwise

from unfounded.languages.rules.text import Piece

_PUNCTUATION = re.compile(r"[,;)]\s|\s(?=[(–—-] ?\S)|[—，、；]")
_QUOTATION = re.compile(r'"[^"]{0,200}"|“[^“”]{0,200}”|[《〈『「][^》〉』」]{0,200}[》〉』」]')
_EDGES = " \t\r\n,;.!?—，、；。"


class FactRules(ABC):
    def split(self, sentence: str, whole: list[tuple[int, int]]) -> list[Piece]:
        """Stretches that hold all of a sentence's words between them, in order. None is cut inside one of `whole`.

        Nothing is reworded, so a poor cut changes how the facts are counted, and never what they mean.
        """
        unbroken = [*whole, *(each.span() for each in _QUOTATION.finditer(sentence))]
        joints = {*self._joints(sentence), *(each.end() for each in _PUNCTUATION.finditer(sentence))}
        telling = self._telling_words(sentence)
        cuts = [0]
        for joint in sorted(joints):
            has_its_share = bisect_left(telling, cuts[-1]) < bisect_left(telling, joint) < len(telling)
            if has_its_share and not any(start < joint < end for start, end in unbroken):
                cuts.append(joint)
        return [bare(sentence, start, end) for start, end in pairwise([*cuts, len(sentence)])]

    @abstractmethod
    def _joints(self, sentence: str) -> list[int]:
        """Where a new fact may begin, besides after punctuation."""

    @abstractmethod
    def _telling_words(self, sentence: str) -> list[int]:
        """Where each word starts that says something of the subject, in order. A fact needs one."""

    @abstractmethod
    def is_about_person(self, title: str, text: str) -> bool:
        """Whether a document is a biography."""

    @abstractmethod
    def is_topic(self, title: str) -> bool:
        """Whether a title names something that can be described, and not a list or an index."""

    @abstractmethod
    def names(self, text: str) -> list[str]:
        """The proper names in a text: what might be the title of a document."""


def bare(text: str, start: int, end: int) -> Piece:
    """`text[start:end]` without the space and the punctuation around it, unless that is all of it."""
    raw = text[start:end]
    kept = raw.lstrip().rstrip(_EDGES) or raw
    start += raw.index(kept)
    return Piece(kept, start, start + len(kept))
