"""Does local context precision tell a SQuAD question's own passage from others of the same article?

    python scripts/measure_context_precision.py squad2-dev.jsonl

The file has a line for each question, with `title`, `context`, `question` and `answers`. Each question drawn is weighed
against its own passage and a few others, with its answer as the reference and then with no answer at all.
"""

import argparse
import asyncio
import random
from collections import defaultdict

import numpy as np

from unfounded.judging.rag import LocalAssessor
from unfounded.languages import load_language
from unfounded.stats.agreement import auc, estimate
from unfounded.tables import read_table

OTHERS = 3


async def measure(path: str, n: int, seed: int) -> None:
    rows = [row.values for row in read_table(path) if row.values["answers"]]
    articles = defaultdict(set)
    for row in rows:
        articles[row["title"]].add(row["context"])
    generator = random.Random(seed)
    drawn = generator.sample(rows, n)
    others = [generator.sample(sorted(articles[row["title"]] - {row["context"]}), OTHERS) for row in drawn]
    is_own = np.tile([True] + [False] * OTHERS, n)
    clusters = np.repeat(np.arange(n), OTHERS + 1)
    assessor = LocalAssessor(load_language())
    for setting in ("with the reference", "the question alone"):
        uses = []
        for row, rest in zip(drawn, others, strict=True):
            answer = row["answers"][0] if setting == "with the reference" else ""
            uses += await assessor.weigh_passages(row["question"], answer, [row["context"], *rest])
        for name in ("score", "useful", "on_topic"):
            area = estimate(auc(is_own, np.array([float(getattr(use, name)) for use in uses])), clusters)
            print(f"{setting}, {name}: AUC {area.value:.3f} ({area.low:.3f} to {area.high:.3f}), {area.n} passages")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file")
    parser.add_argument("-n", type=int, default=300, help="questions")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    asyncio.run(measure(arguments.file, arguments.n, arguments.seed))
