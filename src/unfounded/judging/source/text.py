"""Cut a source into units: the sentences, table rows and record fields that can be quoted as evidence."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from unfounded.judging.source import grids, rows
from unfounded.judging.source.records import RecordReader, find_records
from unfounded.judging.source.unit import Unit, as_lead
from unfounded.judging.steps import markdown
from unfounded.languages import Language
from unfounded.languages.rules.text import Piece

_LINE = re.compile(r"[^\r\n]*+(?=[\r\n])|[^\r\n]++")
_MARKER = re.compile(r"\s*+(?:>\s?)*+(?:(?P<hashes>#{1,6})\s+|(?P<bullet>[-*+•–▪◦])\s+)?")
_TABLE_TAGS = re.compile(r"(?:\s*+</?t(?:able|head|body|foot)\b[^<>]*+>)++\s*", re.IGNORECASE)
_FENCE = re.compile(r"\s*+(?:`{3,}|~{3,})[\w+#-]*\s*")
# "Anna:", "[10:02] Dr Okoro (chair):", "김민수 팀장:"
_SPEAKER = re.compile(
    r"(?:\[?[\d:]{4,8}\]? )?(?P<name>[^\W\d][\w'’.-]{0,20}(?: [\w'’.-]{1,20}){0,2})(?: \([^()]{1,40}\))?:(?=\s)"
)
_FIELD = re.compile(r"(?P<key>[^\W\d][\w .-]{0,40}): +(?P<value>\S.*)")
_KEY = re.compile(r"[^\W\d][\w .-]{0,40}:(?: |$)")
_LONGEST_LEAD = 80
_LONGEST_TITLE_WORDS = 8
_MOST_LEADS = 3
_PLAIN_TITLE = 7  # it ranks below every Markdown heading, and a line that ends in a colon below it


class _Heading(NamedTuple):
    rank: int
    lead: str


def source_units(passages: Sequence[str], language: Language) -> list[Unit]:
    units = (unit for number, text in enumerate(passages) for unit in _PassageReader(text, number, language).units())
    return [unit for unit in units if any(map(str.isalnum, unit.reading))]


class _PassageReader:
    def __init__(self, passage: str, number: int, language: Language) -> None:
        self._passage, self._number, self._language = passage, number, language
        self._headings: list[_Heading] = []
        self._is_in_a_list = False
        self._speaker: tuple[str, ...] = ()
        self._turns = Counter(turn["name"] for turn in _SPEAKER.finditer(passage))

    def units(self) -> Iterator[Unit]:
        records, done = RecordReader(self._passage, self._number, self._language), 0
        for record in find_records(self._passage):
            yield from self._text(done, record.start)
            yield from records.units(record, self._leads)
            done = record.end
        yield from self._text(done, len(self._passage))

    @property
    def _leads(self) -> tuple[str, ...]:
        return tuple(heading.lead for heading in self._headings[-_MOST_LEADS:])

    def _text(self, start: int, end: int) -> Iterator[Unit]:
        for table in grids.html_rows(self._passage, start, end):
            yield from self._plain_text(start, table[0].piece.start)
            is_named = len(table) > 1 and "<td" not in table[0].piece.text.lower()
            yield from self._grid(grids.Grid(0, 0, table[0] if is_named else None, table[is_named:]))
            start = table[-1].piece.end
        yield from self._plain_text(start, end)

    def _plain_text(self, start: int, end: int) -> Iterator[Unit]:
        found = (Piece.of(line) for line in _LINE.finditer(self._passage, start, end))
        lines = [
            line for line in found if line.text or self._passage[line.start - 1 : line.end + 1] in ("\n\n", "\n\r")
        ]
        done = 0
        for grid in grids.find_grids(lines):
            yield from self._lines(lines[done : grid.first], is_followed=True)
            yield from self._grid(grid)
            done = grid.last
        yield from self._lines(lines[done:], is_followed=end < len(self._passage))

    def _grid(self, grid: grids.Grid) -> Iterator[Unit]:
        names = grid.header.cells if grid.header else []
        header = self._trimmed(grid.header.piece)[1:] if grid.header else None
        found = []
        for line in grid.rows:
            cells = tuple(map(rows.cell, [*names, *[""] * len(line.cells)], line.cells))
            _, start, end = self._trimmed(line.piece)
            found.append(Unit("", self._number, start, end, self._leads, cells, grid.rows[0].piece.start, header))
        if header and grid.is_header_in_doubt:  # it may be a row like the others
            yield Unit("; ".join(names), self._number, *header, self._leads)
        yield from rows.read_rows(found, self._language)

    def _lines(self, lines: list[Piece], *, is_followed: bool) -> Iterator[Unit]:
        place = 0
        while place < len(lines):
            line = lines[place]
            if items := list(self._items(lines, place)):
                yield from rows.read_rows([item for item, _ in items], self._language)
                place = items[-1][1]
                continue
            place += 1
            if not line.text.strip():
                self._speaker = ()
                self._headings = [heading for heading in self._headings if heading.rank <= _PLAIN_TITLE]
            elif not (_FENCE.fullmatch(line.text) or grids.is_rule(line.text) or _TABLE_TAGS.fullmatch(line.text)):
                opens = place == 1 or not lines[place - 2].text.strip() or lines[place - 2].text.endswith(".")
                while place < len(lines) and self._is_wrapped(lines[place - 1], lines[place]):
                    line, place = (
                        Piece(self._passage[line.start : lines[place].end], line.start, lines[place].end),
                        place + 1,
                    )
                yield from self._line(line, opens=opens, is_followed=is_followed or place < len(lines))

    def _is_wrapped(self, line: Piece, following: Piece) -> bool:
        if not following.text[:1].isalpha() or _KEY.match(following.text) or len(line.text) > 200:
            return False
        sentences = self._language.text.sentences(self._passage[line.start : min(following.end, line.end + 60)])
        return any(sentence.start < len(line.text) < sentence.end for sentence in sentences)

    def _line(self, line: Piece, *, opens: bool, is_followed: bool) -> Iterator[Unit]:
        marker = _MARKER.match(line.text)
        assert marker is not None
        _, start, end = Piece.trimmed(self._passage, line.start + marker.end(), line.end)
        said = _plain(self._passage[start:end])
        depth = _PLAIN_TITLE + 1 + 2 * _indent(line.text) + bool(marker["bullet"])
        is_short = is_followed and len(said) <= _LONGEST_LEAD
        if marker["hashes"]:
            rank = len(marker["hashes"])
        elif is_short and said.endswith(":"):
            rank = depth
        else:
            rank = _PLAIN_TITLE if is_short and opens and not marker["bullet"] and self._is_title(said) else 0
        # What is as far to the left as a line with a colon follows it, unless that is a field of YAML.
        ends = rank or depth + (not (_FIELD.match(said) and said[:1].islower()))
        ends = min(ends, depth) if self._is_in_a_list and not marker["bullet"] else ends
        self._headings = [heading for heading in self._headings if heading.rank < ends]
        self._is_in_a_list = bool(marker["bullet"])
        if rank or marker["bullet"]:
            self._speaker = ()
        if rank and is_short:
            yield Unit(as_lead(said), self._number, start, end, self._leads)
            self._headings.append(_Heading(rank, as_lead(said)))
        elif (field := _FIELD.fullmatch(said)) and len(said) <= _LONGEST_LEAD and field["key"][0].islower():
            cells = (rows.cell(field["key"], field["value"].strip("\"'")),)
            yield from rows.read_rows([Unit("", self._number, start, end, self._leads, cells)], self._language)
        else:
            yield from self._sentences(start, end)

    def _is_title(self, said: str) -> bool:
        """A line with a price or a time is the first of a list."""
        if len(said.split()) > _LONGEST_TITLE_WORDS or said[-1:] in '.!?,;。"”' or ": " in said:
            return False
        return not any(each.form in ("money", "time") for each in self._language.quantities.find(said))

    def _sentences(self, start: int, end: int) -> Iterator[Unit]:
        speaker = self._speaker
        for place, sentence in enumerate(markdown.sentences(self._passage, start, end, self._language)):
            reading = _plain(sentence.text)
            turn = _SPEAKER.match(reading)
            if turn and (place == 0 or self._turns[turn["name"]] > 1):
                yield Unit(reading, self._number, sentence.start, sentence.end, self._leads)
                speaker = (turn[0],)
                self._speaker = speaker if self._turns[turn["name"]] > 1 else ()  # a turn may run over several lines
            else:
                yield Unit(reading, self._number, sentence.start, sentence.end, (*self._leads, *speaker))

    def _items(self, lines: list[Piece], place: int) -> Iterator[tuple[Unit, int]]:
        """The records of a YAML list that starts here, each with the place of the line after it."""
        table = lines[place].start
        while place < len(lines) and lines[place].text.lstrip().startswith("- "):
            first, depth = lines[place], _indent(lines[place].text)
            following = (lines[later] for later in range(place + 1, len(lines)))
            own = [first, *takewhile(lambda line, depth=depth: _indent(line.text) > depth, following)]  # type: ignore[misc]
            if len(own) < 2 or not _FIELD.match(first.text.lstrip()[2:]):
                return
            cells = []
            for line in own:
                key, _, value = line.text.strip().removeprefix("- ").partition(": ")
                cells.append(rows.cell(key, value.strip(" \"'")) if value else rows.cell("", key))
            place += len(own)
            yield Unit("", self._number, first.start + depth, own[-1].end, self._leads, tuple(cells), table), place

    def _trimmed(self, line: Piece) -> Piece:
        return Piece.trimmed(self._passage, line.start, line.end)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip()) if line.strip() else 0


def _plain(text: str) -> str:
    return " ".join(markdown.with_commas(text).replace("**", "").split())
