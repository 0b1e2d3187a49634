"""The local writer: rules pick an answer, a small model asks for it, and a second model must find it again.

In a language that has no such models, the rules write the question too.
"""

import random

from unfounded.corpus import Document, Section
from unfounded.judging.steps.span_questions import Blank, Questioner
from unfounded.languages import Language
from unfounded.languages.rules.questions import Candidate
from unfounded.writers.base import ESSAY_SENTENCES, OTHER_LANGUAGE, Question, Rejection, Writer, Written
from unfounded.writers.source import PlainSource, read_source

_VERSION = "1"  # raise it when a change in the rules changes the questions
_BATCH = 4  # costs about twice as much as one question
_BATCHES = 2
_SECTIONS_WITHOUT_DATES = 0.5  # many sections offer nothing else, and a benchmark of dates alone measures little


class LocalWriter(Writer):
    def __init__(self, language: Language, questioner: Questioner | None = None) -> None:
        super().__init__(language)
        self._questioner = questioner or (Questioner(language) if self._rules.writer_checkpoint else None)

    @property
    def signature(self) -> dict[str, str]:
        generator = self._questioner.signature if self._questioner else {"generator": "rules"}
        return {"name": self.name, "version": _VERSION, **generator}

    async def short_question(self, document: Document, section: Section, seed: int) -> Written:
        source = read_source(document, section, self._language)
        if source.topic.is_foreign:
            return Rejection(reason=OTHER_LANGUAGE)
        chance = random.Random(seed)
        candidates = self._rules.candidates(source.topic, source.section_paragraphs)
        if len(document.sections) > 1 and chance.random() < _SECTIONS_WITHOUT_DATES:
            candidates = [candidate for candidate in candidates if candidate.kind not in ("year", "date")]
        # A random order in which the promising ones tend to come first.
        untried = sorted(candidates, key=lambda candidate: chance.expovariate(candidate.promise))
        reason = "nothing_to_ask"
        for start in range(0, min(len(untried), _BATCH * _BATCHES), _BATCH):
            batch = untried[start : start + _BATCH]
            for candidate, asked in zip(batch, await self._ask(batch), strict=True):
                outcome = await self._checked(asked, candidate, source)
                if isinstance(outcome, Question):
                    return outcome
                reason = outcome.reason
        return Rejection(reason=reason)

    async def long_question(self, document: Document, section: Section, seed: int) -> Written:
        """A small model cannot write an essay question, so it is made from the title and the heading."""
        source = read_source(document, section, self._language)
        if source.topic.is_foreign:
            return Rejection(reason=OTHER_LANGUAGE)
        wordings = self._rules.essay_questions(source.topic, section.heading, source.is_opening)
        if not wordings:
            return Rejection(reason="nothing_to_ask")
        prose = [paragraph for paragraph in source.section_paragraphs if self._rules.is_prose(paragraph)]
        if sum(len(self._language.text.sentences(paragraph)) for paragraph in prose) < ESSAY_SENTENCES:
            return Rejection(reason="answer_too_short")
        return Question(text=random.Random(seed).choice(wordings), gold=["\n\n".join(source.section_paragraphs)])

    async def _ask(self, batch: list[Candidate]) -> list[str]:
        if self._questioner is None:
            return [candidate.question for candidate in batch]
        return await self._questioner.ask([Blank(each.statement, each.answer.text, each.opening) for each in batch])

    async def _checked(self, asked: str, candidate: Candidate, source: PlainSource) -> Question | Rejection:
        """The checks run from the cheapest to the dearest."""
        rules, topic, answer = self._rules, source.topic, candidate.answer.text
        if reason := rules.drift(asked, candidate, topic):
            return Rejection(reason=reason)
        question = rules.placed(asked, topic, source.heading_over(candidate.sentence))
        if reason := rules.flaw(question, answer, topic):
            return Rejection(reason=reason)
        if rules.has_rival(asked, candidate, topic, source.document_paragraphs):
            return Rejection(reason="no_single_answer")
        passage = "\n".join([topic.title, *source.section_paragraphs])
        if self._questioner and not await self._questioner.gives_back(asked, answer, passage):
            return Rejection(reason="answer_not_found")
        gold = rules.gold(question, answer, source.document_paragraphs)
        return Question(text=question, gold=gold, kind=candidate.kind, evidence=candidate.sentence)
