"""ANAH's three steps for each sentence: is there a fact, which of the document's words bear on it, do they agree."""

import asyncio
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, Literal, TypeVar

from pydantic import Field

from unfounded.benchmarks.anah.prompt_file import PromptFile, Step
from unfounded.judging import Detector
from unfounded.judging.source.index import SourceIndex
from unfounded.judging.steps.ask import SAMPLING, quoted
from unfounded.judging.steps.quotes import Quotable
from unfounded.judging.steps.statement import Statement
from unfounded.judging.verifier.answer import read_answer
from unfounded.languages import Language
from unfounded.loop import gather
from unfounded.models import Message, Model
from unfounded.records import Failure, Label, Record, Row

Kind = Literal["no_fact", "none", "contradictory", "unverifiable"]
Meaning = TypeVar("Meaning")

_KINDS: dict[Label, Kind] = {
    "no_claim": "no_fact",
    "supported": "none",
    "contradicted": "contradictory",
    "unsupported": "unverifiable",
}

# The vocabulary of the ANAH-v2 model (opencompass/anah-v2), which has a Chinese form of each tag.
_HAS_FACT = {"有事实": True, "无事实": False, "No Fact": False, "Facts Present": True, "No Facts": False}
_VERDICTS: dict[str, Kind] = {
    "无幻觉": "none",
    "矛盾": "contradictory",
    "无法验证": "unverifiable",
    "No Hallucination": "none",
    "Contradictory": "contradictory",
    "Unverifiable": "unverifiable",
}
_NO_REFERENCE = re.compile(r"no\s*reference\s*information|无参考信息", re.IGNORECASE)
_SEPARATOR = "<SEP>"
_RETRY_TEMPLATE = "anah_again"


class Annotation(Record):
    """One sentence of an answer. `kind` is its kind of hallucination, and `fragments` are words of the document."""

    text: str
    start: int
    end: int
    kind: Kind
    fragments: list[str] = Field(default_factory=list)


class Annotator(ABC):
    @property
    @abstractmethod
    def signature(self) -> dict[str, Any]: ...

    @abstractmethod
    async def annotate(self, question: str, document: str, answer: str) -> list[Annotation] | Failure:
        """Every sentence or none: a rate over some of them would be a guess."""


class DetectorAnnotator(Annotator):
    """The judge's detector takes the same three steps, for all sentences at once."""

    def __init__(self, language: Language, detector: Detector) -> None:
        self._language = language
        self._detector = detector

    @property
    def signature(self) -> dict[str, Any]:
        return self._detector.signature

    async def annotate(self, question: str, document: str, answer: str) -> list[Annotation] | Failure:
        result = await self._detector.check(Row(response=answer, passages=(document,), question=question))
        if result.error:
            return result.error
        if result.status != "ok":
            return [_annotated(sentence, "no_fact") for sentence in read_answer(answer, self._language)]
        return [
            Annotation(
                text=claim.text,
                start=claim.start,
                end=claim.end,
                kind=_KINDS[claim.label],
                fragments=[evidence.text for evidence in claim.evidence],
            )
            for claim in result.claims
        ]


class AnahV2Annotator(Annotator):
    """One conversation of up to three turns for each sentence, in the words of ANAH-v2's own prompt file."""

    def __init__(self, model: Model, language: Language, prompt_file: PromptFile) -> None:
        self._model = model
        self._language = language
        self._prompt_file = prompt_file

    @property
    def signature(self) -> dict[str, Any]:
        return {"prompts": self._prompt_file.fingerprint}

    async def annotate(self, question: str, document: str, answer: str) -> list[Annotation] | Failure:
        sentences = read_answer(answer, self._language)
        source = await asyncio.to_thread(_Document, document, self._language)
        outcomes = await gather(self._annotate(question, sentence, source) for sentence in sentences)
        failures = [outcome for outcome in outcomes if isinstance(outcome, Failure)]
        return failures[0] if failures else [outcome for outcome in outcomes if isinstance(outcome, Annotation)]

    async def _annotate(self, question: str, sentence: Statement, document: "_Document") -> Annotation | Failure:
        turns: list[Message] = []

        def prompt(step: Step, reference: str = "") -> str:
            texts = {"question": quoted(question), "sentence": quoted(sentence.text), "reference": reference}
            return self._prompt_file.prompt(step, language=self._language.code, **texts)

        has_fact = await self._choose(turns, prompt("fact"), _HAS_FACT)
        if isinstance(has_fact, Failure):
            return has_fact
        if not has_fact:
            return _annotated(sentence, "no_fact")

        copied = await self._say(turns, prompt("reference", quoted(document.text)))
        if isinstance(copied, Failure):
            return copied
        if _NO_REFERENCE.search(copied):
            return _annotated(sentence, "unverifiable")
        if not (fragments := document.fragments(copied)):
            return self._unreadable("fragments of the document", copied)

        kind = await self._choose(turns, prompt("verdict", f" {_SEPARATOR} ".join(map(quoted, fragments))), _VERDICTS)
        return kind if isinstance(kind, Failure) else _annotated(sentence, kind, *fragments)

    async def _choose(self, turns: list[Message], prompt: str, tags: Mapping[str, Meaning]) -> Meaning | Failure:
        offered = sorted({meaning: f"<{tag}>" for tag, meaning in tags.items()}.values())  # the last for each meaning
        for asked in (prompt, self._language.prompt(_RETRY_TEMPLATE, tags=offered)):
            reply = await self._say(turns, asked)
            if isinstance(reply, Failure):
                return reply
            if (meaning := read_tag(reply, tags)) is not None:
                return meaning
        return self._unreadable(" or ".join(offered), turns[-1].content)

    async def _say(self, turns: list[Message], prompt: str) -> str | Failure:
        turns.append(Message("user", prompt))
        reply = await self._model.ask(list(turns), SAMPLING)
        turns.append(Message("assistant", reply.text))
        return reply.failure or reply.text

    def _unreadable(self, wanted: str, reply: str) -> Failure:
        return Failure(kind="unreadable", message=f"{self._model.name} did not reply with {wanted}: {reply[:120]!r}")


class _Document:
    def __init__(self, text: str, language: Language) -> None:
        self.text = text
        self._quotable = Quotable(text)
        self._index = SourceIndex([text], language)

    def fragments(self, copied: str) -> list[str]:
        """The document's own words for each fragment, so that one which the judge misquotes cannot back a sentence."""
        found: list[str] = []
        for fragment in filter(str.strip, copied.split(_SEPARATOR)):
            exact = [self.text[start:end] for start, end in self._quotable.find(fragment)]
            found += exact or [evidence.text for evidence in self._index.choose(fragment)]
        return list(dict.fromkeys(found))


def read_tag(reply: str, tags: Mapping[str, Meaning]) -> Meaning | None:
    """A last line that is only a tag, with or without its brackets; else the one tag that the reply has in brackets."""
    meanings = {_bare(tag): meaning for tag, meaning in tags.items()}
    last_words = _bare(reply.strip().rpartition("\n")[2].rpartition(":")[2])
    if last_words in meanings:
        return meanings[last_words]
    named = {meanings[tag] for tag in map(_bare, re.findall(r"<([^<>]{1,40})>", reply)) if tag in meanings}
    return named.pop() if len(named) == 1 else None


def _bare(tag: str) -> str:
    return "".join(filter(str.isalpha, tag)).casefold()


def _annotated(sentence: Statement, kind: Kind, *fragments: str) -> Annotation:
    return Annotation(text=sentence.text, start=sentence.start, end=sentence.end, kind=kind, fragments=list(fragments))
