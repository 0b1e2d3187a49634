import json
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest
from support.word_detector import read_rows, write_rows

from unfounded import open_runs
from unfounded.stats import rate

ROWS = [
    {"source": "a b", "response": response, "Topic": topic, "at": at, "meta": {"model": model}}
    for response, topic, at, model in [
        ("a", "billing", "2024-12-29T23:30:00-05:00", "m1"),
        ("a x", "billing", "2024-12-30 08:00", "m2"),
        ("b x", "billing", 1735725600, "m1"),
        ("b", "<b>|@login", 1735725600123, "m2"),
        ("FAIL", "<b>|@login", "3/4/2025", "m1"),
        ("b", None, None, "m2"),
    ]
]


@pytest.fixture
def check(unfounded):
    return lambda *flags, rows=ROWS: unfounded("check", write_rows("in.jsonl", rows), "--method", "words", *flags)


def sizes(facet):
    (run,) = open_runs("run")
    groups = run["check"].breakdowns[facet]
    return [
        (name, each["failure_rate" if "failure_rate" in each else "answer_rate"].n) for name, each in groups.items()
    ]


def test_each_group_has_its_figures_in_the_terminal_the_summary_and_the_report(check, unfounded):
    code, output, _ = check("--by", "topic", "--by", "meta.model", "--run", "run", "--out", "out.jsonl")

    assert code == 3
    (run,) = open_runs("run")
    topics = run["check"].breakdowns["topic"]
    assert list(topics) == ["<b>|@login", "billing", "(empty)"]
    assert topics["billing"]["hallucination_rate"] == rate(2, 3)
    assert (topics["<b>|@login"]["hallucination_rate"], topics["<b>|@login"]["failure_rate"]) == (
        rate(0, 1),
        rate(1, 2),
    )
    assert sizes("meta.model") == [("m1", 3), ("m2", 3)]
    assert run.results()[1].details == {"topic": "billing", "meta.model": "m2"}
    page = Path("run/report.html").read_text()
    for shown in (output, page, str(run)):
        assert all(each in shown for each in ("By topic", "By meta.model", "67% (21-94) n=3"))
    assert '<span class="group">&lt;b&gt;|@login</span>' in page
    assert "| `<b>\\|@login` | 0% (0-79) n=1 |" in run.markdown()
    assert read_rows("out.jsonl")[1]["meta"] == {"model": "m2"}


@pytest.mark.parametrize(
    ("period", "dated"),
    [
        ("day", [("2024-12-29", 1), ("2024-12-30", 1), ("2025-01-01", 2)]),
        ("week", [("2024-W52", 1), ("2025-W01", 3)]),
        ("month", [("2024-12", 2), ("2025-01", 2)]),
    ],
)
def test_dates_fall_in_periods(check, period, dated):
    check("--by", f"at:{period}", "--run", "run")
    assert sizes(f"at:{period}") == [*dated, ("(empty)", 1), ("(not a date)", 1)]


def test_a_workbooks_dates_and_numbers(unfounded):
    book = openpyxl.Workbook()
    for line in [["source", "response", "at", "difficulty"], *(["a", "a", datetime(2025, 3, n), n] for n in (10, 9))]:
        book.active.append(line)
    book.save("in.xlsx")
    unfounded("check", "in.xlsx", "--method", "words", "--by", "at:week", "--by", "difficulty", "--run", "run")
    assert sizes("at:week") == [("2025-W10", 1), ("2025-W11", 1)]
    assert sizes("difficulty") == [("9", 1), ("10", 1)]
    assert "hardest" not in Path("run/report.html").read_text()


def test_tables_stay_out_of_piped_results(check):
    _, output, errors = check("--by", "topic", "--out", "-")
    assert len(list(map(json.loads, output.splitlines()))) == len(ROWS)
    assert "By topic" in errors


@pytest.mark.parametrize(
    ("by", "rows", "message"),
    [
        ("team", ROWS, "no value in a column 'team'"),
        ("at:year", ROWS, ":day, :week or :month"),
        ("topic:week", ROWS, "needs dates"),
        ("n", [{"source": "a", "response": "a", "n": n} for n in range(501)], "limit of 500 groups"),
    ],
)
def test_a_column_that_will_not_do_is_refused_before_any_row_is_judged(check, unfounded, by, rows, message):
    code, _, errors = check("--by", by, rows=rows)
    assert (code, unfounded.judged()) == (2, [])
    assert message in errors


def test_a_trace_has_the_model_of_its_answering_call(unfounded):
    span = {"traceId": "t", "startTime": "2026-02-18T10:00:00Z", "input": "Yes", "output": "Yes"}
    write_rows("trace.jsonl", [span | {"type": "SPAN", "model": None}, span | {"type": "GENERATION", "model": "mini"}])
    code, output, _ = unfounded("check", "trace.jsonl", "--method", "words", "--by", "model", "--out", "out.jsonl")
    assert (code, "mini" in output) == (0, True)
