"""Accuracy on model-written, model-labelled rows that nothing is fitted on. It may rise, and must not fall.

Each floor is a few rows under what was measured, since 8-bit and full-precision arithmetic differ slightly.
"""

import json
from collections import Counter
from pathlib import Path

import pytest

import unfounded


def frozen(name, step=1):
    lines = Path(__file__).with_name(f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines[::step]]


def checked(rows, **options):
    with unfounded.Checker(**options) as checker:
        return checker.check_many([{name: row[name] for name in ("source", "question", "response")} for row in rows])


@pytest.mark.parametrize(
    ("name", "step", "options", "least_right"),
    [
        ("everyday", 5, {}, 48),
        ("everyday", 3, {"fast": True}, 76),
        pytest.param("korean", 1, {"lang": "ko"}, 74, marks=pytest.mark.ko),
    ],
)
def test_the_detector_is_right_on_everyday_answers(name, step, options, least_right):
    rows = frozen(name, step)
    results = checked(rows, **options)
    assert (
        sum(result.hallucinated == row["hallucinated"] for row, result in zip(rows, results, strict=True))
        >= least_right
    )


def test_the_detector_knows_a_plain_refusal():
    assert Counter(result.status for result in checked(frozen("refusals", 5)))["refused"] >= 19


def test_the_judge_finds_each_verdict():
    rows = frozen("grades")
    grades = [unfounded.grade(row["question"], row["gold"], row["response"]) for row in rows]
    found = Counter(row["verdict"] for row, grade in zip(rows, grades, strict=True) if grade.verdict == row["verdict"])
    assert found >= Counter(correct=28, incorrect=28, refused=28), found
