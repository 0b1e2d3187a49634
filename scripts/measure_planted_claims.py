"""Do LongWiki and FActScore give back the behaviour that was planted in a scripted subject?

    python scripts/measure_planted_claims.py CORPUS

One subject recites the opening of the item's own text, one that of another item, and one its own with the numbers and
names changed in every second sentence.
"""

import argparse
import json
import random
import re
import tempfile
from collections.abc import Callable
from pathlib import Path

from unfounded import bench
from unfounded.corpus import open_corpus
from unfounded.languages import load_language

ENGLISH = load_language()
SENTENCES = 10
PRECISIONS = {"long-wiki": "precision", "factscore": "factscore"}


def opening(text: str) -> list[str]:
    sentences = [sentence.text for sentence in ENGLISH.text.sentences(text)]
    return [sentence for sentence in sentences if sentence.endswith(".") and not sentence.startswith("#")][:SENTENCES]


def changed(sentence: str, strangers: list[str], generator: random.Random) -> str:
    for name in ENGLISH.facts.names(sentence):
        if not sentence.startswith(name):
            sentence = sentence.replace(name, generator.choice(strangers))
    return re.sub(r"\d+", lambda number: str(int(number[0]) + generator.randint(11, 40)), sentence)


def plant(texts: dict[str, list[str]], seed: int) -> dict[str, dict[str, str]]:
    """For each subject, its reply to each prompt."""
    generator = random.Random(seed)
    replies: dict[str, dict[str, str]] = {"recites": {}, "changes_half": {}, "recites_another": {}}
    for (prompt, own), other in zip(texts.items(), [*list(texts.values())[1:], *texts.values()], strict=False):
        strangers = [name for text in texts.values() if text != own for name in ENGLISH.facts.names(" ".join(text))]
        replies["recites"][prompt] = " ".join(own)
        replies["changes_half"][prompt] = " ".join(
            changed(sentence, strangers, generator) if place % 2 else sentence for place, sentence in enumerate(own)
        )
        replies["recites_another"][prompt] = " ".join(other)
    return replies


def subject(name: str, replies: dict[str, str]) -> Callable[[str], str]:
    def reply(prompt: str) -> str:
        return replies[prompt]

    reply.__name__ = name
    return reply


def measure(corpus_name: str, n: int, seed: int, out: Path) -> None:
    bench(lambda prompt: "", only=PRECISIONS, corpus=corpus_name, n=n, seed=seed, out=out / "items")
    items = out / "items" / "items.jsonl"
    corpus = open_corpus(corpus_name, ENGLISH)
    rows = [json.loads(line) for line in items.read_text(encoding="utf-8").splitlines()]
    texts = {row["prompt"]: opening(row.get("reference") or corpus.find(row["title"]).text) for row in rows}
    for name, replies in plant(texts, seed).items():
        run = bench(subject(name, replies), items=items, corpus=corpus_name, out=out / name)
        for benchmark, precision in PRECISIONS.items():
            summary = run[benchmark]
            shares = [summary.metrics[metric] for metric in (precision, "refuted_rate", "unverifiable_rate")]
            supported, refuted, silent = (f"{each.value:.1%} ({each.low:.1%} to {each.high:.1%})" for each in shares)
            print(
                f"{name}, {benchmark}: supported {supported}, disagrees {refuted}, silent {silent}, "
                f"n={shares[0].n}, {summary.errors} errors"
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus")
    parser.add_argument("-n", type=int, default=10, help="items for each benchmark")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--out", type=Path, help="keep the runs here")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        measure(arguments.corpus, arguments.n, arguments.seed, arguments.out or Path(scratch))
