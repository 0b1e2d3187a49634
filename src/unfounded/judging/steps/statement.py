"""The part of a response that gets one verdict."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from unfounded.judging.steps import markdown
from unfounded.languages.rules.text import Piece


class InContext(NamedTuple):
    """`places[i]` is where character `i` of the statement's hypothesis lies in `text`."""

    text: str
    places: list[int]


@dataclass(frozen=True)
class Statement:
    """A sentence, list item or table row: `text == response[start:end]`.

    Attributes:
        hypothesis: How it is read: `text` with spaces for its markup and citations, so that offsets hold in both.
        cited: Markers that point at a passage by its number.
        references: Links and citations of outside works.
        columns: Of a table's row: where each cell starts in `hypothesis`, and the name of its column.
        lead: The heading or the lead-in that it stands under.
    """

    text: str
    start: int
    end: int
    hypothesis: str = ""
    cited: tuple[Piece, ...] = ()
    references: tuple[Piece, ...] = ()
    kind: markdown.Kind = "prose"
    is_fenced: bool = False
    columns: tuple[tuple[int, str], ...] = ()
    lead: str = ""

    def in_context(self, question: str = "") -> InContext:
        """For a model that is shown one statement at a time: after `question`, an item's lead-in or a cell's column.

        Words are only added, never changed or moved.
        """
        added = {start: f"{'; ' * (start > self.columns[0][0])}{name}: " for start, name in self.columns if name}
        lead_in = self.lead if self.kind == "item" and self.lead.endswith(":") else ""
        text, places = "".join(f"{each} " for each in (question, lead_in) if each), []
        for at, character in enumerate(self.hypothesis):
            addition = added.get(at, "")
            text = (text.rstrip() if (addition or character)[0] in ".,;" else text) + addition
            places.append(len(text))
            text += " " * (text[-1:] not in ("", " ")) if character.isspace() else character
        return InContext(text.rstrip(), places)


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
