"""`unfounded grade`."""

from typing import Annotated

from typer import Argument

from unfounded.cli.config import Config
from unfounded.cli.flags import FORMATS
from unfounded.options import FileOptions, GradeOptions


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
    from unfounded.cli.row_commands import run_on_file
    from unfounded.report.rows.terminal import grade_line
    from unfounded.runs.rows.grade import grade_command
    from unfounded.runs.rows.options import RowOptions

    command = grade_command(RowOptions(**vars(options)))
    run_on_file(command, file, files, lambda case, result: [grade_line(case.id, result)])
