"""A figure that is copied from the source into another unit. The encoder sees the same digits, and lets it pass."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from unfounded.judging.source.index import SourceIndex
from unfounded.judging.steps.results import Fault
from unfounded.judging.steps.statement import Statement
from unfounded.judging.verifier.figures import figures_of
from unfounded.languages.rules.quantities import Quantity, units_differ
from unfounded.records import Span

_DATA_UNIT = re.compile(r" ?(?P<prefix>[MGT])(?P<of>[bB])(?P<rate>ps|/s)?(?![A-Za-z])")
_OF_DATA = {"b": "bits", "B": "bytes"}
_WITH_CENTS = ("dollar", "euro", "pound")
_CENT = Decimal("0.01")
_MOST_BACKERS = 20


def unit_slips(statement: Statement, source: SourceIndex, asked: Sequence[Quantity]) -> Iterator[Fault]:
    """Not in a denial, nor of a number that the sentence or the question has besides: it may be correcting the unit."""
    text, language = statement.hypothesis, source.language
    stated = [] if statement.is_fenced else language.quantities.find(text)
    if not stated or any(language.claims.denied([word.text for word in language.text.words(text)])):
        return
    for figure in stated:
        if not figure.value or sum(each.value == figure.value for each in (*stated, *asked)) > 1:
            continue
        end, reason = figure.end, None
        if figure.form == "money" and figure.unit:
            sign = text[figure.start : figure.end].strip("0123456789,. ")
            reason = _other_currency(figure, sign, source, asked) or _cents(figure, source, [*stated, *asked])
        elif unit := _DATA_UNIT.match(text, figure.end):
            end, reason = unit.end(), _bits_for_bytes(figure, unit, source)
        if reason:
            start, words = statement.start + figure.start, statement.text[figure.start : end]
            yield Fault(Span(start=start, end=start + len(words), kind="number", text=words), reason)


def _other_currency(figure: Quantity, sign: str, source: SourceIndex, asked: Sequence[Quantity]) -> str | None:
    """Only a currency that nothing else is given in, or the sum might have been worked out."""
    if source.backers(figure):
        return None
    sums = [each for each in (*source.quantities, *asked) if each.form == "money"]
    if not all(units_differ(each.unit, figure.unit) for each in sums):
        return None
    is_copied = any(each.value == figure.value for each in sums) and not any(sign in each for each in source.passages)
    return "The source gives this sum in another currency." if is_copied else None


def _cents(figure: Quantity, source: SourceIndex, said: Sequence[Quantity]) -> str | None:
    """A hundred at 258 cents do cost $258."""
    backers, rules = source.backers(figure), source.language.quantities
    if figure.unit not in _WITH_CENTS or not figure.value or figure.step < 1 or not 0 < len(backers) <= _MOST_BACKERS:
        return None
    if any(each.value == 100 for each in (*source.quantities, *said)):
        return None
    if source.backers(figure._replace(value=figure.value / _CENT, step=figure.step / _CENT)):
        return None
    known = [each for number in backers for each in figures_of(source.units[number], number, source.language, "")]
    own = [each for each in known if rules.agree(figure, each.quantity)]
    is_in_cents = own and all(not each.is_scaled and rules.scale(each.column) == _CENT for each in own)
    return "The source gives this figure in cents." if is_in_cents else None


def _bits_for_bytes(figure: Quantity, unit: re.Match[str], source: SourceIndex) -> str | None:
    """Only where the source never writes the stated unit, or the figure might have been converted."""
    if any(f"{prefix}{unit['of']}" in passage for passage in source.passages for prefix in "MGT"):
        return None
    if any(each.value and figure.value in (each.value * 8, each.value / 8) for each in source.quantities):
        return None
    for reading in (source.units[number].reading for number in source.backers(figure)[:_MOST_BACKERS]):
        for known in source.language.quantities.find(reading):
            other = _DATA_UNIT.match(reading, known.end)
            is_alike = other and (other["prefix"], bool(other["rate"])) == (unit["prefix"], bool(unit["rate"]))
            if other and is_alike and known.value == figure.value:
                return f"The source gives this figure in {_OF_DATA[other['of']]}, not {_OF_DATA[unit['of']]}."
    return None
