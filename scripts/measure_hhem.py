"""Do our aggregation and our detector agree with the HHEM leaderboard?

    python scripts/measure_hhem.py DATA/hhem [--detect 200]

The folder holds sources.jsonl (`article_id`, `source`) and outputs/MODEL/, with the leaderboard engine's
summaries.jsonl, judgments.jsonl and stats.jsonl. Every model is checked on the same documents.
"""

import argparse
import asyncio
import json
import random
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from kept_passes import keep_passes

from unfounded.benchmarks.base import Judged
from unfounded.benchmarks.context import Context
from unfounded.benchmarks.hhem import Hhem, SummaryJudgement, scored, why_no_summary
from unfounded.judging.judge.local import LocalJudge
from unfounded.languages import load_language
from unfounded.records import Estimate, Failure, Item
from unfounded.stats import agreement, rate


class Stored(NamedTuple):
    item: Item
    summary: str
    score: float


def read(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def stored_summaries(folder: Path, sources: dict[int, str]) -> dict[int, Stored]:
    """By article, which counts once however often the engine stored it. Equal summaries share a `summary_uid`."""
    scores = defaultdict(list)
    for judgment in read(folder / "judgments.jsonl"):
        scores[judgment["summary_uid"]].append(judgment["hhem_score"])
    found = {}
    for summary in read(folder / "summaries.jsonl"):
        article = summary["article_id"]
        item = Item(id=str(article), benchmark="hhem", prompt="", reference=sources.get(article))
        found[article] = Stored(item, summary["summary"], scores[summary["summary_uid"]].pop(0))
    return found


async def officially_judged(each: Stored, context: Context) -> Judged[SummaryJudgement]:
    is_valid = not await why_no_summary(each.item, each.summary, context)
    return Judged(each.item, each.summary, scored(each.score, 0) if is_valid else SummaryJudgement(outcome="refused"))


def shown(estimate: Estimate) -> str:
    value, low, high = (100 * (figure or 0) for figure in (estimate.value, estimate.low, estimate.high))
    return f"{value:.2f} ({low:.1f}-{high:.1f}, n={estimate.n})"


def auc(pairs: list[tuple[Stored, SummaryJudgement]]) -> Estimate:
    truth = np.array([scored(each.score, 0).outcome == "hallucinated" for each, _ in pairs])
    statistic = agreement.auc(truth, np.array([verdict.risk for _, verdict in pairs]))
    return agreement.estimate(statistic, np.array([int(each.item.id) for each, _ in pairs]), truth=truth)


async def measure(data: Path, detect: int, without: list[str]) -> None:
    language, benchmark = load_language("en"), Hhem()
    context = Context(language=language, seed=1, n=detect, judge=LocalJudge(language))
    sources = {row["article_id"]: row["source"] for row in read(data / "sources.jsonl") if row["article_id"]}
    folders = [folder for folder in sorted((data / "outputs").iterdir()) if folder.name not in without]
    models = {folder: stored_summaries(folder, sources) for folder in folders}
    for folder, stored in models.items():
        (official,) = read(folder / "stats.jsonl")
        ours = benchmark.metrics([await officially_judged(each, context) for each in stored.values()])
        print(
            f"{folder.name}: rate {shown(ours['hallucination_rate'])}, filed {official['hallucination_rate']}; "
            f"answered {shown(ours['answer_rate'])}, filed {official['answer_rate']}; "
            f"words {ours['summary_length'].value:.1f}, filed {official['avg_word_count']}"
        )
    if not detect:
        return

    articles = random.Random(1).sample(sorted(set(sources).intersection(*models.values())), detect)
    everything = []
    for folder, stored in models.items():
        chosen = [stored[article] for article in articles]
        verdicts = await asyncio.gather(*(benchmark.judge(each.item, each.summary, context) for each in chosen))
        judged = [(each, own) for each, own in zip(chosen, verdicts, strict=True) if not isinstance(own, Failure)]
        ours = benchmark.metrics([Judged(each.item, each.summary, verdict) for each, verdict in judged])
        theirs = benchmark.metrics([await officially_judged(each, context) for each in chosen])
        pairs = [(each, verdict) for each, verdict in judged if verdict.risk is not None]
        everything += pairs
        print(
            f"{folder.name}: ours {shown(ours['hallucination_rate'])}, official {shown(theirs['hallucination_rate'])}, "
            f"mean risk {np.mean([verdict.risk or 0 for _, verdict in pairs]):.3f}, AUC {shown(auc(pairs))}, "
            f"copied {shown(ours['copied_share'])}, not judged {detect - len(judged)}",
            flush=True,
        )
    outcomes = [(own.outcome, scored(each.score, 0).outcome) for each, own in everything]
    ours, theirs = (rate(own.count("hallucinated"), len(own)) for own in zip(*outcomes, strict=True))
    print(f"All: ours {shown(ours)}, official {shown(theirs)}, AUC {shown(auc(everything))}")
    print(json.dumps(benchmark.judge_signature(context)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--detect", type=int, default=0, metavar="N", help="Also check N summaries of each model.")
    parser.add_argument("--without", nargs="+", default=[], metavar="MODEL")
    parser.add_argument("--cache", type=Path, help="keep the encoder's passes here")
    arguments = parser.parse_args()
    if arguments.cache:
        keep_passes(arguments.cache)
    asyncio.run(measure(arguments.data, arguments.detect, arguments.without))
