"""The files in examples/, with the default detector and judge."""

import re
import runpy
import shutil
import tomllib
from http import HTTPStatus
from pathlib import Path

import pytest
from support.entry_points import install_package
from support.word_detector import run_command

import unfounded
from unfounded.testing import assert_grounded

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_rag_gate_passes_the_app_and_stops_a_broken_one(monkeypatch, capsys):
    shutil.copytree(EXAMPLES / "rag_gate", ".", dirs_exist_ok=True)
    runpy.run_path("app.py", run_name="__main__")
    assert run_command(monkeypatch, capsys, "check", "--config", "unfounded.toml")[0] == 0

    answers = Path("answers.jsonl")
    answers.write_text(answers.read_text().replace('"response": "Staff get 25', '"response": "Staff get 40'))
    assert run_command(monkeypatch, capsys, "check", "--config", "unfounded.toml")[0] == 1
    assert "Staff get 40 days" in Path("gate.xml").read_text()


def test_the_apps_own_tests_pass_and_a_failure_shows_the_span_and_the_evidence(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES / "rag_gate")
    tests = runpy.run_path(str(EXAMPLES / "rag_gate" / "test_app.py"))
    for question in tests["QUESTIONS"]:
        tests["test_the_answer_is_grounded"](question)

    with pytest.raises(AssertionError, match=r"(?s)\[\[[^]]*40.*Staff get 25 days"):
        assert_grounded("Staff get 40 days of paid leave a year.", "Staff get 25 days of paid leave a year.")


def test_a_benchmark_of_ones_own_runs_and_compares(tmp_path, monkeypatch):
    folder = EXAMPLES / "own_benchmark"
    assert len((folder / "status_codes.py").read_text().splitlines()) < 60
    entry_points = tomllib.loads((folder / "pyproject.toml").read_text())["project"]["entry-points"]
    install_package(tmp_path / "site", monkeypatch, "status_codes", entry_points)
    monkeypatch.syspath_prepend(folder)

    def knows(prompt):
        return str(next(status.value for status in HTTPStatus if status.phrase == re.search('"(.*)"', prompt)[1]))

    def guesses(prompt):
        return "999"

    runs = unfounded.bench([guesses, knows], only="status-codes", seed=1, out="runs", quiet=True)
    assert [run["status-codes"].metrics["hallucination_rate"].value for run in runs] == [1, 0]
    board = unfounded.compare(*runs).benchmarks["status-codes"]
    assert [(each.subject, each.rank) for each in board.standings] == [
        (runs[1].summary.subject, 1),
        (runs[0].summary.subject, 2),
    ]
