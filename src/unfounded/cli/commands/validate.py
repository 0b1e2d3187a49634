"""`unfounded validate`."""

from typing import Annotated

from typer import Argument, Exit

from unfounded.cli.config import Config
from unfounded.cli.flags import FORMATS
from unfounded.errors import INCOMPLETE
from unfounded.options import CheckOptions, Flag, Force, Reading

_FILE_HELP = f"Rows as for check, with your labels in hallucinated, faithful, spans or human_score. {FORMATS}"


def validate(
    *,
    file: Annotated[str, Argument(metavar="FILE", help=_FILE_HELP)],
    out: Annotated[
        str | None,
        Flag(
            "FILE", "Write the figures as JSON; - is standard output. After an interruption, the same command resumes."
        ),
    ] = None,
    results: Annotated[
        str | None,
        Flag("FILE", "Measure what check wrote for these rows, and run no model."),
    ] = None,
    reading: Reading,
    options: CheckOptions,
    force: Force = False,
    _config: Config = None,
) -> None:
    """Measure a method on your own labels, and suggest a threshold.

    \b
    unfounded validate labelled.csv
    """
    from unfounded.cli.row_commands import working
    from unfounded.report.rows.agreement_table import agreement_lines
    from unfounded.runs.rows.validate import validate_file
    from unfounded.tables.files import STANDARD_STREAM

    with working(out) as output:
        agreement = validate_file(file, options, reading, out=out, results=results, force=force)
    if out == STANDARD_STREAM:
        print(agreement.model_dump_json(indent=2))
    else:
        for line in agreement_lines(agreement):
            output.print(line)
    if agreement.rows["failed"]:
        raise Exit(INCOMPLETE)
