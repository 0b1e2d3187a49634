"""What can be computed about a sentence from a whole table: whether its cells share a row, its counts, its rankings."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from unfounded.judging.source import rows
from unfounded.judging.source.unit import Unit
from unfounded.judging.verifier.figures import Figure, figures_in
from unfounded.judging.verifier.marks import Mark, marks_on
from unfounded.languages import Language
from unfounded.languages.rules.text import Piece

MOST_ROWS = 500  # a longer table gets no marks of this kind
_LEAST_SHARE_NAMED = 0.5  # of a cell's terms


class Mention(NamedTuple):
    """Words of a sentence that give the value of some cells. Each cell is a row, and the name of a column."""

    start: int
    end: int
    cells: frozenset[tuple[int, str]]

    @property
    def rows(self) -> set[int]:
        return {row for row, _ in self.cells}


class Series(NamedTuple):
    """Values that compare, by the row or, in a table that is turned over, by the column that they belong to."""

    terms: set[str]
    values: dict[int | str, float]


class Table:
    def __init__(self, units: Sequence[Unit], language: Language) -> None:
        self._units, self._language = units, language
        self._holders: dict[str, set[tuple[int, str]]] = {}
        self._sizes: dict[tuple[int, str], int] = {}
        for row, unit in enumerate(units):
            for place, cell in enumerate(unit.cells):
                terms = set(language.text.terms(cell.text))
                self._sizes[row, cell.column or str(place)] = len(terms)
                for term in terms:
                    self._holders.setdefault(term, set()).add((row, cell.column or str(place)))

    def marks(self, sentence: str, context: str) -> Iterator[Mark]:
        words = self._language.text.words(sentence)
        mentions = self._mentions(words)
        said = set(self._language.text.terms(sentence))
        asked = set(self._language.text.terms(context))
        yield from self._shared_rows(mentions)
        yield from self._places(mentions, self._named_series(said) or self._named_series(asked))
        yield from self._ticks(words, mentions, asked)
        yield from self._counts(
            figures_in(sentence, self._language),
            mentions or self._mentions(self._language.text.words(context)),
            said | asked,
        )
        for word, degree in zip(words, self._language.claims.degrees([word.text for word in words]), strict=True):
            if degree:
                series = self._named_series(said) or self._named_series(asked) or self._series
                yield from self._ranking(word, degree.is_more, degree.is_extreme, series, mentions, words)

    @cached_property
    def _series(self) -> list[Series]:
        text, found = self._language.text, []
        for amounts in rows.series(self._units, self._language):
            (row, column), *_ = amounts
            cells = self._units[row].cells
            if len({row for row, _ in amounts}) == 1:
                values: dict[int | str, float] = {cells[place].column: float(v) for (_, place), v in amounts.items()}
                found.append(Series(set(text.terms(cells[0].text)), values))
            else:
                found.append(
                    Series(set(text.terms(cells[column].column)), {r: float(v) for (r, _), v in amounts.items()})
                )
        moments: dict[str, dict[int | str, float]] = {}
        for row, unit in enumerate(self._units):
            for cell in unit.cells:
                figures = figures_in(cell.text, self._language) if len(cell.text) < 40 else []
                if figures and figures[0].quantity.kind == "date" and figures[0].places:
                    moments.setdefault(cell.column, {})[row] = figures[0].places[0]
        return found + [Series(set(text.terms(name)), own) for name, own in moments.items() if len(own) > 1]

    def _named_series(self, said: set[str]) -> list[Series]:
        shares = [len(each.terms & said) / max(len(each.terms), 1) for each in self._series]
        return [each for each, share in zip(self._series, shares, strict=True) if share and share == max(shares)]

    def _mentions(self, words: Sequence[Piece]) -> list[Mention]:
        """The longest runs of words that one cell holds, where they are enough of it to name it."""
        text = self._language.text
        content = [word for word in words if not text.is_function_word(word.text)]
        found, place = [], 0
        while place < len(content):
            cells, end = self._holders.get(text.term(content[place].text), set()), place + 1
            while end < len(content) and (longer := cells & self._holders.get(text.term(content[end].text), set())):
                cells, end = longer, end + 1
            shares = {cell: (end - place) / self._sizes[cell] for cell in cells}
            least = min(max(shares.values(), default=0), 1)
            if least >= _LEAST_SHARE_NAMED:
                named = frozenset(cell for cell, share in shares.items() if share >= least)
                found.append(Mention(content[place].start, content[end - 1].end, named))
            place = end
        return found

    def _shared_rows(self, mentions: Sequence[Mention]) -> Iterator[Mark]:
        for mention in mentions:
            columns = {column for _, column in mention.cells}
            others = [other for other in mentions if {column for _, column in other.cells} != columns]
            is_alone = len(others) == len(mentions) - 1
            shared = [bool(mention.rows & other.rows) for other in others]
            together = Counter(row for other in others for row in other.rows & mention.rows)
            yield from marks_on(
                mention.start,
                mention.end,
                names_cell=1,
                names_one_row=len(mention.rows) == 1,
                names_every_row=len(mention.rows) == len(self._units),
                row_has_all=bool(others) and max(together.values(), default=0) == len(others),
                row_has_some=any(shared),
                row_has_none=bool(others) and not any(shared) and is_alone,
                one_of_several_rows=not is_alone,
            )

    def _places(self, mentions: Sequence[Mention], series: Sequence[Series]) -> Iterator[Mark]:
        """Where a named row stands in the series that is spoken of, whatever words say so."""
        for mention in mentions:
            for each in series[:1] if len(mention.rows) == 1 else ():
                if (own := each.values.get(min(mention.rows))) is not None:
                    is_top, is_bottom = own == max(each.values.values()), own == min(each.values.values())
                    yield from marks_on(*mention[:2], top=is_top, bottom=is_bottom, middling=not (is_top or is_bottom))

    def _ticks(self, words: Sequence[Piece], mentions: Sequence[Mention], asked: set[str]) -> Iterator[Mark]:
        """Whether the yes or no where a named row meets a named column is what the sentence says."""
        text, claims = self._language.text, self._language.claims
        denied = [word for word, is_so in zip(words, claims.denied([w.text for w in words]), strict=True) if is_so]
        for row, unit in enumerate(self._units):
            labels = [Piece("", *each[:2]) for each in mentions if (row, unit.cells[0].column or "0") in each.cells]
            if not (labels or ((own := set(text.terms(unit.cells[0].text))) and own <= asked)):
                continue
            for cell in unit.cells[1:]:
                flag = not claims.denied([cell.text])[0] if claims.is_yes_or_no(cell.text) else cell.flag
                terms = set(text.terms(cell.column))
                named = [word for word in words if text.term(word.text) in terms]
                if flag is not None and (named or (labels and terms & asked)):
                    pieces = [*labels, *named]
                    holds = flag != any(p.start < word.end and word.start < p.end for p in pieces for word in denied)
                    for piece in pieces:
                        yield from marks_on(*piece[1:], tick_holds=holds, tick_fails=not holds)

    def _counts(self, stated: Sequence[Figure], mentions: Sequence[Mention], said: set[str]) -> Iterator[Mark]:
        for figure in stated:
            if figure.quantity.form != "count" or figure.size or figure.amount not in range(len(self._units) + 3):
                continue
            start, end = figure.quantity[:2]
            groups = [mention.rows for mention in mentions if not (mention.start < end and start < mention.end)]
            for other in stated:
                if other is not figure and other.amount is not None:
                    groups += self._beyond(other, self._named_series(said) or self._series)
            is_a_cell = any(mention.start < end and start < mention.end for mention in mentions)
            counts = {len(group) for group in groups} | {len(a & b) for a in groups for b in groups}
            yield from marks_on(
                start,
                end,
                counts_rows=figure.amount == len(self._units),
                count_holds=figure.amount in counts,
                count_fails=bool(counts) and figure.amount not in counts and not is_a_cell,
            )

    def _beyond(self, bound: Figure, series: Sequence[Series]) -> Iterator[set[int]]:
        limit, slack = bound.amount or 0, bound.quantity.slack
        for each in series if slack in ("over", "under") else ():
            gaps = {row: (value - limit) * (1 if slack == "over" else -1) for row, value in each.values.items()}
            yield {row for row, gap in gaps.items() if gap > 0 and isinstance(row, int)}

    def _ranking(
        self,
        word: Piece,
        is_more: bool,
        is_extreme: bool,
        series: Sequence[Series],
        mentions: Sequence[Mention],
        words: Sequence[Piece],
    ) -> Iterator[Mark]:
        """The nearest thing that is named before the word is its subject; what is named next is compared with that."""
        named: list[tuple[Piece, int | str]] = [
            (Piece("", mention.start, mention.end), min(mention.rows)) for mention in mentions if len(mention.rows) == 1
        ]
        for column in {key for each in series for key in each.values if isinstance(key, str)}:
            terms = self._language.text.terms(column)[:1]
            named += [(each, column) for each in words if [self._language.text.term(each.text)] == terms]
        named.sort(key=lambda pair: (pair[0].start > word.start, abs(pair[0].start - word.start)))
        if not named:
            return
        place, subject = named[0]
        after = sorted(named, key=lambda pair: pair[0].start < word.start)
        other = next((key for _, key in after if key != subject), None)
        rulings = []
        for each in series:
            rivals = list(each.values) if is_extreme else [other] * (other in each.values)
            if subject in each.values and rivals:
                gaps = [each.values[subject] - each.values[rival] for rival in rivals if rival is not None]
                rulings.append((min(gaps) >= 0, max(gaps) <= 0)[:: 1 if is_more else -1])
        holds = [is_right for is_right, _ in rulings]
        for start, end in (word[1:], place[1:]) if rulings else ():
            yield from marks_on(
                start,
                end,
                rank_holds=all(holds),
                rank_may_hold=any(holds),
                rank_fails=not any(holds),
                rank_reversed=all(is_opposite and not is_right for is_right, is_opposite in rulings),
                rank_is_extreme=is_extreme,
            )
