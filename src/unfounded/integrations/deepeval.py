"""A DeepEval metric."""

from typing import Any

from deepeval.metrics import BaseMetric
from deepeval.test_case import LLMTestCase

from unfounded.integrations import explanation, require_source, support
from unfounded.records import CheckResult
from unfounded.runs.rows.python_api import Checker


class GroundedMetric(BaseMetric):
    """Succeeds if the `retrieval_context`, or else the `context`, backs the `actual_output`. Its score is 1 - risk."""

    __name__ = "Grounded"
    score: float | None

    def __init__(self, checker: Checker | None = None) -> None:
        self.checker = checker or Checker()  # DeepEval copies a metric by its constructor's names
        self.threshold = round(1 - self.checker.signature["threshold"], 4)
        self.evaluation_model = "unfounded"

    def measure(self, test_case: LLMTestCase, *_: Any, **__: Any) -> float:
        return self._keep(self.checker.check(**self._asked(test_case)))

    async def a_measure(self, test_case: LLMTestCase, *_: Any, **__: Any) -> float:
        return self._keep(await self.checker.check_async(**self._asked(test_case)))

    def is_successful(self) -> bool:
        return bool(self.success) and self.error is None

    def _asked(self, case: LLMTestCase) -> dict[str, Any]:
        self.score, self.success = None, False
        found = case.context if case.retrieval_context is None else case.retrieval_context
        require_source(self.checker, found, "Give the test case a retrieval_context or a context.")
        source = found and [getattr(each, "context", each) for each in found]
        return {"response": case.actual_output, "source": source, "question": case.input}

    def _keep(self, result: CheckResult) -> float:
        self.reason = explanation(result)
        self.score = score = support(result)
        self.success = not result.hallucinated
        return score
