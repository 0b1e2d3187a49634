"""What `tune` gains on a labelled set: it learns from some of its sources, and is measured on the others."""

import argparse
from pathlib import Path

import numpy as np
from kept_passes import keep_passes

from unfounded import loop
from unfounded.judging import DetectorOptions
from unfounded.judging.verifier.tuning_fit import Example, fit, risks_of
from unfounded.languages import load_language
from unfounded.options import Reading
from unfounded.results.tally import Failures
from unfounded.runs.rows.tune import Reader, read_examples
from unfounded.runs.rows.validate import source_key
from unfounded.stats import agreement as stats
from unfounded.tables.layouts import CheckCase, checking, open_input


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+", help="rows as for validate, in English")
    parser.add_argument("--fast", action="store_true")
    parser.add_argument("--labels", type=int, default=200, help="how many rows to learn from")
    parser.add_argument("--splits", type=int, default=10)
    parser.add_argument("--cache", type=Path, help="keep the encoder's passes here")
    arguments = parser.parse_args()
    if arguments.cache:
        keep_passes(arguments.cache)
    reader = Reader(DetectorOptions(load_language("en"), fast=arguments.fast))
    for path in arguments.files:
        print(path.stem)
        measure(read(path, reader), reader.power, reader.threshold, arguments.labels, arguments.splits)


def read(path: Path, reader: Reader) -> list[Example]:
    sources: dict[bytes, int] = {}
    with open_input(path, checking(with_labels=True), Reading()) as rows:
        cases = [each for each in rows if isinstance(each, CheckCase) and each.labels.hallucinated is not None]
    numbered = [(each, sources.setdefault(source_key(each.labels.group, each.row), len(sources))) for each in cases]
    examples = loop.run(read_examples(reader, numbered, failures := Failures()))
    print(f"  {len(examples)} rows, {len(sources)} sources, {len(failures)} failed")
    return examples


def measure(examples: list[Example], power: float, threshold: float, labels: int, splits: int) -> None:
    """The figures pool every split's held-out verdicts, and their intervals draw whole sources."""
    held_out: list[Example] = []
    said: dict[str, list[bool]] = {"shipped": [], "threshold alone": [], "tuned": []}
    kept = kept_shuffled = 0
    for seed in range(splits):
        chance = np.random.default_rng(seed)
        turns = chance.permutation(max(each.source for each in examples) + 1)
        ordered = sorted(examples, key=lambda each: turns[each.source])
        given = ordered[:labels]
        others = [each for each in ordered[labels:] if each.source != given[-1].source]
        truth, risks = np.array([each.truth for each in given]), np.array([each.risk for each in given])
        found, moved = fit(given, power, threshold), stats.best_threshold(truth, risks)
        said["shipped"] += [each.risk >= threshold for each in others]
        said["threshold alone"] += [each.risk >= moved for each in others]
        said["tuned"] += list(risks_of(others, found.weights, power) >= found.threshold)
        held_out += others
        shuffled = [
            each._replace(truth=own, marked=()) for each, own in zip(given, chance.permutation(truth), strict=True)
        ]
        kept += bool(found.weights)
        kept_shuffled += bool(fit(shuffled, power, threshold).weights)
    truth, sources = np.array([each.truth for each in held_out]), np.array([each.source for each in held_out])
    figures = {name: stats.balanced_accuracy(truth, np.array(flags)) for name, flags in said.items()}
    figures |= {f"tuned - {name}": stats.difference(figures["tuned"], figures[name]) for name in list(said)[:2]}
    for name, statistic in figures.items():
        own = stats.estimate(statistic, sources, bounds=(-1 if " - " in name else 0, 1), truth=truth)
        print(f"  {name}: {100 * own.value:.1f} ({100 * own.low:.1f} to {100 * own.high:.1f})")
    print(f"  tuning was kept in {kept} of {splits} splits, and with shuffled labels in {kept_shuffled}")


if __name__ == "__main__":
    main()
