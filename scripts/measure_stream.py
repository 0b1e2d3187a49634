"""How often `Checker.stream` gives a plain check's verdict on a sentence, and how long after the sentence ends.

Each reply is fed a word at a time. A delay runs from the arrival of the sentence's last word to its verdict. For
a sentence that waits for the end of the reply, add the time that your model takes to write the rest.
"""

import argparse
import json
import random
import re
import time
from collections.abc import Generator
from pathlib import Path

import numpy as np

import unfounded
from unfounded.stats import ratio


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+", help="JSONL with source and response")
    parser.add_argument("--fast", action="store_true")
    parser.add_argument("--eager", action="store_true")
    parser.add_argument("--sample", type=int, default=30, help="rows of each file")
    parser.add_argument("--words", type=int, help="cut each source to this many words, and leave out shorter ones")
    arguments = parser.parse_args()
    agreed, counts, flagged, delays = [], [], [], []
    waited = 0
    with unfounded.Checker(fast=arguments.fast) as checker:
        checker.check("The mill closed in 1988.", "The mill closed.")
        for row in (each for path in arguments.files for each in sample(path, arguments.sample, arguments.words)):
            arrived: dict[int, float] = {}
            chunks = words(row["response"], arrived)
            stream = checker.stream(chunks, row["source"], question=row.get("question"), eager=arguments.eager)
            given = []
            for sentence in stream:
                given.append((sentence, time.perf_counter()))
                waited += sentence.end < len(row["response"].rstrip()) and chunks.gi_frame is None
            delays += [at - min(own for end, own in arrived.items() if end >= each.end) for each, at in given]
            pairs = [(each.hallucinated, is_flagged(stream.result, each)) for each, _ in given]
            agreed.append(sum(ours == plain for ours, plain in pairs))
            counts.append(len(pairs))
            flagged += [ours for ours, plain in pairs if plain]
    share = ratio(agreed, counts)
    print(f"{len(counts)} replies, {sum(counts)} sentences, of which {waited} waited for the end of the reply")
    print(f"the same verdict: {share.value:.1%} ({share.low:.1%} to {share.high:.1%})")
    print(f"flagged by the plain check: {len(flagged)}, and of those by the stream: {sum(flagged)}")
    print("delay: median {:.0f} ms, 95th percentile {:.0f} ms".format(*1000 * np.percentile(delays, [50, 95])))


def sample(path: Path, count: int, length: int | None) -> list[dict]:
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line.strip()]
    random.Random(0).shuffle(rows)
    if length:
        texts = ((row, "\n".join(row["source"]) if isinstance(row["source"], list) else row["source"]) for row in rows)
        rows = [
            row | {"source": cut[0]} for row, text in texts if (cut := re.match(rf"(?:\s*+\S++){{{length}}}", text))
        ]
    return rows[:count]


def words(reply: str, arrived: dict[int, float]) -> Generator[str, None, None]:
    for word in re.finditer(r"\s*\S+", reply):
        arrived[word.end()] = time.perf_counter()
        yield word[0]


def is_flagged(result: unfounded.CheckResult, sentence: unfounded.Sentence) -> bool:
    return any(each.is_unfounded and each.start < sentence.end and sentence.start < each.end for each in result.claims)


if __name__ == "__main__":
    main()
