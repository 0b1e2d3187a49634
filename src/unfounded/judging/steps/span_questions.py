"""Asking a question about a span with a small model, and answering it from a text with another."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from unfounded.encoders.qa import Answer, load_reader
from unfounded.encoders.runtime import in_worker
from unfounded.languages import Language
from unfounded.models.seq2seq import load_seq2seq

_TEMPLATE = "span_question"
_LEAST_READER_SCORE = 0.3
_SPARE_WORDS = 2  # the reader may give "3 March 1961" for "1961", or "five campuses" for "five"
_WORD = re.compile(r"\w+")


class Blank(NamedTuple):
    """The words `answer` of `statement`. The question that asks for them starts with `opening`."""

    statement: str
    answer: str
    opening: str = ""


class Questioner:
    """Loads each model on first use; the language names the default checkpoints."""

    def __init__(self, language: Language, *, generator: str | None = None) -> None:
        self._language = language
        self._generator = generator or language.questions.writer_checkpoint
        self._reader = language.questions.reader_checkpoint

    @property
    def signature(self) -> dict[str, str]:
        return {"generator": self._generator, "reader": self._reader, "prompts": self._language.prompt_hash(_TEMPLATE)}

    async def ask(self, blanks: Sequence[Blank]) -> list[str]:
        """A question for each blank, unchecked. One call is one batch, so no other call can change its arithmetic."""
        plain = self._language.questions.for_writer
        prompts = [
            self._language.prompt(_TEMPLATE, statement=plain(blank.statement), answer=plain(blank.answer))
            for blank in blanks
        ]
        openings = [plain(blank.opening) for blank in blanks]
        drafts = await load_seq2seq(self._generator).generate(prompts, prefixes=openings)
        return [self._respelled(draft, blank.statement) for draft, blank in zip(drafts, blanks, strict=True)]

    async def answer(self, question: str, passage: str) -> Answer:
        """The words of `passage`, of any length, that answer best. There are some even where it has no answer."""
        return await in_worker(lambda: load_reader(self._reader).answer(question, passage))

    async def gives_back(self, question: str, answer: str, passage: str) -> bool:
        """Whether answering `question` from `passage` gives `answer`."""
        found = await self.answer(question, passage)
        wanted, given = (self._terms(text) for text in (answer, found.text))
        return found.score >= _LEAST_READER_SCORE and wanted <= given and len(given - wanted) <= _SPARE_WORDS

    def _terms(self, text: str) -> set[str]:
        return set(self._language.text.terms(text)) or {text.casefold()}

    def _respelled(self, draft: str, statement: str) -> str:
        """Give back the letters that the generator's vocabulary lacks."""
        spellings = {self._language.questions.for_writer(word): word for word in _WORD.findall(statement)}
        return _WORD.sub(lambda word: spellings.get(word[0], word[0]), " ".join(draft.split()))
