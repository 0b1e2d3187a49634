"""A tiny detector, plugged in as `--method words`: a word that the source lacks is unfounded.

A response may carry orders: BREAK raises, FAIL gives an error result, HELLO has no claim, DIE ends the process, and
WAIT blocks while the file that WORDS_HOLD names exists. Each response that it is given is appended to the file that
WORDS_LOG names, and the id of each process that loads it or waits, to the files that WORDS_LOADS and WORDS_WAITS name.
"""

import asyncio
import json
import os
import re
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
from support.entry_points import install_package

from unfounded.cli import main
from unfounded.extend import CheckResult, Claim, Detector, Evidence, Failure, Span

COMMAND = [sys.executable, "-m", "unfounded"]


class WordDetector(Detector):
    concurrency = 4

    def __init__(self, options):
        self.threshold = 0.1 if options.threshold is None else options.threshold
        self.judge = options.judge
        _append("WORDS_LOADS", os.getpid())

    @property
    def signature(self):
        return {"judge": self.judge and self.judge.name, "edition": os.environ.get("WORDS_EDITION")}

    async def check(self, row):
        if "WAIT" in row.response:
            _append("WORDS_WAITS", os.getpid())
        while "WAIT" in row.response and Path(os.environ["WORDS_HOLD"]).exists():
            await asyncio.sleep(0.01)
        _append("WORDS_LOG", row.response)
        if "DIE" in row.response:
            os._exit(1)
        if "BREAK" in row.response:
            raise ZeroDivisionError("a bug")
        if "FAIL" in row.response:
            return CheckResult.failed(row.id, Failure(kind="transport", message="The judge timed out."))
        if self.judge:
            await self.judge.ask(row.response)
        words = list(re.finditer(r"\w+", row.response))
        if not words:
            return CheckResult.unanswered(row.id, "empty")
        if "HELLO" in row.response:
            return CheckResult(id=row.id, status="ok", hallucinated=False, risk=0.0)
        known = set(re.findall(r"\w+", " ".join(row.passages)))
        spans = [Span(start=w.start(), end=w.end(), kind="other", text=w[0]) for w in words if w[0] not in known]
        risk = len(spans) / len(words)
        claim = Claim(
            text=row.response,
            start=0,
            end=len(row.response),
            label="unsupported" if spans else "supported",
            score=1 - risk,
            evidence=[Evidence(text=text, passage=n, start=0, end=len(text)) for n, text in enumerate(row.passages)],
            statement=row.question,
        )
        verdict = {"hallucinated": risk >= self.threshold, "risk": risk, "faithfulness": float(not spans)}
        return CheckResult(id=row.id, status="ok", claims=[claim], spans=spans, **verdict)


def _append(variable, value):
    if path := os.environ.get(variable):
        with Path(path).open("a") as lines:
            lines.write(json.dumps(value) + "\n")


def plug_in(folder, monkeypatch):
    """Install the detector by its entry point, for this process and its children."""
    install_package(
        folder, monkeypatch, "word_detector", {"unfounded.detectors": {"words": f"{__name__}:WordDetector"}}
    )


def run_process(*arguments, **options):
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, check=False, timeout=120, **options)


def write_rows(path, rows):
    Path(path).write_text("".join((row if isinstance(row, str) else json.dumps(row)) + "\n" for row in rows))
    return path


def read_rows(path):
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]


def run_command(monkeypatch, capsys, *arguments):
    """The command in this process: its exit code, standard output and standard error."""
    monkeypatch.setattr(sys, "argv", ["unfounded", *map(str, arguments)])
    monkeypatch.setenv("COLUMNS", "120")
    with pytest.raises(SystemExit) as stopped:
        main()
    return stopped.value.code, *capsys.readouterr()


@pytest.fixture
def unfounded(tmp_path, tmp_path_factory, monkeypatch, capsys):
    """Runs a command in `tmp_path`, with the detector plugged in. `.judged()` takes what it was given so far."""
    plugins = tmp_path_factory.mktemp("plugins")
    plug_in(plugins, monkeypatch)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WORDS_LOG", str(plugins / "log"))
    monkeypatch.setenv("WORDS_HOLD", str(tmp_path / "hold"))
    (plugins / "log").touch()

    def judged():
        responses = read_rows(plugins / "log")
        (plugins / "log").write_text("")
        return responses

    run = partial(run_command, monkeypatch, capsys)
    run.judged = judged
    return run
