"""The flags of every command that can stop a build, and what it then prints."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer

from unfounded.errors import GATE_FAILED
from unfounded.terminal import printable

if TYPE_CHECKING:
    from unfounded.runs.gate import Gate
    from unfounded.runs.run import Run


FailIf = Annotated[
    list[str] | None,
    typer.Option("--fail-if", metavar="CONDITION", help="Exit with 1 if, say, 'hallucination_rate>0.05'. Repeatable."),
]
Baseline = Annotated[
    str | None, typer.Option("--baseline", metavar="RUN", help="Exit with 1 if significantly worse than this run.")
]
MinJudged = Annotated[
    float | None,
    typer.Option(
        "--min-judged", metavar="SHARE", help="Exit with 1 if fewer rows were judged. [default: 0.95 with any gate]"
    ),
]
Junit = Annotated[str | None, typer.Option("--junit", metavar="FILE", help="Write the gate's checks as JUnit XML.")]


def enforce(gate: "Gate", runs: Iterable["Run | None"], *, stderr: bool = False) -> None:
    """Print each check, and end the command if one failed."""
    from rich.text import Text

    from unfounded.report.display import console

    checks = gate.test([run for run in runs if run])
    if not checks:
        return
    output, subjects = console(stderr=stderr), {check.subject for check in checks}
    output.print()
    for check in checks:
        place = f"{check.subject}, {check.benchmark}" if len(subjects) > 1 else check.benchmark
        mark = ("pass", "green") if check.passed else ("FAIL", "bold red")
        output.print(Text.assemble(mark, printable(f"  {place}: {check.name}: {check.message}")), soft_wrap=True)
    if failed := sum(not check.passed for check in checks):
        output.print(f"The gate failed: {failed} of {len(checks)} checks.")
        raise typer.Exit(GATE_FAILED)
