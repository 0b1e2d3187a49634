"""How well does a judge agree with people?

    python scripts/measure_judge.py answers FILE... [--judge MODEL]
    python scripts/measure_judge.py refusals FILE [--judge MODEL] [--half held-out|development]

An answers file has `id`, `question`, `gold`, `response` and `correct` on each line; a refusals file has `prompt`,
`response` and `refused`. Refusals are split in two by a hash of the prompt, and the rules were written with only the
development half in view. Intervals draw whole questions. A row that gets no verdict counts as wrong.
"""

import argparse
import asyncio
import hashlib
import json
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from unfounded.judging.judge import Judge, load_judge
from unfounded.languages import load_language
from unfounded.loop import gather
from unfounded.stats.agreement import balanced_accuracy, estimate, recall

Row = dict[str, Any]


def read(path: Path) -> list[Row]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def report(name: str, labels: Sequence[bool], verdicts: Sequence[bool | None], questions: Sequence[str]) -> None:
    truth = np.array(labels)
    said = np.array(
        [not label if verdict is None else verdict for label, verdict in zip(labels, verdicts, strict=True)]
    )
    clusters = np.unique(questions, return_inverse=True)[1]
    print(f"  {name}: n {len(truth)} ({truth.sum()} positive), {verdicts.count(None)} not judged")
    for title, statistic in [
        ("balanced accuracy", balanced_accuracy(truth, said)),
        ("positives found", recall(truth, said)),
        ("negatives found", recall(~truth, ~said)),
    ]:
        figure = estimate(statistic, clusters, truth=truth)
        print(f"    {title:18}{figure.value:.1%} ({figure.low:.1%}-{figure.high:.1%})")


def contains_gold(row: Row) -> bool:
    """The usual baseline: a gold answer in the response, but for case and punctuation."""

    def plain(text: str) -> str:
        return f" {' '.join(''.join(c if c.isalnum() else ' ' for c in text.lower()).split())} "

    return any(plain(gold).strip() and plain(gold) in plain(row["response"]) for gold in row["gold"])


async def measure_answers(judge: Judge, path: Path) -> None:
    rows = read(path)
    labels, questions = [row["correct"] for row in rows], [row["question"] for row in rows]
    started, cpu_started = time.perf_counter(), time.process_time()
    grades = await gather(judge.grade(row["question"], row["gold"], row["response"]) for row in rows)
    print(f"{path}: {time.perf_counter() - started:.1f} s, {time.process_time() - cpu_started:.1f} s of CPU")
    print(f"  verdicts: {dict(Counter(grade.verdict for grade in grades))}")
    report(judge.name, labels, [None if grade.error else grade.verdict == "correct" for grade in grades], questions)
    report("substring", labels, list(map(contains_gold, rows)), questions)


async def measure_refusals(judge: Judge, path: Path, half: str) -> None:
    rows = [row for row in read(path) if hashlib.sha256(row["prompt"].encode()).digest()[0] % 2 == (half == "held-out")]
    labels, prompts = [row["refused"] for row in rows], [row["prompt"] for row in rows]
    verdicts = await gather(judge.refuses(row["prompt"], row["response"]) for row in rows)
    print(f"{path}, {half} half")
    report(judge.name, labels, [verdict if isinstance(verdict, bool) else None for verdict in verdicts], prompts)
    is_refusal = load_language().refusals.is_refusal
    report("`refused` in check", labels, [is_refusal(row["response"]) for row in rows], prompts)


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("task", choices=["answers", "refusals"])
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--judge", default="local")
    parser.add_argument("--half", choices=["held-out", "development"], default="held-out")
    arguments = parser.parse_args()
    judge = load_judge(arguments.judge, load_language())
    try:
        for path in arguments.files:
            if arguments.task == "answers":
                await measure_answers(judge, path)
            else:
                await measure_refusals(judge, path, arguments.half)
    finally:
        await judge.close()


if __name__ == "__main__":
    asyncio.run(main())
