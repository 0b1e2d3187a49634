"""An Inspect scorer."""

from typing import Any

from inspect_ai.scorer import CORRECT, INCORRECT, Score, Scorer, Target, accuracy, scorer, stderr
from inspect_ai.solver import TaskState

from unfounded.integrations import explanation, require_source
from unfounded.runs.rows.python_api import Checker


@scorer(metrics=[accuracy(), stderr()])
def grounded(**options: Any) -> Scorer:
    """Correct if the `source` in the sample's metadata backs the whole answer. Anything but an answer is unscored.

    Inspect logs a scorer's arguments, so it takes those of a `Checker` and not one that is made.
    """
    checker = Checker(**options)

    async def score(state: TaskState, target: Target) -> Score:
        response, source = state.output.completion, state.metadata.get("source")
        require_source(checker, source, "Give the sample a source in its metadata.")
        result = await checker.check_async(response, source, question=state.input_text)
        if result.status != "ok":
            return Score.unscored(answer=response, explanation=result.error.message if result.error else result.status)
        return Score(
            value=INCORRECT if result.hallucinated else CORRECT,
            answer=response,
            explanation=explanation(result),
            metadata={"risk": result.risk, "spans": [span.text for span in result.spans]},
        )

    return score
