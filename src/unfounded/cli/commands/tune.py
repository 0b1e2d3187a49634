"""`unfounded tune`."""

import shlex
from typing import Annotated

from typer import Argument, Exit

from unfounded.cli.config import Config
from unfounded.cli.flags import FORMATS
from unfounded.errors import INCOMPLETE
from unfounded.options import Reading, TuneOptions

_FILE_HELP = f"Rows as for check, with your labels in hallucinated, faithful or spans; or an audit's sheet. {FORMATS}"


def tune(
    file: Annotated[str, Argument(metavar="LABELLED", help=_FILE_HELP)],
    options: TuneOptions,
    reading: Reading,
    _config: Config = None,
) -> None:
    """Adapt the local detector to your own labels.

    \b
    unfounded tune labelled.csv --out weights.json
    unfounded check answers.csv --weights weights.json
    """
    from unfounded.cli.output import say
    from unfounded.report.display import console, showing_progress
    from unfounded.report.rows.agreement_table import tuning_table
    from unfounded.runs.rows.tune import tune_file

    with showing_progress():
        fit, rows, sources, failures = tune_file(file, options, reading)
    counts = ", ".join(f"{count:,} {name}" for name, count in sorted(rows.items()) if count)
    say(f"Rows: {counts}, {len(failures):,} failed. Sources: {sources:,}.", *failures.lines(), "")
    say("Figures x 100, with 95% intervals. Each row was judged by what was learned from other sources:")
    console().print(tuning_table(fit.figures))
    if fit.weights:
        flags = shlex.join(["--weights", options.out or "", *["--fast"] * options.fast])
        say("", f"Tuning beat the shipped weights. Its threshold is {fit.threshold:g}. Use it with: {flags}")
    else:
        say("", f"Tuning did not beat both the shipped weights and chance, so {options.out} changes no verdict.")
    if failures:
        raise Exit(INCOMPLETE)
