"""Korean dates and times of day."""

import re
from collections.abc import Iterator
from decimal import Decimal

from unfounded.languages.rules.quantities import Day, Quantity, days_between

# Not the end of a longer number.
_NOT_INSIDE = r"(?<![\dA-Za-z])(?<!\d[.,])(?<![백천만억])(?<![백천만억] )"
_ERA = r"(?P<bc>(?:기원전|서기전|B\.?C\.?) ?)?"
_MONTH = r"(?P<month>1[0-2]|0?[1-9])"
_DAY = r"(?P<day>3[01]|[12]\d|0?[1-9])"
# Not a length of time: for, within, after so many days.
_LASTING = r"(?! ?(?:간|동안|째|만에|이내|이상|이하|[전후뒤](?![가-힣])|[전후뒤][에의]))"
WEEKDAYS = "월화수목금토일"
_DAYS = [
    re.compile(_NOT_INSIDE + pattern)
    for pattern in (
        rf"{_ERA}(?P<year>\d{{1,4}}) ?년 ?(?:[음양]력 )?{_MONTH} ?월(?: ?{_DAY} ?일)?",
        rf"(?P<year>[12]\d{{3}})[-./] ?{_MONTH}[-./] ?{_DAY}(?!\d)(?:\.(?=[가-힣]))?",
        rf"{_MONTH} ?월(?: ?{_DAY} ?일)?",
        r"(?P<bc>(?:기원전|서기전) ?)(?P<year>\d{1,4}) ?년(?!대)",
        rf"(?P<year>[12]\d{{3}}) ?년(?!대)(?! ?(?:간|동안))|(?P<early>[1-9]\d\d)년(?!대){_LASTING}",
        rf"{_DAY}일{_LASTING}",
    )
]
_PERIOD = re.compile(rf"{_NOT_INSIDE}{_ERA}(?:(?P<decade>\d{{1,3}}0) ?년대|(?P<century>[12]?\d) ?세기)")
# For each part of the day. 밤, night, runs past midnight, and 낮, daytime, starts before noon.
_HOURS_AFTER_NOON = {
    **dict.fromkeys(["오전", "새벽", "아침"], range(0)),
    **dict.fromkeys(["오후", "저녁"], range(1, 13)),
    "밤": range(6, 12),
    "낮": (12, *range(1, 8)),
}
_TIME = re.compile(
    rf"{_NOT_INSIDE}(?:(?P<part>{'|'.join(_HOURS_AFTER_NOON)}) ?)?(?P<hour>2[0-4]|[01]?\d)"
    r"(?::(?P<digits>[0-5]\d)(?!\d)| ?시(?![간즌리대])(?: ?(?P<minute>[0-5]?\d) ?분| ?(?P<half>반))?)"
)
_WEEKDAY = re.compile(f"[{WEEKDAYS}]요일")
_WEEKDAY_RUN = re.compile(
    rf"평일|주중|주말|(?<![가-힣\d])[{WEEKDAYS}](?:(?:요일)? ?(?:[~∼–-]|부터) ?[{WEEKDAYS}]|요일|(?![가-힣]))"
)


def find_dates(text: str) -> Iterator[Quantity]:
    """Every reading, the fullest first. They may overlap."""
    yield from map(_period, _PERIOD.finditer(text))
    for pattern in _DAYS:
        yield from map(_day, pattern.finditer(text))
    yield from map(_time, _TIME.finditer(text))
    for match in _WEEKDAY.finditer(text):
        yield Quantity(*match.span(), "weekday", numbers=(WEEKDAYS.index(match[0][0]),))


def find_weekdays(text: str) -> set[int]:
    days: set[int] = set()
    for match in _WEEKDAY_RUN.finditer(text):
        run = {"평일": "월금", "주중": "월금", "주말": "토일"}.get(match[0]) or match[0].replace("요일", "")
        days |= days_between(WEEKDAYS.index(run[0]), WEEKDAYS.index(run[-1]))
    return days


def _day(match: re.Match[str]) -> Quantity:
    parts = match.groupdict()
    year, month, day = (
        int(written) if written else None
        for written in (parts.get("year") or parts.get("early"), parts.get("month"), parts.get("day"))
    )
    # A bare 1988년 or 15일 may also be a length of time.
    value = None if month or parts.get("bc") else Decimal(year or day or 0)
    return Quantity(*match.span(), "day", value, days=(Day(-year if year and parts.get("bc") else year, month, day),))


def _period(match: re.Match[str]) -> Quantity:
    if decade := match["decade"]:
        first = int(decade) + (1900 if len(decade) == 2 and not match["bc"] else 0)
        last = first + (99 if decade.endswith("00") and first < 2000 else 9)
    else:
        first, last = 100 * int(match["century"]) - 100, 100 * int(match["century"])
    return Quantity(*match.span(), "period", numbers=(-last, -first) if match["bc"] else (first, last))


def _time(match: re.Match[str]) -> Quantity:
    hour, minute = int(match["hour"]), 30 if match["half"] else int(match["minute"] or match["digits"] or 0)
    if hour > 12 or hour == 0:
        hours = [hour % 24]
    elif match["part"]:
        hours = [hour % 12 + (12 if hour in _HOURS_AFTER_NOON[match["part"]] else 0)]
    else:
        hours = [hour % 12, hour % 12 + 12]
    return Quantity(*match.span(), "time", numbers=tuple(60 * each + minute for each in hours))
