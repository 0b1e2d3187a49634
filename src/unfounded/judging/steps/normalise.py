"""Check a row in one spelling, however its text was saved, and report on it at the offsets that the user gave."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from unfounded.judging.detector import Detector
from unfounded.judging.steps.quotes import STRAIGHT_QUOTES
from unfounded.languages.patterns import THOUSANDS_SPACE
from unfounded.records import CheckResult, Claim, Evidence, Row, Span

Placed = TypeVar("Placed", Claim, Evidence, Span)

_SPACES = "\u00a0\u2007\u2009\u202f"  # no-break and thin ones
_INVISIBLE = "\ufeff\u200b\u2060\u00ad"  # byte order mark, zero-width space, word joiner, soft hyphen
_PLAIN = dict.fromkeys(_SPACES, " ") | dict.fromkeys(_INVISIBLE, "") | dict.fromkeys("\u2010\u2011", "-")
_BLANK = f"[ \t{_SPACES}]"
_COMBINING = "\u0300-\u036f\u1160-\u11ff\u3099\u309a"  # accents, Hangul's vowels and finals, kana's voicing marks
_VARIANT = re.compile(
    rf"(?P<line_end>(?<!{_BLANK})(?:{_BLANK}*+\r\n?|{_BLANK}++\n))|(?P<decomposed>\w[{_COMBINING}]+)"
    rf"|(?!{THOUSANDS_SPACE})[{''.join(_PLAIN)}]"
)


class Normalised(NamedTuple):
    """`offsets[i]` is where offset `i` of `text` lies in `original`."""

    text: str
    original: str
    offsets: Sequence[int]

    def restore(self, placed: Placed) -> Placed:
        start, end = self.offsets[placed.start], self.offsets[placed.end]
        return placed.model_copy(update={"start": start, "end": end, "text": self.original[start:end]})


def normalise(original: str) -> Normalised:
    """With plain line ends, spaces and hyphens, whole letters and syllables, and nothing invisible."""
    if original.isascii() and not any(each in original for each in ("\r", " \n", "\t\n")):  # far quicker to rule out
        return Normalised(original, original, range(len(original) + 1))
    parts: list[str] = []
    offsets: list[int] = []
    done = 0
    for variant in _VARIANT.finditer(original):
        plain = _plain(variant)
        parts += [original[done : variant.start()], plain]
        offsets += range(done, variant.start() + len(plain))
        done = variant.end()
    rest = range(done, len(original) + 1)
    return Normalised("".join(parts) + original[done:], original, [*offsets, *rest] if done else rest)


async def check_normalised(detector: Detector, row: Row) -> CheckResult:
    """Only the response has its quotes straightened: in a JSON record that would end a string."""
    response, passages = normalise(row.response), [normalise(passage) for passage in row.passages]
    texts = {
        "response": response.text.translate(STRAIGHT_QUOTES),
        "passages": tuple(passage.text for passage in passages),
        "question": row.question and normalise(row.question).text,
        "earlier": normalise(row.earlier).text,
    }
    plain = row.model_copy(update=texts)
    result = await detector.check(plain)
    return result if plain == row else _restored(result, response, passages)


def _plain(variant: re.Match[str]) -> str:
    """Never longer than the variant, so that offsets stay in order."""
    if variant["decomposed"]:
        return min(variant[0], unicodedata.normalize("NFC", variant[0]), key=len)
    return "\n" if variant["line_end"] else _PLAIN[variant[0]]


def _restored(result: CheckResult, response: Normalised, passages: Sequence[Normalised]) -> CheckResult:
    def quoted(evidence: Evidence) -> Evidence:
        is_from_corpus = evidence.title is not None or evidence.passage >= len(passages)
        return evidence if is_from_corpus else passages[evidence.passage].restore(evidence)

    claims = [
        response.restore(claim).model_copy(update={"evidence": list(map(quoted, claim.evidence))})
        for claim in result.claims
    ]
    details = dict(result.details)
    if step := details.get("first_invalid_step"):
        details["first_invalid_step"] = {edge: response.offsets[offset] for edge, offset in step.items()}
    spans = list(map(response.restore, result.spans))
    return result.model_copy(update={"claims": claims, "spans": spans, "details": details})
