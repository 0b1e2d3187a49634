"""`--config`: flags in a TOML file."""

import json
from pathlib import Path

import pytest
from support import toy_benchmarks
from support.chat_server import ChatServer
from support.toy_benchmarks import add
from support.word_detector import write_rows


@pytest.fixture
def _toys(unfounded, monkeypatch, tmp_path):
    toy_benchmarks.install(monkeypatch, tmp_path)


def test_a_config_file_holds_the_flags_and_the_command_line_wins(unfounded):
    write_rows(Path("rows.jsonl"), [{"docs": "a", "reply": "b"}])
    settings = 'method = "words"\n[check]\nfile = "rows.jsonl"\nno_run = true\nfail-if = "hallucination_rate>0.5"\n'
    columns = 'columns = {source = "docs", response = "reply"}\n[bench]\nn = 5\n'
    Path("ci.toml").write_text(settings + columns, encoding="utf-8-sig", newline="\r\n")

    assert unfounded("check", "--config", "ci.toml")[0] == 1
    assert unfounded("check", "--fail-if", "refusal_rate>0.5", "--config", "ci.toml")[0] == 0


@pytest.mark.usefixtures("_toys")
def test_pyproject_can_hold_a_bench_run(unfounded):
    with ChatServer(lambda call: add(call.prompt)) as server:
        settings = f'models = ["{server.model()}"]\nonly = "sums"\nn = 3\nout = "run"\nset.sums.largest = 5\n'
        Path("pyproject.toml").write_text(f'[project]\nname = "app"\n[tool.unfounded.bench]\n{settings}')
        assert unfounded("bench", "--config", "pyproject.toml")[0] == 0

    summary = json.loads(Path("run/summary.json").read_text())["benchmarks"]["sums"]
    assert (summary["total"], summary["signature"]["settings"]["largest"]) == (3, 5)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[check]\nfailif = "x"', "Did you mean 'fail-if'?"),
        ('[chek]\nout = "x"', "Did you mean 'check'?"),
        ("[bench]\nn = 1", "no settings for check"),
        ('escalate = "no"', "escalate must be true or false"),
        ('out = ["a", "b"]', "out takes a plain value"),
        ('threshold = "high"', "--threshold"),
        ("out = results.jsonl", "line 1"),
    ],
)
def test_a_mistake_in_a_config_file_is_named(unfounded, text, message):
    Path("ci.toml").write_text(text)
    code, _, errors = unfounded("check", "rows.jsonl", "--config", "ci.toml")

    assert code == 2
    assert message in errors
