"""Progress as a log and a terminal show it."""

from types import SimpleNamespace

import pytest
from rich.console import Console

from unfounded import progress
from unfounded.report import display


def test_the_time_left_ignores_the_wait_for_the_first_step(monkeypatch, capsys):
    clock = iter([600, 610, 630, 690])
    monkeypatch.setattr(display, "time", SimpleNamespace(monotonic=lambda: next(clock)))
    with display.showing_progress(), progress.task("Asking", 101) as advance:
        for steps in (1, 5, 5, 10):
            advance(steps)

    assert capsys.readouterr().err.splitlines() == [
        "Asking...",
        "Asking: 11 of 101, about 0:04:30 left",
        "Asking: 21 of 101, about 0:08:00 left",
    ]


@pytest.mark.parametrize(("total", "has_time_left"), [(5, True), (None, False)])
def test_a_bar_promises_a_time_left_only_if_it_has_a_total(monkeypatch, capsys, total, has_time_left):
    monkeypatch.setattr(
        display, "console", lambda stderr: Console(stderr=stderr, force_terminal=True, force_interactive=True)
    )
    monkeypatch.setenv("TERM", "xterm")
    with display.showing_progress(), progress.task("Indexing", total):
        pass

    drawn = capsys.readouterr().err
    assert ("Indexing" in drawn, "left" in drawn) == (True, has_time_left)
