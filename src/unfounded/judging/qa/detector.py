"""Question answering, after QAGS (Wang et al., 2020) and QAFactEval (Fabbri et al., 2022)."""

import asyncio
from statistics import fmean
from typing import Any

from unfounded.encoders.runtime import thread_count
from unfounded.errors import InputError
from unfounded.judging.detector import Detector, DetectorOptions
from unfounded.judging.qa.quiz import Exchange, LocalQuiz, Quiz
from unfounded.judging.qa.quiz_llm import LlmQuiz
from unfounded.judging.steps import results, subchecks
from unfounded.judging.steps.scores import DEFAULT_THRESHOLD, rounded
from unfounded.judging.steps.subchecks import Subcheck
from unfounded.judging.verifier.verify import LocalVerifier
from unfounded.records import CheckResult, Failure, Row


class QaDetector(Detector):
    """`details.qa_score` is the papers' figure: the mean over the questions.

    One wrong answer among many would vanish in that, so `risk` takes each statement's worst doubt, and lies half-way
    between their mean and their maximum.
    """

    def __init__(self, options: DetectorOptions) -> None:
        self._language = options.language
        self._quiz = _choose_quiz(options)
        self.threshold = DEFAULT_THRESHOLD if options.threshold is None else options.threshold
        self.concurrency = options.judge.concurrency if options.judge else 2 * thread_count()

    @property
    def signature(self) -> dict[str, Any]:
        return {"method": "qa", "language": self._language.code, **self._quiz.signature, "threshold": self.threshold}

    async def check(self, row: Row) -> CheckResult:
        if empty := results.empty(row):
            return empty
        cases = await asyncio.to_thread(subchecks.prepare, row, self._language)
        quizzes = await self._quiz.examine(cases)
        if isinstance(quizzes, Failure):
            return CheckResult.failed(row.id, quizzes)
        tested = [list(map(_subcheck, quiz.exchanges)) for quiz in quizzes]
        worst = subchecks.worst_doubts(tested)
        result = await asyncio.to_thread(
            subchecks.conclude,
            row,
            list(zip(cases, tested, strict=True)),
            declines=any(quiz.declines for quiz in quizzes),
            risk=(fmean(worst) + max(worst)) / 2 if worst else 0.0,
            threshold=self.threshold,
            listed_as="questions",
            describe_passed=True,
        )
        score = rounded(1 - fmean(subcheck.doubt for own in tested for subcheck in own)) if worst else None
        return result.model_copy(update={"details": {"qa_score": score, **result.details}})


def _choose_quiz(options: DetectorOptions) -> Quiz:
    language = options.language
    if options.escalate:
        raise InputError("--escalate works only with --method llm. For qa, use --judge alone.")
    if options.judge and options.checkpoint:
        raise InputError("With --method qa, a --judge does all the work. Leave out --checkpoint.")
    if options.judge:
        return LlmQuiz(options.judge, language)
    if language.quiz_checkpoint is None:
        raise InputError(f"The qa method has no local models for {language.name}. Add a chat model with --judge MODEL.")
    return LocalQuiz(language, language.quiz_checkpoint, LocalVerifier(options))


def _subcheck(exchange: Exchange) -> Subcheck:
    question, said, found, doubt = exchange
    answer = "unanswerable" if found is None else f'"{found}"'
    return Subcheck(
        blamed=[said],
        doubt=doubt,
        fault="unsupported" if found is None else "contradicted",
        description=f'{question} Response: "{said.text}". Source: {answer}.',
        fields={"question": question, "response_answer": said.text, "source_answer": found},
    )
