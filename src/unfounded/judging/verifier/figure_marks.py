"""What can be computed about each figure of an answer: where it comes from, and whether the sentence is about that."""

import math
import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from functools import cache
from itertools import islice, pairwise

from unfounded.judging.verifier import arithmetic
from unfounded.judging.verifier.derivations import Fit, Stated, derivation_marks
from unfounded.judging.verifier.equations import find_equations
from unfounded.judging.verifier.figures import Figure, Terms, figures_in, figures_of, on_24_hours, terms_of
from unfounded.judging.verifier.marks import Mark, marks_on
from unfounded.judging.verifier.windows import Layout
from unfounded.languages import Language

_WEIGHT_OF_CONTEXT = 0.4  # the question's and the lead's words, beside those next to a figure
_LONGEST_RANGE_JOINT = 5
_CAPTION = 240  # characters at the start of a passage or above a table
_MOST_BACKERS = 20
_MOST_RECALLED = 6  # results of earlier replies
_ON_24_HOURS = re.compile(r"(?<![\d:])(?:0\d|1[3-9]|2[0-3]):\d\d")


class FigureMarker:
    """Marks a sentence at a time. `derivations` needs them all, since one may build on another's result."""

    def __init__(self, layout: Layout) -> None:
        self._layout, self._source, self._language = layout, layout.source, layout.source.language
        self._asked = figures_in(layout.question, self._language)
        self._stated: list[Stated] = []
        self._is_on_24_hours = cache(lambda passage: bool(_ON_24_HOURS.search(self._source.passages[passage])))
        self._figures = cache(self._figures_of)
        self._terms = cache(self._row_terms)
        self._labels = cache(lambda unit: figures_in(self._label_text(unit), self._language))
        self._columns = cache(lambda unit: terms_of(self._label_text(unit), self._language))

    def marks(self, place: int, shown: Sequence[int]) -> list[Mark]:
        sentence = self._layout.sentences[place]
        stated = figures_in(sentence.hypothesis, self._language)
        backers = [unit for figure in stated for unit in self._source.backers(figure.quantity)[:_MOST_BACKERS]]
        units = list(dict.fromkeys([*self._layout.selections[place].quoted, *shown, *backers]))
        known = [figure for unit in units for figure in self._figures(unit)]
        labels = [figure for unit in units for figure in self._labels(unit)]
        days = {term for unit in units for term in (*self._terms(unit), *self._columns(unit)) if isinstance(term, int)}
        rarity = _rarity([self._terms(unit) for unit in units])
        column_rarity = _rarity(list({figure.column or id(figure): figure.near for figure in known}.values()))
        context = terms_of(f"{self._layout.question} {sentence.lead}", self._language, _WEIGHT_OF_CONTEXT)
        whole = context | terms_of(sentence.hypothesis, self._language)
        about = {unit: _overlap(whole, self._terms(unit), rarity) for unit in units}
        overall = [Fit(about[each.unit or 0], _overlap(whole, each.near, column_rarity), each) for each in known]
        related = [fit.figure for fit in sorted(overall, key=lambda fit: -fit.row - fit.column)]

        marks: list[Mark] = []
        for figure in stated:
            near = self._near(figure, place, context)
            rows = {unit: _overlap(near, self._terms(unit), rarity) for unit in units}
            fits = [Fit(rows[f.unit or 0], _overlap(near, f.near, column_rarity), f) for f in known]
            found = self._origin(figure, known, labels, days) | _binding(figure, fits, self._language)
            marks += marks_on(
                figure.quantity.start, figure.quantity.end, figure=1, **found, **{f"is_{figure.quantity.kind}": 1}
            )
            is_given = any(
                found[name]
                for name in ("equal", "rounded", "converted", "rescaled", "asked", "bare_hour", "other_sign")
            )
            self._stated.append(Stated(figure, place, is_given, near, fits, overall))
            if not (found["equal"] and figure.quantity.slack == "exact"):
                marks += marks_on(figure.quantity.start, figure.quantity.end, **_bounds(figure, related))
            marks += marks_on(figure.quantity.start, figure.quantity.end, not_given=not is_given)
        for equation in find_equations(
            sentence.hypothesis, self._language.quantities.find(sentence.hypothesis), self._language
        ):
            marks += marks_on(
                *equation.piece[1:], equation_holds=equation.truth is None, equation_fails=equation.truth is not None
            )
        for figure in self._asked[:3]:
            bounds = _bounds(figure, related)
            marks += marks_on(0, len(sentence.hypothesis), **{f"asked_{name}": value for name, value in bounds.items()})
        return marks + list(self._weekdays(stated, known))

    def derivations(self, earlier: Layout | None) -> Iterator[tuple[int, list[Mark]]]:
        """An earlier result is worked out again, so what builds on a false one is as doubtful as within one answer."""
        recalled: list[Stated] = []
        if earlier and not all(each.is_given for each in self._stated):
            before = FigureMarker(earlier)
            for place, shown in earlier.shown.items():
                before.marks(place, shown)
            results = [each for each in before._stated if not each.is_given][-_MOST_RECALLED:]
            recalled = [each._replace(sentence=each.sentence - len(earlier.sentences)) for each in results]
        found = derivation_marks([*recalled, *self._stated], self._asked, self._language)
        return islice(found, len(recalled), None)

    def _near(self, figure: Figure, place: int, context: Terms) -> Terms:
        sentence = self._layout.sentences[place]
        near = {term: max(context.get(term, 0), figure.near.get(term, 0)) for term in (*context, *figure.near)}
        if columns := [column for start, column in sentence.columns if start <= figure.quantity.start]:
            label = sentence.hypothesis[: sentence.columns[min(1, len(sentence.columns) - 1)][0]]
            near |= terms_of(f"{columns[-1]} {label}", self._language)
        return near

    def _origin(
        self, stated: Figure, known: Sequence[Figure], labels: Sequence[Figure], days: set[int]
    ) -> dict[str, float]:
        """`labels` are the figures of headings and of columns' names. `days` are the weekdays that are covered."""
        rules, quantity = self._language.quantities, stated.quantity
        agreeing = [each for each in known if rules.agree(quantity, each.quantity)]
        is_equal = any(each.quantity.value == quantity.value for each in agreeing)
        is_equal |= not agreeing and rules.is_backed(quantity, [each.quantity for each in (*known, *labels)])
        is_equal |= quantity.form == "weekday" and quantity.numbers[0] in days
        return {
            "equal": is_equal,
            "rounded": bool(agreeing) and not is_equal,
            "converted": any(arithmetic.is_converted(stated, each) for each in (*known, *self._asked)),
            "rescaled": not agreeing and any(arithmetic.is_rescaled(stated, each) for each in known),
            "bare_hour": not agreeing and any(_is_hour_of(stated, each) for each in (*known, *self._asked)),
            "other_sign": not agreeing and any(each.amount == -(stated.amount or 0) != 0 for each in known),
            "scaled": any(each.is_scaled for each in agreeing),
            "scale_ignored": any(_has_scale(each, known) for each in agreeing)
            and not any(each.is_scaled for each in agreeing),
            "asked": any(rules.agree(quantity, each.quantity) for each in self._asked),
            "other_unit": not (agreeing or is_equal)
            and any(each.amount == stated.amount is not None for each in known),
            "other_half_of_day": not agreeing
            and any(abs(a - b) == 43_200 for each in known for a in each.places for b in stated.places),
            "other_hedge": bool(agreeing) and all(each.quantity.slack != quantity.slack for each in agreeing),
            "small": quantity.form in ("count", "ordinal") and not quantity.unit and (stated.amount or 0) <= 10,
        }

    def _weekdays(self, stated: Sequence[Figure], known: Sequence[Figure]) -> Iterator[Mark]:
        """A weekday beside a date is that date's, or is not."""
        years = {day.year for each in known for day in each.quantity.days if day.year and day.month}
        for first, second in pairwise(stated):
            is_beside = first.quantity.form == "weekday" and second.quantity.start - first.quantity.end <= 6
            if is_beside and (days := {day.weekday() for year in years for day in second.dates(year)}):
                holds = first.quantity.numbers[0] in days
                yield from marks_on(*first.quantity[:2], weekday_holds=holds, weekday_fails=not holds)

    def _figures_of(self, number: int) -> list[Figure]:
        unit = self._source.units[number]
        end = _CAPTION if unit.table is None else unit.table
        caption = self._source.passages[unit.passage][max(end - _CAPTION, 0) : end]
        figures = figures_of(unit, number, self._language, "" if unit.cells and unit.table is None else caption)
        return list(map(on_24_hours, figures)) if self._is_on_24_hours(unit.passage) else figures

    def _label_text(self, number: int) -> str:
        unit = self._source.units[number]
        return "; ".join([*unit.leads, *(cell.column for cell in unit.cells)])

    def _row_terms(self, number: int) -> Terms:
        unit = self._source.units[number]
        said = " ".join(cell.text for cell in unit.cells) if unit.cells else unit.reading
        return terms_of(f"{unit.lead} {said}", self._language)


def _rarity(texts: Sequence[Terms]) -> Terms:
    """A term that all of them have tells none apart."""
    counts = Counter[Hashable](term for terms in texts for term in terms)
    return {term: math.log((len(texts) + 1) / count) / math.log(len(texts) + 1) for term, count in counts.items()}


def _overlap(said: Terms, known: Terms, rarity: Terms) -> float:
    return sum(weight * known[term] * rarity.get(term, 0) for term, weight in said.items() if term in known)


def _is_hour_of(stated: Figure, known: Figure) -> bool:
    """As in "open from 9 to 6"."""
    if stated.sort != "amount" or stated.quantity.form != "count" or known.quantity.form != "time":
        return False
    return any((minutes / 60 - 1) % 12 + 1 == stated.amount for minutes in known.quantity.numbers)


def _has_scale(figure: Figure, known: Sequence[Figure]) -> bool:
    return any(each.is_scaled and each.near is figure.near for each in known)


def _binding(stated: Figure, fits: list[Fit], language: Language) -> dict[str, float]:
    """Whether the words around a figure fit its own row and column, or another figure's better."""
    own = [fit for fit in fits if arithmetic.gives(stated, fit.figure, language)]
    sorts = {stated.sort, *(figure.sort for _, _, figure in own)}
    rivals = [fit for fit in fits if fit[2].sort in sorts and not any(fit is mine for mine in own)]
    best = max((row + column for row, column, _ in rivals), default=0.0)
    if not own:
        return {"rival_fit": math.tanh(best)}
    row, column, figure = max(own, key=lambda fit: fit[0] + fit[1])
    in_column = [other for other, _, rival in rivals if rival.column == figure.column and rival.unit != figure.unit]
    in_row = [other for _, other, rival in rivals if rival.unit == figure.unit]
    return {
        "in_cell": bool(figure.column),
        "row_fit": math.tanh(row),
        "column_fit": math.tanh(column),
        "has_rivals": bool(rivals),
        **_margin("fit", row + column, [best]),
        **_margin("row", row, in_column),
        **_margin("column", column, in_row),
    }


def _margin(name: str, own: float, others: Sequence[float]) -> dict[str, float]:
    lead = math.tanh(2 * (own - max(others, default=own)))
    return {f"{name}_best": max(lead, 0), f"{name}_beaten": max(-lead, 0)}


def _bounds(stated: Figure, related: Sequence[Figure]) -> dict[str, float]:
    """How a figure lies to the range or the figure of its sort that the sentence is most about."""
    alike = [each for each in related if each.sort == stated.sort and each.places]
    if not alike or not stated.places:
        return {}
    value, nearest = stated.places[-1], alike[0]
    found = {"above": value > nearest.places[-1], "below": value < nearest.places[-1]}
    if stated.quantity.slack in ("over", "under"):
        holds = found["below" if stated.quantity.slack == "over" else "above"]
        found |= {"bound_holds": holds, "bound_fails": not holds and value != nearest.places[-1]}
    own = sorted((each for each in alike if each.unit == nearest.unit), key=lambda each: each.quantity.start)
    ranges = [
        (first.places[0], last.places[-1])
        for first, last in pairwise(own)
        if (first.column != last.column and stated.quantity.kind == "date")
        or (first.column == last.column and 0 < last.quantity.start - first.quantity.end <= _LONGEST_RANGE_JOINT)
    ]
    if ranges:
        is_inside = any(low <= value <= high or (high < low and not high < value < low) for low, high in ranges)
        found |= {"in_range": is_inside, "out_of_range": not is_inside}
    return {name: float(is_so) for name, is_so in found.items()}
