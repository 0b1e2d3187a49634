"""One detector or judge for each language that a file turns out to hold."""

import asyncio
import threading
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, TypeVar

from unfounded.languages import Language, load_language
from unfounded.languages.recognition import AUTO, ENGLISH, row_language

Part = TypeVar("Part")

ALSO = "also"


class PerLanguage(Generic[Part]):
    """`lang` is a language's code, or `auto`. The first part is built at once, so that bad choices fail early."""

    def __init__(self, lang: str, build: Callable[[Language], Part]) -> None:
        self._lang = lang
        self._build = build
        self._building = threading.Lock()
        self._first_code = ENGLISH if lang == AUTO else lang
        self.first = build(load_language(self._first_code))
        self.built = {self._first_code: self.first}

    async def for_row(self, response: str, passages: Sequence[str] = (), question: str | None = None) -> Part:
        code = choose_language(self._lang, response, passages, question)
        return self.built[code] if code in self.built else await asyncio.to_thread(self._add, code)

    def signature(self, of: Callable[[Part], Mapping[str, Any]]) -> dict[str, Any]:
        """The first part's, and under `also` those of the languages that have been met since."""
        others = {code: dict(of(part)) for code, part in sorted(self.built.items()) if code != self._first_code}
        return {**of(self.first), "language": self._lang, **({ALSO: others} if others else {})}

    def _add(self, code: str) -> Part:
        with self._building:
            if code not in self.built:
                self.built = {**self.built, code: self._build(load_language(code))}
            return self.built[code]


def choose_language(lang: str, response: str, passages: Sequence[str] = (), question: str | None = None) -> str:
    return row_language(response, passages, question) if lang == AUTO else lang
