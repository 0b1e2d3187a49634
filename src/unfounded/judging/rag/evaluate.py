"""One row's metrics, as RAGAS defines them, and the stage at which the row went wrong."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any, TypeVar

from unfounded.judging.rag.assessors import Assessor
from unfounded.judging.steps.scores import rounded
from unfounded.loop import gather
from unfounded.models.reasoning import answer_start
from unfounded.records import CheckResult, Failure, PassageUse, RagResult, RagRow, Row, Stage

Check = Callable[[Row], Awaitable[CheckResult]]
Value = TypeVar("Value")

_MOST_REFERENCES = 5
_OFF_TOPIC_BELOW = 0.25


class _FailedError(Exception):
    def __init__(self, failure: Failure) -> None:
        self.failure = failure


def answer_relevance(cosines: Sequence[float], evasive: Sequence[bool]) -> float:
    """The mean cosine of the guessed questions with the real one, or 0 if every guess calls the response evasive."""
    return 0.0 if all(evasive) else min(max(sum(cosines) / len(cosines), 0.0), 1.0)


def context_precision(useful: Sequence[bool]) -> float:
    """At each useful passage, the share of useful passages so far; then the mean of these."""
    ranks = [rank for rank, is_useful in enumerate(useful, 1) if is_useful]
    return sum(count / rank for count, rank in enumerate(ranks, 1)) / max(len(ranks), 1)


async def evaluate(row: RagRow, check: Check, assessor: Assessor) -> RagResult:
    """If any judgement fails, the row does: a metric over the rest would be a guess."""
    evaluation = _Evaluation(row, check, assessor)
    try:
        await evaluation.judge_response()  # first, as it tells whether the response declines
        await gather([evaluation.judge_relevance(), evaluation.judge_retrieval()])
    except _FailedError as error:
        return RagResult(id=row.id, status="error", error=error.failure)
    return evaluation.result()


class _Evaluation:
    def __init__(self, row: RagRow, check: Check, assessor: Assessor) -> None:
        self._row, self._check, self._assessor = row, check, assessor
        self._answer = (row.response or "")[answer_start(row.response or "") :]
        self._unanswered = CheckResult.unanswered(row.id, "refused") if row.refused else None
        self._scores: dict[str, float] = {}
        self._skipped: dict[str, str] = {}
        self._checked = self._unanswered
        self._recalled: CheckResult | None = None
        self._questions: list[str] = []
        self._uses: list[PassageUse] = []

    async def judge_response(self) -> None:
        if self._can("faithfulness", response=self._row.response, contexts=self._row.passages):
            self._checked = self._unanswered or await self._verified(self._row.response or "")
            self._unanswered = None if self._checked.status == "ok" else self._checked
            self._score_support("faithfulness", self._checked, "response")
        elif self._row.response is not None and not self._unanswered:
            checked = await self._verified(self._row.response)  # with no contexts, only its status means anything
            self._checked = self._unanswered = None if checked.status == "ok" else checked

    async def judge_relevance(self) -> None:
        row = self._row
        if not self._can("answer_relevance", question=row.question, response=row.response):
            return
        guesses = [] if self._unanswered else _unless_failed(await self._assessor.guess_questions(self._answer))
        self._questions = [guess.question for guess in guesses]
        cosines = await self._assessor.cosines(row.question or "", self._questions) if guesses else []
        self._scores["answer_relevance"] = answer_relevance(cosines, [guess.is_evasive for guess in guesses])

    async def judge_retrieval(self) -> None:
        row = self._row
        answer = None if self._unanswered else self._answer
        if self._can("context_recall", reference=row.references or None, contexts=row.passages):
            # Several references are each a right answer, so the one that was best retrieved counts.
            checked = await gather(map(self._verified, row.references[:_MOST_REFERENCES]))
            self._recalled, answer = max(
                zip(checked, row.references, strict=False),
                key=lambda pair: -1 if pair[0].faithfulness is None else pair[0].faithfulness,
            )
            self._score_support("context_recall", self._recalled, "reference")
        if row.question and row.passages:
            self._uses = _unless_failed(await self._assessor.weigh_passages(row.question, answer or "", row.passages))
        answers = {"reference or answer": answer or row.references or None}
        if self._can("context_precision", question=row.question, contexts=row.passages, **answers):
            self._scores["context_precision"] = context_precision([use.useful for use in self._uses])

    def result(self) -> RagResult:
        faults = {"retrieval": self._retrieval_fault(), "generation": self._generation_fault()}
        blame: Stage | None = "retrieval" if faults["retrieval"] else "generation" if faults["generation"] else None
        checked: dict[str, Any] = {"status": "ok"}
        if self._checked:
            checked = {name: getattr(self._checked, name) for name in ("status", "hallucinated", "claims", "spans")}
        return RagResult(
            id=self._row.id,
            **checked,
            **{name: rounded(score) for name, score in self._scores.items()},
            skipped=dict(sorted(self._skipped.items())),
            blame=blame,
            reason=" ".join(filter(None, faults.values())) or None,
            reference_claims=self._recalled.claims if self._recalled else [],
            passages=self._uses,
            questions=self._questions,
        )

    def _retrieval_fault(self) -> str | None:
        if self._row.passages == ():
            return "Nothing was retrieved."
        if (recall := self._scores.get("context_recall")) is not None:
            return None if recall == 1 else f"The passages lack {'part of ' * (recall > 0)}the reference answer."
        # A response that the passages back is better proof than any guess at their topic.
        is_backed = self._scores.get("faithfulness") == 1 and not self._is_off_topic()
        if self._uses and not is_backed and not any(use.on_topic for use in self._uses):
            return "No passage bears on the question."
        return None

    def _generation_fault(self) -> str | None:
        if self._checked and self._checked.status == "empty":
            return "The response is empty."
        if self._checked and self._checked.status == "refused":
            was_answerable = (self._uses or "context_recall" in self._scores) and not self._retrieval_fault()
            return "The response declines, though the passages bear on the question." if was_answerable else None
        if self._checked and self._checked.hallucinated:
            return "The response says what the passages do not."
        return "The response does not address the question." if self._is_off_topic() else None

    def _is_off_topic(self) -> bool:
        """Nobody can guess the question from an answer such as "1988"."""
        is_fragment = self._assessor.language.claims.is_fragment(self._answer)
        return self._scores.get("answer_relevance", 1) < _OFF_TOPIC_BELOW and not is_fragment

    def _can(self, metric: str, **inputs: object) -> bool:
        if missing := [name for name, value in inputs.items() if value is None]:
            self._skipped[metric] = f"no {' and no '.join(missing)}"
        return not missing

    async def _verified(self, text: str) -> CheckResult:
        row = self._row
        checked = await self._check(Row(id=row.id, response=text, passages=row.passages or (), question=row.question))
        return _unless_failed(checked.error or checked)

    def _score_support(self, metric: str, checked: CheckResult, role: str) -> None:
        if checked.faithfulness is None:
            state = {"refused": "is a refusal", "empty": "is empty"}.get(checked.status, "makes no claim")
            self._skipped[metric] = f"the {role} {state}"
        else:
            self._scores[metric] = checked.faithfulness


def _unless_failed(outcome: Value | Failure) -> Value:
    if isinstance(outcome, Failure):
        raise _FailedError(outcome)
    return outcome
