"""Show a source that is too long for one prompt: first what bears on the claims, then all of it in parts."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from unfounded.judging.source.index import SourceIndex

SOURCE_CHARACTERS = 48_000  # the most that one prompt shows

_OVERLAP = 8  # parts share an eighth, so that no sentence is seen only in halves
_LEAST_FOR_A_CLAIM = 300
_MOST_FOR_A_CLAIM = 3000
_SMALL_GAP = 20
_TAG_CHARACTERS = 40


class Excerpt(NamedTuple):
    """`passages[passage][start:end]`. `lead` is the heading or the field that it stands under."""

    passage: int
    start: int
    end: int
    lead: str = ""


def whole(passages: Sequence[str]) -> list[Excerpt]:
    return [Excerpt(number, 0, len(text)) for number, text in enumerate(passages) if text.strip()]


def size(excerpts: Sequence[Excerpt]) -> int:
    """About how many characters they take in a prompt."""
    return sum(excerpt.end - excerpt.start + len(excerpt.lead) + _TAG_CHARACTERS for excerpt in excerpts)


def bearing_on(claims: Sequence[str], source: SourceIndex, room: int) -> list[Excerpt]:
    """The best evidence for each claim, in the source's order. It brings together facts that lie far apart."""
    share = min(max(room // (2 * len(claims)), _LEAST_FOR_A_CLAIM), _MOST_FOR_A_CLAIM)
    excerpts: list[Excerpt] = []
    for number in sorted({number for claim in claims for number in source.select(claim, share).ranked}):
        unit, last = source.units[number], excerpts[-1] if excerpts else None
        if last and last.passage == unit.passage and unit.start - last.end <= _SMALL_GAP:
            excerpts[-1] = last._replace(end=max(last.end, unit.end))
        else:
            excerpts.append(Excerpt(unit.passage, unit.start, unit.end, unit.lead))
    return excerpts


def in_parts(passages: Sequence[str], room: int) -> Iterator[list[Excerpt]]:
    """Every character of the source, in parts of about `room`."""
    part: list[Excerpt] = []
    used = 0
    for excerpt in (window for entire in whole(passages) for window in _windows(entire, passages, room)):
        if part and used + size([excerpt]) > room:
            yield part
            part, used = [], 0
        part.append(excerpt)
        used += size([excerpt])
    yield part


def _windows(entire: Excerpt, passages: Sequence[str], room: int) -> Iterator[Excerpt]:
    text, overlap, start = passages[entire.passage], room // _OVERLAP, 0
    while entire.end - start > room:
        end = _at_a_space(text, start + room, overlap // 2)
        yield Excerpt(entire.passage, start, end)
        start = _at_a_space(text, end - overlap, overlap // 2)
    yield Excerpt(entire.passage, start, entire.end)


def _at_a_space(text: str, place: int, reach: int) -> int:
    """A cut inside a figure would show the judge another figure."""
    space = max(text.rfind(" ", place - reach, place), text.rfind("\n", place - reach, place))
    return space + 1 if space >= 0 else place
