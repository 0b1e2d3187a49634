"""`unfounded grade`."""

from typing import Annotated

from typer import Argument

from unfounded.cli.config import Config
from unfounded.cli.flags import FORMATS
from unfounded.options import FileOptions, GateOptions, GradeOptions


def grade(
    *,
    file: Annotated[str, Argument(metavar="FILE", help=f"Rows of question, gold and response. {FORMATS}")],
    files: FileOptions,
    options: GradeOptions,
    _config: Config = None,
) -> None:
    """Grade short answers against their gold answers.

    \b
    unfounded grade answers.csv --out grades.csv
    """
    from unfounded.cli.row_commands import run_rows
    from unfounded.records import Grade
    from unfounded.report.rows.terminal import grade_line
    from unfounded.runs.rows.grade import GradeTask

    run_rows(
        lambda: (GradeTask(options), file),
        files,
        GateOptions(),
        lambda record, _: [grade_line(record["id"], Grade.model_validate(record))],
    )
