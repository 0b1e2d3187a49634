"""What to quote for a verdict. The words that a wrong sentence shares with its source may not be where it is wrong."""

from unfounded.judging.source.index import SourceIndex
from unfounded.judging.verifier.windows import Layout
from unfounded.languages.rules.text import Piece
from unfounded.records import Evidence

_MOST_RIVALS = 2  # more would be a list of every figure
_LONGEST_RECORD = 300


def backing(layout: Layout, place: int) -> list[Evidence]:
    return layout.source.quote(_matched(layout, place))


def conflicting(layout: Layout, place: int, blamed: Piece) -> list[Evidence]:
    """Also the figures that `blamed` may stand in place of, and the fields beside one that is quoted."""
    source, units = layout.source, _with_rivals(layout, place, blamed, _matched(layout, place))
    records = {(source.units[unit].passage, source.units[unit].start): _record(source, unit) for unit in units}
    quotations: list[Evidence] = []
    for each in source.quote(units):
        start, end = records.get((each.passage, each.start), (each.start, each.end))
        if not any(said.passage == each.passage and said.start <= each.start < said.end for said in quotations):
            text = source.passages[each.passage][start:end]
            quotations.append(Evidence(text=text, passage=each.passage, start=start, end=end))
    return quotations


def nearest(layout: Layout, place: int, blamed: Piece) -> list[Evidence]:
    """For what the source is silent on: what shares its words, and the figures that `blamed` may stand in place of."""
    matched = layout.selections[place].quoted
    return layout.source.quote(_with_rivals(layout, place, blamed, matched)) if matched else []


def _matched(layout: Layout, place: int) -> list[int]:
    """A bare "Yes." has no words of its own to match."""
    return layout.selections[place].quoted or layout.question_selection.quoted[:1]


def _with_rivals(layout: Layout, place: int, blamed: Piece, matched: list[int]) -> list[int]:
    """Of a table, only the row that matches is at issue."""
    source = layout.source
    find = source.language.quantities.find
    stated = find(layout.sentences[place].hypothesis)
    forms = {each.form for each in stated if each.start < blamed.end and blamed.start < each.end} - {"count"}
    rivals = [
        number
        for number in (layout.selections[place].ranked if forms else ())
        if number not in matched
        and source.units[number].table is None
        and any(each.form in forms for each in find(source.units[number].reading))
    ]
    return [*matched[:1], *rivals, *matched[1:]] if len(rivals) <= _MOST_RIVALS else matched


def _record(source: SourceIndex, number: int) -> tuple[int, int]:
    """Where a unit stands; a field, with as many of the fields around it as fit."""
    own = source.units[number]

    def is_field(at: int) -> bool:
        unit = source.units[at] if 0 <= at < len(source.units) else None
        return unit is not None and unit.passage == own.passage and bool(unit.cells) and unit.table is None

    start, end = own.start, own.end
    is_enough = not is_field(number) or any(cell.is_flag for cell in own.cells)  # only its own name matches a flag
    for step in () if is_enough else (1, -1):
        at = number + step
        while is_field(at) and max(end, source.units[at].end) - min(start, source.units[at].start) <= _LONGEST_RECORD:
            start, end, at = min(start, source.units[at].start), max(end, source.units[at].end), at + step
    return start, end
