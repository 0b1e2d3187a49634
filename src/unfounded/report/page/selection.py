"""Which items a page holds, chosen as they stream past."""

from collections.abc import Iterable

from unfounded.report.summary import Result

MOST_ITEMS = 20_000


class Selection:
    def __init__(self, results: Iterable[Result] = ()) -> None:
        self.results: list[Result] = []
        for result in results:
            self.add(result)

    def add(self, result: Result) -> None:
        if len(self.results) < MOST_ITEMS:
            self.results.append(result)
