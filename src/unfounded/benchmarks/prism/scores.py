"""From the scores of items to the H-Score, and to where a model is weakest."""

from collections.abc import Callable, Collection, Sequence

from unfounded.benchmarks.base import Breakdowns, Diagnosis, Judged, Metrics
from unfounded.benchmarks.prism.evaluators import Mark
from unfounded.benchmarks.prism.tasks import DIMENSIONS, SUBCATEGORIES, Spec, dimension_of, subcategory_of
from unfounded.records import Estimate
from unfounded.stats import rescaled, stratified_mean

Results = Sequence[Judged[Mark]]

_EXAMPLES = 3
_QUOTED_CHARACTERS = 160


def error_score(results: Results) -> Estimate:
    """H = 100 - S. Items average into tasks, and then each task counts alike, however many items it has."""
    return _mean_error([results])


def h_scores(results: Results) -> Metrics:
    """The H-Score is the unweighted mean of the four dimensions, and is undefined if one has no judged item."""
    by_dimension = _grouped(results, dimension_of)
    dimensions = {f"h_{name.lower()}": by_dimension.get(name, []) for name in DIMENSIONS}
    return {"h_score": _mean_error(dimensions.values()), **{name: error_score(own) for name, own in dimensions.items()}}


def h_by_group(results: Results) -> Breakdowns:
    subcategories, tasks = _grouped(results, subcategory_of), _grouped(results, str)
    levels: dict[str, list[Judged[Mark]]] = {}
    for result in results:
        if level := result.item.details.get("level"):
            levels.setdefault(str(level), []).append(result)
    return {
        **({"level": {level: h_scores(levels[level]) for level in sorted(levels)}} if levels else {}),
        "sub-category": {
            f"{name} {meaning}": {"h": error_score(subcategories[name])}
            for name, meaning in SUBCATEGORIES.items()
            if name in subcategories
        },
        "task": {name: {"h": error_score(tasks[name])} for name in sorted(tasks)},
    }


def diagnose(results: Results) -> Diagnosis | None:
    """The weakest dimension, the weakest sub-category within it, and replies that went wrong there."""
    if not results:
        return None
    if all(result.verdict.score == 1 for result in results):
        return Diagnosis(text="No weakness shows: every judged reply got full marks.")
    (dimension, worst, within), *others = _ranked(results, dimension_of)
    subcategory, score, items = _ranked(within, subcategory_of)[0]
    lines = [
        f"The weakest dimension is {DIMENSIONS[dimension]} ({_figure(worst)}). "
        f"Its weakest sub-category is {SUBCATEGORIES[subcategory]} ({_figure(score)})."
    ]
    if close := [DIMENSIONS[name] for name, other, _ in others if (other.high or 0) >= (worst.low or 0)]:
        lines[0] += f" The order is not certain: the intervals leave room for {' or '.join(close)}."
    missed = sorted((each for each in items if each.verdict.score < 1), key=lambda each: each.verdict.score)[:_EXAMPLES]
    return Diagnosis(text="\n".join([*lines, *map(_example, missed)]), examples=[each.item.id for each in missed])


def _mean_error(groups: Collection[Results]) -> Estimate:
    """The groups count alike, and so do the tasks within each."""
    if not all(groups):
        return Estimate(value=None, low=None, high=None, n=sum(map(len, groups)))
    tasks = [list(_grouped(group, str).values()) for group in groups]
    scores = [[result.verdict.score for result in task] for own in tasks for task in own]
    return rescaled(stratified_mean(scores, [1 / len(own) for own in tasks for _ in own], (0, 1)), -100, 100)


def _grouped(results: Results, group_of: Callable[[str], str]) -> dict[str, list[Judged[Mark]]]:
    groups: dict[str, list[Judged[Mark]]] = {}
    for result in results:
        groups.setdefault(group_of(result.item.details["task"]), []).append(result)
    return groups


def _ranked(results: Results, group_of: Callable[[str], str]) -> list[tuple[str, Estimate, Results]]:
    """Worst first. Of two that tie, the one with more items leads."""
    groups = [(name, error_score(group), group) for name, group in _grouped(results, group_of).items()]
    return sorted(groups, key=lambda group: (-(group[1].value or 0), -group[1].n, group[0]))


def _figure(score: Estimate) -> str:
    return f"H {score.value:.0f}, interval {score.low:.0f} to {score.high:.0f}, n={score.n}"


def _example(result: Judged[Mark]) -> str:
    spec = Spec.of(result.item)
    gold = None if dimension_of(spec.task) == "IFE" else result.item.gold  # there it is only one reply of many
    expected = f'Expected "{_short(gold[0])}".' if gold else ""
    parts = [f'{result.item.id}: "{_short(spec.question)}" got "{_short(result.response)}".', expected]
    return " ".join(filter(None, [*parts, _short(result.verdict.reason)]))


def _short(text: str) -> str:
    """The middle goes, since a question or an answer often stands at the end."""
    line, half = " ".join(text.split()), _QUOTED_CHARACTERS // 2
    return line if len(line) <= _QUOTED_CHARACTERS else f"{line[:half]} … {line[-half:]}"
