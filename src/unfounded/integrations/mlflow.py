"""An MLflow scorer."""

from typing import Any

from mlflow.entities import Feedback
from mlflow.genai.scorers import Scorer, scorer
from mlflow.genai.utils.trace_utils import parse_outputs_to_str

from unfounded.integrations import explanation, require_source, support
from unfounded.runs.rows.python_api import Checker


def grounded(checker: Checker | None = None) -> Scorer:
    """True if what the trace's retrievers found, or else the input `context`, backs the output."""
    own = checker or Checker()

    def score(inputs: dict[str, Any] | None = None, outputs: Any = None, trace: Any = None) -> Feedback:
        given, searches = inputs or {}, trace.search_spans(span_type="RETRIEVER") if trace else []
        source = [each for span in searches for each in span.outputs or []] if searches else given.get("context")
        require_source(own, source, "Trace the retriever as a RETRIEVER span, or give an input called context.")
        response = None if outputs is None else parse_outputs_to_str(outputs)
        result = own.check(response, source, question=given.get("question", given.get("query")))
        return Feedback(
            value=not result.hallucinated, rationale=explanation(result), metadata={"score": support(result)}
        )

    return scorer(score, name="grounded")
