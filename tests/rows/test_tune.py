"""`tune`, with the real base-size detector. In these labels, a notice that no source has is not a fault."""

import json
import random
from pathlib import Path

import pytest
from support.word_detector import read_rows, write_rows

from unfounded import Checker, UnfoundedError
from unfounded.judging import DetectorOptions
from unfounded.judging.verifier.tuning_fit import fit
from unfounded.languages import load_language
from unfounded.options import Reading, TuneOptions
from unfounded.records import Row
from unfounded.results.audit import CONVERSATION_TASK
from unfounded.runs.rows.tune import Reader, tune_file
from unfounded.tables.layouts import CheckCase
from unfounded.tables.layouts.labels import Labels

NOTICE = "Our shop is in Leeds."


def row(number):
    price, is_wrong = 10 + number, number % 2 == 1
    said = f"It costs ${price + 7 * is_wrong}."
    labels = {"hallucinated": is_wrong, "spans": [said] * is_wrong}
    return {"id": number, "source": f"It costs ${price}.", "response": f"{said} {NOTICE}", **labels}


ROWS = list(map(row, range(24)))


@pytest.fixture(scope="module")
def weights(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tuned")
    options = TuneOptions(out=str(folder / "weights.json"), fast=True)
    tune_file(str(write_rows(folder / "rows.jsonl", ROWS)), options, Reading())
    return folder / "weights.json"


def test_the_weights_carry_the_labels_over_to_other_rows(weights):
    others = [row(60), row(61)]
    with Checker(fast=True) as shipped, Checker(fast=True, weights=weights) as tuned:
        assert [each.hallucinated for each in shipped.check_many(others)] == [True, True]
        assert [each.hallucinated for each in tuned.check_many(others)] == [False, True]
        assert tuned.signature.keys() - shipped.signature.keys() == {"tuned"}
    assert "Leeds" not in weights.read_text()


def test_a_judges_results_and_an_audits_claims_are_labels_too(unfounded):
    plain = [{name: each[name] for name in ("id", "source", "response")} for each in ROWS]
    verdicts = [{"id": each["id"], "status": "ok", "hallucinated": each["hallucinated"], "risk": 0} for each in ROWS]
    write_rows("judged.jsonl", verdicts)
    flags = ["--fast", "--out", "weights.json"]

    code, output, _ = unfounded("tune", write_rows("rows.jsonl", plain), "--results", "judged.jsonl", *flags)

    assert code == 0
    assert "12 faithful, 12 hallucinated" in output
    assert "--weights weights.json --fast" in output

    # The shipped weights are right about each claim, so there is nothing to gain.
    sheet = [
        {
            "key": "v1:",
            "task": "?",
            "claim": each["response"].removesuffix(NOTICE),
            **own,
            "hallucinated": each["hallucinated"],
        }
        for each, own in zip(ROWS, plain, strict=True)
    ]
    code, output, _ = unfounded(
        "tune", write_rows("sheet.jsonl", [*sheet, sheet[0] | {"task": CONVERSATION_TASK}]), *flags
    )

    assert code == 3
    assert all(each in output for each in ("changes no verdict", "only the transcript"))
    with Checker(fast=True) as shipped, Checker(fast=True, weights="weights.json") as kept:
        assert kept.check_many(ROWS[:2]) == shipped.check_many(ROWS[:2])


async def test_shuffled_labels_change_nothing():
    reader = Reader(DetectorOptions(load_language("en"), fast=True))
    examples = []
    for each in ROWS:
        case = CheckCase(None, Row(response=each["response"], passages=(each["source"],)), labels=Labels(False))
        examples.append(await reader.example(case, each["id"]))
    for seed in range(2):
        labels = random.Random(seed).sample([each["hallucinated"] for each in ROWS], len(ROWS))
        found = fit([each._replace(truth=own) for each, own in zip(examples, labels, strict=True)], reader.power, 0.5)
        assert (found.weights, found.threshold) == ([], 0.5)


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        ({"format": 2}, {}, "Upgrade"),
        ({"kind": "other"}, {}, "not a file of weights"),
        ({"shipped": "0"}, {}, "another release"),
        ({"shipped": "0", "checkpoint": "large"}, {}, "--fast"),
        ({"weights": [1.0]}, {}, "damaged"),
        ({}, {"method": "qa"}, "default detector"),
    ],
)
def test_weights_that_do_not_fit_are_refused(weights, tmp_path, change, options, message):
    changed = write_rows(tmp_path / "changed.json", [json.loads(weights.read_text()) | change])
    with pytest.raises(UnfoundedError, match=message):
        Checker(fast=True, weights=changed, **options).check(NOTICE, NOTICE)


def test_too_few_labels_and_another_file_are_refused(unfounded):
    write_rows("rows.jsonl", ROWS[:15])
    code, _, errors = unfounded("tune", "rows.jsonl", "--out", "weights.json")
    assert (code, Path("weights.json").exists()) == (2, False)
    assert "7 hallucinated and 8 faithful" in errors

    code, _, errors = unfounded("tune", "rows.jsonl", "--out", write_rows("mine.json", [{"a": 1}]))
    assert (code, read_rows("mine.json")) == (2, [{"a": 1}])
    assert "--force" in errors
