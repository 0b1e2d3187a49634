"""The dependency arcs of a sentence that carry meaning."""

from collections.abc import Sequence
from typing import NamedTuple

from unfounded.encoders.parser import Node
from unfounded.languages import Language
from unfounded.languages.rules.text import Piece

_GRAMMAR = ("ADP", "AUX", "CCONJ", "DET", "PUNCT", "SCONJ", "SPACE", "SYM")


class Arc(NamedTuple):
    """`relation` is the parser's label, or the preposition that joins the two words: "closed -in-> 1988".

    `terms` has no order, so that the arc is still found in a passive or a noun phrase.
    """

    head: Piece
    relation: str
    dependent: Piece
    terms: frozenset[str]


def arcs_of(nodes: Sequence[Node], language: Language) -> list[Arc]:
    arcs = []
    for place, node in enumerate(nodes):
        if node.head == place or node.part in _GRAMMAR or not language.text.terms(node.piece.text):
            continue
        head, relation = nodes[node.head], node.relation
        while head.part == "ADP" and nodes[head.head] is not head:
            head, relation = nodes[head.head], head.piece.text.casefold()
        terms = frozenset(language.text.term(each.lemma) for each in (head, node))
        arcs.append(Arc(head.piece, relation, node.piece, terms))
    return arcs
