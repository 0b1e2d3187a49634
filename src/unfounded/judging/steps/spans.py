"""Narrow a flagged claim to the words that are wrong."""

from collections.abc import Sequence
from itertools import groupby

from unfounded.judging.steps.cases import Case
from unfounded.judging.steps.split import Statement
from unfounded.judging.verifier.overlap import Word, mark_words
from unfounded.records import Span, SpanKind

_SHARE_OF_WORST = 0.5  # a word is marked if it is at least this likely to be wrong, beside the likeliest


def narrow(statement: Statement, words: Sequence[Word], doubts: Sequence[float]) -> list[Span]:
    """At least one span. Words that were supplied, such as the question's, cannot be marked."""
    own = [place for place, word in enumerate(words) if statement.origins[word.piece.start] is not None]
    if not own:
        return [Span(start=statement.start, end=statement.end, kind="other", text=statement.text)]
    words = [words[place] for place in own]
    chosen = _choose_words(words, [doubts[place] for place in own])
    runs = groupby(zip(words, chosen, strict=True), lambda pair: pair[1])
    return [_span(statement, _trimmed([word for word, _ in run])) for is_chosen, run in runs if is_chosen]


def narrow_to(case: Case, blamed: Sequence[tuple[int, int]]) -> list[Span]:
    """The spans of the words at these offsets of the hypothesis. Where there are none, of all its words."""
    words = mark_words(case)
    doubts = [float(any(start < word.piece.end and word.piece.start < end for start, end in blamed)) for word in words]
    return narrow(case.statement, words, doubts)


def _choose_words(words: Sequence[Word], doubts: Sequence[float]) -> list[bool]:
    """The likeliest words, with the whole of any number or date, and the little words that lie between them."""
    least = _SHARE_OF_WORST * max(doubts)
    quantities = [word.quantity for word, doubt in zip(words, doubts, strict=True) if word.quantity and doubt >= least]
    chosen = [doubt >= least or word.quantity in quantities for word, doubt in zip(words, doubts, strict=True)]
    for is_chosen, run in groupby(range(len(words)), list(chosen).__getitem__):
        places = list(run)
        is_inside = places[0] > 0 and places[-1] < len(words) - 1
        if not is_chosen and is_inside and not any(words[place].marks.content for place in places):
            chosen[places[0] : places[-1] + 1] = [True] * len(places)
    return chosen


def _trimmed(run: list[Word]) -> list[Word]:
    content = [place for place, word in enumerate(run) if word.marks.content or word.quantity]
    return run[content[0] : content[-1] + 1] if content else run


def _span(statement: Statement, run: Sequence[Word]) -> Span:
    edges = [(word.piece.start, word.piece.end) for word in run]
    edges += [(word.quantity.start, word.quantity.end) for word in run if word.quantity]  # with its $ or %
    origins = statement.origins[min(start for start, _ in edges) : max(end for _, end in edges)]
    offsets = [origin for origin in origins if origin is not None]
    start, end = offsets[0], offsets[-1] + 1
    return Span(
        start=start, end=end, kind=_kind(run), text=statement.text[start - statement.start : end - statement.start]
    )


def _kind(run: Sequence[Word]) -> SpanKind:
    """What the span mainly is. A made-up clause that happens to hold a name is `other`."""
    content = [word for word in run if word.marks.content or word.quantity]
    quantities = [word.quantity for word in content if word.quantity and word.marks.distant_quantity]
    quantities = quantities or [word.quantity for word in content if word.quantity]
    names = [word for word in content if word.marks.name]
    if quantities and 3 * len(quantities) >= len(content) and len(quantities) >= len(names):
        return quantities[0].kind
    return "entity" if names and 2 * len(names) >= len(content) else "other"
