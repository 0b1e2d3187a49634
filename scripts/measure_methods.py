"""Run detection methods on the same labelled rows, and print each one's agreement with the labels and its cost.

A row has `id`, `source`, `response` and `hallucinated`, and perhaps `question`, `human_score` and `spans`. Intervals
resample whole sources. Loading a model is not timed.
"""

import argparse
import json
import random
import time
from pathlib import Path

import numpy as np

import unfounded
from unfounded.records import CheckResult, Estimate
from unfounded.stats import agreement

METHODS = "nli,qa,arcs,bleu,rouge,bertscore,perplexity"
WARM_UP = "The Aber mill closed in 1988."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--methods", default=METHODS, help="the later ones are compared with the first")
    parser.add_argument("--sample", type=int, help="this many rows of each file, half of them hallucinated")
    parser.add_argument("--skip-sources", type=int, default=0, help="leave out each file's first sources")
    parser.add_argument("--keep", type=Path, help="a folder that keeps each method's results and cost")
    arguments = parser.parse_args()
    rows = [row for file in arguments.files for row in read(file, arguments.sample, arguments.skip_sources)]
    first = None
    for method in arguments.methods.split(","):
        results, cpu, wall = kept(method, rows, arguments.keep) if arguments.keep else run(method, rows)
        judged = sum(result.risk is not None for result in results)
        print(f"{method}: {judged} of {len(rows)} rows judged; {cpu:.3f} CPU s and {wall:.3f} s a row", flush=True)
        report(rows, results, first)
        first = first or results


def read(file: Path, sample: int | None, skipped: int) -> list[dict]:
    rows = [json.loads(line) for line in file.read_text(encoding="utf-8").split("\n") if line.strip()]
    left_out = list(dict.fromkeys(row["source"] for row in rows))[:skipped]
    rows = [row for row in rows if row["source"] not in left_out]
    if sample is None:
        return rows
    chance = random.Random(0)
    classes = ([row for row in rows if row["hallucinated"] == label] for label in (False, True))
    return [row for alike in classes for row in chance.sample(alike, sample // 2)]


def run(method: str, rows: list[dict]) -> tuple[list[CheckResult], float, float]:
    with unfounded.Checker(method) as checker:
        checker.check(WARM_UP, WARM_UP)
        cpu, wall = time.process_time(), time.perf_counter()
        results = checker.check_many(
            [{key: row.get(key) for key in ("source", "question", "response")} for row in rows]
        )
    return results, (time.process_time() - cpu) / len(rows), (time.perf_counter() - wall) / len(rows)


def kept(method: str, rows: list[dict], folder: Path) -> tuple[list[CheckResult], float, float]:
    """`run`, for the rows that the folder does not have yet."""
    path = folder / f"{method}.json"
    known = json.loads(path.read_text(encoding="utf-8")) if path.is_file() else {}
    if new := [row for row in rows if row["id"] not in known]:
        results, *costs = run(method, new)
        known |= {row["id"]: [result.model_dump(), *costs] for row, result in zip(new, results, strict=True)}
        folder.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(known), encoding="utf-8")
    dumps, cpu, wall = zip(*(known[row["id"]] for row in rows), strict=True)
    return [CheckResult.model_validate(dump) for dump in dumps], float(np.mean(cpu)), float(np.mean(wall))


def report(rows: list[dict], results: list[CheckResult], first: list[CheckResult] | None) -> None:
    places = [place for place, result in enumerate(results) if result.risk is not None]
    rows, results = [rows[place] for place in places], [results[place] for place in places]
    sources = np.unique([row["source"] for row in rows], return_inverse=True)[1]
    truth, risks = np.array([row["hallucinated"] for row in rows]), np.array([result.risk for result in results])
    flagged = np.array([result.hallucinated for result in results])
    show("AUC", agreement.estimate(agreement.auc(truth, risks), sources, truth=truth))
    show("balanced accuracy", agreement.estimate(agreement.balanced_accuracy(truth, flagged), sources, truth=truth))
    if first:
        theirs = np.array([first[place].risk for place in places])
        gain = agreement.difference(agreement.auc(truth, (risks + theirs) / 2), agreement.auc(truth, theirs))
        show("AUC gained by averaging with the first", agreement.estimate(gain, sources, bounds=(-1, 1)))
    if all("human_score" in row for row in rows):
        human = np.array([row["human_score"] for row in rows])
        show("Pearson", agreement.estimate(agreement.pearson(human, -risks), sources, bounds=(-1, 1)))
    if marked := [place for place, row in enumerate(rows) if "spans" in row]:
        narrow = span_f1([(rows[place]["spans"], results[place].spans) for place in marked])
        faulty = [[c for c in result.claims if c.label in ("contradicted", "unsupported")] for result in results]
        whole = span_f1([(rows[place]["spans"], faulty[place]) for place in marked])
        show("span F1", agreement.estimate(narrow, sources[marked]))
        show("span F1 of the flagged sentences", agreement.estimate(whole, sources[marked]))
        show(
            "their difference", agreement.estimate(agreement.difference(narrow, whole), sources[marked], bounds=(-1, 1))
        )


def span_f1(pairs: list[tuple[list, list]]) -> agreement.Statistic:
    overlaps = [agreement.span_overlap(gold, [(span.start, span.end) for span in said]) for gold, said in pairs]
    return agreement.share(*np.array(overlaps).T)


def show(name: str, figure: Estimate) -> None:
    ends = (figure.value, figure.low, figure.high)
    value = "undefined" if None in ends else "{:.3f} ({:.3f} to {:.3f})".format(*ends)
    print(f"  {name}: {value}, n={figure.n}", flush=True)


if __name__ == "__main__":
    main()
