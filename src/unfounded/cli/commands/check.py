"""`unfounded check`."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Any

from typer import Argument

from unfounded.cli.config import Config
from unfounded.cli.flags import FORMATS
from unfounded.errors import InputError
from unfounded.options import CheckOptions, Flag, GateOptions, Options, RunOptions


@dataclass(frozen=True)
class ResponseFlags(Options):
    heading = "One response, in place of a file"

    response: Annotated[str | None, Flag("TEXT", "The response to check.")] = None
    source: Annotated[
        list[str] | None,
        Flag("TEXT", "What should back it. Repeat it for several passages.", many=list),
    ] = None
    question: Annotated[str | None, Flag("TEXT", "What it answers.")] = None

    def as_row(self) -> dict[str, Any]:
        source = self.source[0] if self.source and len(self.source) == 1 else self.source  # one may be JSON
        return {"response": self.response, "source": source, "question": self.question}


def check(
    *,
    file: Annotated[
        str | None,
        Argument(metavar="[FILE]", help=f"Rows of response and source, and optionally id and question. {FORMATS}"),
    ] = None,
    one: ResponseFlags,
    files: RunOptions,
    options: CheckOptions,
    gate_flags: GateOptions,
    _config: Config = None,
) -> None:
    """Find the words of each response that its source does not back.

    \b
    unfounded check answers.csv --out results.xlsx
    unfounded check --source "It opened in 1988." --response "It opened in 1989."
    """
    from rich.console import RenderableType

    from unfounded.cli.gating import open_gate
    from unfounded.cli.row_commands import run_with_gate
    from unfounded.records import CheckResult
    from unfounded.report.rows.terminal import result_lines
    from unfounded.runs.rows.check import check_command
    from unfounded.runs.rows.options import RowOptions
    from unfounded.tables.layouts import BadCase, CheckCase

    def render(case: CheckCase | BadCase, result: CheckResult) -> Iterable[RenderableType]:
        response = case.row.response if isinstance(case, CheckCase) else ""
        result = result if file else result.model_copy(update={"id": None})
        return result_lines(response, result, every_claim=file is None, against_corpus=options.corpus is not None)

    gate = open_gate(gate_flags)
    _require_one_input(file, one, options.corpus)
    command = check_command(RowOptions(**vars(options)))
    run_with_gate(command, [one.as_row()] if file is None else file, files, render, gate)


def _require_one_input(file: str | None, one: ResponseFlags, corpus: object) -> None:
    if file is None and one.response is None:
        raise InputError("Give a file, or one response: unfounded check --source TEXT --response TEXT.")
    if file is not None and (one.response, one.source or None, one.question) != (None, None, None):
        raise InputError("Give either a file or --response with its --source and --question, not both.")
    if one.source and corpus is not None:
        raise InputError("Give either --source or --corpus, not both.")
