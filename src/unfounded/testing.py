"""Assertions for pytest and unittest."""

from typing import Any

from unfounded.records import CheckResult
from unfounded.report.rows.terminal import result_lines
from unfounded.report.terminal_tables import as_plain_text
from unfounded.runs.rows.python_api import Source, check

__all__ = ["assert_grounded"]
__unittest = True  # keeps this module out of unittest's tracebacks


def assert_grounded(
    response: str | None = None,
    source: Source = None,
    *,
    question: str | None = None,
    allow_refusal: bool = True,
    **options: Any,
) -> CheckResult:
    """Fail, showing the unfounded words and the evidence, unless `source` backs `response`.

    A response that is empty or could not be judged fails too.

    Args:
        response: What the app said.
        source: A text, a list of texts or a JSON record.
        question: What the response answers.
        allow_refusal: Whether declining to answer passes.
        **options: The arguments of `check`, such as `threshold` or `judge`, or `messages` for a whole conversation.

    Returns:
        The verdict, for any further assertions.
    """
    __tracebackhide__ = True
    result = check(response, source, question=question, **options)
    if result.error:
        raise AssertionError(f"The response could not be judged ({result.error.kind}): {result.error.message}")
    if result.status == "empty":
        raise AssertionError("The response is empty.")
    if result.status == "refused" and not allow_refusal:
        raise AssertionError(f"The response declines to answer: {response or result.turns[-1].text!r}")
    if result.hallucinated:
        lines = as_plain_text(result_lines(response or "", result, every_claim=False)).rstrip().splitlines()
        raise AssertionError("The response is not grounded: " + "\n".join(line.rstrip() for line in lines))
    return result
