"""Korean quantities: a numeral with its sign, currency, percent sign and hedge, or a date."""

import re
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from itertools import chain, groupby

from unfounded.languages.english.quantities import EnglishQuantityRules
from unfounded.languages.english.quantities.units import DATA_UNITS
from unfounded.languages.hangul import compose
from unfounded.languages.korean.morphemes import analyse
from unfounded.languages.korean.quantities.dates import WEEKDAYS, find_dates, find_weekdays
from unfounded.languages.korean.quantities.numerals import Numeral, is_numeral, read_digits, read_words
from unfounded.languages.korean.text import has_hangul
from unfounded.languages.rules.quantities import Form, Quantity, Slack
from unfounded.languages.rules.units import Units

# The names are the English rules', so that a sum agrees with an English source.
_CURRENCY_OF = {"원": "won", "₩": "won", "달러": "dollar", "$": "dollar", "유로": "euro", "€": "euro", "엔": "yen"}
_CURRENCY_OF |= {"¥": "yen/yuan", "위안": "yuan", "£": "pound", "루피": "rupee"}
_COUNTERS = (
    "명|사람|개|마리|살|권|대|번|차례|회|가지|곳|채|척|편|장|잔|병|곡|배|달|해|시간|시|주|년|일|분|초|층|세|원|점"
)
_FIRST_DIGIT = re.compile(r"(?<![\dA-Za-z])\d")
# A version, a telephone number, or digits too many to be a number.
_CODE = re.compile(r"(?<![\d.])(?:\d{1,9}(?:\.\d{1,9}){2,9}|0\d{1,2}-\d{3,4}-\d{4}|\d{25,})")
_FRACTION = re.compile(r"(?<!\d)(?P<bottom>[1-9]\d{0,5}) ?분의 ?(?P<top>\d{1,6})(?!\d)|절반")
# A hedge, 제 before a rank, a minus and a currency sign.
_BEFORE = re.compile(
    r"(?:(?<!\w)(?:(?P<about>약|대략|거의)|(?P<over>최소|적어도)|(?P<under>최대)) ?)?"
    r"(?P<own>(?P<rank>(?<!\w)제 ?)?(?P<minus>(?<![^\s(\[:=])[-−]|영하 ?|마이너스 ?)?(?P<currency>[$€£¥₩] ?)?)\Z"
)
# 여 (odd), then a percent sign, a currency or 째 after a rank.
_AFTER = re.compile(
    r"여?(?: ?(?:(?P<percent>%|퍼센트|프로(?![그젝듀]))|(?P<currency>원(?![소칙자인])|달러|유로|엔(?!진)|위안|루피)"
    r"|(?P<rank>번 ?째|째)))?"
)
# After a counter of up to four letters: about, or more, or less.
_HEDGE = re.compile(
    r" ?[^\s\d,.]{0,4}? ?(?:(?P<about>쯤|정도|가량|안팎|내외|남짓)|(?P<over>이상|초과|넘[는게었])|(?P<under>이하|미만))"
)
_SLACKS: tuple[Slack, ...] = ("about", "over", "under")
_RANGE = re.compile(r" ?[~∼～–-] ?(?=\d)")
_COUNTED = re.compile(rf" ?(?:{_COUNTERS}|째|퍼센트|달러|미터|킬로)")
# Once, meanwhile, at one time, first: these count nothing.
_IDIOM = re.compile("한 ?(?:번|편|때|대)(?! ?째)|첫(?! ?번? ?째)")
_SCALE_NAME = re.compile(r"(?:단위 ?:? ?|\()(천|만|백만|억|십억) ?[원명개달건]")
_DATA_IN_HANGUL = {
    "125e3": "메가비트",
    "125e6": "기가비트",
    "125e9": "테라비트",
    "1e3": "킬로바이트",
    "1e6": "메가바이트",
    "1e9": "기가(?:바이트)?",
    "1e12": "테라바이트",
}
_TABLE = {
    "area": {"1e6": "km2|km²|㎢|제곱 ?킬로미터", "1": "m2|m²|㎡|제곱 ?미터", "1e4": "ha|헥타르", "3.305785": "평"},
    "length": {
        "1e3": "km|㎞|킬로미터",
        "1e-2": "cm|㎝|센티(?:미터)?",
        "1e-3": "mm|㎜|밀리미터",
        "1": "m|미터",
        "1609.344": "마일",
        "0.3048": "피트",
        "0.0254": "인치",
    },
    "mass": {"1": "kg|㎏|킬로그램", "1e-3": "g|그램", "1e3": "t|톤"},
    "volume": {"1": "l|리터", "1e-3": "ml|밀리리터"},
    "bandwidth": DATA_UNITS["bandwidth"],
    "data": {size: f"{spellings}|{_DATA_IN_HANGUL[size]}" for size, spellings in DATA_UNITS["data"].items()},
    "time": {"1": "초", "60": "분", "3600": "시간", "86400": "일간?", "604800": "주[일간]?"},
    "calendar": {"1": "개월|달", "12": "년간?|해"},
    "people": {"1": "명|사람"},
    "age": {"1": "살|세"},
    "times": {"1": "번|차례|회"},
    "place": {"1": "위|등"},
}
UNITS = Units(_TABLE, ending="(?![a-z])")


class KoreanQuantityRules(EnglishQuantityRules):
    """A text without Hangul, such as a sentence of an English source, is read as English."""

    def find(self, text: str) -> list[Quantity]:
        if not has_hangul(text):
            return super().find(text)
        text, offsets = compose(text)
        found, taken = [], set[int]()
        for quantity in chain(find_dates(text), _codes_and_fractions(text), _in_digits(text), _in_words(text)):
            if taken.isdisjoint(places := range(quantity.start, quantity.end)):
                taken.update(places)
                found.append(quantity._replace(start=offsets[quantity.start], end=offsets[quantity.end]))
        return sorted(found, key=lambda quantity: quantity.start)

    def measured(self, quantity: Quantity, text: str) -> Quantity:
        return UNITS.attached(quantity, text) if has_hangul(text) else super().measured(quantity, text)

    def scale(self, label: str) -> Decimal | None:
        named = _SCALE_NAME.search(label)
        numeral = read_digits(f"1{named[1]}", 0) if named else None
        return numeral.value if numeral else super().scale(label)

    def weekdays(self, text: str) -> set[int]:
        return find_weekdays(text) | super().weekdays(text)

    def spell_time(self, minutes: int) -> str:
        hour, minute = divmod(minutes, 60)
        return f"{'오전' if hour < 12 else '오후'} {(hour - 1) % 12 + 1}시{f' {minute}분' * bool(minute)}"

    def spell_day(self, day: date) -> str:
        return f"{day.year}년 {day.month}월 {day.day}일 {WEEKDAYS[day.weekday()]}요일"


def _codes_and_fractions(text: str) -> Iterator[Quantity]:
    for code in _CODE.finditer(text):
        yield Quantity(*code.span(), "code", unit=code[0])
    for match in _FRACTION.finditer(text):
        value = Decimal(match["top"] or 1) / Decimal(match["bottom"] or 2)
        yield Quantity(*match.span(), "fraction", value, Decimal("0.01"))


def _in_digits(text: str) -> Iterator[Quantity]:
    done = 0
    for digit in _FIRST_DIGIT.finditer(text):
        if digit.start() >= done and (numeral := read_digits(text, digit.start())):
            done = numeral.end
            yield _amount(text, digit.start(), numeral)


def _in_words(text: str) -> Iterator[Quantity]:
    """One syllable is a number only before a counter: 이 and 한 have other meanings."""
    for is_run, run in groupby(analyse(text), is_numeral):
        morphemes = list(run)
        start = morphemes[0].start
        if is_run and (numeral := read_words(text, morphemes)) and not _IDIOM.match(text, start):
            is_plain = numeral.value > 1 and (numeral.end - start > 1 or text[start] in "둘셋넷")
            if is_plain or _COUNTED.match(text, numeral.end):
                yield _amount(text, start, numeral)


def _amount(text: str, start: int, numeral: Numeral) -> Quantity:
    end, value, step, scale = numeral
    before, after = _BEFORE.search(text, max(start - 12, 0), start), _AFTER.match(text, end)
    assert before is not None and after is not None
    is_rough = "여" in text[start : after.end()] and text[start].isdigit()
    end = after.end()
    # The far end of a range lends its scale and its unit: 5~10만 원.
    if scale == 1 and (joint := _RANGE.match(text, end)) and (far := read_digits(text, joint.end())):
        after = _AFTER.match(text, far.end) or after
        if value * far.scale < far.value:
            value, step = value * far.scale, step * far.scale
    hedge = _HEDGE.match(text, end)
    unhedged: Slack = "over" if is_rough else "exact"
    slack = next((name for name in _SLACKS if before[name] or (hedge and hedge[name])), unhedged)
    unit = _CURRENCY_OF.get((before["currency"] or after["currency"] or "").strip())
    is_rank = before["rank"] or after["rank"]
    form: Form = "money" if unit else "percent" if after["percent"] else "ordinal" if is_rank else "count"
    value = -value if before["minus"] else value
    return Quantity(before.start("own"), end, form, value, step, slack, unit)
