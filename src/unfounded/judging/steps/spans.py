"""Narrow a flagged claim to the words that are wrong."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from unfounded.judging.steps.statement import Statement
from unfounded.languages import Language
from unfounded.languages.rules.quantities import Quantity
from unfounded.languages.rules.text import Piece
from unfounded.records import Span, SpanKind

# A word is marked if it is at least this likely to be wrong, beside the likeliest. An addition is mostly a whole
# phrase, and a conflict a word or two. Both were chosen by cross-validation.
_SHARE_IN_ADDITION, _SHARE_IN_CONFLICT = 0.1, 0.4


class _Word(NamedTuple):
    """`quantity` is the number or date that it is part of."""

    piece: Piece
    doubt: float
    is_content: bool
    is_name: bool
    quantity: Quantity | None


def words_of(statement: Statement, language: Language) -> list[Piece]:
    """At least one."""
    return language.text.words(statement.hypothesis) or [Piece(statement.hypothesis, 0, len(statement.hypothesis))]


def narrow(
    statement: Statement, doubts: Sequence[tuple[Piece, float]], language: Language, conflict: float = 1.0
) -> list[Span]:
    """At least one span. `conflict` is the probability that the source contradicts the statement."""
    text, claim = language.text, statement.hypothesis
    quantities = language.quantities.find(claim)
    words = []
    for (piece, doubt), is_name in zip(doubts, text.are_names(claim, [piece for piece, _ in doubts]), strict=True):
        quantity = next((each for each in quantities if each.start < piece.end and piece.start < each.end), None)
        is_content = not text.is_function_word(piece.text)
        words.append(_Word(piece, doubt, is_content or bool(quantity), is_content and is_name, quantity))
    share = conflict * _SHARE_IN_CONFLICT + (1 - conflict) * _SHARE_IN_ADDITION
    runs = groupby(zip(words, _choose(words, share), strict=True), lambda pair: pair[1])
    phrases = [[word for word, _ in run] for is_chosen, run in runs if is_chosen]
    # The lower share widens a phrase. It does not start another.
    peak = _SHARE_IN_CONFLICT * max(word.doubt for word in words)
    return [_span(statement, _trimmed(each)) for each in phrases if any(word.doubt >= peak for word in each)]


def narrow_to(statement: Statement, blamed: Sequence[tuple[int, int]], language: Language) -> list[Span]:
    """The spans of the words at these offsets of the hypothesis. Where there are none, of all its words."""
    words = words_of(statement, language)
    doubts = [float(any(start < word.end and word.start < end for start, end in blamed)) for word in words]
    return narrow(statement, list(zip(words, doubts, strict=True)), language)


def _choose(words: Sequence[_Word], share: float) -> list[bool]:
    """The likeliest words, with the whole of any number or date, and the little words that lie between them."""
    least = share * max(word.doubt for word in words)
    quantities = [word.quantity for word in words if word.quantity and word.doubt >= least]
    chosen = [word.doubt >= least or word.quantity in quantities for word in words]
    for is_chosen, run in groupby(range(len(words)), list(chosen).__getitem__):
        places = list(run)
        is_inside = places[0] > 0 and places[-1] < len(words) - 1
        if not is_chosen and is_inside and not any(words[place].is_content for place in places):
            chosen[places[0] : places[-1] + 1] = [True] * len(places)
    return chosen


def _trimmed(run: list[_Word]) -> list[_Word]:
    content = [place for place, word in enumerate(run) if word.is_content]
    return run[content[0] : content[-1] + 1] if content else run


def _span(statement: Statement, run: Sequence[_Word]) -> Span:
    edges = [(word.piece.start, word.piece.end) for word in run]
    edges += [(word.quantity.start, word.quantity.end) for word in run if word.quantity]  # with its $ or %
    start, end = min(start for start, _ in edges), max(end for _, end in edges)
    return Span(
        start=statement.start + start, end=statement.start + end, kind=_kind(run), text=statement.text[start:end]
    )


def _kind(run: Sequence[_Word]) -> SpanKind:
    """What the span mainly is. A made-up clause that happens to hold a name is `other`."""
    content = [word for word in run if word.is_content]
    quantities = [word.quantity for word in content if word.quantity]
    names = [word for word in content if word.is_name and not word.quantity]
    if quantities and 3 * len(quantities) >= len(content) and len(quantities) >= len(names):
        return quantities[0].kind
    return "entity" if names and 2 * len(names) >= len(content) else "other"
