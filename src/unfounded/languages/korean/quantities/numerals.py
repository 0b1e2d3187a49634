"""One Korean number: in digits (1억 2천만), in Sino-Korean (삼십오) or in native words (스물셋)."""

import re
from decimal import Decimal
from typing import NamedTuple

from unfounded.languages.korean.morphemes import Morpheme

_SINO = {digit: value for value, digit in enumerate("영일이삼사오육칠팔구")}
_SMALL_SCALES = {"십": 10, "백": 100, "천": 1000}
_LARGE_SCALES = {"만": 10**4, "억": 10**8, "조": 10**12}
_NATIVE_UNITS = "하나|한|첫 둘|두 셋|세|석 넷|네|넉 다섯 여섯 일곱 여덟 아홉"
_NATIVE_TENS = "열 스물|스무 서른 마흔 쉰 예순 일흔 여든 아흔"
_NATIVE = {
    word: size * value
    for size, words in ((1, _NATIVE_UNITS), (10, _NATIVE_TENS))
    for value, forms in enumerate(words.split(), 1)
    for word in forms.split("|")
}
_TENS, _UNITS = ("|".join(words.split()) for words in (_NATIVE_TENS, _NATIVE_UNITS))
_FIGURE = r"\d{1,3}(?:,\d{3}){1,7}(?:\.\d{1,9})?(?!\d)|\d{1,24}(?:\.\d{1,24})?"
# 3만 is a number, but not in 3만큼; 제3조 is an article of a law.
_SCALE = r"[십백천]|만(?!큼)|억|조(?= ?\d{1,4}[,\d천백]*억| ?(?:원|달러|엔|위안|유로|개|년))"
# "1억 2천만", "3천여만"
_IN_DIGITS = re.compile(
    rf"(?:{_FIGURE})(?:여?(?:{_SCALE}))*(?:(?<=[십백천만억조]) ?(?:{_FIGURE})(?:여?(?:{_SCALE}))*)*"
)
# "백스물셋", "삼십오". A run of scales is taken whole, or every way to cut it would be tried.
_IN_WORDS = re.compile(
    rf"(?:[일이삼사오육칠팔구]?[십백천만억]++ ?)*?(?:(?:{_TENS}) ?(?:{_UNITS})?|{_UNITS})"
    r"|(?:[일이삼사오육칠팔구]?[십백천만억조]++ ?)+[일이삼사오육칠팔구]?|[일이삼사오육칠팔구]"
)
_PART = re.compile(rf"{_FIGURE}|{'|'.join(sorted(_NATIVE, key=len, reverse=True))}|[영일이삼사오육칠팔구십백천만억조]")
_LONGEST = 40


class Numeral(NamedTuple):
    """`step` is what its last digit is worth, and `scale` the word that it ends in."""

    end: int
    value: Decimal
    step: Decimal
    scale: int


def read_digits(text: str, start: int) -> Numeral | None:
    """The number that begins with a digit at `start`."""
    match = _IN_DIGITS.match(text, start, start + _LONGEST)
    return _evaluated(match[0], start) if match else None


def read_words(text: str, morphemes: list[Morpheme]) -> Numeral | None:
    """The number that a run of numeral morphemes spells, if it spells one."""
    start = morphemes[0].start
    written = text[start : morphemes[-1].end]
    return _evaluated(written, start) if len(written) <= _LONGEST and _IN_WORDS.fullmatch(written) else None


def is_numeral(morpheme: Morpheme) -> bool:
    return morpheme.tag == "NR" or (
        morpheme.tag == "MM" and bool(re.fullmatch(f"(?:{_TENS})?(?:{_UNITS})?", morpheme.form))
    )


def _evaluated(written: str, start: int) -> Numeral:
    """Reading stops where the parts no longer get smaller: "3만 5만" is two numbers."""
    total = group = digits = Decimal(0)
    step, scale, ceiling, end = Decimal(1), 1, Decimal("inf"), start
    whole = None  # the number up to its last large scale
    for part in _PART.finditer(written):
        word, end = part[0], start + part.end()
        if word in _LARGE_SCALES:
            size = _LARGE_SCALES[word]
            if whole and size >= ceiling:
                return whole
            total, group, digits = total + (group + digits or 1) * size, Decimal(0), Decimal(0)
            step, scale, ceiling = step * size, scale * size, Decimal(size)
            whole = Numeral(end, total, step, scale)
        elif word in _SMALL_SCALES:
            scale = _SMALL_SCALES[word]
            group, digits, step = group + (digits or 1) * scale, Decimal(0), step * scale if scale > 10 else step
        elif word[0].isdigit():
            digits, scale = Decimal(word.replace(",", "")), 1
            step = Decimal(1).scaleb(-len(word.partition(".")[2]))
        else:
            digits, step, scale = digits + (_NATIVE.get(word) or _SINO[word]), Decimal(1), 1
    return Numeral(end, total + group + digits, step, scale)
