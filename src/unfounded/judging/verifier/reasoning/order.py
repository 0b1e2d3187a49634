"""What follows from comparisons: if A is older than B and B than C, then A is older than C, and C is not the oldest."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from unfounded.languages import Language
from unfounded.languages.rules.reasoning import Comparison, Measurement

Thing = frozenset[str]


class Ruling(NamedTuple):
    """`rival` is what the subject is not shown to surpass. `is_reversed` if it is shown to surpass the subject."""

    rival: str | None = None
    is_reversed: bool = False


class Order:
    """Things ranked on scales. A thing is known by its words, and "the mill" is "the Aber mill" if no other is."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self._names: dict[Thing, str] = {}
        self._below: dict[str, dict[Thing, set[Thing]]] = defaultdict(lambda: defaultdict(set))
        self._figures: dict[tuple[str, str], list[tuple[Thing, Measurement]]] = defaultdict(list)
        self._unread: list[Thing] = []

    def learn(self, sentence: str) -> None:
        assert self._language.reasoning is not None
        orderings = self._language.reasoning.orderings(sentence)
        for ordering in orderings:
            if isinstance(ordering, Measurement):
                self._place(ordering)
            elif ordering and ordering.other:
                pair = self._enrol(ordering.subject), self._enrol(ordering.other)
                for scale in ordering.scales:
                    self._rank(scale, *(pair if ordering.is_more else pair[::-1]))
        if not all(ordering and (isinstance(ordering, Measurement) or ordering.other) for ordering in orderings):
            self._unread.append(self._words(sentence))

    def things(self, scales: Iterable[str]) -> list[str]:
        ranked = {thing for scale in scales for thing in self._below[self._key(scale)]}
        return [name for thing, name in self._names.items() if thing in ranked]

    def rule(self, claim: Comparison, field: Iterable[str]) -> Ruling | None:
        """None where what was learnt cannot settle it. A superlative is held against the things in `field`."""
        subject = self._find(claim.subject)
        rivals = [self._find(name) for name in ([claim.other] if claim.other else field)]
        for below in (self._below[self._key(scale)] for scale in claim.scales):
            others = [rival for rival in rivals if rival in below and rival != subject]
            if subject not in below or not others or not all(rival in below for rival in rivals):
                continue
            ahead, behind = _reached(below, subject), {rival for rival in below if subject in _reached(below, rival)}
            if subject in ahead:  # the premises contradict each other
                return None
            beaten, beating = (ahead, behind) if claim.is_more else (behind, ahead)
            if rival := next((rival for rival in others if rival in beating), None):
                return Ruling(self._names[rival], is_reversed=True)
            if rival := next((rival for rival in others if rival not in beaten), None):
                # A sentence that was not understood, or a figure in another unit, may be the missing link.
                may_link = any(words & subject or words & rival for words in self._unread if _names_two(words, below))
                is_measured = any(thing in (subject, rival) for found in self._figures.values() for thing, _ in found)
                return None if may_link or is_measured else Ruling(self._names[rival])
            return Ruling()
        return None

    def _place(self, figure: Measurement) -> None:
        thing = self._enrol(figure.subject)
        for scale in figure.scales:
            self._below[self._key(scale)].setdefault(thing, set())
            placed = self._figures[self._key(scale), figure.unit]
            for other, theirs in placed:
                if figure.value != theirs.value:
                    self._rank(scale, *((thing, other) if figure.value > theirs.value else (other, thing)))
            placed.append((thing, figure))

    def _rank(self, scale: str, higher: Thing, lower: Thing) -> None:
        if higher and lower:
            below = self._below[self._key(scale)]
            below[higher].add(lower)
            below.setdefault(lower, set())

    def _enrol(self, name: str) -> Thing:
        thing = self._find(name)
        self._names.setdefault(thing, name)
        return thing

    def _find(self, name: str) -> Thing:
        words = self._words(name)
        fuller = [thing for thing in self._names if words and words <= thing]
        return fuller[0] if len(fuller) == 1 else words

    def _words(self, text: str) -> Thing:
        """Its content words, and the letter that ends "Tower A"."""
        rules, words = self._language.text, self._language.text.words(text)
        letters = [word.text for word in words[-1:] if len(word.text) == 1]
        return frozenset([*rules.terms(text), *letters])

    def _key(self, scale: str) -> str:
        return " ".join(map(self._language.text.term, scale.split()))


def _reached(below: dict[Thing, set[Thing]], start: Thing) -> set[Thing]:
    reached: set[Thing] = set()
    waiting = [start]
    while waiting:
        new = below[waiting.pop()] - reached
        reached |= new
        waiting += new
    return reached


def _names_two(words: Thing, things: Iterable[Thing]) -> bool:
    return sum(thing <= words for thing in things) > 1
