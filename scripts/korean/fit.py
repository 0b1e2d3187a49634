"""Rebuild the Korean calibration, and print how it does on sources that it was not fitted on.

    python scripts/korean/fit.py DATA/grounding/fit/klue_nli.jsonl DATA/corpora/wiki-ko.jsonl.gz --cache FILE

Rule-made cases come from the even-numbered articles. measure.py takes its own from the others.
"""

import argparse
import hashlib
import json
import shelve
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from edits import Row, make_cases, read_rows
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score, brier_score_loss, roc_auc_score
from sklearn.model_selection import GroupKFold

from unfounded.encoders.nli import DebertaNli, Reading, load_nli
from unfounded.judging.steps.cases import build_cases
from unfounded.judging.steps.evidence import SourceIndex
from unfounded.judging.steps.split import split_response
from unfounded.judging.verifier import calibration
from unfounded.judging.verifier.overlap import Word, mark_words
from unfounded.languages import load_language

RULE_MADE_CASES = 480
STATE_SCALES = (0.0, 0.1, 0.2, 0.4)  # how far the hidden states may count; cross-validation chooses
KOREAN = load_language("ko")


class Example(NamedTuple):
    row: Row
    words: list[Word]
    reading: Reading


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("labelled", type=Path)
    parser.add_argument("articles", type=Path)
    parser.add_argument("--cache", type=Path, required=True, help="where to keep the encoder's readings")
    arguments = parser.parse_args()

    model = load_nli(KOREAN.nli_checkpoint)
    assert isinstance(model, DebertaNli)
    rows = read_rows(arguments.labelled) + make_cases(read_rows(arguments.articles)[::2], RULE_MADE_CASES)
    with shelve.open(str(arguments.cache)) as cache:
        examples = [example for row in rows if (example := read(row, model, cache))]
    wrong = np.array([example.row["hallucinated"] for example in examples])
    is_copy = np.array([calibration.is_near_copy(example.words) for example in examples])
    sources = np.array([example.row["source"] for example in examples])
    copies = np.array([calibration.copy_inputs(e.words, e.reading) for e in compress(examples, is_copy)])
    paraphrases = np.array([calibration.paraphrase_inputs(e.reading) for e in compress(examples, ~is_copy)])

    doubts = np.zeros(len(examples))
    doubts[is_copy] = held_out(copies, wrong[is_copy], sources[is_copy])
    tried = {scale: held_out(paraphrases, wrong[~is_copy], sources[~is_copy], scale) for scale in STATE_SCALES}
    scale = min(tried, key=lambda each: brier_score_loss(wrong[~is_copy], tried[each]))
    doubts[~is_copy] = tried[scale]
    print("Scale of the hidden states:", scale)
    show(examples, wrong, doubts)

    models = {
        "copy": fit(copies, wrong[is_copy]).tolist(),
        "paraphrase": fit(paraphrases, wrong[~is_copy], scale).tolist(),
    }
    digest = hashlib.sha256(json.dumps(models).encode()).hexdigest()[:12]
    about = {"checkpoint": model.checkpoint.name, "hash": digest, "rows": len(examples), **models}
    path = calibration.calibration_file(model.checkpoint.fingerprint, KOREAN.code)
    path.write_text(json.dumps(about) + "\n", encoding="utf-8")
    print("Wrote", path)


def read(row: Row, model: DebertaNli, cache: shelve.Shelf) -> Example | None:
    """None unless the response is one claim that the encoder has to read."""
    cases = build_cases(split_response(row["response"], None, KOREAN), SourceIndex([row["source"]], KOREAN), None)
    if len(cases) != 1 or cases[0].is_copy:
        return None
    words, pair = mark_words(cases[0]), (cases[0].selection.premise, cases[0].statement.hypothesis)
    layers = () if calibration.is_near_copy(words) else calibration.LAYERS
    key = json.dumps([model.checkpoint.fingerprint, model.precision, *pair, layers])
    if key not in cache:
        cache[key] = model.read(*pair, layers)
    return Example(row, words, cache[key])


def fit(inputs: np.ndarray, labels: np.ndarray, scale: float = 1.0) -> np.ndarray:
    """Weights, then the bias. A small `scale` holds back every input but the first.

    Both classes weigh alike: the share of wrong rows in these sets says nothing of a user's.
    """
    scales, mean = np.array([1.0] + [scale] * (inputs.shape[1] - 1)), inputs.mean(0)
    regression = LogisticRegression(class_weight="balanced", max_iter=500).fit((inputs - mean) * scales, labels)
    weights = regression.coef_[0] * scales
    return np.append(weights, regression.intercept_[0] - mean @ weights).round(5)


def held_out(inputs: np.ndarray, labels: np.ndarray, sources: np.ndarray, scale: float = 1.0) -> np.ndarray:
    doubts = np.zeros(len(labels))
    for known, unseen in GroupKFold(5).split(inputs, groups=sources):
        *weights, bias = fit(inputs[known], labels[known], scale)
        doubts[unseen] = 1 / (1 + np.exp(-inputs[unseen] @ weights - bias))
    return doubts


def show(examples: list[Example], labels: np.ndarray, calibrated: np.ndarray) -> None:
    alone = np.array([1 - example.reading.inference.entailment for example in examples])
    is_made = np.array(["kind" in example.row for example in examples])
    for name, chosen in (("labelled", ~is_made), ("rule-made", is_made)):
        for method, doubts in (("encoder alone", alone[chosen]), ("calibrated", calibrated[chosen])):
            truth = labels[chosen]
            accuracy = balanced_accuracy_score(truth, doubts >= 0.5)
            print(
                f"{name}, n={len(truth)}, {method}: balanced accuracy {accuracy:.3f},"
                f" AUC {roc_auc_score(truth, doubts):.3f}, Brier {brier_score_loss(truth, doubts):.3f}"
            )


if __name__ == "__main__":
    main()
