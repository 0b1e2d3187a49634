"""One English number, in digits or in words."""

import re
import unicodedata
from decimal import Decimal
from typing import NamedTuple

from unfounded.languages.patterns import any_of
from unfounded.languages.rules.quantities import Form

_UNITS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_UNIT_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"

TENS = {word: 10 * place for place, word in enumerate(_TENS.split(), 2)}
CARDINALS = {word: value for value, word in enumerate(_UNITS.split())} | TENS
ORDINALS = {word: value for value, word in enumerate(_UNIT_ORDINALS.split(), 1)}
ORDINALS |= {word[:-1] + "ieth": value for word, value in TENS.items()}
SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "lakh": 10**5, "million": 10**6, "crore": 10**7}
SCALES |= {"billion": 10**9, "trillion": 10**12}
_SCALE_ORDINALS = {"hundredth": 100, "thousandth": 1000, "millionth": 10**6}
SHORT_SCALES = {"k": 10**3, "m": 10**6, "mn": 10**6, "mln": 10**6, "b": 10**9, "bn": 10**9, "tn": 10**12}
_PARTS = {"half": 2, "quarter": 4} | {word: value for word, value in ORDINALS.items() if 3 <= value <= 10}
FIRST_WORDS = frozenset({*CARDINALS, *ORDINALS, *SCALES, *_SCALE_ORDINALS, "half", "quarter"})

_WHOLE = any_of(
    r"\d{1,3}(?:[,\u00a0\u202f\u2009]\d{3}){1,7}(?!\d)",  # "2,500,000"
    r"\d{1,2}(?:,\d\d){1,3},\d{3}(?!\d)",  # "25,00,000", as in India
    r"\d{1,24}",
)
# "2.5", "21st", "2½", "2 1/2"
_DIGITS = re.compile(
    rf"(?P<whole>{_WHOLE})(?:\.(?P<decimals>\d{{1,24}}))?(?!\d)"
    r"(?:(?P<ordinal>st|nd|rd|th)\b| ?(?P<glyph>[¼-¾⅐-⅞])| (?P<top>[1-7])/(?P<bottom>[2-8])\b)?",
    re.IGNORECASE,
)
_SMALL_FRACTION = re.compile(r"(?P<glyph>[¼-¾⅐-⅞])|(?P<top>[1-9])[/⁄](?P<bottom>[2-9]|10|16)(?![\d/])")
# After a number: " and a half million", "bn". It may match nothing.
_SCALE = re.compile(
    rf"(?P<half> and a half)?(?:[ \u00a0-]?(?P<word>{'|'.join(SCALES)})s?\b|(?P<short> ?(?:bn|mn|mln|tn)|[kmb])\b)?",
    re.IGNORECASE,
)
_WORD = re.compile(r"(?P<gap> and |[ -])?(?P<word>[a-z]{3,11})\b", re.IGNORECASE)
_POINT = re.compile(rf" point((?: (?:{'|'.join(_UNITS.split()[:10])})\b){{1,6}})", re.IGNORECASE)
_PART = re.compile(rf"[ -]({'|'.join(_PARTS)})(s?)\b", re.IGNORECASE)
_OF = re.compile(r" of\b| (?:an? )?(?:cup|mile|hour|inch|teaspoon|tablespoon|pound)\b")
_HALF_A = re.compile(r" an?(?= )")
_ORDINAL_HALF = re.compile(r"(?:first|second|1st|2nd|last|latter|other|each|per)[ -]$", re.IGNORECASE)


class Numeral(NamedTuple):
    """`step` is what its last digit is worth, and `scale` the word that it ends in."""

    end: int
    value: Decimal
    step: Decimal = Decimal(1)
    form: Form = "count"
    scale: int = 1


def read_numeral(text: str, start: int, *, is_money: bool = False) -> Numeral | None:
    """The number that begins at `start`, if one does."""
    numeral = _read_words(text, start) if text[start].isalpha() else _read_digits(text, start)
    if numeral is None or numeral.form == "ordinal":
        return numeral
    after = _SCALE.match(text, numeral.end)
    assert after is not None
    end, value, step, form, scale = numeral
    if after["half"]:
        end, value, step = after.end("half"), value + Decimal("0.5"), Decimal("0.1")
    short = (after["short"] or "").strip()
    # 100m is a distance and 221b an address, unless they are money.
    if after["word"] or (short and (is_money or short not in ("m", "b", "B"))):
        scale = SCALES[after["word"].lower()] if after["word"] else SHORT_SCALES[short.lower()]
        return Numeral(after.end(), value * scale, Decimal(1) if scale == 12 else step * scale, "count", scale)
    return Numeral(end, value, step, form, scale)


def _read_digits(text: str, start: int) -> Numeral | None:
    if (match := _SMALL_FRACTION.match(text, start)) and (part := _written_fraction(match)) < 1:
        return Numeral(match.end(), part, Decimal("0.01"), "fraction")
    if not (match := _DIGITS.match(text, start)):
        return None
    decimals = match["decimals"] or ""
    value = Decimal(f"{''.join(filter(str.isdigit, match['whole']))}.{decimals}")
    if match["glyph"] or match["top"]:
        return Numeral(match.end(), value + _written_fraction(match), Decimal("0.01"))
    return Numeral(match.end(), value, Decimal(1).scaleb(-len(decimals)), "ordinal" if match["ordinal"] else "count")


def _written_fraction(match: re.Match[str]) -> Decimal:
    if match["glyph"]:
        return Decimal(str(unicodedata.numeric(match["glyph"])))
    return Decimal(match["top"]) / Decimal(match["bottom"])


def _read_words(text: str, start: int) -> Numeral | None:
    if fraction := _read_lone_fraction(text, start):
        return fraction
    numeral = _read_whole_words(text, start)
    if numeral is None or numeral.form == "ordinal":
        return numeral
    if point := _POINT.match(text, numeral.end):
        decimals = "".join(str(CARDINALS[word]) for word in point[1].lower().split())
        return Numeral(point.end(), Decimal(f"{numeral.value}.{decimals}"), Decimal(1).scaleb(-len(decimals)))
    part = _PART.match(text, numeral.end)
    if part and numeral.value < _PARTS[part[1].lower()] and bool(part[2]) == (numeral.value > 1):
        return Numeral(part.end(), numeral.value / _PARTS[part[1].lower()], Decimal("0.01"), "fraction")
    return numeral


def _read_lone_fraction(text: str, start: int) -> Numeral | None:
    """'Half', 'a third of', but not 'the second half' or 'a third child'."""
    match = _WORD.match(text, start)
    if not match or (word := match["word"].lower()) not in _PARTS:
        return None
    before = text[max(0, start - 8) : start]
    if word == "half":
        if _ORDINAL_HALF.search(before) or text.startswith("-", match.end()):
            return None
        article = _HALF_A.match(text, match.end())
        scale = _SCALE.match(text, article.end()) if article else None
        end = article.end() if article and scale and scale["word"] else match.end()
        return Numeral(end, Decimal("0.5"), Decimal("0.1"), "fraction")
    if f" {before.lower()}".endswith(" a ") and _OF.match(text, match.end()):
        return Numeral(match.end(), Decimal(1) / _PARTS[word], Decimal("0.01"), "fraction")
    return None


def _read_whole_words(text: str, start: int) -> Numeral | None:
    total = group = 0
    end, last = start, 0  # `last` is the worth of the word before, which limits what may follow
    while (match := _WORD.match(text, end)) and (end == start or match["gap"]):
        word, is_first = match["word"].lower(), end == start
        after_and = match["gap"] is not None and len(match["gap"]) > 1
        if after_and and last < 100:
            break
        if (scale := SCALES.get(word) or _SCALE_ORDINALS.get(word)) is not None:
            if after_and or not (is_first or group) or (scale <= 100 and group >= 100):
                break
            total, group = (total, (group or 1) * scale) if scale <= 100 else (total + (group or 1) * scale, 0)
            last = scale
        elif (value := CARDINALS.get(word, ORDINALS.get(word))) is not None:
            if not (is_first or last >= 100 or (last in TENS.values() and 0 < value < 10)):
                break
            if word == "second" and not is_first and match["gap"] != "-":
                break
            group, last = group + value, value
        else:
            break
        end = match.end()
        if word in ORDINALS or word in _SCALE_ORDINALS:
            return Numeral(end, Decimal(total + group), form="ordinal")
    if end == start:
        return None
    scale = last if last >= 1000 else 1
    return Numeral(end, Decimal(total + group), Decimal(scale), scale=scale)
