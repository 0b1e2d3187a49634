"""The local detector's accuracy on labelled files: each file, each `kind` of row, and all files pooled.

    python scripts/measure_verifier.py scripts/held_out/{everyday,refusals}.jsonl [--fast]

Rows have `id`, `source`, `response` and `hallucinated`, and may have `question`, `kind` and `spans`.
"""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from kept_passes import keep_passes

import unfounded
from unfounded.records import CheckResult, Estimate
from unfounded.stats import agreement, rate


class Scored(NamedTuple):
    row: dict[str, Any]
    result: CheckResult


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--fast", action="store_true")
    parser.add_argument("--cache", type=Path, help="keep the encoder's passes here")
    arguments = parser.parse_args()
    if arguments.cache:
        keep_passes(arguments.cache)
    pooled: list[Scored] = []
    with unfounded.Checker(fast=arguments.fast) as checker:
        for path in arguments.files:
            rows = [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line.strip()]
            fields = [{name: row.get(name) for name in ("source", "question", "response")} for row in rows]
            scored = list(map(Scored, rows, checker.check_many(fields)))
            report(path.stem, scored)
            for kind in dict.fromkeys(row["kind"] for row in rows if "kind" in row):
                right = [result.hallucinated == row["hallucinated"] for row, result in scored if row["kind"] == kind]
                print(f"    {kind}: {sum(right)} of {len(right)}")
            pooled += scored
        print(dict(checker.signature))
    if len(arguments.files) > 1:
        report("pooled", pooled)


def report(name: str, everything: Sequence[Scored]) -> None:
    scored = [each for each in everything if each.result.risk is not None]
    truth, flagged = (
        np.array(each, bool) for each in zip(*((r["hallucinated"], x.hallucinated) for r, x in scored), strict=True)
    )
    risks = np.array([result.risk for _, result in scored])
    sources = np.unique([json.dumps(row["source"]) for row, _ in scored], return_inverse=True)[1]
    unsure = np.array(["unsure" in result.details for _, result in scored])
    figures = {
        "right": share(flagged == truth),
        "faithful flagged": share(flagged[~truth]),
        "refused": share(np.array([result.status == "refused" for _, result in scored])),
        "unsure": share(unsure),
        "right among the sure": share((flagged == truth)[~unsure]),
    }
    if 0 < truth.mean() < 1:
        statistics = {
            "AUC": agreement.auc(truth, risks),
            "balanced accuracy": agreement.balanced_accuracy(truth, flagged),
            "calibration error": agreement.calibration_error(truth, risks),
        }
        figures |= {label: agreement.estimate(each, sources, truth=truth) for label, each in statistics.items()}
    shown = [f"{label} {spelled(figure)}" for label, figure in figures.items()]
    if marked := [each for each in scored if "spans" in each.row]:
        shown.append(f"span F1 {100 * span_f1(marked):.1f} (n={len(marked)})")
    print(f"{name}: n={len(scored)}, {len(everything) - len(scored)} unjudged;", "; ".join(shown), flush=True)


def share(flags: np.ndarray) -> Estimate:
    return rate(int(flags.sum()), len(flags))


def span_f1(scored: Sequence[Scored]) -> float:
    overlaps = (
        agreement.span_overlap(row["spans"], [(s.start, s.end) for s in result.spans]) for row, result in scored
    )
    shared, total = map(sum, zip(*overlaps, strict=True))
    return shared / max(total, 1)


def spelled(figure: Estimate) -> str:
    return "{:.1f} ({:.1f}-{:.1f})".format(*(100 * (each or 0) for each in (figure.value, figure.low, figure.high)))


if __name__ == "__main__":
    main()
