"""The gate of `bench`, `check`, `rag` and `gate`: its checks on the terminal, and the exit code."""

from collections.abc import Sequence
from pathlib import Path

import typer
from rich.text import Text

from unfounded.errors import GATE_FAILED
from unfounded.report.display import console
from unfounded.results.gate import Gate
from unfounded.results.run import Run
from unfounded.runs.exports import apply_gate, files_of
from unfounded.terminal import one_line, printable

_ROWS_SHOWN = 3  # of those behind a failed figure. The JUnit file has more.
_ROW_CHARACTERS = 200


def enforce(gate: Gate, runs: Sequence[Run], inputs: Sequence[Path] = (), *, stderr: bool = False) -> None:
    """Print each check, and end the command if one failed. Any `inputs` stand in for the runs' own files."""
    if not gate:
        return
    checks = apply_gate(gate, runs, inputs or files_of(runs))
    output, subjects = console(stderr=stderr), {check.subject for check in checks}
    output.print()
    for check in checks:
        place = f"{check.subject}, {check.benchmark}" if len(subjects) > 1 else check.benchmark
        mark = ("pass", "green") if check.passed else ("FAIL", "bold red")
        output.print(Text.assemble(mark, printable(f"  {place}: {check.name}: {check.message}")), soft_wrap=True)
        for row in check.details[: None if check.is_listing else _ROWS_SHOWN]:
            output.print(f"        {one_line(row, _ROW_CHARACTERS)}", soft_wrap=True)
    if failed := sum(not check.passed for check in checks):
        output.print(f"The gate failed: {failed} of {len(checks)} checks.")
        raise typer.Exit(GATE_FAILED)
