"""Dependency parsing with a spaCy pipeline."""

import threading
from functools import cache
from typing import NamedTuple

from unfounded.encoders.runtime import encodable
from unfounded.errors import MissingExtraError, import_extra
from unfounded.languages.rules.text import Piece


class Node(NamedTuple):
    """A token. `part` is its Universal Dependencies part of speech. `head` is a place in the parse: a root's own."""

    piece: Piece
    lemma: str
    part: str
    relation: str
    head: int


class Parser:
    """Safe across threads."""

    def __init__(self, name: str) -> None:
        spacy = import_extra("spacy", extra="parse", purpose="--method arcs")
        if not spacy.util.is_package(name):
            raise MissingExtraError(f"--method arcs needs spaCy's model. Run: python -m spacy download {name}")
        self._pipeline = spacy.load(name, exclude=["ner"])
        self._lock = threading.Lock()
        self.name = f"{name}-{self._pipeline.meta['version']}"

    def parse(self, text: str) -> list[Node]:
        """Blocks."""
        with self._lock, self._pipeline.memory_zone():  # or else it keeps every word that it has seen
            return [
                Node(
                    Piece.trimmed(text, token.idx, token.idx + len(token)),
                    token.lemma_,
                    token.pos_,
                    token.dep_,
                    token.head.i,
                )
                for token in self._pipeline(encodable(text))
            ]


@cache
def load_parser(name: str) -> Parser:
    return Parser(name)
