"""Find the equations in a sentence and recompute them. Nothing of the text is ever run."""

import ast
import operator
import re
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from unfounded.languages import Language
from unfounded.languages.rules.quantities import Quantity
from unfounded.languages.rules.reasoning import ReasoningRules
from unfounded.languages.rules.text import Piece

_SIGNS = {"+": "+", "=": "=", "≈": "=", "÷": "/", "/": "/", r"\div": "/"}
_SIGNS |= dict.fromkeys("-−–", "-") | dict.fromkeys(["*", "×", "x", "·", r"\times", r"\cdot"], "*")
# What a number counts may stand between it and the sign: "120 people (Aber) + ", "$5/hour * ".
_LINK = re.compile(
    r"(?:/[^\W\d]+)?(?: +[^\W\d]{2,}| [gmlh]\b){0,4}?(?: *\([^\W\d][^()\d]{0,30}\))?"
    rf"(?P<closing>[ )]*)(?P<sign>{'|'.join(map(re.escape, _SIGNS))})(?P<opening>[ (]*)"
)
# What shows that a formula goes on beyond the numbers that were read: a sign, a root, a power, TeX, an unknown.
_MORE_BEFORE = re.compile(r"(?:[\w)] *[-−–]|[+*×·/÷^√{}\d]|\\[a-z]+|\b[a-z] *x)[ (]*$|\w\(?$")
_MORE_AFTER = re.compile(r"[a-z]\b|[²³]|[ )]*(?:[+*×·÷^{}]|\\[a-z]|[-−–/:x] *\d)")
_OTHER_USES = re.compile(r"[-–/x]")  # a range, a score, a date, a size
_OPERATORS: dict[type[ast.operator], Callable[[Decimal, Decimal], Decimal]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_MOST_NUMBERS = 60


class Term(NamedTuple):
    """A number, and the sign and brackets that come before it."""

    link: str
    quantity: Quantity


class Equation(NamedTuple):
    """`truth` is what it comes to, if it says otherwise."""

    piece: Piece
    truth: Decimal | None


def find_equations(text: str, quantities: Sequence[Quantity], language: Language) -> Iterator[Equation]:
    """Those that hold, and those that surely do not. One that may be misread, such as a conversion, is left out."""
    for terms in _runs(text, quantities, language.reasoning) if language.reasoning else ():
        sides = _sides(terms)
        start, end = terms[0].quantity.start, terms[-1].quantity.end
        if not 1 < len(sides) < len(terms) <= _MOST_NUMBERS or _is_part(text, start, end):
            continue
        try:
            truth = next((wrong for pair in pairwise(sides) if (wrong := _mismatch(*pair, language)) is not None), None)
        except (SyntaxError, ArithmeticError):
            continue
        if truth is None or not (_may_be_misread(text, terms, language) or _opens_with_a_label(terms, language)):
            yield Equation(Piece(text[start:end], start, end), truth)


def _is_rounding(stated: Quantity, truth: Decimal, language: Language) -> bool:
    """Whether `stated` is `truth` to its last digit, or as near as a hedge such as "about" allows."""
    assert stated.value is not None
    if stated.slack == "exact":
        return abs(stated.value - truth) < stated.step
    return language.quantities.agree(stated, stated._replace(value=truth, slack="exact"))


def spelled(value: Decimal) -> str:
    return f"{value:,.4f}".rstrip("0").rstrip(".")


def _runs(text: str, quantities: Sequence[Quantity], rules: ReasoningRules) -> Iterator[list[Term]]:
    run: list[Term] = []
    for quantity in quantities:
        if quantity.value is None:
            continue
        link = None
        if run:
            last = run[-1].quantity
            between = rules.in_symbols(
                text[last.end : quantity.start], follows_share=last.form in ("percent", "fraction")
            )
            link = _LINK.fullmatch(between)
        if link:
            hedged = quantity._replace(slack="about") if link["sign"] == "≈" else quantity
            run.append(Term(link["closing"] + _SIGNS[link["sign"]] + link["opening"], hedged))
        else:
            yield from filter(None, [run])
            run = [Term("", quantity)]
    yield from filter(None, [run])


def _sides(terms: list[Term]) -> list[list[Term]]:
    sides: list[list[Term]] = []
    for term in terms:
        if not sides or "=" in term.link:
            sides.append([Term("", term.quantity)])
        else:
            sides[-1].append(term)
    return sides


def _is_part(text: str, start: int, end: int) -> bool:
    """Whether the formula goes on, with a power, a root or an unknown."""
    return bool(_MORE_BEFORE.search(text, max(start - 12, 0), start) or _MORE_AFTER.match(text, end))


def _mismatch(left: list[Term], right: list[Term], language: Language) -> Decimal | None:
    """What the worked side comes to, if the other says otherwise. "3 + 4 = 7 * 2" goes on from its 7."""
    if len(left) == 1:
        left, right = right, left
    if len(left) == 1:
        return None
    stated = right[0].quantity
    truths = [_value(left, percent=Decimal("0.01")), _value(left, percent=Decimal(1))]
    if stated.form == "percent":
        truths = [100 * truths[0], *truths]
    elif not all(term.quantity.form == "percent" for term in left):
        truths = truths[:1]
    readings = [stated]
    if len(right) > 1:
        readings.append(stated._replace(value=_value(right, percent=Decimal("0.01")), step=Decimal("0.01")))
    if any(_is_rounding(reading, truth, language) for reading in readings for truth in truths):
        return None
    return min(truths, key=lambda truth: abs(truth - (stated.value or 0)))


def _value(side: list[Term], *, percent: Decimal) -> Decimal:
    """Python parses the signs alone, with a name in the place of each number."""
    values = {
        f"n{place}": (quantity.value or Decimal(0)) * (percent if quantity.form == "percent" else 1)
        for place, (_, quantity) in enumerate(side)
    }
    formula = "".join(term.link + name for term, name in zip(side, values, strict=True))
    depth = lowest = 0
    for character in formula:
        depth += (character == "(") - (character == ")")
        lowest = min(lowest, depth)

    def compute(node: ast.expr) -> Decimal:
        if isinstance(node, ast.BinOp):
            return _OPERATORS[type(node.op)](compute(node.left), compute(node.right))
        assert isinstance(node, ast.Name)
        return values[node.id]

    return compute(ast.parse("(" * -lowest + formula + ")" * (depth - lowest), mode="eval").body)


def _opens_with_a_label(terms: list[Term], language: Language) -> bool:
    """As in "Week 2 - 5 * 8 = 40"."""
    rest = _sides(terms[1:])
    if terms[1].link.strip() != "-" or len(rest) < 2 or len(rest[0]) < 2:
        return False
    try:
        return _mismatch(rest[0], rest[1], language) is None
    except (SyntaxError, ArithmeticError):
        return False


def _may_be_misread(text: str, terms: list[Term], language: Language) -> bool:
    written = text[terms[0].quantity.start : terms[-1].quantity.end]
    measures = {measured.unit for _, each in terms if (measured := language.quantities.measured(each, text)) != each}
    for (_, before), (link, after) in pairwise(terms):
        between = text[before.end : after.start]
        is_range = between in ("-", "–") and (before.value or 0) < (after.value or 0)
        is_surcharge = link.strip("() ") in ("+", "-") and after.form == "percent" != before.form
        if is_range or is_surcharge or (_OTHER_USES.fullmatch(between.strip()) and "=" not in written):
            return True
    return len(measures) > 1 or any(term.quantity.form == "ordinal" for term in terms)
