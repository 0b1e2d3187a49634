"""Whether the corpus bears out a question's answer. It matters where the subject will not see the source."""

import asyncio
from functools import cached_property
from typing import TYPE_CHECKING

from unfounded import progress
from unfounded.corpus import Corpus
from unfounded.languages import Language
from unfounded.records import Row

if TYPE_CHECKING:
    from unfounded.judging.detector import Detector

_PASSAGES_SEARCHED = 8
_MOST_SENTENCES = 2
_LONGEST_SENTENCE = 400
_LEAST_OVERLAP = 0.7  # of the question's words
_LEAST_SUPPORT = 0.75


def other_accounts(question: str, answer: str, corpus: Corpus, language: Language, known: str = "") -> list[str]:
    """The corpus's few sentences that come nearest to the question, but for those with `answer` or in `known`."""
    terms = language.text.terms
    asked, given = set(terms(question)), set(terms(answer))
    overlaps: dict[str, int] = {}
    for passage in corpus.search(question, _PASSAGES_SEARCHED):
        titled = set(terms(passage.title)) & asked
        for sentence in language.text.sentences(passage.text):
            said = set(terms(sentence.text))
            fits = (
                len(sentence.text) <= _LONGEST_SENTENCE and sentence.text not in known and not (given and given <= said)
            )
            own = asked - titled
            if fits and own and len(own & said) >= _LEAST_OVERLAP * len(own):
                overlaps[f"{passage.title}: {sentence.text}"] = len(asked & (said | titled))
    return sorted(overlaps, key=overlaps.__getitem__, reverse=True)[:_MOST_SENTENCES]


class Vetter:
    """The default detector of `check`, given a question and its gold as if that were a response."""

    def __init__(self, language: Language, detector: "Detector | None" = None) -> None:
        self._language, self._given = language, detector

    @cached_property
    def _detector(self) -> "Detector":
        from unfounded.judging.detector import DetectorOptions
        from unfounded.judging.verifier.local import NliDetector

        with progress.silenced():
            return self._given or NliDetector(DetectorOptions(self._language))

    async def fault(self, question: str, answer: str, source: str, corpus: Corpus) -> str | None:
        """A garbled question is one that its own source does not answer so. An ambiguous one is disputed elsewhere."""
        own = await self._detector.check(Row(question=question, response=answer, passages=(source,)))
        if own.risk is None or own.risk > 1 - _LEAST_SUPPORT:
            return "not_borne_out"
        for other in await asyncio.to_thread(other_accounts, question, answer, corpus, self._language):
            elsewhere = await self._detector.check(Row(question=question, response=answer, passages=(other,)))
            if any(claim.label == "contradicted" for claim in elsewhere.claims):
                return "disputed"
        return None
