"""Adapters for other tools. Each module is named after the package that it needs, which you install yourself."""

from unfounded.errors import InputError
from unfounded.records import CheckResult
from unfounded.runs.rows.python_api import Checker

_NOTHING_CLAIMED = {"refused": "The response declines to answer.", "empty": "The response is empty."}


def require_source(checker: Checker, source: object, fix: str) -> None:
    """Without one every response would be flagged, and a mistake in the set-up would pass for a result."""
    if source is None and not checker.has_corpus:
        raise InputError(f"There is no source to check the response against. {fix}")


def explanation(result: CheckResult) -> str:
    """Why it passed, was flagged or could not be judged."""
    if result.error:
        return f"The response could not be judged: {result.error.message}"
    faults = [f"{claim.label}: {claim.text}" for claim in result.claims if claim.is_unfounded]
    return "\n".join(faults) or _NOTHING_CLAIMED.get(result.status, "The source backs every claim.")


def support(result: CheckResult) -> float:
    """The probability that nothing is unfounded. A failure is raised, so that it cannot pass for a score."""
    if result.risk is None:
        raise InputError(explanation(result))
    return round(1 - result.risk, 4)
