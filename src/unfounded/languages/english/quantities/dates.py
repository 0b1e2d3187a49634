"""English dates and times of day. Each reader gives what begins at one place in a text: nothing, one, or a range."""

import re
from decimal import Decimal

from unfounded.languages.english.lexicon import MONTHS, WEEKDAYS
from unfounded.languages.english.quantities.numerals import CARDINALS, ORDINALS, TENS, read_numeral
from unfounded.languages.rules.quantities import Day, Quantity, days_between

_MONTH_NAMES = [name.lower() for name in MONTHS]
_MONTHS = {form: number for number, name in enumerate(_MONTH_NAMES, 1) for form in (name, name[:3])} | {"sept": 9}
_WEEKDAYS = {name.lower() + plural: number for number, name in enumerate(WEEKDAYS) for plural in ("", "s")}
_DECADES = {word[:-1] + "ies": value for word, value in TENS.items()}
_NAMED_TIMES = {"noon": 720, "midday": 720, "midnight": 0}  # in minutes
FIRST_WORDS = frozenset({*_MONTHS, *_WEEKDAYS, *_DECADES, *_NAMED_TIMES})

_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})\b"
# "4", "4th", "twenty-first"
_DAY = rf"(?:(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?|(?:(?:twenty|thirty)[ -])?(?:{'|'.join(ORDINALS)}))\b"
_BEFORE_ERA = r"\s?(?:BCE?\b|B\.C\.(?:E\.)?)"
_ERA = rf"(?:(?P<bc>{_BEFORE_ERA})|\s?(?-i:AD\b|CE\b|A\.D\.|C\.E\.))"
# After a month, if any: ", 1776", " of 44 BC"
_YEAR = r"(?:\.?(?:\s?,\s?|\s|-|,? of |,? in )(?P<year>[12]\d{3}(?![,.]?\d|-\d\d-)|\d{1,4}(?=\s?(?:BC|AD|CE))))?"
_TO = r"(?:\s?[-–—]\s?| to | and | through | until | till )"
_MERIDIEM = r"(?:[ap]\.\s?m\b\.?|[ap]m\b)"
_HOUR = rf"(?:\d\d?|{'|'.join(word for word, value in CARDINALS.items() if 0 < value <= 12)})"


def _compile(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


# "4th of July, 1776", "5-7 June"
_DAY_FIRST = _compile(rf"(?P<day>{_DAY})(?:{_TO}(?P<last>{_DAY}))?(?:\s|-| of | day of ){_MONTH}{_YEAR}{_ERA}?")
# "July the fourth", "June 5-7, 2020", "July 1776". A time or an amount after the month is no day.
_MONTH_FIRST = _compile(
    rf"{_MONTH}(?:\.?\s(?:the )?(?P<day>{_DAY})(?![:.,]\d\d\d?\b|:\d|\s?%)"
    rf"(?:{_TO}(?P<last>{_DAY})(?![:.]\d| (?:{'|'.join(_MONTHS)})\b))?)?{_YEAR}{_ERA}?"
)
# "1776-07-04"
_ISO = re.compile(r"([12]\d{3})([-/.])(0?[1-9]|1[0-2])\2(3[01]|[12]\d|0?[1-9])(?!\d)")
# "7/4/76", "4.7.1776"
_NUMERIC = re.compile(r"(\d\d?)(?:/(\d\d?)/|[-.](\d\d?)[-.](?=\d{4}))([12]\d{3}|\d\d)(?!\d)")
# "17:00", "5.30 pm", "five o'clock", and the 9 of "9 to 5 pm"
_TIME = _compile(
    rf"(?P<hour>{_HOUR})(?::(?P<minute>[0-5]?\d)(?::[0-5]\d)?(?!\d)|\.(?P<dotted>[0-5]\d))?"
    rf"(?:\s?(?P<half>{_MERIDIEM})"
    r"|(?: o['’]clock)? (?:in the|at|that|this) (?P<part>morning|afternoon|evening|night)\b"
    r"|(?P<on_the_hour> o['’]clock)"
    rf"|(?={_TO}(?P<until>\d\d?)(?:[:.]\d\d)?\s?(?P<until_half>{_MERIDIEM})))?"
)
# "half past six", "quarter to 9 pm", "twenty past ten"
_PAST_THE_HOUR = _compile(
    rf"(?:(?P<half>half) past|(?P<minutes>quarter|five|ten|twenty(?:-five)?) (?P<side>past|to)(?<!five to)(?<!ten to)) "
    rf"(?P<hour>{_HOUR})\b(?![:.]\d)(?:\s?(?P<meridiem>{_MERIDIEM}))?"
)
# "1990s", "nineties"
_DECADE = _compile(rf"(?P<digits>[12]\d\d0|[1-9]0)['’]?s\b|(?P<word>{'|'.join(_DECADES)})\b")
_CENTURY = _compile(rf"[ -]centur(?:y|ies)\b{_ERA}?")
# "44 BC", and the 100 of "100-44 BC"
_ERA_YEAR = _compile(rf"(?P<year>\d{{1,4}})(?:{_ERA}|(?={_TO}\d{{1,4}}(?P<range_bc>{_BEFORE_ERA})))")
# "1914", "1914-18"
_BARE_YEAR = re.compile(r"(1\d{3}|20\d\d)(?!\d|[.,]\d{1,3}\b|\s?%|st|nd|rd|th)(?:[-–/](\d\d)(?![\d/]|-\d))?")
# The start of "nineteen oh five"
_SPOKEN_YEAR = _compile(r"(?P<century>(?:fif|six|seven|eigh|nine)teen|twenty)[ -](?P<oh>oh[ -])?(?=[a-z])")
# Before "May", these make it a month.
_MONTH_CUE = _compile(r"(?:^|\b(?:in|of|since|until|by|from|to|last|next|early|late|mid|and|during|between)[ -])$")
_MONTHS_THAT_ARE_WORDS = ("march", "may", "august")
_WEEKDAY_STEMS = [name[:3].lower() for name in WEEKDAYS]
_WEEKDAY = rf"(?:{'|'.join(_WEEKDAYS)}|(?-i:{'|'.join(name[:3] for name in WEEKDAYS)}|Tues|Thurs?))\b"
_WEEKDAY_RUN = _compile(rf"\b(?:(?P<first>{_WEEKDAY})(?:\.?{_TO}(?P<last>{_WEEKDAY}))?|week(?P<part>day|end))")
_WORD = re.compile(r"[A-Za-z]{4,10}\b")


def weekdays(text: str) -> set[int]:
    days: set[int] = set()
    for match in _WEEKDAY_RUN.finditer(text):
        if match["first"]:
            days |= days_between(
                *(_WEEKDAY_STEMS.index((match[end] or match["first"])[:3].lower()) for end in ("first", "last"))
            )
        else:
            days |= days_between(0, 4) if match["part"].lower() == "day" else days_between(5, 6)
    return days


def read_dates(text: str, start: int) -> list[Quantity]:
    readers = _WORD_READERS if text[start].isalpha() else _DIGIT_READERS
    for read in readers:
        if found := read(text, start):
            return found
    return []


def _year(start: int, end: int, year: int) -> Quantity:
    return Quantity(start, end, "day", Decimal(abs(year)), days=(Day(year),))


def _numeric_date(text: str, start: int) -> list[Quantity]:
    if match := _ISO.match(text, start):
        return [Quantity(start, match.end(), "day", days=(Day(int(match[1]), int(match[3]), int(match[4])),))]
    if not (match := _NUMERIC.match(text, start)):
        return []
    first, second, year = int(match[1]), int(match[2] or match[3]), int(match[4])
    days = tuple(
        Day(full_year, month, day)
        for full_year in ((year,) if year > 99 else (1900 + year, 2000 + year))
        for month, day in ((first, second), (second, first))
        if 1 <= month <= 12 and 1 <= day <= 31
    )
    return [Quantity(start, match.end(), "day", days=days)] if days else []


def _named_date(text: str, start: int) -> list[Quantity]:
    match = _DAY_FIRST.match(text, start) or _MONTH_FIRST.match(text, start)
    if not match or not _is_month(match):
        return []
    year = int(match["year"]) * (-1 if match["bc"] else 1) if match["year"] else None
    month = _MONTHS[match["month"].casefold()]

    def dated(start: int, end: int, group: str) -> Quantity:
        numeral = read_numeral(match[group], 0) if match[group] else None
        return Quantity(start, end, "day", days=(Day(year, month, int(numeral.value) if numeral else None),))

    if match["last"]:
        return [dated(start, match.end("day"), "day"), dated(match.start("last"), match.end(), "last")]
    return [dated(start, match.end(), "day")]


def _is_month(match: re.Match[str]) -> bool:
    """'May' is also a verb, and 'Jan' a name."""
    written, name = match["month"], match["month"].casefold()
    if name not in _MONTHS:
        return False
    if match["year"] or (match["day"] and (written[0].isupper() or name not in _MONTHS_THAT_ARE_WORDS)):
        return True
    if name not in _MONTH_NAMES:
        return False
    if name not in _MONTHS_THAT_ARE_WORDS or len(match.string.strip(" .")) == len(name):
        return True
    before = match.string[max(0, match.start() - 10) : match.start()]
    return written[0].isupper() and bool(before) and bool(_MONTH_CUE.search(before))


def _time(text: str, start: int) -> list[Quantity]:
    match = _TIME.match(text, start)
    if not match or not (match["minute"] or match["half"] or match["part"] or match["on_the_hour"] or match["until"]):
        return []
    hour = int(match["hour"]) if match["hour"].isdigit() else CARDINALS.get(match["hour"].casefold(), 99)
    if hour > 24:
        return []
    half = (match["half"] or match["until_half"] or " ")[0].lower()
    if part := (match["part"] or "").lower():
        half = "a" if part == "morning" or (part == "night" and hour % 12 < 5) else "p"
    if match["until"] and hour % 12 > int(match["until"]) % 12:  # 9 to 5 pm begins in the morning
        half = "a" if half == "p" else "p"
    if not 1 <= hour <= 12:
        hours = [hour % 24]
    elif half != " ":
        hours = [hour % 12 + 12 * (half == "p")]
    elif match["hour"][0] == "0" or len(match["minute"] or "") == 1:  # 09:00 and 9:0 are from a 24-hour clock
        hours = [hour]
    else:
        hours = [hour % 12, hour % 12 + 12]
    minute = int(match["minute"] or match["dotted"] or 0)
    return [Quantity(start, match.end(), "time", numbers=tuple(60 * hour + minute for hour in hours))]


def _past_the_hour(text: str, start: int) -> list[Quantity]:
    if not (match := _PAST_THE_HOUR.match(text, start)):
        return []
    hour = int(match["hour"]) if match["hour"].isdigit() else CARDINALS.get(match["hour"].casefold(), 99)
    said = (match["half"] or match["minutes"]).casefold().split("-")
    minutes = sum((CARDINALS | {"half": 30, "quarter": 15}).get(word, 0) for word in said)
    minutes *= -1 if (match["side"] or "").lower() == "to" else 1
    halves = [match["meridiem"][0] in "pP"] if match["meridiem"] else [0, 1]
    times = tuple((60 * (hour % 12 + 12 * half) + minutes) % 1440 for half in halves)
    return [Quantity(start, match.end(), "time", numbers=times)] if 1 <= hour <= 12 else []


def _decade(text: str, start: int) -> list[Quantity]:
    if not (match := _DECADE.match(text, start)):
        return []
    first = int(match["digits"]) if match["digits"] else _DECADES.get(match["word"].casefold(), 0)
    first += 1900 * (first < 100)
    length = 100 if first % 100 == 0 and first != 2000 else 10
    return [Quantity(start, match.end(), "period", numbers=(first, first + length - 1))]


def _century(text: str, start: int) -> list[Quantity]:
    if "entur" not in text[start : start + 24].lower():
        return []
    numeral = read_numeral(text, start)
    if not numeral or numeral.form != "ordinal" or not (match := _CENTURY.match(text, numeral.end)):
        return []
    last = 100 * int(numeral.value)
    years = (-last, 100 - last) if match["bc"] else (last - 100, last)
    return [Quantity(start, match.end(), "period", numeral.value, numbers=years)]


def _written_year(text: str, start: int) -> list[Quantity]:
    if match := _ERA_YEAR.match(text, start):
        return [_year(start, match.end(), int(match["year"]) * (-1 if match["bc"] or match["range_bc"] else 1))]
    if not (match := _BARE_YEAR.match(text, start)):
        return []
    year = int(match[1])
    found = [_year(start, match.end(1), year)]
    if match[2]:
        last = year + (int(match[2]) - year) % 100
        if last - year > 60:  # 2020-06 is a month
            is_month = 1 <= int(match[2]) <= 12
            return [Quantity(start, match.end(), "day", days=(Day(year, int(match[2])),))] if is_month else found
        found.append(_year(match.start(2), match.end(2), last))
    return found


def _spoken_year(text: str, start: int) -> list[Quantity]:
    match = _SPOKEN_YEAR.match(text, start)
    rest = read_numeral(text, match.end()) if match else None
    if not match or not rest or rest.form != "count" or not (1 if match["oh"] else 10) <= rest.value < 100:
        return []
    return [_year(start, rest.end, 100 * CARDINALS.get(match["century"].casefold(), 0) + int(rest.value))]


def _single_word(text: str, start: int) -> list[Quantity]:
    if not (match := _WORD.match(text, start)):
        return []
    if (word := match[0].lower()) in _WEEKDAYS:
        return [Quantity(start, match.end(), "weekday", numbers=(_WEEKDAYS[word],))]
    return [Quantity(start, match.end(), "time", numbers=(_NAMED_TIMES[word],))] if word in _NAMED_TIMES else []


_DIGIT_READERS = (_numeric_date, _time, _named_date, _decade, _century, _written_year)
_WORD_READERS = (_single_word, _named_date, _past_the_hour, _time, _decade, _century, _spoken_year)
