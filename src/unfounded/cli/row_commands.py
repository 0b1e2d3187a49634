"""What `check`, `rag`, `grade` and `validate` do alike: show progress, print results, and set the exit code."""

import gc
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import typer
from rich.console import Console, Group, RenderableType

from unfounded.cli.gating import enforce
from unfounded.cli.interrupt import stopping_at_once
from unfounded.cli.output import say
from unfounded.errors import INCOMPLETE, CallLimitError
from unfounded.options import FileOptions, GateOptions, RunOptions
from unfounded.report.display import console, showing_progress
from unfounded.report.rows.summary import summary_lines
from unfounded.report.terminal_tables import breakdown_tables
from unfounded.results.records import Result
from unfounded.results.row_metrics import SLICE_MEASURES
from unfounded.results.run import REPORT
from unfounded.runs.exports import open_gate
from unfounded.runs.rows.files import Finished, judge_file
from unfounded.runs.rows.run_folder import choose_run_folder, outdate_earlier_runs
from unfounded.runs.rows.task import RowTask
from unfounded.tables.files import STANDARD_STREAM
from unfounded.tables.layouts import Rows

Render = Callable[[Mapping[str, Any], Result], Iterable[RenderableType]]

_OBJECTS_BETWEEN_COLLECTIONS = 50_000  # at Python's 700, a coordinator keeps walking the rows in flight
_UNWRAPPED_COLUMNS = 10_000


def run_rows(
    prepare: Callable[[], tuple[RowTask, Rows]], files: FileOptions, gate_options: GateOptions, render: Render
) -> None:
    """`prepare` may refuse the command, so it is called once nothing of an earlier one could pass for its result.

    Rows that are no file are the one `--response`. `render` shows a result where there is no `--out`.
    """
    outdate_earlier_runs(files, gate_options.baseline)
    gate = open_gate(gate_options, force=files.force)
    task, rows = prepare()
    file = rows if isinstance(rows, str) else None
    kept = choose_run_folder(task.name, file, files) if isinstance(files, RunOptions) else None
    gate.require_fit({task.name: task.metrics().measures}, kept)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory())) if gate and kept is None else kept
        with working(files.out) as output:
            done = judge_file(task, rows, files, folder, lambda *row: output.print(Group(*render(*row))))
        if file or files.out or kept:
            _print_summary(done, files.out, kept)
        # A temporary folder says nothing of who may read the rows. A pipe's copy is gone by now, and was private.
        inputs = done.inputs if kept is None and all(map(Path.exists, done.inputs)) else []
        enforce(gate, [done.run] if done.run else [], inputs, stderr=files.out == STANDARD_STREAM)
    if done.metrics.failures:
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


def _print_summary(done: Finished, out: str | None, folder: Path | None) -> None:
    is_piped = out == STANDARD_STREAM
    gap = [] if out else [""]  # from the results above it
    say(*gap, *summary_lines(done.metrics, done.signature, done.usage), stderr=is_piped)
    for facet, groups in done.breakdowns.items():
        tables = breakdown_tables(f"By {facet}", groups, done.metrics.measures | SLICE_MEASURES)
        console(stderr=is_piped).print(Group(*tables))
    results = [f"Results: {out}"] if out and not is_piped else []
    say(*results, *([f"Report: {folder / REPORT}"] if folder else []), stderr=is_piped)
