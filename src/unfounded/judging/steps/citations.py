"""Citations that the source does not bear out, whatever the truth of the sentence that carries them."""

import re
from collections.abc import Iterator

from unfounded.judging.source.index import SourceIndex
from unfounded.judging.steps.results import Fault
from unfounded.judging.steps.statement import Statement
from unfounded.languages.rules.text import Piece
from unfounded.records import Span

_CITED_NUMBER = re.compile(r"(?<![\d†:])(\d{1,3})(?:\s?[–-]\s?(\d{1,3}))?(?!\d)")
_SCHEME = re.compile(r"^(?:https?://)?(?:www\.)?")
_LEAST_TERMS = 3
_WELL_COVERED, _BARELY_COVERED = 0.75, 0.34


def false_citations(statement: Statement, source: SourceIndex) -> list[Fault]:
    return [*_false_references(statement, source), *_false_markers(statement, source)]


def _fault(marker: Piece, reason: str) -> Fault:
    return Fault(Span(start=marker.start, end=marker.end, kind="citation", text=marker.text), reason)


def _false_references(statement: Statement, source: SourceIndex) -> Iterator[Fault]:
    for reference in statement.references:
        if not _is_in_source(reference.text, source):
            yield _fault(reference, f"The source does not have {reference.text}.")


def _false_markers(statement: Statement, source: SourceIndex) -> Iterator[Fault]:
    # One text may be several passages run together, and "[3]" in a source is its own footnote.
    markers = [marker for marker in statement.cited if not any(marker.text in text for text in source.passages)]
    count = len(source.passages)
    if count < 2 or not markers:
        return
    cited = {marker: _cited_numbers(marker) for marker in markers}
    for marker, numbers in cited.items():
        if max(numbers, default=0) > count:
            yield _fault(marker, f"{marker.text} cites a passage that is not there: the source has {count}.")
    numbers = set().union(*cited.values())
    if numbers and min(numbers) > 0 and max(numbers) <= count and (meant := _passage_meant(statement, numbers, source)):
        for marker in markers:
            yield _fault(marker, f"Passage {meant} says this, and the passage cited does not.")


def _cited_numbers(marker: Piece) -> set[int]:
    if marker.text.startswith("【"):  # these number a tool's results, not passages
        return set()
    label = marker.text.partition("](")[0]
    return {n for first, last in _CITED_NUMBER.findall(label) for n in range(int(first), int(last or first) + 1)}


def _is_in_source(reference: str, source: SourceIndex) -> bool:
    if " " not in reference:
        address = _SCHEME.sub("", reference.lower()).rstrip("/")
        return any(address in passage.lower().replace("\\/", "/") for passage in source.passages)
    words = source.language.text.words(reference)
    return all(source.holders(source.language.text.term(word.text)) for word in (words[0], words[-1]))


def _passage_meant(statement: Statement, cited: set[int], source: SourceIndex) -> int | None:
    """The passage, counted from 1, that plainly has the statement where the cited ones plainly do not."""
    terms = set(source.language.text.terms(statement.hypothesis))
    if len(terms) < _LEAST_TERMS:
        return None
    held: dict[int, set[str]] = {}
    for term in terms:
        for unit in source.holders(term):
            held.setdefault(source.units[unit].passage + 1, set()).add(term)
    best = max(sorted(held), key=lambda number: len(held[number]), default=None)
    in_cited = set().union(*(held.get(number, set()) for number in cited))
    if best and len(held[best]) >= _WELL_COVERED * len(terms) and len(in_cited) <= _BARELY_COVERED * len(terms):
        return best
    return None
