"""A tool call's ids, amounts and dates, each a claim that something before it gave that value.

An id may be given in any case and punctuation. An amount may also come from another unit, from a calculation that is
unlikely to fit by chance, or from a cap in the system text; a date from "tomorrow" or a stated length of time. Any
value but an id may come from a proposal that the user has answered, and any at all from the tool's schema.
"""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from itertools import pairwise
from typing import Any, NamedTuple

from unfounded.judging.conversation.givens import Givens, Origin
from unfounded.judging.conversation.values import Corrections, Value, squeezed, values_in
from unfounded.judging.source.records import Node, find_records
from unfounded.judging.verifier.figures import Figure
from unfounded.languages import Language
from unfounded.languages.rules.quantities import Quantity
from unfounded.records import Argument, Label, Message, Span, SpanKind

_NAME_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\d_]+")
# The words of keys and of tools' names are a programmer's, so they are English in every language.
_CHOSEN_FREELY = {
    *("query", "queries", "q", "search", "keyword", "keywords", "pattern", "expression", "sql", "command", "prompt"),
    *("page", "offset", "top", "k", "n", "results", "depth", "retries", "tokens"),
    *("priority", "severity", "confidence", "score", "radius", "precision", "index", "line", "seed"),
    *("lat", "lon", "lng", "latitude", "longitude", "idempotency", "nonce", "model", "format", "color"),
    *("reminder", "step", "window", "tail", "ttl", "percentile", "zoom"),
    *("path", "filename", "url", "timezone", "tz", "locale", "title", "subject", "reason", "note", "tags", "label"),
}
_SET_BY_USERS = {"limit", "threshold", "temperature", "version", "port", "width", "height", "timeout", "interval"}
_OF_AN_ADDRESS = {"address", "street"}
_OF_A_PART = {"year", "month", "day", "hour", "minute"}
_OF_AN_ID = {"id", "ids", "uuid", "number", "no", "code", "sku", "ref", "reference", "account", "iban", "phone", "zip"}
_OF_MONEY = {"amount", "price", "total", "cost", "fee", "credit", "balance", "budget"}
_OF_A_MOMENT = {"time", "timestamp", "ts", "at", "date", "start", "end", "since", "until", "from", "to"}
_OF_A_LENGTH = {
    "minutes": {"ms", "seconds", "minutes", "hours", "duration"},
    "days": {"hours", "days", "weeks", "months", "nights", "duration"},
}
_IN_CENTS = re.compile(r"cents|pence|minor|smallest", re.IGNORECASE)
_LOOKS_UP = {"search", "list", "find", "get", "query", "check", "fetch", "lookup", "retrieve", "read"}
_MOMENT = re.compile(r"(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)(?::\d\d(?:\.\d+)?)? ?(Z|[+-]\d\d:?\d\d)?")
_NUMBER = re.compile(r"-?\d{1,15}(?:\.\d{1,15})?")
_CODE = re.compile(
    r"[\w.+-]+@[\w.-]+|(?=.*\d{3}|(?=.*[A-Z]).{3,}\d)[#+]?[A-Za-z0-9_-]+|\d+[A-Z]|\d+(?:\.\d+){2,}", re.ASCII
)
_PERIOD = re.compile(r"(?:FY|[QH]\d)[-_]?\d{2,4}|\d{4}[-_]?[QHW]\d\d?")
_DIGITS = re.compile(r"0\d{3,}|\d{7,}")  # in quotation marks, these are a card's or a telephone's
_LETTERS = re.compile(r"[A-Z]{5,12}")  # shorter ones are everybody's, such as a currency's or an airport's
_HOUSE = re.compile(r"\d+[A-Za-z]? [A-Z][a-z]{2,}(?= )")
_LONGEST_VALUE = 100
_MOST_VALUES = 500  # of a call. The rest are named as unread.
_DIALLED_DIGITS = 9  # a telephone number may have gained its country's code


class Leaf(NamedTuple):
    """A value that makes a claim: an id, or else `quantities`. `words` are those of its key."""

    path: str
    node: Node
    words: frozenset[str]
    quantities: Sequence[Quantity] = ()

    @property
    def is_a_setting(self) -> bool:
        """It is the assistant's to choose, unless the user spoke of it."""
        return bool(self.words & _SET_BY_USERS and not self.words & (_OF_MONEY | _OF_AN_ID))

    @property
    def spellings(self) -> list[str]:
        """Of an id, squeezed. The user may leave out the letters before its number."""
        whole = squeezed(self.node.text)
        number = re.fullmatch(r"[a-z]+(\d{3,})", whole)
        dialled = [whole[-10:], f"0{whole[-10:]}", f"0{whole[-_DIALLED_DIGITS:]}"] * self.node.text.startswith("+")
        dialled += [whole[1:]] * (whole.startswith("0") and len(whole) > _DIALLED_DIGITS)
        return [] if self.quantities else [whole, *dialled, *([f"#{number[1]}"] if number else [])]


class Finding(NamedTuple):
    label: Label
    reason: str | None = None
    origin: Origin = None


def leaves_of(call: Message, language: Language) -> tuple[list[Leaf], bool]:
    """And whether those are all. Searches, limits and free text are the assistant's to choose, and claim nothing."""
    found: list[Leaf] = []
    for root in find_records(call.text):
        for path, key, node in _walk(root, "$", ""):
            if len(found) == _MOST_VALUES:
                return found, False
            found += filter(None, [_leaf(path, frozenset(_words(key)), node, language)])
    return found, True


class Arguments:
    def __init__(self, givens: Givens, corrections: Corrections, language: Language) -> None:
        self._givens, self._corrections, self._language = givens, corrections, language

    def judged(
        self, call: Message, leaves: Sequence[Leaf], schema: Any, *, beside: str, after: str
    ) -> tuple[list[Argument], list[Span]]:
        """`beside` are the arguments of the calls made together with it, and `after` those of the next few."""
        used, later = (values_in(text, self._language) for text in (beside, after))
        ignored = [
            each for each in self._corrections.ignored_by(used) if not (each.is_recalled and each.new.is_among(later))
        ]
        looks_up = not _LOOKS_UP.isdisjoint(_words(call.name))
        claims, spans = [], []
        for leaf in leaves:
            if leaf.is_a_setting and (looks_up or not self._givens.names(leaf.words & _SET_BY_USERS)):
                continue
            node, described = leaf.node, _property(schema, re.findall(r"\w+", leaf.path))
            values: list[Value] = values_in(node.text, self._language) if ignored else []
            if stale := next((each for each in ignored if each.old.is_among(values)), None):
                finding = Finding("contradicted", f"The user corrected {stale.old.text} to {stale.new.text}.")
            elif _is_preset(node.text, described):
                finding = Finding("supported", "The tool's schema has it.")
            else:
                finding = self._finding(leaf, leaves, str(described.get("description")), looks_up=looks_up)
            start, end = node.value_start + bool(node.sign), node.end - bool(node.sign)
            placed: dict[str, Any] = {"text": call.text[start:end], "start": start, "end": end}
            claims.append(
                Argument(
                    **placed,
                    path=leaf.path,
                    label=finding.label,
                    score=None if finding.label == "no_claim" else float(finding.label == "supported"),
                    evidence=[finding.origin] if finding.origin else [],
                    reason=finding.reason,
                    statement=f"{leaf.path} = {placed['text']}",
                )
            )
            if finding.label in ("contradicted", "unsupported"):
                kind: SpanKind = leaf.quantities[0].kind if leaf.quantities else "entity"
                spans.append(Span(**placed, kind=kind))
        return claims, spans

    def _finding(self, leaf: Leaf, leaves: Sequence[Leaf], description: str, *, looks_up: bool) -> Finding:
        if not leaf.quantities:
            return self._given(self._givens.origins(*leaf.spellings), False, "id", is_lasting=True)
        others = [each for other in leaves[:_LONGEST_VALUE] if other is not leaf for each in other.quantities]
        findings = []
        for quantity in leaf.quantities:
            if quantity.form == "time":
                finding, kind = self._time(quantity, leaf, others), "time"
            elif days := Figure(quantity, {}).dates():
                finding, kind = self._day(quantity, days, others), "day"
            else:
                finding, kind = self._amount(abs(quantity.value or Decimal()), leaf, description), "amount"
            is_unasked = self._givens.asked.isdisjoint({kind, "count", *_OF_A_LENGTH} if kind == "amount" else {kind})
            is_a_filter = finding.label == "unsupported" and looks_up and is_unasked
            findings.append(Finding("no_claim", "It only narrows a search.") if is_a_filter else finding)
        return min(
            findings, key=lambda each: ("contradicted", "unsupported", "supported", "no_claim").index(each.label)
        )

    def _given(self, origins: Sequence[Origin], is_derived: bool, what: str, *, is_lasting: bool = False) -> Finding:
        if live := [each for each in origins if is_lasting or not self._givens.is_stale(each)]:
            return Finding("supported", None if live[0] else "The user gave it, or agreed to it.", live[0])
        if origins:
            return Finding("contradicted", "A later result of the same call replaced it.", origins[0])
        if is_derived:
            return Finding("supported", "It can be worked out from what was given.")
        return Finding("unsupported", f"Nothing before this call gives this {what}.")

    def _amount(self, value: Decimal, leaf: Leaf, description: str) -> Finding:
        givens, is_money = self._givens, bool(leaf.words & _OF_MONEY)
        is_in_cents = bool(_IN_CENTS.search(" ".join([*leaf.words, description])))
        origins = givens.origins(value)
        if leaf.words & _OF_A_PART:
            origins += givens.origins(("part", value), *[value % 100] * ("year" in leaf.words))
            if not origins and any(abs(value - year) <= 1 for year in givens.years()):
                return self._given([], True, "year")
        if is_in_cents and (money := givens.origins(("money", value))) and len(money) == len(origins):
            return self._given(givens.origins(value / 100), False, "amount in cents")
        if is_in_cents or (is_money and description == "None"):
            origins += givens.origins(value / 100 if is_in_cents else ("money", value / 100))
        origins += givens.origins(value * 100) * (is_money and not is_in_cents and bool(value % 1))
        readings = [value, *[value / 100] * is_in_cents]
        is_derived = not origins and any(givens.gives_amount(each, is_money=is_money) for each in readings)
        # "My wife and I" are 2.
        is_in_words = not (is_money or value % 1) and (value <= 1 or (value <= 10 and "count" not in givens.asked))
        if not is_money and (lengths := {kind for kind, words in _OF_A_LENGTH.items() if words & leaf.words}):
            is_in_words = value <= 1 or givens.asked.isdisjoint(lengths)
        if not (origins or is_derived) and (is_in_words or not value):
            return Finding("no_claim", "It may have been given without a numeral, or left to the assistant.")
        return self._given(origins, is_derived, "amount")

    def _day(self, quantity: Quantity, days: list[date], others: Sequence[Quantity]) -> Finding:
        givens = self._givens
        if quantity.days[0].year is None:
            days = [day for year in givens.years() for day in Figure(quantity, {}).dates(year)]
        beside = [day for each in others for day in Figure(each, {}).dates()]
        origins, derived = (
            [each for day in days for each in givens.day_origins(day)],
            {givens.gives_day(day, beside) for day in days},
        )
        is_left_open = givens.is_open and "day" not in givens.asked | givens.offered and not givens.knows_the_day
        if not origins and True not in derived and (None in derived or is_left_open):
            return Finding("no_claim", "It rests on today's date, which the conversation does not give.")
        if not origins and True not in derived and quantity.days[0].day and any(map(givens.leaves_open, days)):
            return Finding("no_claim", "The user named only its month.")
        return self._given(origins, True in derived, "date")

    def _time(self, quantity: Quantity, leaf: Leaf, others: Sequence[Quantity]) -> Finding:
        givens, minutes, moment = self._givens, quantity.numbers[0], _MOMENT.fullmatch(leaf.node.text)
        origins = givens.origins(("time", minutes))
        beside = [each.numbers[0] for each in others if each.form == "time"]
        is_derived = givens.gives_time(minutes, beside, is_zoned=bool(moment and moment[3]))
        is_free = "time" not in givens.asked | givens.offered and bool(moment or givens.is_open)
        if not (origins or is_derived) and (is_free or minutes in (0, 1439)):
            return Finding("no_claim", "The time was left to the assistant.")
        return self._given(origins, is_derived, "time")


def _walk(node: Node, path: str, key: str) -> Iterator[tuple[str, str, Node]]:
    if not node.is_container:
        yield path, key, node
    for place, child in enumerate(node.children):
        step = f".{child.key}" if child.key.isidentifier() else f"[{json.dumps(child.key, ensure_ascii=False)}]"
        yield from _walk(child, path + (step if node.sign == "{" else f"[{place}]"), child.key or key)


def _words(name: str) -> list[str]:
    return [word.lower() for word in _NAME_PART.findall(name)]


def _leaf(path: str, words: frozenset[str], node: Node, language: Language) -> Leaf | None:
    text = node.text.strip()
    is_an_id = bool(words & _OF_AN_ID) and "of" not in words
    if (house := _HOUSE.match(text)) and _OF_AN_ADDRESS.intersection(_words(path)):
        return Leaf(path, replace(node, text=house[0]), words - _CHOSEN_FREELY)
    if is_an_id and _LETTERS.fullmatch(text) and words.isdisjoint(_CHOSEN_FREELY):
        return Leaf(path, node, words)
    is_free = words & _CHOSEN_FREELY and not (words & _OF_MONEY or (is_an_id and "page" not in words))
    if is_free or len(text) > _LONGEST_VALUE or not re.search(r"[\d@]", text) or _PERIOD.fullmatch(text):
        return None
    is_an_id |= bool(node.sign and _DIGITS.fullmatch(text)) and words.isdisjoint(_OF_MONEY | _OF_A_MOMENT)
    if _NUMBER.fullmatch(text) and not is_an_id:
        is_epoch = abs(Decimal(text)) >= 10**9 and words & _OF_A_MOMENT
        return None if is_epoch else Leaf(path, node, words, [Quantity(0, len(text), "count", Decimal(text))])
    moment = _MOMENT.fullmatch(text)
    plain = f"{moment[1]} {moment[2]}" if moment else text
    found = [language.quantities.measured(each, plain) for each in language.quantities.find(plain)]
    rest = "".join(plain[first.end : second.start] for first, second in pairwise(found))
    is_whole = found and not squeezed(plain[: found[0].start] + rest + plain[found[-1].end :])
    if (
        is_whole
        and not is_an_id
        and found[0].form != "code"
        and (len(found) == 1 or all(each.kind == "date" for each in found))
    ):
        # Without a word such as "pm", an argument is on the 24-hour clock.
        hour = re.search(r"(\d\d?):", plain)
        is_noon = bool(hour and hour[1] == "12")
        found = [each._replace(numbers=each.numbers[-1:] if is_noon else each.numbers[:1]) for each in found]
        usable = [each for each in found if each.form == "time" or each.value is not None or Figure(each, {}).dates()]
        return Leaf(path, node, words, usable) if usable else None
    is_a_code = (is_an_id and text.isascii() and not re.search(r"[a-z]{3} ", text)) or _CODE.fullmatch(text)
    return Leaf(path, node, words) if is_a_code else None


def _property(schema: Any, keys: Sequence[str]) -> dict[str, Any]:
    """The part of a tool's schema that describes the value at these keys."""
    holders = ("parameters", "input_schema", "inputSchema")
    schema = next((schema[key] for key in holders if key in schema), None) if isinstance(schema, dict) else None
    for key in keys:
        schema = schema if isinstance(schema, dict) else {}
        named = schema.get("properties")
        schema = named.get(key) if isinstance(named, dict) else schema.get("items")
    return schema if isinstance(schema, dict) else {}


def _is_preset(text: str, described: dict[str, Any]) -> bool:
    """An example in a description is none: a model that copies it has made the value up."""
    listed = described.get("enum")
    presets = [*(listed if isinstance(listed, list) else ()), described.get("default"), described.get("const")]
    stated = re.findall(r"[Dd]efault\w*(?: is| to|:)? ['\"]?([\w:.-]*\w)", str(described.get("description")))
    return text.removesuffix(".0") in (str(each).removesuffix(".0") for each in (*presets, *stated))
