"""What can be told about each word of a claim by looking it up in the source. The encoder errs in other ways."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from unfounded.judging.steps.cases import Case
from unfounded.judging.steps.evidence import PREFIX_LETTERS, SourceIndex, prefix
from unfounded.languages.rules.quantities import Quantity
from unfounded.languages.rules.text import Piece


class Marks(NamedTuple):
    """The marks on one word. "Unseen" is absent from the whole source; "distant" is absent from the evidence."""

    content: bool
    unseen: bool
    unseen_stem: bool
    unseen_unasked: bool
    distant: bool
    distant_from_best: bool
    new_pair_before: bool
    new_pair_after: bool
    new_triple: bool
    name: bool
    unseen_name: bool
    distant_name: bool
    quantity: bool
    unseen_number: bool
    unseen_date: bool
    distant_quantity: bool
    lone_negation: bool
    lost_negation: bool
    field_agrees: bool
    field_disagrees: bool
    field_unknown: bool


class Word(NamedTuple):
    """A word of a hypothesis. `quantity` is the number or date that it is part of."""

    piece: Piece
    marks: Marks
    quantity: Quantity | None


def mark_words(case: Case) -> list[Word]:
    source, claim = case.source, case.statement.hypothesis
    language, text = source.language, source.language.text
    pieces = text.words(claim) or [Piece(claim, 0, len(claim))]
    terms = [text.term(piece.text) for piece in pieces]
    names = text.are_names(claim, pieces)
    asked = set(text.terms(case.question))
    near = {text.term(word.text) for word in text.words(case.selection.premise)}
    best = set(source.unit_terms[case.selection.quoted[0]]) if case.selection.quoted else set()
    denied = language.claims.denied([piece.text for piece in pieces])
    denied_in_source, affirmed_in_source = _polarity(case)
    fields = _field_flags(source, pieces)
    chosen = set(case.selection.units)
    quantities = [(quantity, *_backing(quantity, source, chosen)) for quantity in language.quantities.find(claim)]

    words = []
    for place, (piece, term) in enumerate(zip(pieces, terms, strict=True)):
        around = (found for found in quantities if found[0].start < piece.end and piece.start < found[0].end)
        quantity, is_backed, is_backed_near = next(around, (None, False, False))
        content = not text.is_function_word(piece.text)
        flags = fields[place]
        unseen = content and not (source.holders(term) or is_backed or flags)
        distant = content and not (term in near or is_backed_near or flags)
        name = content and names[place] and not quantity
        # In "one guest said", nothing is being counted.
        kind = quantity.kind if quantity and not (quantity.value == 1 and piece.text.isalpha()) else None
        stated, opposite = ("no", "yes") if denied[place] else ("yes", "no")
        marks = Marks(
            content=content,
            unseen=unseen,
            unseen_stem=unseen and not (len(term) >= PREFIX_LETTERS and source.holders(prefix(term))),
            unseen_unasked=unseen and term not in asked,
            distant=distant,
            distant_from_best=content and term not in best and not is_backed_near,
            new_pair_before=_is_new(terms, place - 1, place + 1, source),
            new_pair_after=_is_new(terms, place, place + 2, source),
            new_triple=_is_new(terms, place - 1, place + 2, source),
            name=name,
            unseen_name=name and unseen,
            distant_name=name and distant,
            quantity=quantity is not None,
            unseen_number=kind == "number" and not is_backed,
            unseen_date=kind == "date" and not is_backed,
            distant_quantity=kind is not None and not is_backed_near,
            lone_negation=denied[place] and term in affirmed_in_source and not denied_in_source,
            lost_negation=not any(denied) and term in denied_in_source and term not in affirmed_in_source,
            field_agrees=stated in flags,
            field_disagrees=opposite in flags and stated not in flags,
            field_unknown=flags == {"unknown"},
        )
        words.append(Word(piece, marks, quantity))
    return words


def _is_new(terms: list[str], start: int, end: int, source: SourceIndex) -> bool:
    return start >= 0 and end <= len(terms) and tuple(terms[start:end]) not in source.word_runs


def _backing(stated: Quantity, source: SourceIndex, chosen: set[int]) -> tuple[bool, bool]:
    """Whether the source backs a quantity, and whether the evidence does."""
    is_backed = source.language.quantities.is_backed
    if is_backed(stated, [known for unit in chosen for known in source.quantities.get(unit, [])]):
        return True, True
    return is_backed(stated, [known for quantities in source.quantities.values() for known in quantities]), False


def _polarity(case: Case) -> tuple[set[str], set[str]]:
    """The terms that the quoted evidence denies, and those that it affirms."""
    language = case.source.language
    denied: set[str] = set()
    affirmed: set[str] = set()
    for number in case.selection.quoted:
        words = [word.text for word in language.text.words(case.source.units[number].reading)]
        for word, is_denied in zip(words, language.claims.denied(words), strict=True):
            if not language.text.is_function_word(word):
                (denied if is_denied else affirmed).add(language.text.term(word))
    return denied, affirmed


def _field_flags(source: SourceIndex, pieces: Sequence[Piece]) -> list[set[str]]:
    """For each word, the values (yes, no, unknown) of the record's fields that it names."""
    flags: list[set[str]] = [set() for _ in pieces]
    if source.has_record:
        for term, places in _spellings(source, pieces):
            for place in places:
                flags[place] |= source.flags.get(term, set())
    return flags


def _spellings(source: SourceIndex, pieces: Sequence[Piece]) -> Iterator[tuple[str, range]]:
    """Each word, and each two as one: "Wi-Fi" names the field `WiFi`."""
    for size in (1, 2):
        for start in range(len(pieces) - size + 1):
            joined = "".join(piece.text for piece in pieces[start : start + size])
            yield source.language.text.term(joined), range(start, start + size)
