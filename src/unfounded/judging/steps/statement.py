"""The part of a response that gets one verdict."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from unfounded.judging.steps import markdown
from unfounded.languages.rules.text import Piece


@dataclass(frozen=True)
class Statement:
    """A sentence, list item or table row: `text == response[start:end]`.

    Attributes:
        hypothesis: How it is read: without markup and citations and, for some methods, reworded to stand alone.
        origins: For each character of `hypothesis`, its offset in the response, or None if it was supplied.
        checkable: False for what a method that rewords sets aside, such as code or a sign-off.
        cited: Markers that point at a passage by its number.
        references: Links and citations of outside works.
        columns: Of a table's row: where each cell starts in `hypothesis`, and the name of its column.
        lead: The heading or the lead-in that it stands under.
    """

    text: str
    start: int
    end: int
    hypothesis: str = ""
    origins: Sequence[int | None] = ()
    checkable: bool = False
    cited: tuple[Piece, ...] = ()
    references: tuple[Piece, ...] = ()
    kind: markdown.Kind = "prose"
    is_fenced: bool = False
    columns: tuple[tuple[int, str], ...] = ()
    lead: str = ""

    @classmethod
    def standalone(cls, claim: str) -> "Statement":
        return cls(claim, 0, len(claim), claim, range(len(claim)), checkable=True)

    @property
    def is_reworded(self) -> bool:
        return self.checkable and self.hypothesis != self.text and self.origins != range(self.start, self.end)

    def framed(self, before: str, after: str = "", *, keep: slice = slice(None)) -> "Statement":
        """With supplied words around the part of the hypothesis that is kept."""
        origins = (*[None] * len(before), *self.origins[keep], *[None] * len(after))
        return replace(self, hypothesis=before + self.hypothesis[keep] + after, origins=origins)


def with_trailing_citations(response: str, sentences: Iterable[Piece]) -> Iterator[Piece]:
    """In "It closed.[1] It reopened.", the marker belongs to the first sentence."""
    held = None
    for sentence in sentences:
        if held and (markers := markdown.LEADING_CITATIONS.match(sentence.text)):
            cut = sentence.start + markers.end()
            held, sentence = Piece.trimmed(response, held.start, cut), Piece.trimmed(response, cut, sentence.end)
        if any(map(str.isalnum, sentence.text)):
            if held:
                yield held
            held = sentence
    if held:
        yield held


def placed(pieces: list[Piece], sentence: Piece) -> tuple[Piece, ...]:
    trimmed = (Piece.trimmed(sentence.text, piece.start, piece.end) for piece in pieces)
    return tuple(Piece(text, sentence.start + start, sentence.start + end) for text, start, end in trimmed)
