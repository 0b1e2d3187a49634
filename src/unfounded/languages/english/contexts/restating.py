"""A short statement in other words: another verb, the answer in another place, or a year that must be worked out."""

import random
import re

from unfounded.languages.patterns import comma_list

_SYNONYMS = dict(
    pair.split(">")
    for pair in comma_list(
        """was born>came into the world, died>passed away, founded>established, established>founded, built>constructed,
        constructed>built, began>commenced, started>began, ended>came to an end, completed>finished, married>wed,
        moved to>relocated to, occurred>took place, took place>occurred, purchased>bought, bought>purchased,
        was released>came out, was published>appeared in print, was appointed>was named,
        was named after>takes its name from, was named for>takes its name from, is located>lies,
        was written>was penned, wrote>authored, was captured>was seized, was buried>was laid to rest,
        was renamed>was given the new name, resigned>stepped down, was demolished>was pulled down"""
    )
)
_ANNIVERSARIES = (10, 20, 25, 40, 50, 75, 100, 150)
_LATEST_YEAR = 2020


def restated(statement: str, answer: str, chance: random.Random) -> str | None:
    before, found, after = statement.removesuffix(".").rpartition(answer)
    if not found or answer in before:
        return None
    if not before and re.match(r" (?:was|is|\w+ed) ", after):
        return f"It was {answer} that{_reworded(after)}."
    lead = re.fullmatch(r"(.+) (in|on|at|by) ", before)
    if lead is None or (after and not re.match(r" (?:in|on|at|by) ", after)):
        other = f"{_reworded(before)}{answer}{_reworded(after)}."
        return other if other != statement else None
    clause = re.sub(r"^(The|An?) ", lambda article: article[0].lower(), _reworded(lead[1] + after))
    is_year = lead[2] == "in" and re.fullmatch(r"\d{4}", answer)
    if spans := [span for span in _ANNIVERSARIES if is_year and int(answer) + span <= _LATEST_YEAR]:
        span = chance.choice(spans)
        return f"The year {int(answer) + span} marked exactly {span} years since {clause}."
    return f"It was {lead[2]} {answer} that {clause}."


def _reworded(text: str) -> str:
    verb = re.compile(rf"(?<!the )(?<!an )(?<!a )\b(?:{'|'.join(_SYNONYMS)})\b")
    return verb.sub(lambda found: _SYNONYMS[found[0]], text, count=1)
