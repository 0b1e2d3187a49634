"""The ids, amounts, dates and times that a conversation has given so far, and what can be worked out from them."""

import calendar
import math
import re
from collections import Counter, defaultdict, deque
from collections.abc import Container, Hashable, Iterable, Iterator
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal
from itertools import islice, product, zip_longest

from unfounded.judging.conversation.layout import Conversation, Step, fields_of, parsed
from unfounded.judging.verifier.arithmetic import Candidate, derive
from unfounded.judging.verifier.figures import Figure
from unfounded.languages.rules.conversations import has
from unfounded.languages.rules.quantities import Day, Quantity
from unfounded.records import Evidence

Origin = Evidence | None  # None for what the user said

_WORD = re.compile(r"[A-Za-z]+|\d+")
_ESCAPE = re.compile(r"\\[nrt]")
_AFTER_LETTERS = re.compile(r"[A-Za-z][-_]?\Z")
_ZONE = re.compile(r"\b(?:UTC|GMT|[A-Z]{1,2}[SD]T|[EPCM]T|CET|(?:America|Asia|Europe|Australia|Africa)/|[Tt]ime ?zone)")
_RECENT = 40
_FEW = 10
_PRICES = 5
_LONGEST_JOINT = 2  # between the parts of an id
_WEEKDAY_GAP = 6
_CUE_REACH = 40
_SAMPLE = 2000
_HUGE = 1e15
_LEAST_STRENGTH = 0.3  # of a `Derivation`
_SMALL = 31  # some calculation gives any such number, so only the plainest count
_DAY, _MONTH = 86_400, 2_629_800  # in seconds
# Of the units that a number may be in, where only its key says so: seconds, metres, kilograms, litres, bytes.
_UNIT_SIZES = (1e-6, 1e-3, 1e-2, 1, 60, 1e3, 3600, _DAY, _MONTH, 1e6, 1e9, 0.453592, 1609.344)
_USUAL_MINUTES = (15, 30, 45, 60, 90, 120)


class Givens:
    """Is given the steps in order. Only the ids that are `wanted` are looked for, in their squeezed form.

    Attributes:
        asked: The kinds of value that the user has given: "amount", "count", "days", "minutes", "day" and "time".
        offered: Those that tools have.
        is_open: The user has left a date or a time to the assistant.
    """

    def __init__(self, conversation: Conversation, wanted: Iterable[str], replaced: Container[int]) -> None:
        self._passages, self._language, self._replaced = conversation.passages, conversation.language, replaced
        self._beginnings = {each.lstrip("#")[:length] for each in wanted for length in range(1, len(each) + 1)}
        self._origins: dict[Hashable, list[Origin]] = defaultdict(list)
        self._own: deque[Figure] = deque(maxlen=_RECENT)
        self._others: deque[Figure] = deque(maxlen=_RECENT)
        self._rules: list[Figure] = []  # of the system text
        self._offsets: set[int] = set()
        self._shifts: set[int] = set()
        self._minutes: set[int] = set()
        self._totals: deque[float] = deque(maxlen=_RECENT)  # of each field of a result's lists
        self._parties: set[float] = set()
        self._said: set[str] = set()
        self._today: date | None = None
        self._is_relative = self._has_zone = self.is_open = False
        self.asked: set[str] = set()
        self.offered: set[str] = set()

    @property
    def knows_the_day(self) -> bool:
        return self._today is not None

    def years(self) -> set[int]:
        """Those that a date with no year may be in."""
        named = {day.year for each in (*self._own, *self._others) for day in each.quantity.days if day.year}
        return named | ({self._today.year, self._today.year + 1} if self._today else {2000})

    def add(self, step: Step, *, agreed: str = "") -> None:
        """A reply that the user has answered may have proposed an amount or a date. It is never the source of an id."""
        for quantity in self._language.quantities.find(agreed):
            for key in _keys(quantity) if quantity.value is not None or all(day.day for day in quantity.days) else ():
                self._origins[key] += [None] * (quantity.form != "weekday")
                self.offered.add(quantity.form)
        if step.passage is not None:
            text = _ESCAPE.sub("  ", self._passages[step.passage])
            self._add_ids(text, step.start, step.passage)
            figures = list(self._add_quantities(text, step.start, step.passage))
            if step.message.role == "system":
                self._rules = figures[:_RECENT]
            else:
                self._others += figures
                self.offered |= set(map(_kind, figures))
                self._totals += _totals(self._passages[step.passage])
        if step.words:
            self._add_ids(step.words, 0, None)
            self._add_words(step.words)
            self.is_open = self.is_open or has(self._language.conversations.open_time, step.words)

    def _add_words(self, words: str) -> None:
        rules, figures = self._language.conversations, list(self._add_quantities(words, 0, None))
        self._own += [*(Figure(each, {}) for each in self._language.quantities.implied(words)), *figures]
        self.asked |= set(map(_kind, figures))
        self._said.update(self._language.text.terms(words))
        weekdays = [each.quantity for each in figures[-_RECENT:] if each.quantity.form == "weekday"]
        offsets = [
            days if len(days) == 1 or not any(_are_beside(found, each) for each in weekdays) else ()
            for pattern, days in rules.relative_days.items()
            for found in islice(re.finditer(pattern, words, re.IGNORECASE), _FEW)
        ]
        self._minutes.update(*(minutes for pattern, minutes in rules.minutes.items() if has(pattern, words)))
        if has(rules.company, words[:_SAMPLE]):
            counts = [each.amount or 0 for each in figures if _kind(each) == "count"]
            self._parties |= {count + more for count in (*counts, sum(counts)) for more in (1, 2) if count}
        shifts = {day for pattern, days in rules.shifts.items() if has(pattern, words) for day in days}
        for figure in figures[-_RECENT:]:
            is_in_days = re.match(rules.days, words[figure.quantity.end :][:_CUE_REACH], re.IGNORECASE)
            shifts |= {round(figure.amount or 0)} if is_in_days else set(_lengths(figure))
            self.asked |= {"days"} if is_in_days else set()
        self._offsets.update(*offsets)
        self._shifts = set(islice(shifts | self._shifts, _RECENT)) | shifts
        self._is_relative = not any(each.dates() for each in figures) and bool(offsets or self._is_relative)

    def origins(self, *keys: Hashable) -> list[Origin]:
        """Where these values stand, latest first."""
        return [origin for key in keys for origin in reversed(self._origins.get(key, [])[-_FEW:])]

    def names(self, words: Iterable[str]) -> bool:
        """Whether the user has said any of these."""
        return not self._said.isdisjoint(map(self._language.text.term, words))

    def is_stale(self, origin: Origin) -> bool:
        return origin is not None and origin.passage in self._replaced

    def gives_amount(self, value: Decimal, *, is_money: bool) -> bool:
        """Whether a conversion or a simple calculation gives it, or the system text allows up to so much."""
        own, others, rules = (_amounts(pool) for pool in (self._own, self._live(), self._rules))
        rules = [each for each in rules if not is_money or each.quantity.form in ("money", "percent")]
        converted = [each.places[0] / unit for each in own if each.size for unit in _UNIT_SIZES]
        caps = [each.amount or 0 for each in rules if each.quantity.slack == "under" and each.quantity.form == "money"]
        is_allowed = value <= max(caps, default=0) and not any(each.quantity.form == "money" for each in own)
        if is_allowed or any(math.isclose(each, value, rel_tol=0.005) for each in converted):
            return True
        if (value <= _SMALL or not is_money) and value in self._plain_results(own[-_FEW:], others[-_FEW:]):
            return True
        if any(math.isclose(each, value) for each in (*self._totals, *_charges(others[-_PRICES:], rules))):
            return True
        stated = Figure(Quantity(0, 0, "count", value, Decimal("0.01") if value % 1 else Decimal(1)), {})
        if any(
            math.isclose(bill, value) for pool in ([*others, *own], [*rules, *others, *own]) for bill in _bills(pool)
        ):
            return True
        if value <= _SMALL and not value % 1:
            return False
        asked = [Candidate(each, {"asked": 1}) for each in own[-_FEW:]]
        pools = [
            asked,
            *([*asked, *(Candidate(each, {}) for each in pool)] for pool in (others[-5:], [*others, *rules])),
        ]
        found = (derive(stated, pool, {}, is_deep=True) for pool in pools if pool)
        # Ten times or twice a given amount is a likelier slip than a calculation.
        return any(
            each.strength >= _LEAST_STRENGTH and len({id(own.figure) for own in each.used}) > 1 for each in found
        )

    def _plain_results(self, own: list[Figure], others: list[Figure]) -> set[float]:
        """Of one step from a number of the user's, and the days between their dates."""
        days = [day.toordinal() for each in self._own for day in each.dates()]
        pairs = [(a.amount or 0, b.amount or 0) for at, a in enumerate(own) for b in (*own[:at], *others)]
        spans = {abs(a - b) + extra for a, b in product(days, days) for extra in (0, 1)}
        return {result for a, b in pairs for result in (a + b, abs(a - b), a * b)} | spans | self._parties

    def day_origins(self, day: date) -> list[Origin]:
        """With no year, a date is one near today."""
        is_near = self._today is None or abs((day - self._today).days) <= 366
        return self.origins(Day(day.year, day.month, day.day), *[Day(None, day.month, day.day)] * is_near)

    def leaves_open(self, day: date) -> bool:
        """Whether the user named only the month that it lies in, or that its week touches."""
        weeks = (date.fromordinal(min(max(day.toordinal() + days, 1), date.max.toordinal())) for days in (-6, 6))
        return None in self.origins(*(Day(year, each.month) for each in weeks for year in (None, each.year)))

    def gives_day(self, day: date, beside: Iterable[date]) -> bool | None:
        """Whether the user's words lead to it, from today or another date. None if they need an unknown today."""
        known = [each for figure in (*self._own, *self._live()) for each in figure.dates(day.year)]
        today = [self._today] if self._today else []
        coming = (start + timedelta(days) for start in today if start.year < date.max.year for days in range(1, 8))
        named_days = [each for each in coming if None in self.origins(("weekday", each.weekday()))]
        gaps = {abs((day - start).days) for start in (*today, *beside, *known, *named_days)} - {0}
        lengths = {length for each in (*self._live(), *self._rules) for length in _lengths(each)}
        lengths |= {round(each.amount or 0) for each in _amounts(self._rules) if (each.amount or 0) >= _FEW}  # "net 30"
        is_near = not today or any(abs((day - start).days) <= 14 for start in (*today, *known))
        is_near |= None in self.origins(Day(None, day.month), Day(day.year, day.month))  # "a Monday in April"
        is_edge = day.day in (1, calendar.monthrange(day.year, day.month)[1])
        named = [Day(None, day.month), Day(day.year, day.month)] * is_edge
        named += [Day(day.year)] * ((day.month, day.day) in ((1, 1), (12, 31)))
        if (
            any((day - start).days in self._offsets or abs((day - start).days) in lengths for start in today)
            or gaps & self._shifts
            or None in self.origins(*named, *[("weekday", day.weekday())] * is_near, Day(day=day.day))
        ):
            return True
        return None if self._is_relative and not today else False

    def gives_time(self, minutes: int, beside: Iterable[int], *, is_zoned: bool) -> bool:
        """Whether it is a bare hour of the user's, the same time in another zone, or a stated or usual time later."""
        own = [each for figure in self._own for each in figure.quantity.numbers if figure.sort == "time"]
        starts = [*own, *(each for figure in self._live() for each in figure.quantity.numbers if figure.sort == "time")]
        lengths = self._minutes | {
            round(each.places[0] / 60) for each in (*self._own, *self._live()) if each.sort == "time" and each.size
        }
        hours = {each.amount % 12 for each in self._own if each.sort == "amount" and each.amount and each.amount <= 24}
        return (
            (minutes % 60 == 0 and minutes // 60 % 12 in hours and not own)
            or (is_zoned and self._has_zone and any((minutes - start) % 30 == 0 for start in starts))
            or any(abs(minutes - start) in lengths for start in starts)
            or any(minutes - start in (lengths or _USUAL_MINUTES) for start in beside)
        )

    def _live(self) -> list[Figure]:
        return [each for each in self._others if each.unit not in self._replaced]

    def _origin(self, passage: int | None, start: int, end: int) -> Origin:
        if passage is None:
            return None
        return Evidence(text=self._passages[passage][start:end], passage=passage, start=start, end=end)

    def _add_ids(self, text: str, start: int, passage: int | None) -> None:
        """An id may be written in parts. A number with no letters before it is also filed under `#`."""
        runs: list[tuple[str, int]] = []
        end = start
        for word in _WORD.finditer(text, start) if self._beginnings else ():
            held = [*runs * (word.start() - end <= _LONGEST_JOINT), ("", word.start())]
            runs = [(longer, first) for run, first in held if (longer := run + word[0].lower()) in self._beginnings]
            end = word.end()
            for run, first in runs:
                is_bare = run.isdecimal() and not _AFTER_LETTERS.search(text, max(first - 2, 0), first)
                for key in (run, f"#{run}")[: 1 + is_bare]:
                    self._origins[key] = self._origins[key] or [self._origin(passage, first, end)]

    def _add_quantities(self, text: str, start: int, passage: int | None) -> Iterator[Figure]:
        rules, own = self._language.quantities, text[start:]
        self._has_zone = self._has_zone or bool(_ZONE.search(own))
        found = rules.find(own)
        tool = text[:start].partition(",")[0].replace("_", " ")
        for plain, following in zip_longest(found, found[1:]):
            is_dated = (
                following and any(day.day for day in following.days) and following.start - plain.end <= _WEEKDAY_GAP
            )
            if plain.form == "weekday" and is_dated:
                continue  # "Friday, March 13" means no other Friday
            origin = self._origin(passage, start + plain.start, start + plain.end)
            for key in _keys(plain):
                self._origins[key].append(origin)
            before = own[max(plain.start - _CUE_REACH, 0) : plain.start]
            counted = plain._replace(form="count") if plain.form == "day" and plain.value else plain  # 1500 is no year
            figure = Figure(rules.measured(counted, own) if plain.value else plain, {}, passage)
            is_whole = len(plain.days) == 1 and all(plain.days[0])
            is_now = is_whole and has(rf"(?:{self._language.conversations.today})\D*\Z", before.rpartition(". ")[2])
            is_now |= is_whole and has(self._language.conversations.today, tool)
            if is_now and self._today is None:  # a result's "now due on" must not move it
                self._today = next(iter(figure.dates()), None)
            if counted.kind == "date" or not (_AFTER_LETTERS.search(before) or before.endswith("#")):
                yield figure


def _amounts(figures: Iterable[Figure]) -> list[Figure]:
    return [each for each in figures if each.amount and each.sort != "day"]


def _bills(figures: list[Figure]) -> list[float]:
    """What the last few prices come to, each taken no, one or a stated number of times, with a tax or a cut."""
    prices = [each.amount or 0 for each in figures if each.quantity.form == "money" or each.quantity.step < 1]
    counts = [each.amount or 0 for each in figures if each.quantity.form == "count" and each.quantity.step == 1]
    shares = [(each.amount or 0) / 100 for each in figures if each.sort == "percent"][-2:]
    factors = [1, *(1 + sign * share for share in shares for sign in (1, -1))]
    lines = [{price * count for count in (0, 1, *counts[-2:])} for price in prices[-_PRICES:]]
    return [round(sum(chosen) * factor, 2) for chosen in product(*lines) for factor in factors]


def _charges(amounts: list[Figure], rules: list[Figure]) -> Iterator[float]:
    """Each amount for twelve months, and with a fee or a share that the system text names."""
    for amount in (each.amount or 0 for each in amounts):
        shares = [amount * (each.amount or 0) / 100 for each in rules if each.sort == "percent"]
        fees = [each.amount or 0 for each in rules if each.quantity.form == "money"]
        yield from (round(each, 2) for each in (12 * amount, *shares))
        yield from (round(amount - cut, 2) for cut in (*shares, *fees))


def _totals(record: str) -> list[float]:
    totals: Counter[tuple[object, ...]] = Counter()
    for path, value in fields_of(parsed(record)):
        column = tuple(key for key in path if isinstance(key, str))
        if column != path and column[:1] != ("arguments",) and type(value) in (int, float) and abs(value) < _HUGE:
            totals[column] += value
    return list(totals.values())


def _are_beside(found: re.Match[str], weekday: Quantity) -> bool:
    """ "Friday next week" is not just any day of that week."""
    return max(found.start() - weekday.end, weekday.start - found.end()) <= len(" of ")


def _keys(quantity: Quantity) -> Iterator[Hashable]:
    yield from quantity.days
    clock = [divmod(minutes, 60) for minutes in quantity.numbers if quantity.form == "time"]
    yield from (("part", part) for whole in (*quantity.days, *clock) for part in whole)
    if quantity.form in ("time", "weekday"):
        yield from ((quantity.form, number) for number in quantity.numbers)
    if quantity.value is not None:
        value = abs(quantity.value)
        yield value
        yield from [("money", value)] if quantity.form == "money" else []
        yield from [value / 100] if quantity.form == "percent" else []
        yield from [Day(day=int(value))] if quantity.form == "ordinal" else []


def _kind(figure: Figure) -> str:
    form = figure.quantity.form
    if form in ("day", "weekday", "time"):
        return form.replace("weekday", "day")
    if figure.sort == "time":
        return "days" if (figure.size or 0) >= _DAY else "minutes"
    return "count" if form == "count" and (figure.amount or 0) <= _SMALL else "amount"


def _lengths(figure: Figure) -> Iterable[int]:
    """The numbers of days that a length of time may come to."""
    if figure.sort != "time" or not figure.size or figure.size < _DAY:
        return ()
    with suppress(OverflowError):
        days = round(figure.places[0] / _DAY)
        return range(days - 2, days + 3) if figure.size >= _MONTH else (days,)
    return ()
