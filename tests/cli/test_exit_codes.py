"""Nothing but a failed gate may end with 1."""

import os
import subprocess

import pytest
from support.app_runs import app_rows
from support.word_detector import COMMAND, write_rows

CHECK = ["check", "rows.jsonl", "--method", "words"]


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX pipes")
@pytest.mark.parametrize(
    ("command", "streams"),
    [
        (CHECK, ["stdout"]),
        (CHECK, ["stdout", "stderr"]),
        ([*CHECK, "--out", "-"], ["stdout"]),
        (["--version"], ["stdout"]),
    ],
)
def test_a_closed_pipe_ends_the_command_quietly(unfounded, tmp_path, monkeypatch, command, streams):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    write_rows(tmp_path / "rows.jsonl", app_rows(20))
    reading, writing = os.pipe()
    os.close(reading)
    pipes = {"stderr": subprocess.PIPE} | dict.fromkeys(streams, writing)
    ended = subprocess.run([*COMMAND, *command], text=True, timeout=120, **pipes)
    os.close(writing)

    assert (ended.returncode, (ended.stderr or "").replace("Checking...\n", "")) == (141, "")


@pytest.mark.parametrize("kind", [ZeroDivisionError, PermissionError, EOFError])
def test_a_bug_has_a_code_of_its_own_and_a_traceback_that_is_safe_to_print(unfounded, monkeypatch, kind):
    def open_runs(path):
        raise kind("in \x1b[2J a row")

    monkeypatch.setattr("unfounded.results.run.open_runs", open_runs)
    code, _, errors = unfounded("report", "any")

    assert (code, "Traceback" in errors) == (70, True)
    assert f"{kind.__name__}: in \ufffd[2J a row" in errors
