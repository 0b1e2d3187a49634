"""What can be told about each word of a sentence by looking it up in the source. The encoder errs in other ways."""

from collections import Counter
from collections.abc import Iterator, Sequence

from unfounded.judging.source.index import PREFIX_LETTERS, SourceIndex, prefix
from unfounded.judging.verifier.marks import Mark, marks_on
from unfounded.judging.verifier.windows import Layout
from unfounded.languages.rules.text import Piece

_MOST_HOLDERS = 200


def word_marks(layout: Layout, place: int, shown: Sequence[int]) -> Iterator[Mark]:
    """ "Unseen" is absent from the whole source, and "distant" from the units that were `shown`."""
    sentence, source, quoted = layout.sentences[place], layout.source, layout.selections[place].quoted
    language, text = source.language, source.language.text
    words = text.words(sentence.hypothesis)
    terms = [text.term(word.text) for word in words]
    asked, near = set(text.terms(layout.question)), set(shown)
    best = {term for unit in quoted[:1] for term in (*source.unit_terms[unit], *text.terms(source.units[unit].lead))}
    denied = language.claims.denied([word.text for word in words])
    denied_in_source, affirmed_in_source = _polarity(source, quoted[:3])
    names, fields = text.are_names(sentence.hypothesis, words), _field_flags(source, words)
    for number, (word, term, flags) in enumerate(zip(words, terms, fields, strict=True)):
        content = not text.is_function_word(word.text)
        unseen = content and not (source.holders(term) or flags)
        stated = not denied[number]
        yield from marks_on(
            word.start,
            word.end,
            content=content,
            unseen=unseen,
            unseen_stem=unseen and not (len(term) >= PREFIX_LETTERS and source.holders(prefix(term))),
            in_question=content and term in asked,
            only_in_question=unseen and term in asked,
            distant=content and not flags and near.isdisjoint(source.holders(term)),
            distant_from_best=content and term not in best,
            new_pair_before=_is_new(terms, number - 1, number + 1, source),
            new_pair_after=_is_new(terms, number, number + 2, source),
            new_triple=_is_new(terms, number - 1, number + 2, source),
            name=content and names[number],
            unseen_name=unseen and names[number] and term not in asked,
            name_from_elsewhere=content and names[number] and not unseen and term not in best,
            unseen_code=unseen and not word.text.isalpha() and word.text[0].isalpha() and word.text.isalnum(),
            denied=denied[number],
            lone_negation=denied[number] and term in affirmed_in_source and not denied_in_source,
            lost_negation=not any(denied) and term in denied_in_source and term not in affirmed_in_source,
            field_agrees=stated in flags,
            field_disagrees=(not stated) in flags and stated not in flags,
            field_unknown=flags == {None},
        )
    said = [term for word, term in zip(words, terms, strict=True) if not text.is_function_word(word.text)]
    ending = sentence.hypothesis.rstrip()[-1:]
    yield from marks_on(
        0,
        len(sentence.hypothesis),
        copied=bool(said) and any(source.unit_terms[unit] == said for unit in quoted),
        share_in_best=sum(term in best for term in said) / max(len(said), 1),
        share_of_question_in_source=sum(bool(source.holders(term)) for term in asked) / max(len(asked), 1),
        share_of_question_in_a_unit=_best_share(asked, source),
        share_in_a_unit=_best_share(set(said) & asked, source),
        asks=ending in "?？",
        leads_in=ending == ":",
        fenced=sentence.is_fenced,
        has_question=bool(layout.question),
        has_record=source.has_record,
        whole_source=len(shown) == len(source.units),
        across_languages=source.is_foreign_to(sentence.hypothesis),
        **{f"in_{sentence.kind}": 1},
    )


def _best_share(terms: set[str], source: SourceIndex) -> float:
    """A source that has a question's words in one place is seldom silent on it."""
    counts = Counter(unit for term in terms for unit in source.holders(term)[:_MOST_HOLDERS])
    return max(counts.values(), default=0) / max(len(terms), 1)


def _is_new(terms: list[str], start: int, end: int, source: SourceIndex) -> bool:
    return start >= 0 and end <= len(terms) and tuple(terms[start:end]) not in source.word_runs


def _polarity(source: SourceIndex, units: Sequence[int]) -> tuple[set[str], set[str]]:
    """The terms that these units deny, and those that they affirm."""
    language = source.language
    denied: set[str] = set()
    affirmed: set[str] = set()
    for number in units:
        words = [word.text for word in language.text.words(source.units[number].reading)]
        for word, is_denied in zip(words, language.claims.denied(words), strict=True):
            if not language.text.is_function_word(word):
                (denied if is_denied else affirmed).add(language.text.term(word))
    return denied, affirmed


def _field_flags(source: SourceIndex, words: Sequence[Piece]) -> list[set[bool | None]]:
    """For each word, the values of the record's flags that it names. "Wi-Fi", as one, names the field `WiFi`."""
    flags: list[set[bool | None]] = [set() for _ in words]
    for size in (1, 2) if source.flags else ():
        for start in range(len(words) - size + 1):
            term = source.language.text.term("".join(word.text for word in words[start : start + size]))
            for place in range(start, start + size):
                flags[place] |= source.flags.get(term, set())
    return flags
