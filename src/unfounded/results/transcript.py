"""A checked conversation as one text, so that whatever shows a response shows every turn."""

from collections.abc import Mapping
from typing import Any

from unfounded.records import Turn
from unfounded.results.records import Result


def all_claims(verdict: Mapping[str, Any]) -> list[Any]:
    """Those of every turn, or of the one response."""
    return [claim for turn in verdict.get("turns") or [verdict] for claim in turn.get("claims", [])]


def claim_text(claim: Mapping[str, Any]) -> str:
    """An argument's value says little without its path."""
    return str(claim["statement" if "path" in claim else "text"])


def has_several_turns(result: Result) -> bool:
    """Or else one that is a tool call. A lone reply reads best as any other response does."""
    turns = (result.verdict or {}).get("turns") if result.benchmark == "check" else None
    return bool(turns and (len(turns) > 1 or turns[0]["tool"] is not None))


def as_transcript(result: Result) -> Result:
    """With all turns as its response, their claims and spans placed in that, and the flagged turns as its reason."""
    verdict = dict(result.verdict or {})
    if result.benchmark != "check" or not (turns := list(map(Turn.model_validate, verdict.pop("turns", ())))):
        return result
    if not has_several_turns(result):
        return result.model_copy(update={"verdict": verdict})
    lines: list[str] = []
    verdict |= {"claims": [], "spans": [], "faithfulness": None}
    length = 0
    for turn in turns:
        lead = f"User: {turn.asked}\n" * bool(turn.asked) + (
            "Assistant: " if turn.tool is None else f"Call {turn.tool}: "
        )
        shift = length + len(lead)
        for name, parts in (("claims", turn.claims), ("spans", turn.spans)):
            verdict[name] += [
                each.model_dump() | {"start": each.start + shift, "end": each.end + shift} for each in parts
            ]
        lines.append(lead + turn.text)
        length += len(lines[-1]) + 1
    if flagged := [turn.title for turn in turns if turn.hallucinated]:
        verdict["reason"] = f"Flagged: {'; '.join(dict.fromkeys(flagged))}"
    return result.model_copy(update={"prompt": "", "response": "\n".join(lines), "verdict": verdict})
