"""What `check`, `rag`, `grade` and `validate` do alike: show progress, print results, and set the exit code."""

import gc
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import typer
from rich.console import Console, Group, RenderableType

from unfounded.cli.gating import enforce
from unfounded.cli.interrupt import stopping_at_once
from unfounded.cli.output import say
from unfounded.errors import INCOMPLETE, CallLimitError
from unfounded.options import FileOptions, RunOptions
from unfounded.report.display import console, showing_progress
from unfounded.runs.cluster import Cluster
from unfounded.runs.folder import REPORT
from unfounded.runs.gate import Gate
from unfounded.runs.rows.evaluator import Case, Result
from unfounded.runs.rows.file_command import FileCommand, FileJob, FileSummary
from unfounded.runs.rows.run_folder import choose_run_folder
from unfounded.tables.files import STANDARD_STREAM
from unfounded.tables.layouts import BadCase, Rows

Render = Callable[[Case | BadCase, Result], Iterable[RenderableType]]

_OBJECTS_BETWEEN_COLLECTIONS = 50_000  # at Python's 700, a coordinator keeps walking the rows in flight
_UNWRAPPED_COLUMNS = 10_000


def run_on_file(
    command: FileCommand[Case, Result], file: str, flags: FileOptions, render: Render[Case, Result]
) -> None:
    """`render` gives the lines that show a result where there is no `--out`."""
    summary = _judge(command, file, flags, render)
    _print_summary(summary.lines, flags.out)
    if not summary.is_complete:
        raise typer.Exit(INCOMPLETE)


def run_with_gate(
    command: FileCommand[Case, Result], rows: Rows, flags: RunOptions, render: Render[Case, Result], gate: Gate
) -> None:
    """`run_on_file`, with a run folder for the gate to test. `rows` that are no file are the one `--response`."""
    run_format = command.run_format
    assert run_format is not None
    file = rows if isinstance(rows, str) else None
    kept = choose_run_folder(run_format.kind, file, out=flags.out, run=flags.run, no_run=flags.no_run)
    with gate.watching({run_format.kind: run_format.measures}, kept) as folder:
        summary = _judge(command, rows, flags, render, folder)
        if file or flags.out or kept:
            _print_summary(summary.lines, flags.out, kept)
        enforce(gate, [summary.run] if summary.run else [], stderr=flags.out == STANDARD_STREAM)
    if not summary.is_complete:
        raise typer.Exit(INCOMPLETE)


@contextmanager
def working(out: str | None) -> Iterator[Console]:
    """Show progress, and say how to go on after Ctrl-C or `--max-calls`. Yields the console for results."""
    is_resumable = out not in (None, STANDARD_STREAM)
    advice = "Run the same command again to resume." if is_resumable else "With --out FILE, a run can be resumed."
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    output = console()
    if not output.is_terminal:
        output.width = _UNWRAPPED_COLUMNS  # a log is searched line by line
    try:
        with stopping_at_once(advice), showing_progress() as progress_console:
            # On one terminal, only what goes through the bar's console is printed above the bar.
            yield progress_console if output.is_terminal and progress_console.is_interactive else output
    except CallLimitError as error:
        raise CallLimitError(f"{error} {advice}") from None


def _judge(
    command: FileCommand[Case, Result],
    rows: Rows,
    flags: FileOptions,
    render: Render[Case, Result],
    folder: Path | None = None,
) -> FileSummary:
    job = FileJob(rows, flags, Cluster(flags.scheduler, flags.workers), flags.out, folder)
    with working(flags.out) as output:

        def show(case: Case | BadCase, result: Result) -> None:
            output.print(Group(*render(case, result)))

        return command.run(job, None if flags.out else show)


def _print_summary(lines: list[str], out: str | None, folder: Path | None = None) -> None:
    if not out:
        lines = ["", *lines]  # apart from the results above it
    elif out != STANDARD_STREAM:
        lines = [*lines, f"Results: {out}"]
    say(*lines, *([f"Report: {folder / REPORT}"] if folder else []), stderr=out == STANDARD_STREAM)
