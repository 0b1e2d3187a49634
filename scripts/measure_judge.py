"""How many of each label does a judge find?

    python scripts/measure_judge.py FILE... [--judge MODEL] [--fast] [--lang CODE]

A file is in the format of fit_judge/examples/README.md, or is JSON Lines with `question` or `prompt`, and `response`.
A short answer also has `gold`, and `verdict` or `correct`; a reply about a thing has `name` and `verdict`; any other
has `abstained`. Rows of other kinds are left out. Intervals draw whole questions. An unjudged row is wrong.
"""

import argparse
import asyncio
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from fit_judge.data import Example, read_rows, read_written

from unfounded.judging.judge import Judge, load_judge
from unfounded.languages import load_language
from unfounded.languages.rules.names import Entity
from unfounded.loop import gather
from unfounded.records import Failure
from unfounded.stats import ratio

# The verdicts that a label allows, where it is not one itself.
_MEANS = {"wrong": ("incorrect", "unverifiable", "refused"), "not_accepted": ("denied", "refused")}
_IN_CONTEXT = {"correct": "gold", "incorrect": "other", "unverifiable": "other", "refused": "missing"}


def read(path: Path) -> Iterator[Example]:
    if path.suffix == ".txt":
        yield from read_written(path)
        return
    for row in read_rows(path):
        question, label = row.get("question") or row["prompt"], row.get("verdict")
        if "abstained" in row:
            task, gold, label = "essay", [], "refused" if row["abstained"] else "answered"
        elif label in ("accepted", "denied", "not_accepted"):
            task, gold = "thing", [row["name"]]
        elif label in (None, "correct", "incorrect", "unverifiable", "refused"):
            task, gold, label = "answer", row["gold"], label or ("correct" if row["correct"] else "wrong")
        else:
            continue
        gold = [gold] if isinstance(gold, str) else gold
        yield Example(path.stem, "", task, question, tuple(gold), row["response"], label, question)


async def is_found(example: Example, judge: Judge) -> bool | None:
    question, gold, reply, label = example.question, example.gold, example.reply, example.label
    if example.task == "essay":
        refuses = await judge.refuses(question, reply)
        return None if isinstance(refuses, Failure) else refuses == (label == "refused")
    if example.task == "thing":
        found = await judge.acceptance(Entity(gold[0], ""), question, reply)
    elif example.task == "context":
        found, label = await judge.in_context(question, gold, reply), _IN_CONTEXT.get(label, label)
    else:
        found = await judge.grade(question, gold, reply)
    return None if isinstance(found, Failure) or not found.verdict else found.verdict in _MEANS.get(label, (label,))


def report(examples: list[Example], found: list[bool | None]) -> None:
    labels = sorted({example.label for example in examples})
    questions = np.unique([example.family for example in examples], return_inverse=True)[1]
    totals, hits = np.zeros((2, questions.max() + 1, len(labels)))
    for example, question, is_right in zip(examples, questions, found, strict=True):
        totals[question, labels.index(example.label)] += 1
        hits[question, labels.index(example.label)] += bool(is_right)
    print(f"  {examples[0].task}: {hits.sum():.0f} of {len(examples)} right, {found.count(None)} not judged")
    for label, own, total in zip(labels, hits.T, totals.T, strict=True):
        share = ratio(own[total > 0].tolist(), total[total > 0].tolist(), (0, 1))
        counts = f"{own.sum():4.0f} of {total.sum():4.0f}"
        print(f"    {label:14}{counts}  {share.value:.1%} ({share.low:.1%}-{share.high:.1%})")
    draws = np.random.default_rng(0).multinomial(len(totals), np.full(len(totals), 1 / len(totals)), 2000)
    with np.errstate(invalid="ignore"):  # a draw may lack a rare label
        low, high = np.nanquantile(((draws @ hits) / (draws @ totals)).mean(1), [0.025, 0.975])
    print(f"    {'mean':26}  {(hits.sum(0) / totals.sum(0)).mean():.1%} ({low:.1%}-{high:.1%})")


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--judge", default="local")
    parser.add_argument("--fast", action="store_true")
    parser.add_argument("--lang", default="en")
    arguments = parser.parse_args()
    judge = load_judge(arguments.judge, load_language(arguments.lang), fast=arguments.fast)
    try:
        for path in arguments.files:
            started, tasks = time.process_time(), defaultdict(list)
            for example in read(path):
                tasks[example.task].append(example)
            print(path.name)
            for examples in tasks.values():
                report(examples, await gather(is_found(example, judge) for example in examples))
            print(f"  {time.process_time() - started:.0f} s of CPU", flush=True)
    finally:
        await judge.close()


if __name__ == "__main__":
    asyncio.run(main())
