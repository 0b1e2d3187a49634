"""English quantities: a numeral with its sign, currency, percent sign and hedge, or a date."""

import re
from datetime import date
from decimal import Decimal

from unfounded.languages.english.lexicon import MONTHS, WEEKDAYS
from unfounded.languages.english.quantities import dates, numerals
from unfounded.languages.english.quantities.units import UNITS
from unfounded.languages.rules.quantities import Form, Quantity, QuantityRules, Slack

_FIRST_WORDS = numerals.FIRST_WORDS | dates.FIRST_WORDS
# Digits inside a name (H2O, A380) belong to the name, but an ISO time follows a T and a sum its currency.
_TOKEN = re.compile(r"(?:(?<=\d)T(?=\d\d:)|USD|EUR|GBP|CHF|Rs|R[Mp]?(?=\d+[,.]\d\d))?(\d+|[¼-¾⅐-⅞]|[^\W\d_][^\W_]*)")
# A version such as "3.11.2", or digits too many to be a number.
_CODE = re.compile(r"\d{1,9}(?:\.\d{1,9}){2,9}|\d{25,}")
_CURRENCIES = {
    "dollar": ("$", "usd", "dollars", "dollar"),
    "euro": ("€", "eur", "euros", "euro"),
    "pound": ("£", "gbp", "pounds sterling"),
    "yen": ("jpy", "yen"),
    "yuan": ("yuan",),
    "yen/yuan": ("¥",),
    "rupee": ("₹", "inr", "rs", "rs.", "rupees"),
    "won": ("₩", "krw"),
}
_CURRENCY_OF = {spelling: name for name, spellings in _CURRENCIES.items() for spelling in spellings}
_SLACKS: dict[Slack, str] = {
    "about": r"about|around|approximately|approx\.|roughly|nearly|almost|some|circa|estimated|close to|~|≈",
    "over": r"over|above|more than|greater than|at least|upwards of|exceed(?:s|ed|ing)?|(?:no|not) (?:less|fewer) than",
    "under": r"under|below|less than|fewer than|at most|up to|(?:no|not) more than",
}
_HEDGE = "|".join(f"(?P<{name}>{words})" for name, words in _SLACKS.items())
# What stands before the first digit: "about -$". The group `own` is the part that belongs to the quantity.
_BEFORE = re.compile(
    rf"(?:(?<!\w)(?:{_HEDGE}) ?(?:an? )?)?"
    r"(?P<own>"
    r"(?P<minus>(?<![^\s(\[:=])[-−]|\bminus )?"
    r"(?:(?P<currency>[$€£¥₹₩]|\b(?:USD|EUR|GBP|JPY|INR|KRW|Rs\.?)) ?)?"
    r"(?P<point>(?<![^\s($])\.)?"  # as in .5
    r")\Z",
    re.IGNORECASE,
)
_AFTER = re.compile(
    r"(?P<percent>\s?%|[ -]?(?:percent|per cent|pct)\b)|(?P<plus>\+(?!\d))"
    r"|\s?(?:US |U\.S\. )?(?P<currency>€(?!\d)|(?:dollars?|euros?|pounds sterling|yen|yuan|rupees|USD|EUR|GBP)\b)",
    re.IGNORECASE | re.ASCII,
)
_RANGE = re.compile(r"(?:\s?[-–—]\s?| to | and | or )(?P<sign>[$€£¥₹₩])?(?=\w)")
_ENDS_IN_FIGURE = re.compile(r"[\d%]\s*\Z")
_ONE_AS_PRONOUN = re.compile(
    r"\b(?:no|the|this|that|any|each|every|which|another|new|good)[ -]one\b|\bone(?:['’]s| (?:of|another|who|that|"
    r"which|can|could|may|might|must|should|would|day|by one)\b)"
)
_NOT_A_RANK = re.compile(
    r"\b(?:a|per|one|\d+)[ -]second\b(?! [a-z]{4})|\bat first\b|(?:^|[.!?:\n] ?)(?:first|second|third)(?:,| of all)"
)
_CENTS = re.compile(r"[ -](?:cents?|pence)\b|¢|(?<!\d{3})[pc]\b")
_MULTIPLES = {"twice": "2", "doubl": "2", "tripl": "3", "quadrupl": "4", "halv": "0.5"}
_IMPLIED = re.compile(rf"\b(?:({'|'.join(_MULTIPLES)})(?:e[ds]?|ing)?|fortnight)\b", re.IGNORECASE)
# "in millions", "(£m)", "USD '000", "amount cents"; but not "3 million".
_SCALE_NAME = re.compile(
    r"(?<!\d )\b(?P<word>thousand|million|billion|lakh|crore)s?\b(?! of (?!US|yen|dollar|euro|pound))"
    r"|(?:[$€£¥₹₩]|\b(?:USD|EUR|GBP) )(?P<short>k|m|mn|bn)\b|(?P<noughts>['$€£]000s?\b)|(?<!\d )\b(?:cents|pence)\b",
    re.IGNORECASE,
)


class EnglishQuantityRules(QuantityRules):
    def find(self, text: str) -> list[Quantity]:
        found: list[Quantity] = []
        done = 0
        for token in _TOKEN.finditer(text):
            word = token[1]
            if (word[0].isalpha() and word.lower() not in _FIRST_WORDS) or token.start(1) < done:
                continue
            if here := _read(text, token.start(1), done):
                found += here
                done = here[-1].end
        return found

    def measured(self, quantity: Quantity, text: str) -> Quantity:
        if quantity.form == "count" and quantity.value and (cents := _CENTS.match(text, quantity.end)):
            value, step = quantity.value / 100, quantity.step / 100
            return quantity._replace(end=cents.end(), form="money", value=value, step=step)
        return UNITS.attached(quantity, text)

    def implied(self, text: str) -> list[Quantity]:
        found = []
        for word in _IMPLIED.finditer(text):
            before = _BEFORE.search(text, max(word.start() - 24, 0), word.start())
            slack: Slack = next((name for name in _SLACKS if before and before[name]), "exact")
            if not word[1]:
                found.append(Quantity(*word.span(), "count", Decimal(14), slack=slack, unit="time 86400"))
            else:
                value = Decimal(_MULTIPLES[word[1].lower()])
                found.append(Quantity(*word.span(), "count" if value > 1 else "fraction", value, value / 8, slack))
        return found

    def scale(self, label: str) -> Decimal | None:
        if not (named := _SCALE_NAME.search(label)):
            return None
        scales = numerals.SCALES | numerals.SHORT_SCALES
        word = (named["word"] or named["short"] or "k" * bool(named["noughts"])).lower()
        return Decimal(scales[word]) if word else Decimal("0.01")

    def weekdays(self, text: str) -> set[int]:
        return dates.weekdays(text)

    def spell_time(self, minutes: int) -> str:
        hour, minute = divmod(minutes, 60)
        name = {0: " (midnight)", 720: " (noon)"}.get(minutes, "")
        return f"{(hour - 1) % 12 + 1}{f':{minute:02}' * bool(minute)} {'AM' if hour < 12 else 'PM'}{name}"

    def spell_day(self, day: date) -> str:
        return f"{WEEKDAYS[day.weekday()]} {day.day} {MONTHS[day.month - 1]} {day.year}"


def _read(text: str, start: int, done: int) -> list[Quantity]:
    written_dates = dates.read_dates(text, start)
    if written_dates and written_dates[0].value is None:
        return written_dates
    if code := _CODE.match(text, start):
        return [Quantity(start, code.end(), "code", unit=code[0])]
    amount = _read_amount(text, start, done)
    # Four digits are a year, unless they are 1500 dollars or 1200 million.
    if written_dates and (not amount or (amount.form != "money" and amount.end <= written_dates[-1].end)):
        return written_dates
    return [amount] if amount else []


def _read_amount(text: str, start: int, done: int) -> Quantity | None:
    before = _BEFORE.search(text, max(done, start - 24), start)
    assert before is not None
    numeral = numerals.read_numeral(text, start, is_money=bool(before["currency"]))
    if numeral is None or _is_idiom(text, start, numeral.end):
        return None
    end, value, step, form, _ = numeral
    slack: Slack = next((name for name in _SLACKS if before[name]), "exact")
    if before["point"] and (digits := text[start:end]).isdecimal():
        value, step = value.scaleb(-len(digits)), step.scaleb(-len(digits))
    first = before.start("own")
    if before["minus"] and _ENDS_IN_FIGURE.search(text, max(0, first - 3), first):  # 10 -15 is a range
        first = before.end("minus")
    elif before["minus"]:
        value = -value
    currency = before["currency"]
    if after := _AFTER.match(text, end):
        end, currency = after.end(), currency or after["currency"]
        slack = "over" if after["plus"] else slack
    elif numeral.scale == 1 and (shared := _range_end(text, end, value, is_money=bool(currency))):
        scale, after = shared
        value, step, currency = value * scale, step * scale, currency or (after["currency"] if after else None)
    unit = _CURRENCY_OF.get(currency.lower()) if currency else None
    named_form: Form = "money" if unit else "percent" if after and after["percent"] else form
    return Quantity(first, end, named_form, value, step, slack, unit)


def _range_end(text: str, end: int, value: Decimal, *, is_money: bool) -> tuple[int, re.Match[str] | None] | None:
    """The scale and the unit that the far end of a range lends to the near end, as in '5 to 10 million'."""
    if not (joint := _RANGE.match(text, end)):
        return None
    far = numerals.read_numeral(text, joint.end(), is_money=is_money or bool(joint["sign"]))
    if far is None or value * far.scale >= far.value or (joint["sign"] and not is_money):
        return None
    return far.scale, _AFTER.match(text, far.end)


def _is_idiom(text: str, start: int, end: int) -> bool:
    """'No one', 'one of them', 'at first' and 'per second' count nothing."""
    word = text[start:end].lower()
    if word not in ("one", "first", "second", "third"):
        return False
    left = max(0, start - 10)
    idioms = (_ONE_AS_PRONOUN if word == "one" else _NOT_A_RANK).finditer(text[left : end + 10].lower())
    return any(idiom.start() <= start - left < idiom.end() for idiom in idioms)
