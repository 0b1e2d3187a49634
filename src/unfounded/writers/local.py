"""The local writer: rules pick an answer, they or a small model ask for it, and a second model must find it again.

In a language that has no such models, the rules write the question too.
"""

import random
from dataclasses import replace

from unfounded.corpus import Document, Section
from unfounded.judging.steps.span_questions import Blank, Questioner
from unfounded.languages import Language
from unfounded.languages.rules.questions import Candidate
from unfounded.writers.base import ESSAY_SENTENCES, OTHER_LANGUAGE, ClosedBook, Question, Rejection, Writer, Written
from unfounded.writers.source import PlainSource, read_source
from unfounded.writers.vetting import Vetter

_VERSION = "2"  # raise it when a change in the rules changes the questions
_BATCH = 4  # costs about twice as much as one question
_CLOSED_BOOK_BATCH = 2  # the order of the candidates matters there, and few after the first are used
_BATCHES = 2
_HARD_BINS = range(3)
_DOCUMENTS_OF_A_LARGE_CORPUS = 1_000  # a smaller one has no details to spare
_OPENING_CHARACTERS = 2_000
_SECTIONS_WITHOUT_DATES = 0.5  # many sections offer nothing else, and a benchmark of dates alone measures little


class LocalWriter(Writer):
    def __init__(self, language: Language, questioner: Questioner | None = None, vetter: Vetter | None = None) -> None:
        super().__init__(language)
        self._questioner = questioner or (Questioner(language) if self._rules.writer_checkpoint else None)
        self._vetter = vetter or Vetter(language)

    @property
    def signature(self) -> dict[str, str]:
        generator = self._questioner.signature if self._questioner else {"generator": "rules"}
        return {"name": self.name, "version": _VERSION, **generator}

    async def short_question(
        self, document: Document, section: Section, seed: int, closed_book: ClosedBook | None = None
    ) -> Written:
        source = read_source(document, section, self._language)
        if source.topic.is_foreign:
            return Rejection(reason=OTHER_LANGUAGE)
        chance = random.Random(seed)
        candidates = self._rules.candidates(source.topic, source.section_paragraphs)
        if closed_book:
            candidates = self._fit_for(closed_book, candidates, document, source)
        elif len(document.sections) > 1 and chance.random() < _SECTIONS_WITHOUT_DATES:
            candidates = [candidate for candidate in candidates if candidate.answer_type != "date"]
        # A random order in which the promising ones tend to come first.
        untried = sorted(candidates, key=lambda candidate: chance.expovariate(candidate.promise))
        if closed_book:
            untried.sort(key=lambda candidate: closed_book.wanted.index(candidate.answer_type))
        reason = "nothing_to_ask"
        size = _CLOSED_BOOK_BATCH if closed_book else _BATCH
        for start in range(0, min(len(untried), size * _BATCHES), size):
            batch = untried[start : start + size]
            for candidate, asked in zip(batch, await self._ask(batch), strict=True):
                outcome = await self._checked(asked, candidate, source, closed_book)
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

    def _fit_for(
        self, closed_book: ClosedBook, candidates: list[Candidate], document: Document, source: PlainSource
    ) -> list[Candidate]:
        """In the hard bins, a large corpus is asked only for details: what an article says once, past its opening."""
        is_manual, is_large = source.topic.is_manual, closed_book.corpus.about.documents >= _DOCUMENTS_OF_A_LARGE_CORPUS
        if is_manual and is_large and document.categories:
            return []  # an encyclopedia's article that only reads like a guide
        fit = [each for each in candidates if each.answer_type in closed_book.wanted]
        if not is_manual:
            worded = (replace(each, question=each.question or each.closed_question) for each in fit)
            fit = [each for each in worded if each.question and not self._rules.may_change(each)]
        if "date" not in closed_book.wanted:  # places of birth are as plentiful as dates, and are rationed with them
            fit = [each for each in fit if not (each.is_vital and each.answer_type == "place")]
        if document.difficulty not in _HARD_BINS or not is_large:
            return fit
        opening = document.text[:_OPENING_CHARACTERS].partition("\n#")[0] if len(document.sections) > 1 else ""
        details = (each for each in fit if not (each.is_vital or each.kind == "year" or each.answer.text in opening))
        return [each for each in details if document.text.count(each.answer.text) <= 1]

    async def _ask(self, batch: list[Candidate]) -> list[str]:
        blanks = [Blank(each.statement, each.answer.text, each.opening) for each in batch if not each.question]
        written = iter(await self._questioner.ask(blanks) if self._questioner and blanks else ())
        return [each.question or next(written, "") for each in batch]

    async def _checked(
        self, asked: str, candidate: Candidate, source: PlainSource, closed_book: ClosedBook | None
    ) -> Question | Rejection:
        """The checks run from the cheapest to the dearest."""
        rules, topic, answer = self._rules, source.topic, candidate.answer.text
        if reason := rules.drift(asked, candidate, topic):
            return Rejection(reason=reason)
        question = rules.placed(asked, topic, source.heading_over(candidate.sentence))
        if reason := rules.flaw(question, answer, topic):
            return Rejection(reason=reason)
        if rules.has_rival(asked, candidate, topic, source.document_paragraphs):
            return Rejection(reason="no_single_answer")
        if closed_book:
            account = f"{topic.title}: {source.around(candidate.sentence)}"
            if reason := await self._vetter.fault(asked, answer, account, closed_book.corpus):
                return Rejection(reason=reason)
        elif self._questioner:
            passage = "\n".join([topic.title, *source.section_paragraphs])
            if not await self._questioner.gives_back(asked, answer, passage):
                return Rejection(reason="answer_not_found")
        gold = rules.gold(question, answer, source.document_paragraphs)
        return Question(
            text=question,
            gold=gold,
            kind=candidate.kind,
            evidence=candidate.sentence,
            answer_type=candidate.answer_type,
        )
