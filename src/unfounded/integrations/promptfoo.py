"""A promptfoo assertion, of the type `python`."""

from typing import Any

from unfounded.integrations import explanation, require_source, support
from unfounded.runs.rows.python_api import Checker


def get_assert(output: str, context: dict[str, Any]) -> dict[str, Any]:
    """Passes if the variable `context` backs the output. The assertion's `config` has the arguments of `Checker`."""
    variables = context.get("vars") or {}
    with Checker(**context.get("config") or {}) as checker:
        require_source(checker, variables.get("context"), "Give the test a variable called context.")
        result = checker.check(output, variables.get("context"), question=variables.get("query"))
    return {"pass": not result.hallucinated, "score": support(result), "reason": explanation(result)}
