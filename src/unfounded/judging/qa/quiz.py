"""`--method qa`, a quiz on each statement: its own words are the answers, and the source must give the same ones."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

from unfounded.encoders.qa import Answer, load_reader
from unfounded.encoders.runtime import in_worker
from unfounded.judging.steps.cases import Case
from unfounded.judging.steps.scores import shifted
from unfounded.judging.verifier.verify import Finding, LocalVerifier
from unfounded.languages import Language
from unfounded.languages.rules.text import Piece
from unfounded.loop import gather
from unfounded.records import Failure

_QUESTIONS = 3  # for a statement
_SUSPECTED = 0.6  # beside the likeliest word
_LEAST_OVERLAP = 0.5
_LIKELY = 0.5
_WEIGHT_OF_AN_ANSWER = 1.0  # in log-odds; set, not fitted
_BLAME_IF_SAME = 0.3
_LEAD = "... "  # put before a text, as the default reader takes an answer at the first token for none


class Exchange(NamedTuple):
    """`said` is in the statement's hypothesis. `found` is the source's answer, or None where it has none."""

    question: str
    said: Piece
    found: str | None
    doubt: float


class Quizzed(NamedTuple):
    """A statement with no exchanges asserts nothing."""

    exchanges: list[Exchange]
    declines: bool


class Quiz(ABC):
    @property
    @abstractmethod
    def signature(self) -> dict[str, Any]: ...

    @abstractmethod
    async def examine(self, cases: Sequence[Case]) -> list[Quizzed] | Failure:
        """For each of a row's cases."""


class LocalQuiz(Quiz):
    """Rules ask and an extractive reader answers.

    The reader often picks another right answer, or a wrong one, so differing words are not yet a mismatch. Whether the
    response's answer means what the source says is for the verifier, which reads it in its sentence.
    """

    def __init__(self, language: Language, reader: str, verifier: LocalVerifier) -> None:
        self._language = language
        self._reader = load_reader(reader)
        self._verifier = verifier

    @property
    def signature(self) -> dict[str, Any]:
        reader = self._reader.checkpoint
        return {**self._verifier.signature, "reader": reader.name, "reader_hash": reader.fingerprint}

    async def examine(self, cases: Sequence[Case]) -> list[Quizzed]:
        findings = await self._verifier.examine(cases)
        quizzes = await gather(in_worker(self._quiz, *pair) for pair in zip(cases, findings, strict=True))
        return [Quizzed(exchanges, finding.declines) for exchanges, finding in zip(quizzes, findings, strict=True)]

    def _quiz(self, case: Case, finding: Finding) -> list[Exchange]:
        if not self._verifier.asserts(finding):
            return []
        premise = case.selection.premise
        asked = [(question, said, self._read(question, premise)) for question, said in self._questions(finding)]
        if not asked:
            return [_yes_or_no(finding)]
        differs = [not self._is_same(said.text, answer.text, premise) for _, said, answer in asked]
        doubt = shifted(finding.doubt, _WEIGHT_OF_AN_ANSWER if any(differs) else -_WEIGHT_OF_AN_ANSWER)
        # A wrong word spoils the other questions of its statement too, so only the likeliest bears the whole doubt.
        blames = [
            finding.blame_on(said) * (1 if is_different else _BLAME_IF_SAME)
            for (_, said, _), is_different in zip(asked, differs, strict=True)
        ]
        exchanges = []
        for (question, said, answer), is_different, blame in zip(asked, differs, blames, strict=True):
            own = doubt * blame / max(blames) if blame < max(blames) else doubt
            # Where the same words are doubted, the source does not bear out what the question takes for granted.
            is_answered = answer.presence >= _LIKELY if is_different else own < _LIKELY
            exchanges.append(Exchange(question, said, answer.text if is_answered else None, own))
        return exchanges

    def _questions(self, finding: Finding) -> list[tuple[str, Piece]]:
        """Those that the statement itself answers as intended. What the verifier suspects is asked for first."""
        claim, rules = finding.statement.hypothesis, self._language.questions
        suspected = _SUSPECTED * max(doubt for _, doubt in finding.words)
        spans = sorted(rules.answer_spans(claim), key=lambda span: finding.blame_on(span) < suspected)
        kept = []
        for said in sorted(spans[:_QUESTIONS], key=lambda span: span.start):
            question = " ".join(rules.ask_for(claim, said).split())
            answer = self._read(question, claim)
            if answer.presence >= _LIKELY and self._overlap(said.text, answer.text) >= _LEAST_OVERLAP:
                kept.append((question, said))
        return kept

    def _read(self, question: str, text: str) -> Answer:
        answer = self._reader.answer(question, f"{_LEAD}{text}")
        return answer._replace(text=answer.text.removeprefix(_LEAD))

    def _is_same(self, said: str, found: str, premise: str) -> bool:
        """The reader may give only a part of what the evidence has, as "Parry" of "Hugh Parry"."""
        is_part = has_same_words(found, said, self._language) and has_same_words(said, premise, self._language)
        return is_part or has_same_words(said, found, self._language)

    def _overlap(self, first: str, second: str) -> float:
        """F1 over terms."""
        mine, theirs = (set(self._language.text.terms(text)) for text in (first, second))
        return 2 * len(mine & theirs) / max(len(mine) + len(theirs), 1)


def _yes_or_no(finding: Finding) -> Exchange:
    """The whole statement as a question, so that none passes untested."""
    claim, doubt = finding.statement.hypothesis, finding.doubt
    is_answered = finding.evidence and (doubt < _LIKELY or finding.fault == "contradicted")
    found = finding.evidence[0].text if is_answered else None
    question = f"{finding.statement.in_context().text.rstrip('.!?: ')}?"
    return Exchange(question, Piece(claim, 0, len(claim)), found, doubt)


def has_same_words(said: str, found: str, language: Language) -> bool:
    """Whether `found` has all that `said` has. A figure may be spelled otherwise, or be more exact."""
    figures, known = language.quantities.find(said), language.quantities.find(found)
    words = [
        word.text
        for word in language.text.words(said)
        if not any(figure.start < word.end and word.start < figure.end for figure in figures)
    ]
    terms = set(language.text.terms(" ".join(words)))
    has_figures = all(language.quantities.is_backed(figure, known) for figure in figures)
    return bool(figures or terms) and has_figures and terms <= set(language.text.terms(found))
