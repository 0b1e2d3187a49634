"""The usual NLI check in transformers, as MiniCheck and AlignScore describe it: the baseline for speed.

Each sentence of a response meets each chunk of its source. A sentence counts by its best chunk, and a response by its
worst sentence. It needs the torch extra, and prints a risk for each row and then the rate, without loading the model.
"""

import argparse
import json
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from transformers import pipeline

from unfounded.languages import load_language

CHUNK_TOKENS = 400
ENGLISH = load_language("en")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=Path, help="JSONL with source and response")
    parser.add_argument("checkpoint")
    arguments = parser.parse_args()
    rows = [json.loads(line) for line in arguments.rows.read_text(encoding="utf-8").split("\n") if line]
    classify = pipeline("text-classification", arguments.checkpoint, dtype="float32", device="cpu", top_k=None)
    started = time.perf_counter()
    for row in rows:
        claims = [each.text for each in ENGLISH.text.sentences(row["response"])]
        # By chunk, so that a batch needs little padding.
        pairs = [{"text": c, "text_pair": claim} for c in chunks(row["source"], classify.tokenizer) for claim in claims]
        verdicts = classify(pairs, batch_size=min(len(claims), 8), truncation=True, max_length=512)
        entailed = [each["score"] for verdict in verdicts for each in verdict if each["label"] == "entailment"]
        print(f"{1 - np.reshape(entailed, (-1, len(claims))).max(0).min():.4f}")
    print(len(rows) / (time.perf_counter() - started), "rows/s")


def chunks(source: str, tokenizer) -> Iterator[str]:
    chunk, tokens = [], 0
    for sentence in ENGLISH.text.sentences(source):
        own = len(tokenizer.tokenize(sentence.text))
        if chunk and tokens + own > CHUNK_TOKENS:
            yield " ".join(chunk)
            chunk, tokens = [], 0
        chunk.append(sentence.text)
        tokens += own
    yield " ".join(chunk)


if __name__ == "__main__":
    main()
