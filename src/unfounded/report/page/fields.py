"""The scores and the other fields of an item, in words. A plug-in's and a user's own keep their names."""

from collections.abc import Mapping
from typing import Any

from unfounded.results.records import Result
from unfounded.terminal import printable

_FIELD_CHARACTERS = 5_000
# Of a verdict. These repeat what a card shows elsewhere, or mean something only to a program.
_NOT_SHOWN = {
    *("outcome", "reason", "status", "hallucinated", "unsure", "reference_claims", "passages", "yardstick"),
    *("corpus_disagrees", "corpus_silent", "claims_escalated", "retrieval_fault_rate", "generation_fault_rate"),
}
_VERDICT_NAMES = {
    "first_invalid_step": "the reasoning first goes wrong at",
    "calibrated": "the risk is calibrated for this language",
    "requests": "requests to the judge",
    "escalated": "passed on to the chat judge",
    "source_split": "the judge read the source in parts",
    "source_cut": "only part of the source was compared",
    "unread": "not read",
    "questions": "questions that the response would answer",
    "skipped": "not measured",
    "missing": "confidence not measured",
    "follow_ups": "replies when asked how sure it is",
    "strict": "passes the official strict match",
    "lenient": "passes the official lenient match",
}
_ITEM_NAMES = {
    **dict.fromkeys(["question", "constraints", "examples", "evaluator"], ""),  # in the prompt, or only for a program
    "truncated": "cut off at the token limit",
    "max_tokens": "token limit",
    "cot": "asked to reason step by step",
    "unseen": "the document was not shown",
    "rivals": "wrong answers in the question",
    "mentions": "must mention",
    "record": "must have the fields",
}


def scores_and_fields(result: Result, verdict: Mapping[str, Any]) -> tuple[dict[str, float], dict[str, str]]:
    """`verdict` is what is left of the result's, once its claims are taken out."""
    flat: dict[str, Any] = {}
    for name, value in verdict.items():
        flat |= value if name in ("scores", "details") and isinstance(value, dict) else {name: value}
    if isinstance(step := flat.get("first_invalid_step"), dict):
        flat["first_invalid_step"] = f"“{(result.response or '')[step.get('start') : step.get('end')]}”"
    flat = {_VERDICT_NAMES.get(name, name): value for name, value in flat.items() if name not in _NOT_SHOWN}
    scores = {name: value for name, value in flat.items() if isinstance(value, float) and 0 <= value <= 1}
    about = result.model_dump(include={"title", "name", "difficulty", "control", "truncated"}, exclude_defaults=True)
    names = {} if result.benchmark in ("check", "rag") else _ITEM_NAMES  # a row's details are the user's columns
    fields = {name: value for name, value in flat.items() if name not in scores}
    fields |= {names.get(name, name): value for name, value in (about | result.details).items()}
    given = ((name, value) for name, value in fields.items() if name and value not in (None, "", [], {}))
    return scores, {printable(name): plain(value) for name, value in given}


def plain(value: object) -> str:
    """Any value in words. A mapping gets a line for each entry, and so does a list of anything but numbers."""
    return cut(_words(value, "\n"), _FIELD_CHARACTERS)


def cut(text: str, most: int) -> str:
    if len(text) > most:
        text = f"{text[:most]} [{len(text) - most:,} more characters in results.jsonl]"
    return printable(text)


def _words(value: object, joint: str) -> str:
    if isinstance(value, dict):
        given = ((name, part) for name, part in value.items() if part not in (None, [], {}))
        return joint.join(f"{str(name).replace('_', ' ')}: {_words(part, ', ')}" for name, part in given)
    if isinstance(value, list | tuple):
        joint = ", " if all(isinstance(part, int | float | None) for part in value) else joint
        return joint.join(_words(part, ", ") for part in value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value is None else str(value)
