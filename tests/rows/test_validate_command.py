import json
from pathlib import Path

import pytest
from support.word_detector import write_rows

WORDS = ("--method", "words")
IN = Path("in.jsonl")


def labelled(sources=12):
    """Faithful rows have one unseen word in five, and hallucinated rows three. All are equally long."""
    for n in range(sources):
        row = {"source": f"aa bb cc dd source{n}"}
        yield row | {"response": "aa bb cc dd xx", "hallucinated": False, "spans": [], "human_score": 5}
        yield row | {"response": "aa bb zz yy xx", "hallucinated": True, "spans": [[6, 8]], "human_score": 1}


def figures(unfounded, *arguments, exit_code=0):
    code, output, errors = unfounded("validate", IN, *arguments, "--out", "-")
    assert code == exit_code, errors
    report = json.loads(output)
    return report, {name: estimate["value"] for name, estimate in report["metrics"].items()}


def test_the_figures_and_a_threshold_that_check_accepts(unfounded):
    write_rows(IN, labelled())
    report, values = figures(unfounded, *WORDS)
    assert values == pytest.approx(
        {
            "balanced_accuracy": 0.5,
            "f1": 2 / 3,
            "precision": 0.5,
            "recall": 1,
            "calibration_error": 0.3,
            "auc": 1,
            "balanced_accuracy_tuned": 1,
            "f1_tuned": 1,
            "spearman": 1,
            "pearson": 1,
            "span_f1": 0.4,
        }
    )
    assert (report["sources"], report["suggested_threshold"]) == (12, 0.4)
    baselines = {name: (each["auc"]["value"], each["auc_lead"]["value"]) for name, each in report["baselines"].items()}
    assert baselines == {"overlap": (1, 0), "length": (0.5, 0.5)}

    unfounded("check", IN, *WORDS, "--threshold", report["suggested_threshold"], "--out", "out.jsonl")
    assert figures(unfounded, "--results", "out.jsonl")[1]["balanced_accuracy"] == 1


def test_a_totals_row_and_untidy_copies_of_a_source_change_nothing(unfounded):
    rows = list(labelled())
    write_rows(IN, rows)
    tidy = figures(unfounded, *WORDS)[0]
    rows[0]["source"] = f" {rows[0]['source']}.".replace(" ", "\xa0")
    write_rows(IN, [*rows, {"source": "Total", "response": "", "human_score": 72}])
    assert figures(unfounded, *WORDS)[0] == tidy | {"rows": tidy["rows"] | {"total": 25, "unlabelled": 1}}


def test_the_table_and_the_file(unfounded):
    code, output, _ = unfounded("validate", write_rows(IN, labelled()), *WORDS, "--out", "new/figures.json")
    assert code == 0
    assert all(text in output for text in ("Overlap only", "Length only", "--threshold 0.4", "over 12 sources"))
    assert json.loads(Path("new/figures.json").read_text())["rows"]["measured"] == 24


def test_failed_and_unlabelled_rows_are_counted_apart(unfounded):
    extra = [
        {"source": "a", "response": "FAIL", "hallucinated": True},
        {"source": "a", "response": "a", "hallucinated": "maybe"},
        {"source": "a", "response": "a", "hallucinated": True, "spans": [[0, 9]]},
        {"source": "a", "response": "not labelled", "hallucinated": None},
    ]
    write_rows(IN, [*labelled(), *extra])
    report, values = figures(unfounded, *WORDS, exit_code=3)
    assert [report["rows"][name] for name in ("total", "measured", "failed", "unlabelled")] == [28, 24, 3, 1]
    assert (values["auc"], report["metrics"]["auc"]["n"]) == (1, 24)
    assert "not labelled" not in unfounded.judged()


@pytest.mark.parametrize("count", [1, 3])
def test_one_kind_of_label_leaves_figures_undefined(unfounded, count):
    write_rows(IN, [row for row in labelled(count) if row["hallucinated"]])
    report, values = figures(unfounded, *WORDS)
    assert (values["auc"], values["balanced_accuracy"], values["recall"]) == (None, None, 1)
    assert report["suggested_threshold"] is None
    assert "undefined" in unfounded("validate", IN, *WORDS)[1]


def test_when_every_row_fails_there_are_no_figures(unfounded):
    write_rows(IN, [{"source": "a", "response": "FAIL", "hallucinated": True}])
    assert figures(unfounded, *WORDS, exit_code=3)[1] == {}
    assert unfounded("validate", IN, *WORDS)[0] == 3


@pytest.mark.parametrize(
    ("label", "message"),
    [({}, "no column of labels"), ({"label": 1}, "--columns faithful=label"), ({"hallucinated": ""}, "no row with")],
)
def test_unusable_labels_stop_it_before_any_work(unfounded, label, message):
    code, _, errors = unfounded("validate", write_rows(IN, [{"source": "a", "response": "a", **label}]), *WORDS)
    assert (code, unfounded.judged()) == (2, [])
    assert message in errors


def test_results_for_other_rows_are_refused(unfounded):
    rows = list(labelled())
    unfounded("check", write_rows(IN, rows), *WORDS, "--out", "out.jsonl")
    for other, message in ((rows[::-1], "not the result for"), (rows[:2], "more rows"), (rows * 2, "fewer rows")):
        code, _, errors = unfounded("validate", write_rows(IN, other), "--results", "out.jsonl")
        assert code == 2
        assert message in errors
