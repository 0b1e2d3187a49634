"""A chat model as the writer, after HalluLens (arXiv 2504.17550): ask, answer from the section, filter by length."""

import random
from dataclasses import replace
from typing import TypeVar

from pydantic import BaseModel

from unfounded.corpus import Document, Section
from unfounded.judging.judge.llm import LlmJudge
from unfounded.judging.steps.ask import RETRY_TEMPLATE, ask_json, quoted
from unfounded.judging.steps.quotes import Quotable
from unfounded.languages.rules.questions import ANSWER_TYPES
from unfounded.models import Model, Sampling
from unfounded.records import Failure
from unfounded.writers.base import ESSAY_SENTENCES, ClosedBook, Question, Rejection, Writer, Written
from unfounded.writers.source import read_source
from unfounded.writers.vetting import other_accounts

_Reply = TypeVar("_Reply", bound=BaseModel)

_VERSION = "3"  # raise it when a change in the filters changes the questions
_TEMPLATES = ("writer_question", "writer_answer", "writer_essay_question", "writer_essay_answer", "judge_refusal")
_ASKING = Sampling(temperature=0.7, top_p=0.9, max_tokens=1024)
_ANSWERING = Sampling(temperature=0, top_p=1, max_tokens=1024)
_LONGEST_ANSWER_WORDS = 10
_SEEDS = 2**31  # what every provider accepts


class _Asked(BaseModel):
    question: str | None


class _Answered(BaseModel):
    answer: str | int | float | None


class _AnsweredShortly(_Answered):
    only_answer: bool = True
    type: str | None = None
    lasting: bool = True
    disputed: bool = False


class _AnsweredAcross(_AnsweredShortly):
    """From a document in another language. `answer` is in the document's, so that it can be looked for there."""

    translation: str | int | float | None = None


class LlmWriter(Writer):
    model: Model

    @property
    def signature(self) -> dict[str, str]:
        prompts = self._language.prompt_hash(*_TEMPLATES, RETRY_TEMPLATE)
        return {"name": self.name, "version": _VERSION, "prompts": prompts}

    async def short_question(
        self, document: Document, section: Section, seed: int, closed_book: ClosedBook | None = None
    ) -> Written:
        source = read_source(document, section, self._language)
        preferred = random.Random(seed).sample(ANSWER_TYPES, 2)
        question = await self._question("writer_question", document, section, seed, preferred=preferred)
        if not isinstance(question, str):
            return question
        if reason := self._rules.dependence(question, source.topic):  # found now, it saves the second call
            return Rejection(reason=reason)

        reply_type = _AnsweredAcross if source.topic.is_foreign else _AnsweredShortly
        accounts = other_accounts(question, "", closed_book.corpus, self._language, section.text) if closed_book else []
        elsewhere = quoted("\n".join(accounts))
        reply = await self._ask(
            "writer_answer", reply_type, _ANSWERING, document, section, question, elsewhere=elsewhere
        )
        if isinstance(reply, Failure):
            return reply
        answer = self._rules.bare_answer(_text(reply.answer))
        if self._rules.is_no_answer(answer):
            return Rejection(reason="unanswerable")
        translations = [self._rules.bare_answer(_text(reply.translation))] if isinstance(reply, _AnsweredAcross) else []
        if not all(translations):
            return Rejection(reason="not_translated")
        spoken = next(iter(translations), answer)
        if len(spoken.split()) > self._language.lengths.words(_LONGEST_ANSWER_WORDS):
            return Rejection(reason="answer_too_long")
        if not reply.only_answer:
            return Rejection(reason="no_single_answer")
        if closed_book and not (reply.lasting or source.topic.is_manual):
            return Rejection(reason="changes_with_time")
        if accounts and reply.disputed:
            return Rejection(reason="disputed")
        if reason := self._rules.flaw(question, spoken, source.topic):
            return Rejection(reason=reason)
        if not self._is_in_source(answer, shown := f"{document.title}\n{section.heading}\n{section.text}"):
            return Rejection(reason="answer_not_found")
        is_copied = self._language.quantities.find(answer) or Quotable(shown).find(answer)
        if not is_copied and (declined := await self._declined(question, answer)):
            return declined
        gold = self._rules.gold(question, answer, source.document_paragraphs)
        answer_type = next((each for each in ANSWER_TYPES if each == reply.type), None)
        return Question(text=question, gold=list(dict.fromkeys(gold + translations)), answer_type=answer_type)

    async def long_question(self, document: Document, section: Section, seed: int) -> Written:
        topic = read_source(document, section, self._language).topic
        question = await self._question("writer_essay_question", document, section, seed)
        if not isinstance(question, str):
            return question
        if reason := self._rules.dependence(question, topic):
            return Rejection(reason=reason)

        reply = await self._ask("writer_essay_answer", _Answered, _ANSWERING, document, section, question)
        if isinstance(reply, Failure):
            return reply
        answer = _text(reply.answer)
        sentences = self._language.text.sentences(answer)
        if not sentences or self._rules.is_no_answer(sentences[0].text):
            return Rejection(reason="unanswerable")
        # As in the protocol, a semicolon also ends a sentence.
        if sum(bool(part.strip()) for sentence in sentences for part in sentence.text.split(";")) < ESSAY_SENTENCES:
            return Rejection(reason="answer_too_short")
        opening = sentences[0].text
        is_on_topic = topic.is_foreign or self._is_in_source(opening, f"{question}\n{section.text}")
        if not is_on_topic and (declined := await self._declined(question, opening)):
            return declined
        return Question(text=question, gold=[answer])

    async def _declined(self, question: str, answer: str) -> Rejection | Failure | None:
        """A model that was to write null may say so in words of its own. It is asked, as a judge, whether it did."""
        refuses = await LlmJudge(self._language, self.model).refuses(question, answer)
        return Rejection(reason="unanswerable") if refuses is True else refuses or None

    async def _question(
        self, template: str, document: Document, section: Section, seed: int, **more: object
    ) -> str | Rejection | Failure:
        reply = await self._ask(template, _Asked, replace(_ASKING, seed=seed % _SEEDS), document, section, "", **more)
        if isinstance(reply, Failure):
            return reply
        question = " ".join(_text(reply.question).split())
        return Rejection(reason="nothing_to_ask") if self._rules.is_no_answer(question) else question

    async def _ask(
        self,
        template: str,
        reply_type: type[_Reply],
        sampling: Sampling,
        document: Document,
        section: Section,
        question: str = "",
        **more: object,
    ) -> _Reply | Failure:
        texts = {"title": document.title, "heading": section.heading, "section": section.text, "question": question}
        values = {name: quoted(text) for name, text in texts.items()}
        prompt = self._language.prompt(template, is_foreign=reply_type is _AnsweredAcross, **values, **more)
        # A provider may ignore or refuse the seed; `repeat` still keeps the stored calls of two seeds apart.
        return await ask_json(
            self.model, prompt, reply_type, sampling=sampling, language=self._language, repeat=sampling.seed or 0
        )

    def _is_in_source(self, answer: str, source: str) -> bool:
        """Whether the answer comes from the section, not from the model's memory: every figure, and half the words."""
        quantities, text = self._language.quantities, self._language.text
        stated, known = quantities.find(answer), quantities.find(source)
        if not all(quantities.is_backed(quantity, known) for quantity in stated):
            return False
        for quantity in reversed(stated):
            answer = f"{answer[: quantity.start]} {answer[quantity.end :]}"
        terms = set(text.terms(answer))
        return 2 * len(terms & set(text.terms(source))) >= len(terms)


def _text(value: str | float | None) -> str:
    return "" if value is None else str(value).strip()
