"""Progress as a log shows it."""

from types import SimpleNamespace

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
