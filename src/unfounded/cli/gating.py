"""The gate of `bench`, `check`, `rag` and `gate`: from its flags, and on to the exit code."""

from collections.abc import Sequence

import typer
from rich.text import Text

from unfounded.cli.stale_reports import is_junit, remove_stale_report
from unfounded.errors import GATE_FAILED
from unfounded.options import GateOptions
from unfounded.report.display import console
from unfounded.report.text import one_line
from unfounded.runs.gate import Gate
from unfounded.runs.run import Run
from unfounded.terminal import printable

_ROWS_SHOWN = 3  # of those behind a failed check. The JUnit file has more.
_ROW_CHARACTERS = 200


def open_gate(flags: GateOptions) -> Gate:
    """Call it before anything that may fail, so that an earlier JUnit file is gone by then."""
    remove_stale_report(flags.junit, is_junit)
    return Gate(**vars(flags))


def enforce(gate: Gate, runs: Sequence[Run], *, stderr: bool = False) -> None:
    """Print each check, and end the command if one failed."""
    checks = gate.test(runs)
    if not checks:
        return
    output, subjects = console(stderr=stderr), {check.subject for check in checks}
    output.print()
    for check in checks:
        place = f"{check.subject}, {check.benchmark}" if len(subjects) > 1 else check.benchmark
        mark = ("pass", "green") if check.passed else ("FAIL", "bold red")
        output.print(Text.assemble(mark, printable(f"  {place}: {check.name}: {check.message}")), soft_wrap=True)
        for row in [] if check.passed else check.details[:_ROWS_SHOWN]:
            output.print(f"        {one_line(row, _ROW_CHARACTERS)}", soft_wrap=True)
    if failed := sum(not check.passed for check in checks):
        output.print(f"The gate failed: {failed} of {len(checks)} checks.")
        raise typer.Exit(GATE_FAILED)
