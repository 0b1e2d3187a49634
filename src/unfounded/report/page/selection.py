"""Which items a page holds, chosen as they stream past."""

import json
from collections import Counter
from collections.abc import Iterable
from itertools import count
from typing import NamedTuple

from unfounded.report.page.cards import card
from unfounded.results.records import Result

MOST_ITEMS = 20_000
MOST_CHARACTERS = 64_000_000
_LONGEST_SOURCES_A_PAGE = 6

_Kind = tuple[str, str]


class _Card(NamedTuple):
    place: int
    text: str
    passages: list[int]
    size: int  # with its passages, even those that it shares


class Selection:
    """Every item while there is room. After that, the first of each benchmark's each outcome.

    The commonest outcome gives way, so the few failures of a million rows are all there. Rows often share their
    source, so each passage is held once, and a card has its number.
    """

    def __init__(
        self, results: Iterable[Result] = (), *, most_items: int = MOST_ITEMS, most_characters: int = MOST_CHARACTERS
    ) -> None:
        self.seen = 0
        self._most_items = most_items
        self._most_characters = most_characters
        self._cards: dict[_Kind, list[_Card]] = {}
        self._numbers: dict[str, int] = {}
        self._passages: dict[int, str] = {}
        self._uses: Counter[int] = Counter()
        self._next_number = count()
        self._size = 0
        self._counts: Counter[_Kind] = Counter()
        self._sizes: Counter[_Kind] = Counter()
        self._closed: set[_Kind] = set()
        for result in results:
            self.add(result)

    def __len__(self) -> int:
        return self._counts.total()

    def add(self, result: Result) -> None:
        self.seen += 1
        kind = result.benchmark, result.outcome
        if kind in self._closed:
            return
        made = card(result, self._most_characters // _LONGEST_SOURCES_A_PAGE)
        sources = made.get("sources", [])
        numbers = [*map(self._hold, sources)]
        text = _json(made | {"sources": numbers})
        size = len(text) + sum(map(len, sources))
        self._cards.setdefault(kind, []).append(_Card(self.seen, text, numbers, size))
        self._counts[kind] += 1
        self._sizes[kind] += size
        self._size += len(text)
        while len(self) > self._most_items:
            self._drop_last(self._counts.most_common(1)[0][0])
        while self._size > self._most_characters:
            self._drop_last(self._sizes.most_common(1)[0][0])

    def cards(self) -> list[str]:
        """Each as JSON that is safe inside HTML, in the order of the run."""
        return [each.text for each in sorted(each for cards in self._cards.values() for each in cards)]

    def passages(self) -> list[str]:
        """Likewise, each as a pair of its number and its text."""
        return [*map(_json, self._passages.items())]

    def _hold(self, passage: str) -> int:
        if passage not in self._numbers:
            self._numbers[passage] = next(self._next_number)
            self._passages[self._numbers[passage]] = passage
            self._size += len(passage)
        self._uses[self._numbers[passage]] += 1
        return self._numbers[passage]

    def _drop_last(self, kind: _Kind) -> None:
        dropped = self._cards[kind].pop()
        self._counts[kind] -= 1
        self._sizes[kind] -= dropped.size
        self._size -= len(dropped.text)
        self._closed.add(kind)
        for number in dropped.passages:
            self._uses[number] -= 1
            if not self._uses[number]:
                passage = self._passages.pop(number)
                del self._numbers[passage], self._uses[number]
                self._size -= len(passage)


def _json(value: object) -> str:
    """With no "<", no text can end the script element that holds it."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
