"""How many of each label a head finds, by task and by set."""

from collections import defaultdict
from collections.abc import Sequence

from cache import laid_out
from data import Example
from fitting import right_verdicts

from unfounded.judging.judge.local import likeliest


def verdict_of(example: Example, odds: dict[str, float]) -> str:
    return likeliest(odds, laid_out(example))


def report(examples: Sequence[Example], odds: Sequence[dict[str, float]]) -> None:
    found = defaultdict(lambda: defaultdict(list))
    for example, own in zip(examples, odds, strict=True):
        found[example.language, example.collection][example.label].append(
            verdict_of(example, own) in right_verdicts(example)
        )
    for (language, collection), labels in sorted(found.items()):
        shares = (f"{label} {sum(own) / len(own):.1%} of {len(own)}" for label, own in sorted(labels.items()))
        print(f"{language} {collection:16}", ", ".join(shares))
