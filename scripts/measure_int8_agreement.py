"""Check the same rows in 8 bits and in full precision, and show how far the results differ."""

import argparse
import json
import os
import random
import sys
from pathlib import Path

import numpy as np

import unfounded


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+", help="JSONL with source and response")
    parser.add_argument("-n", type=int, default=15, help="rows drawn from each file")
    arguments = parser.parse_args()
    rows = [
        json.loads(line)
        for path in arguments.files
        for line in random.Random(0).sample(path.read_text(encoding="utf-8").strip().split("\n"), arguments.n)
    ]
    fields = [{name: row.get(name) for name in ("source", "question", "response")} for row in rows]
    results = []
    for precision in ("auto", "fp32"):
        os.environ["UNFOUNDED_PRECISION"] = precision
        with unfounded.Checker() as checker:
            if precision == "auto" and checker.signature["precision"] == "fp32":
                sys.exit("This CPU runs the detector in full precision only, so there is nothing to compare.")
            print("Checking in", checker.signature["precision"], flush=True)
            results.append(checker.check_many(fields))

    pairs = list(zip(*results, strict=True))
    claims = [
        (a, b) for quick, exact in pairs for a, b in zip(quick.claims, exact.claims, strict=True) if a.score is not None
    ]
    for name, gaps, flips in (
        ("rows", [abs(a.risk - b.risk) for a, b in pairs], [a.hallucinated != b.hallucinated for a, b in pairs]),
        ("claims", [abs(a.score - b.score) for a, b in claims], [a.label != b.label for a, b in claims]),
    ):
        change = f"mean change {np.mean(gaps):.4f}, largest {max(gaps):.4f}"
        print(f"{len(gaps)} {name}: {change}, {sum(flips)} verdicts differ")


if __name__ == "__main__":
    main()
