"""Choose the few units of a source that bear on a claim, however long the source is."""

import heapq
import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

from unfounded.encoders.embeddings import load_embedder
from unfounded.encoders.runtime import Floats
from unfounded.judging.source.text import source_units
from unfounded.judging.source.unit import Unit
from unfounded.languages import Language
from unfounded.languages.recognition import text_language
from unfounded.languages.rules.quantities import Quantity
from unfounded.records import Evidence

_PAIR_WEIGHT = 0.5  # of two terms in a row, beside each alone
_PREFIX_WEIGHT = 0.3  # "Italy" and "Italian" have different stems
_CONTEXT_WEIGHT = 0.15
_WEIGHT_ONCE_COVERED = 0.3  # a second mention may be the one that disagrees
_NEIGHBOUR_BONUS = 1.25
_LEAST_GAIN = 0.1  # beside the best unit's; below it, a unit that covers nothing new only costs time
_ENOUGH_CHARACTERS = 200
_WELL_COVERED = 0.85
_CANDIDATES = 60
_MOST_QUOTED = 3
_LEAST_SHARE_OF_LIKENESS = 0.5  # of the nearest unit's; sentences on other matters sway the multilingual encoder
PREFIX_LETTERS = 4


class _Wanted(NamedTuple):
    """A term, a pair of terms, a prefix or a quantity to look for. `is_said` if the claim has it, not its context."""

    weight: float
    units: frozenset[int]
    is_said: bool


@dataclass(frozen=True)
class Selection:
    """The units chosen for one claim, by their place in the index.

    Attributes:
        ranked: All of them, best first.
        quoted: Those that match the claim best, best first.
    """

    source: "SourceIndex"
    ranked: list[int]
    quoted: list[int]

    @cached_property
    def premise(self) -> str:
        """All of them as one text, in the source's order."""
        return self.source.premise(self.ranked)


class SourceIndex:
    """A source, searchable by term. Building it takes time in proportion to its length."""

    def __init__(self, passages: Sequence[str], language: Language, titles: Sequence[str] | None = None) -> None:
        self.passages = passages
        self.language = language
        self.units = source_units(passages, language)
        if titles:
            self.units = [replace(unit, leads=(f"{titles[unit.passage]}:", *unit.leads)) for unit in self.units]
        self.has_record = any(unit.cells for unit in self.units)
        self.unit_terms: list[list[str]] = []
        self.word_runs: set[tuple[str, ...]] = set()  # every two and three words in a row
        self.flags: dict[str, set[bool | None]] = {}  # of a record's fields, by the terms that name them
        self._length = sum(len(unit.reading) + 1 for unit in self.units)
        self._backers: dict[Quantity, list[int]] = {}
        self._postings: dict[Hashable, list[int]] = defaultdict(list)
        for number, unit in enumerate(self.units):
            self._add(number, unit)

    def choose(self, claim: str, characters: int = 600) -> list[Evidence]:
        """The quotations that match `claim` best."""
        return self.quote(self.select(claim, characters).quoted)

    def quote(self, numbers: Sequence[int]) -> list[Evidence]:
        """The first few of these units. A row is followed by the names of its columns."""
        units = [self.units[number] for number in numbers[:_MOST_QUOTED]]
        places = [(u.passage, u.start, u.end) for u in units] + [(u.passage, *u.header) for u in units if u.header]
        return [
            Evidence(text=self.passages[passage][start:end], passage=passage, start=start, end=end)
            for passage, start, end in dict.fromkeys(places)
        ]

    def premise(self, numbers: Iterable[int]) -> str:
        """These units as one text, in the source's order, each under its headings."""
        parts: list[str] = []
        previous = Unit("", -1, 0, 0)
        for unit in (self.units[number] for number in sorted(numbers)):
            said = (lead for lead in unit.leads if not previous.reading.startswith(lead.rstrip(":")))
            parts += [lead for lead in said if lead not in previous.leads]
            parts.append(f"{unit.reading}." if unit.reading[-1].isalnum() or unit.reading[-1] in ")%" else unit.reading)
            previous = unit
        return " ".join(parts)

    def select(self, claim: str, characters: int, context: str = "") -> Selection:
        """About `characters` of the source that cover the claim's terms, the rarest first. `context` breaks ties."""
        wanted = self._wanted(claim, context)
        chosen, quoted = self._cover(wanted, characters)
        if self.is_foreign_to(claim):
            chosen = quoted = self._by_meaning(claim, quoted[:1], characters)
        if self._length <= characters:
            chosen = list(dict.fromkeys([*chosen, *range(len(self.units))]))
        elif not chosen or self._is_reworded(claim, chosen):
            chosen = self._with_neighbours(chosen or [0], characters)
        return Selection(self, chosen, quoted)

    def is_foreign_to(self, claim: str) -> bool:
        """Whether a passage is in another language than the claim, so that their words need not meet."""
        said = text_language(claim) if self.language.is_multilingual else None
        return said is not None and not self._languages <= {said, None}

    def holders(self, feature: Hashable) -> list[int]:
        """The units that hold a term, a pair of terms, or a `prefix`."""
        return self._postings.get(feature, [])

    def backers(self, stated: Quantity) -> list[int]:
        """The units with a quantity that agrees with `stated`."""
        stated, agree = stated._replace(start=0, end=0), self.language.quantities.agree
        if stated not in self._backers:
            agreeing = (units for known, units in self._units_by_quantity.items() if agree(stated, known))
            self._backers[stated] = sorted(set().union(*agreeing))
        return self._backers[stated]

    @property
    def quantities(self) -> Iterable[Quantity]:
        """Each once, without its place."""
        return self._units_by_quantity.keys()

    @cached_property
    def _units_by_quantity(self) -> dict[Quantity, set[int]]:
        found = defaultdict(set)
        for number, unit in enumerate(self.units):
            for quantity in self.language.quantities.find(unit.reading):
                found[quantity._replace(start=0, end=0)].add(number)
        return found

    @cached_property
    def tables(self) -> dict[tuple[int, int], list[int]]:
        """The rows of each table, by its passage and its start."""
        found = defaultdict(list)
        for number, unit in enumerate(self.units):
            if unit.table is not None and unit.cells:
                found[unit.passage, unit.table].append(number)
        return found

    @cached_property
    def _languages(self) -> set[str | None]:
        return set(map(text_language, self.passages))

    @cached_property
    def _vectors(self) -> Floats:
        return load_embedder(self.language.embedder_checkpoint).embed_now([unit.reading for unit in self.units])

    def _by_meaning(self, claim: str, matched: list[int], characters: int) -> list[int]:
        """The nearest units, best first. `matched` shares a name or a number, which a vector barely shows."""
        ranked = list(range(len(self.units)))
        if len(ranked) > _MOST_QUOTED:
            (vector,) = load_embedder(self.language.embedder_checkpoint).embed_now([claim])
            likeness = self._vectors @ vector
            least = min(likeness.max(), likeness.max() * _LEAST_SHARE_OF_LIKENESS)
            ranked = [number for number in (-likeness).argsort(kind="stable").tolist() if likeness[number] >= least]
        ranked = list(dict.fromkeys([*ranked[:1], *matched, *ranked]))
        fitting = sum(total <= characters for total in accumulate(map(self._size, ranked)))
        return ranked[: max(fitting, 2)]

    def _key_terms(self, column: str) -> set[str]:
        """The terms by which a claim would name a record's field: `TakeOut` is "out", or "takeout"."""
        words = [word.text for word in self.language.text.words(column)]
        return set(self.language.text.terms(" ".join([*words[-1:], "".join(words[-2:])])))

    def _add(self, number: int, unit: Unit) -> None:
        text = self.language.text
        words = [word.text for word in text.words(unit.reading)]
        every = [text.term(word) for word in words]
        terms = [term for word, term in zip(words, every, strict=True) if not text.is_function_word(word)]
        self.unit_terms.append(terms)
        self.word_runs.update(pairwise(every), zip(every, every[1:], every[2:], strict=False))
        named: set[str] = set()
        for cell in unit.cells:
            keys = self._key_terms(cell.column)
            named |= keys
            is_no = self.language.claims.denied(cell.text.split()) == [True]
            for term in keys if cell.is_flag or is_no else ():
                self.flags.setdefault(term, set()).add(cell.flag if cell.is_flag else False)
        for feature in {*every, *named, *pairwise(terms), *map(prefix, terms), *text.terms(unit.lead)}:
            self._postings[feature].append(number)

    def _wanted(self, claim: str, context: str) -> list[_Wanted]:
        """The fewer units have a thing, the more it weighs."""
        text = self.language.text
        terms = text.terms(claim)
        joined = [text.term(a.text + b.text) for a, b in pairwise(text.words(claim))] if self.has_record else []
        weights: dict[Hashable, float] = dict.fromkeys(text.terms(context), _CONTEXT_WEIGHT)
        weights |= dict.fromkeys(map(prefix, terms), _PREFIX_WEIGHT) | dict.fromkeys(pairwise(terms), _PAIR_WEIGHT)
        weights |= dict.fromkeys([*terms, *joined], 1.0)
        found = [(weight, self.holders(feature)) for feature, weight in weights.items()]
        found += [(1.0, self.backers(quantity)) for quantity in self.language.quantities.find(claim)]
        return [
            _Wanted(weight * math.log(1 + len(self.units) / len(units)), frozenset(units), weight > _PREFIX_WEIGHT)
            for weight, units in found
            if units
        ]

    def _cover(self, wanted: list[_Wanted], characters: int) -> tuple[list[int], list[int]]:
        """Greedy. Gives the units chosen, and those of them that brought something new of the claim's, best first."""
        weights = [each.weight for each in wanted]
        holds: dict[int, list[int]] = defaultdict(list)
        for feature, each in enumerate(wanted):
            for number in each.units:
                holds[number].append(feature)
        chosen: list[int] = []

        def gain(number: int) -> float:
            bonus = _NEIGHBOUR_BONUS if number - 1 in chosen or number + 1 in chosen else 1.0
            size = math.pow(len(self.units[number].reading) + 100, 0.3)  # a long unit has more terms by chance
            return bonus * sum(weights[feature] for feature in holds[number]) / size

        # The best overall, and the best for each term, so that a rare one is not crowded out.
        gains = {number: gain(number) for number in sorted(holds)}
        candidates = set(heapq.nlargest(_CANDIDATES, gains, key=gains.__getitem__))
        candidates.update(max(sorted(each.units), key=gains.__getitem__) for each in wanted)
        uncovered = {feature for feature, each in enumerate(wanted) if each.is_said}
        quoted, room = [], characters
        while candidates := {n for n in candidates if n not in chosen and (not chosen or self._size(n) <= room)}:
            best = max(sorted(candidates), key=gain)
            if not uncovered.isdisjoint(holds[best]):
                quoted.append(best)
            elif chosen and gain(best) < _LEAST_GAIN * gains[chosen[0]] and characters - room > _ENOUGH_CHARACTERS:
                break
            uncovered.difference_update(holds[best])
            for number in self._with_antecedent(best):
                if number == best or (number not in chosen and self._size(number) <= room):
                    chosen.append(number)
                    room -= self._size(number)
                    for feature in holds[number]:
                        weights[feature] *= _WEIGHT_ONCE_COVERED
        return chosen, quoted

    def _with_antecedent(self, number: int) -> list[int]:
        unit = self.units[number]
        follows = number > 0 and self.units[number - 1].passage == unit.passage
        return [number, number - 1] if follows and self.language.claims.leans_on_previous(unit.reading) else [number]

    def _is_reworded(self, claim: str, chosen: list[int]) -> bool:
        terms = set(self.language.text.terms(claim))
        found = {term for number in chosen for term in self.unit_terms[number]}
        return len(terms & found) < _WELL_COVERED * len(terms) and not self.has_record

    def _with_neighbours(self, chosen: list[int], characters: int) -> list[int]:
        """What a paraphrase rests on shares no word with it, but mostly lies beside something that does."""
        widened, room = list(chosen), characters - sum(map(self._size, chosen))
        for step in (1, -1, 2, -2, 3, 4):
            for number in (near + step for near in chosen):
                if 0 <= number < len(self.units) and number not in widened and self._size(number) <= room:
                    widened.append(number)
                    room -= self._size(number)
        return widened

    def _size(self, number: int) -> int:
        return len(self.units[number].reading) + 1


def prefix(term: str) -> tuple[str]:
    return (term[:PREFIX_LETTERS],)
