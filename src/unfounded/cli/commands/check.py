"""`unfounded check`."""

from collections.abc import Iterable, Mapping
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

    from unfounded.cli.row_commands import run_rows
    from unfounded.records import CheckResult
    from unfounded.report.rows.terminal import result_lines
    from unfounded.results.records import Result
    from unfounded.runs.rows.check import CheckTask

    def prepare() -> tuple[CheckTask, Any]:
        _require_one_input(file, one, options.corpus)
        return CheckTask(options), [one.as_row()] if file is None else file

    def render(record: Mapping[str, Any], result: Result) -> Iterable[RenderableType]:
        verdict = CheckResult.model_validate(record if file else {**record, "id": None})
        has_corpus = options.corpus is not None
        return result_lines(result.response or "", verdict, every_claim=file is None, against_corpus=has_corpus)

    run_rows(prepare, files, gate_flags, render)


def _require_one_input(file: str | None, one: ResponseFlags, corpus: object) -> None:
    if file is None and one.response is None:
        raise InputError("Give a file, or one response: unfounded check --source TEXT --response TEXT.")
    if file is not None and (one.response, one.source or None, one.question) != (None, None, None):
        raise InputError("Give either a file or --response with its --source and --question, not both.")
    if one.source and corpus is not None:
        raise InputError("Give either --source or --corpus, not both.")
