"""The clauses of a Korean sentence, their subjects, and their predicates in other forms."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from unfounded.languages.korean.morphemes import NOUNS, PREDICATES, Morpheme, analyse, inflect
from unfounded.languages.rules.text import Piece

_JOINING = ("고", "며", "으며", "지만", "으나", "나", "는데", "ᆫ데", "은데")
# These govern every clause before them: a condition, reported speech, a reason or an order.
_GOVERNING = ("면", "으면", "다면", "라면", "다고", "라고", "ᆫ다고", "는다고", "다는", "라는", "ᆫ다는", "때문", "세요")
_TOPIC_PARTICLES = ("은", "는", "ᆫ")
_STATES = ("VA", "VCP", "VCN", "XSA")
_MAY_BE_SUBJECT = re.compile(r"\S+(?<!으)로는 |[^:]{1,40}: ")  # 바울로는 reads as 바울 with a particle; a label
_LONGEST_SUBJECT = 40


def split_clauses(sentence: str) -> list[Piece]:
    """The clauses that each state something alone. Where that is unsure, the sentence stays whole."""
    morphemes = analyse(sentence)
    is_governed = any(m.form in _GOVERNING and not m.tag.startswith(("NNG", "NNP")) for m in morphemes)
    cuts = [] if is_governed or sentence.endswith("?") else list(_joints(sentence, morphemes))
    pieces = [Piece.trimmed(sentence, start, end) for start, end in pairwise([0, *cuts, len(sentence)])]
    are_clauses = all(len(piece.text.split()) > 1 for piece in pieces)
    return pieces if are_clauses else [Piece.trimmed(sentence, 0, len(sentence))]


def topic_of(clause: str) -> Piece | None:
    """The first noun phrase that is marked with 은 or 는, without the particle and without what modifies it."""
    morphemes = list(_unbracketed(analyse(clause)))
    for place, particle in enumerate(morphemes):
        if place and particle.tag == "JX" and particle.form in _TOPIC_PARTICLES and morphemes[place - 1].tag in NOUNS:
            first = place - 1
            while first and morphemes[first - 1].tag in (*NOUNS, "JKG", "JC", "MM"):
                first -= 1
            start, end = morphemes[first].start, morphemes[place - 1].end
            return Piece(clause[start:end], start, end) if end - start <= _LONGEST_SUBJECT else None
    return None


def lacks_subject(clause: str) -> bool:
    """Whether a statement leaves its subject to be understood."""
    morphemes = analyse(clause)
    is_marked = (
        particle.tag == "JKS" or (particle.tag == "JX" and not before.tag.startswith(("J", "E")))
        for before, particle in pairwise(morphemes)
    )
    is_statement = has_predicate(clause) and (len(clause.split()) > 2 or any(m.tag[0] == "J" for m in morphemes))
    return is_statement and not any(is_marked) and not _MAY_BE_SUBJECT.match(clause)


def has_predicate(text: str) -> bool:
    """Whether a text ends as a clause does."""
    return bool(_predicate(analyse(text)))


def is_past(clause: str) -> bool:
    return any(m.tag == "EP" and m.form in ("었", "았", "였") for m in _predicate(analyse(clause)))


def as_statement(clause: str, *, past: bool = False) -> str:
    """태어났고 as 태어났다. `past` fills in a missing tense."""
    morphemes = analyse(clause)
    if not (predicate := _predicate(morphemes)):
        return clause
    stem = predicate[0]
    is_state = stem.tag in _STATES or stem.form in ("있", "없", "싶")
    past = is_past(clause) or (past and not is_state)
    closing = [("었", "EP"), ("다", "EF")] if past else [("다" if is_state else "는다", "EF")]
    return f"{clause[: stem.start]}{inflect([stem.part, *closing])}."


def _predicate(morphemes: Sequence[Morpheme]) -> list[Morpheme]:
    """The last stem with its endings, if nothing but punctuation follows them."""
    words = [m for m in morphemes if m.tag not in ("SF", "SP", "SE", "SO", "SW")]
    words = words[:-1] if words and words[-1].tag == "JX" else words  # 요, or the 만 of 습니다만
    first = len(words)
    while first and words[first - 1].tag in ("EP", "EF", "EC"):
        first -= 1
    return words[first - 1 :] if 0 < first < len(words) and words[first - 1].tag in PREDICATES else []


def _joints(sentence: str, morphemes: Sequence[Morpheme]) -> Iterator[int]:
    outside = list(_unbracketed(morphemes))
    for before, ending, after in zip(outside, outside[1:], outside[2:], strict=False):
        if ending.tag == "EC" and ending.form in _JOINING and after.tag not in ("VX", "JX"):
            if after.form == ",":
                yield after.end
            # Without a tense or a comma, it may only join two verbs: 노래를 만들고 부른 가수.
            elif before.tag in ("EP", "VCP") and sentence[ending.end].isspace():
                yield ending.end


def _unbracketed(morphemes: Sequence[Morpheme]) -> Iterator[Morpheme]:
    depth = 0
    for morpheme in morphemes:
        depth += morpheme.tag == "SSO"
        if not depth:
            yield morpheme
        depth -= bool(depth) and morpheme.tag == "SSC"
