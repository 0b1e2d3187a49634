"""Which figures of an answer follow from the source's, the question's and each other."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from unfounded.judging.verifier import arithmetic
from unfounded.judging.verifier.arithmetic import Candidate, Derivation
from unfounded.judging.verifier.figures import Figure, Terms
from unfounded.judging.verifier.marks import Mark, marks_on
from unfounded.languages import Language

_MOST_FROM_THE_SOURCE = 48
_REACH = 10  # figures of the answer to each side, and of the question
_SURE = 0.9


class Fit(NamedTuple):
    """How well some words fit the row and the column of a figure of the source."""

    row: float
    column: float
    figure: Figure


class Stated(NamedTuple):
    """A figure of the answer, with the `words` around it. `near` is how those fit, and `whole` how its sentence."""

    figure: Figure
    sentence: int
    is_given: bool
    words: Terms
    near: list[Fit]
    whole: list[Fit]


def derivation_marks(
    stated: Sequence[Stated], asked: Sequence[Figure], language: Language
) -> Iterator[tuple[int, list[Mark]]]:
    """By sentence. A result may rest on any figure before it, and on a later one that does not rest on it."""
    found: dict[int, Derivation] = {}
    rests_on: dict[int, set[int]] = {}

    def derive(place: int, usable: list[int]) -> None:
        own = stated[place]
        candidates = _candidates(stated, place, usable, found, asked[-_REACH:], language)
        derivation = arithmetic.derive(own.figure, candidates, own.words, is_deep=is_deep(place))
        if place not in found or derivation.strength > found[place].strength:
            used = {other for each in derivation.used if (other := each.place) is not None}
            found[place] = derivation
            rests_on[place] = used.union(*(rests_on.get(each, ()) for each in used)) if not own.is_given else set()

    def is_deep(place: int) -> bool:
        """A long row of figures is a list, and the long search would cost many times its reading."""
        is_late = place >= _REACH and stated[place - _REACH].sentence == stated[place].sentence
        return not (stated[place].is_given or is_late)

    def around(place: int) -> range:
        return range(max(place - _REACH, 0), min(place + _REACH + 1, len(stated)))

    for place in range(len(stated)):
        derive(place, [each for each in around(place) if each < place or (each > place and stated[each].is_given)])
    for place in range(len(stated)):
        free = [each for each in around(place) if each != place and place not in rests_on[each]]
        if is_deep(place) and found[place].strength < _SURE and any(e > place and not stated[e].is_given for e in free):
            derive(place, free)
    for place, own in enumerate(stated):
        derivation = found[place]
        marks = {"also_derived": derivation.strength}
        if not own.is_given:
            bases = [found[each].strength for each in rests_on[place] if not stated[each].is_given]
            builds = [found[each].strength for each in around(place) if place in rests_on[each]]
            marks = derivation.marks | {"derived": derivation.strength, "unexplained": 1 - derivation.strength}
            marks |= {"on_unexplained": 1 - min(bases, default=1), "built_on": max(builds, default=0)}
        yield own.sentence, marks_on(own.figure.quantity.start, own.figure.quantity.end, **marks)


def _candidates(
    stated: Sequence[Stated],
    place: int,
    usable: list[int],
    found: dict[int, Derivation],
    asked: Sequence[Figure],
    language: Language,
) -> list[Candidate]:
    """A figure that the answer or the question repeats from the source is one candidate, with the traits of both."""
    own = stated[place]
    standings = zip(own.near, _standings("near", own.near), _standings("whole", own.whole), strict=True)
    candidates = [Candidate(fit.figure, near | whole) for fit, near, whole in standings]
    candidates.sort(key=lambda each: -sum(each.traits.values()))
    del candidates[_MOST_FROM_THE_SOURCE:]
    said = [Candidate(figure, {"asked": 1}) for figure in asked]
    for other in usable:
        where = "here" if stated[other].sentence == own.sentence else "elsewhere"
        side = "before" if other < place else "after"
        traits = {f"said {where}": 1, f"said {side}": 1, f"just {side}": 1 / abs(other - place)}
        if not stated[other].is_given:
            traits |= {"result": 1, "doubted": 1 - found[other].strength}
        said.append(Candidate(stated[other].figure, traits, other))
    for each in said:
        same = (n for n, known in enumerate(candidates) if arithmetic.gives(each.figure, known.figure, language))
        if (number := next(same, None)) is None:
            candidates.append(each._replace(traits=each.traits | {"outside the source": 1}))
        else:
            traits = candidates[number].traits
            traits |= {name: max(value, traits.get(name, 0)) for name, value in each.traits.items()}
    for figure, traits, _ in candidates:
        traits |= {"in a cell": bool(figure.column), "scaled": figure.is_scaled, "small": (figure.amount or 99) <= 10}
        traits |= {"same sort": figure.sort == own.figure.sort, figure.quantity.slack: 1, figure.quantity.form: 1}
        traits |= {"same noun": bool(figure.noun) and figure.noun == own.figure.noun}
    return [each for each in candidates if not arithmetic.gives(own.figure, each.figure, language)]


def _standings(name: str, fits: Sequence[Fit]) -> Iterator[dict[str, float]]:
    row, column = max((fit.row for fit in fits), default=0), max((fit.column for fit in fits), default=0)
    for fit in fits:
        yield {
            f"{name} row": math.tanh(fit.row),
            f"{name} column": math.tanh(fit.column),
            f"{name} row behind": math.tanh(fit.row - row),
            f"{name} column behind": math.tanh(fit.column - column),
        }
