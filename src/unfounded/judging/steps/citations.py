"""Citations and names in code that the source does not bear out, whatever the truth of the sentence around them."""

import re
from collections.abc import Callable, Iterator

from unfounded.judging.source.index import SourceIndex
from unfounded.judging.source.unit import Unit
from unfounded.judging.steps import named_citations
from unfounded.judging.steps.identifiers import undocumented
from unfounded.judging.steps.results import Fault
from unfounded.judging.steps.statement import Statement, placed
from unfounded.languages.rules.text import Piece
from unfounded.records import Span, SpanKind

_CITED_NUMBER = re.compile(r"(?<![\d†:])(\d{1,3})(?:\s?[–-]\s?(\d{1,3}))?(?!\d)")
_SCHEME = re.compile(r"^(?:https?://)?(?:www\.)?")
_TOOL_RECORD = '{"tool": '
_LEAST_TERMS = 3
_WELL_COVERED, _BARELY_COVERED = 0.75, 0.34


def false_citations(statement: Statement, source: SourceIndex) -> list[Fault]:
    if statement.is_fenced:
        names = placed(
            list(undocumented(statement.text, source)), Piece(statement.text, statement.start, statement.end)
        )
        return [_fault(name, f"The source does not document {name.text}.", "entity") for name in names]
    return [*_false_references(statement, source), *_false_markers(statement, source), *_false_names(statement, source)]


def _fault(marker: Piece, reason: str, kind: SpanKind = "citation") -> Fault:
    return Fault(Span(start=marker.start, end=marker.end, kind=kind, text=marker.text), reason)


def _false_references(statement: Statement, source: SourceIndex) -> Iterator[Fault]:
    for reference in statement.references:
        if not _is_in_source(reference.text, source):
            yield _fault(reference, f"The source does not have {reference.text}.")


def _false_markers(statement: Statement, source: SourceIndex) -> Iterator[Fault]:
    # One text may be several passages run together, and "[3]" in a source is its own footnote.
    markers = [marker for marker in statement.cited if not any(marker.text in text for text in source.passages)]
    count = len(source.passages)
    # A tool's result may hold any number of documents.
    if count < 2 or not markers or any(text.startswith(_TOOL_RECORD) for text in source.passages):
        return
    cited = {marker: _cited_numbers(marker) for marker in markers}
    for marker, numbers in cited.items():
        if max(numbers, default=0) > count:
            yield _fault(marker, f"{marker.text} cites a passage that is not there: the source has {count}.")
    numbers = set().union(*cited.values())
    terms = set(source.language.text.terms(statement.hypothesis))
    is_in_range = numbers and min(numbers) > 0 and max(numbers) <= count
    if is_in_range and (meant := _place_meant(terms, numbers, source, lambda unit: unit.passage + 1)):
        for marker in markers:
            yield _fault(marker, f"Passage {meant} says this, and the passage cited does not.")


def _false_names(statement: Statement, source: SourceIndex) -> Iterator[Fault]:
    """A source that names no documents cannot tell a false name from a true one."""
    citations = named_citations.citations_in(statement.text, source.language)
    if not citations or not (documents := named_citations.documents_of(source)):
        return
    sentence, terms_of = Piece(statement.text, statement.start, statement.end), source.language.text.terms
    has_files = any(named_citations.is_file(each.name) for named in documents.values() for each in named)
    known = []
    for name, (_, is_sure) in zip(placed([each.name for each in citations], sentence), citations, strict=True):
        if named_citations.key(name.text) in documents:
            known.append(name)
        elif named_citations.is_file(name.text):
            if is_sure and has_files and not _is_in_source(name.text, source):
                yield _fault(name, f"The source has no document called {name.text}.")
        elif is_sure and not all(map(source.holders, terms_of(name.text))):
            yield _fault(name, f"The source has no document called {name.text}.")
    cited = [each for name in known for each in documents[named_citations.key(name.text)]]

    def place(unit: Unit) -> int:
        is_cited = any(each.passage == unit.passage and each.start <= unit.start < each.end for each in cited)
        return 0 if is_cited else unit.passage + 1

    said = re.sub(source.language.conversations.source_label, " ", statement.hypothesis, flags=re.IGNORECASE)
    for name in known:
        said = said.replace(name.text, " ")
    if known and _place_meant(set(terms_of(said)), {0}, source, place):
        yield from (_fault(name, f"Another document says this, and {name.text} does not.") for name in known)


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


def _place_meant(terms: set[str], cited: set[int], source: SourceIndex, place: Callable[[Unit], int]) -> int | None:
    """The place that plainly has a statement's terms where the cited ones plainly do not."""
    if len(terms) < _LEAST_TERMS:
        return None
    held: dict[int, set[str]] = {}
    for term in terms:
        for unit in source.holders(term):
            held.setdefault(place(source.units[unit]), set()).add(term)
    best = max(sorted(held), key=lambda number: len(held[number]), default=None)
    in_cited = set().union(*(held.get(number, set()) for number in cited))
    if best and len(held[best]) >= _WELL_COVERED * len(terms) and len(in_cited) <= _BARELY_COVERED * len(terms):
        return best
    return None
