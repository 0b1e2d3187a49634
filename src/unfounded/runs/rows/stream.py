"""`Checker.stream`: a verdict on each sentence of a reply that is still being written."""

import asyncio
import re
from collections.abc import AsyncIterable, AsyncIterator, Callable, Iterable, Iterator
from concurrent.futures import Future

from unfounded.errors import InputError
from unfounded.judging.steps.markdown import LONGEST_SENTENCE
from unfounded.judging.steps.scores import shifted
from unfounded.judging.verifier.answer import Beginning, read_answer
from unfounded.languages import load_language
from unfounded.languages.per_language import choose_language
from unfounded.models.reasoning import answer_start
from unfounded.records import CheckResult, Sentence
from unfounded.tables.layouts import CheckCase

Chunks = Iterable[str | None] | AsyncIterable[str | None]

_WORD_END = re.compile(r"[\s。！？]")
_STOP = re.compile(r"[.!?…。！？\n]")
_SEQUELS = ("The", "and")  # a sentence has ended if it would have, however the reply went on
_CLOSE = 1.2  # in log-odds: about as far as what comes after a sentence moves its doubt


class Stream:
    """The sentences of a reply, each with its verdict. Read it once, with `for` or `async for`.

    A sentence is judged as it ends, with those just before it. At the end the whole reply gets a plain check, from
    which the last sentence takes its verdict. So does one whose doubt is close to the `threshold`, and all after it.
    """

    def __init__(
        self,
        chunks: Chunks,
        case_of: Callable[[str], CheckCase],
        start: Callable[[CheckCase], Future[CheckResult]],
        lang: str,
        threshold: float | None,
    ) -> None:
        if not isinstance(chunks, Iterable | AsyncIterable):
            raise InputError(f"Give the reply as an iterable of texts, not {type(chunks).__name__}.")
        case_of("…")  # refuses a bad source before any of the reply is used up
        self._chunks, self._case_of, self._start, self._lang = chunks, case_of, start, lang
        self._text = ""
        self._given = 0  # where the last sentence with a verdict ends
        self._read = self._whole = 0  # the ends of the whole words that came before the latest ones, and of those
        self._close = (0.0, 0.0) if threshold is None else (shifted(threshold, -_CLOSE), shifted(threshold, _CLOSE))
        self._is_begun = self._is_waiting = False
        self._result: CheckResult | None = None

    @property
    def response(self) -> str:
        """The reply so far."""
        return self._text

    @property
    def result(self) -> CheckResult:
        """The plain check of the whole reply, which knows what came after each sentence."""
        if self._result is None:
            raise InputError("A stream has its result only once it has been read to the end.")
        return self._result

    def __iter__(self) -> Iterator[Sentence]:
        if not isinstance(self._chunks, Iterable):
            raise InputError("The reply is an async iterable, so read the stream with `async for`.")
        self._begin()
        for chunk in self._chunks:
            if ended := self._add(chunk):
                yield from self._give(ended, self._check(ended[-1][1]).result())
        yield from self._end(self._check().result())

    async def __aiter__(self) -> AsyncIterator[Sentence]:
        self._begin()
        async for chunk in self._chunks if isinstance(self._chunks, AsyncIterable) else _as_async(self._chunks):
            if ended := self._add(chunk):
                for sentence in self._give(ended, await asyncio.wrap_future(self._check(ended[-1][1]))):
                    yield sentence
        for sentence in self._end(await asyncio.wrap_future(self._check())):
            yield sentence

    def _begin(self) -> None:
        if self._is_begun:
            raise InputError("A stream can be read only once. Keep its sentences in a list.")
        self._is_begun = True

    def _add(self, chunk: object) -> list[tuple[int, int]]:
        """The sentences that this chunk shows to have ended."""
        if not isinstance(chunk, str | None):
            raise InputError(f"A chunk of the reply must be text, not {type(chunk).__name__}. Give each one's text.")
        known, self._text = len(self._text), self._text + (chunk or "")
        ends = [found.end() for found in _WORD_END.finditer(self._text, known)]
        if self._is_waiting or not ends:
            return []
        since, self._read, self._whole = self._read, self._whole, ends[-1]
        if not (_STOP.search(self._text, since, self._whole) or self._whole - self._given > LONGEST_SENTENCE):
            return []
        one, other = (self._sentences(self._text[: self._whole] + sequel)[:-1] for sequel in _SEQUELS)
        return [each for each, same in zip(one, other, strict=False) if each == same and each[1] <= self._whole]

    def _sentences(self, text: str) -> list[tuple[int, int]]:
        """Those that have no verdict yet. Earlier paragraphs are not read again."""
        first = max(answer_start(text), text.rfind("\n\n", 0, self._given))
        language = load_language(choose_language(self._lang, text[first:]))
        found = [(first + each.start, first + each.end) for each in read_answer(text[first:], language)]
        return [(start, end) for start, end in found if end > self._given]

    def _check(self, end: int | None = None) -> Future[CheckResult]:
        case = self._case_of(self._text[:end] if self._text.strip() else "…")  # a blank message would be passed over
        row = case.row if end is None else Beginning(**dict(case.row), unjudged=end - self._given)
        return self._start(case._replace(row=row).only_last())

    def _end(self, result: CheckResult) -> Iterator[Sentence]:
        self._result = result
        left, end = self._sentences(self._text), len(self._text.rstrip())
        if end > self._given:  # what follows the last sentence, such as a fence, goes with it
            yield from self._give([*left[:-1], (left[-1][0] if left else end, end)], result)

    def _give(self, sentences: list[tuple[int, int]], result: CheckResult) -> Iterator[Sentence]:
        for start, end in sentences:
            claims = [each for each in result.claims if each.start < end and start < each.end]
            low, high = self._close
            if self._result is None and any(each.score is not None and low < 1 - each.score < high for each in claims):
                self._is_waiting = True
                return
            given, self._given = self._given, end
            yield Sentence(
                text=self._text[given:end],
                start=given,
                end=end,
                hallucinated=None if result.error else any(each.is_unfounded for each in claims),
                claims=claims,
                spans=[each for each in result.spans if each.start < end and given < each.end],
                error=result.error,
            )


async def _as_async(chunks: Iterable[str | None]) -> AsyncIterator[str | None]:
    for chunk in chunks:
        yield chunk
