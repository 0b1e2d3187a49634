"""Which items a page holds, chosen as they stream past."""

import json
from collections import Counter
from collections.abc import Iterable

from unfounded.report.page.cards import card
from unfounded.results.records import Result

MOST_ITEMS = 20_000
MOST_CHARACTERS = 64_000_000

_Kind = tuple[str, str]


class Selection:
    """Every item while there is room. After that, the first of each benchmark's each outcome.

    The commonest outcome gives way, so the few failures of a million rows are all there.
    """

    def __init__(
        self, results: Iterable[Result] = (), *, most_items: int = MOST_ITEMS, most_characters: int = MOST_CHARACTERS
    ) -> None:
        self.seen = 0
        self._most_items = most_items
        self._most_characters = most_characters
        self._cards: dict[_Kind, list[tuple[int, str]]] = {}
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
        # With no "<", no text can end the script element that holds it.
        text = json.dumps(card(result), ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
        self._cards.setdefault(kind, []).append((self.seen, text))
        self._counts[kind] += 1
        self._sizes[kind] += len(text)
        for amounts, most in ((self._counts, self._most_items), (self._sizes, self._most_characters)):
            while amounts.total() > most:
                self._drop_last(amounts.most_common(1)[0][0])

    def cards(self) -> list[str]:
        """Each as JSON that is safe inside HTML, in the order of the run."""
        return [text for _, text in sorted(each for cards in self._cards.values() for each in cards)]

    def _drop_last(self, kind: _Kind) -> None:
        _, text = self._cards[kind].pop()
        self._counts[kind] -= 1
        self._sizes[kind] -= len(text)
        self._closed.add(kind)
