"""A LlamaIndex evaluator."""

from collections.abc import Sequence
from typing import Any

from llama_index.core.evaluation import BaseEvaluator, EvaluationResult

from unfounded.integrations import explanation, require_source, support
from unfounded.runs.rows.python_api import Checker


class GroundedEvaluator(BaseEvaluator):
    """Passes if the `contexts` back the `response`. Its score is 1 - risk."""

    def __init__(self, checker: Checker | None = None) -> None:
        self._checker = checker or Checker()

    async def aevaluate(
        self, query: str | None = None, response: str | None = None, contexts: Sequence[str] | None = None, **_: Any
    ) -> EvaluationResult:
        require_source(self._checker, contexts, "Give the contexts, or use evaluate_response.")
        result = await self._checker.check_async(response, contexts, question=query)
        asked = {"query": query, "response": response, "contexts": contexts}
        if result.error:
            return EvaluationResult(**asked, invalid_result=True, invalid_reason=explanation(result))
        passing = not result.hallucinated
        return EvaluationResult(**asked, passing=passing, score=support(result), feedback=explanation(result))

    def _get_prompts(self) -> dict[str, Any]:
        return {}

    def _update_prompts(self, prompts: dict[str, Any]) -> None:
        """It has none."""
