"""The command line: parse, call, print."""

import io
import os
import sys
import traceback
from contextlib import suppress
from typing import Annotated, NoReturn

import typer

from unfounded.cli.commands import (
    audit,
    bench,
    check,
    compare,
    corpus,
    gate,
    generate,
    grade,
    rag,
    report,
    serve,
    tune,
    validate,
)
from unfounded.cli.flags import add_commands
from unfounded.errors import BAD_INPUT, UnfoundedError, is_disk_full
from unfounded.terminal import printable
from unfounded.version import __version__

_BUG = 70  # EX_SOFTWARE. Python's own 1 would pass for a failed gate.
_PIPE_CLOSED = 141  # what a shell shows for a program that SIGPIPE ended
_DISK_FULL = "The disk is full: cannot write the output. Free some space and run the same command again."


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a terminal or pipe may lack the characters of what we quote
        sys.stdout.reconfigure(errors="replace")
    try:
        _run_app()
    except UnfoundedError as error:
        _end(error.exit_code, f"Error: {error}")
    except BrokenPipeError:
        _end(_PIPE_CLOSED)
    except Exception as error:
        if isinstance(error, OSError) and is_disk_full(error):
            _end(BAD_INPUT, f"Error: {_DISK_FULL}")
        _end(_BUG, f"{traceback.format_exc()}Error: unfounded failed unexpectedly. Please report the lines above.")


def _run_app() -> None:
    try:
        build_app()(prog_name="unfounded")
    except SystemExit as stop:
        if isinstance(cause := stop.__context__, BrokenPipeError | typer.Abort):  # Typer ends with 1 on these
            raise cause from cause.__cause__
        print(end="", flush=True)  # what is left in the buffer may fail too
        raise


def build_app() -> typer.Typer:
    app = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,  # importing rich would slow down --help
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
    )
    app.callback()(_root)
    add_commands(
        app,
        {
            "bench": bench.bench,
            "generate": generate.generate,
            "check": check.check,
            "rag": rag.rag,
            "grade": grade.grade,
            "validate": validate.validate,
            "tune": tune.tune,
            "report": report.report,
            "compare": compare.compare,
            "gate": gate.gate,
            "audit": audit.audit,
            "serve": serve.serve,
        },
    )
    corpora = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help=corpus.HELP)
    add_commands(
        corpora, {"add": corpus.add, "list": corpus.list_corpora, "search": corpus.search, "remove": corpus.remove}
    )
    app.add_typer(corpora, name="corpus")
    return app


def _print_version(wanted: bool) -> None:
    if wanted:
        print(__version__)
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Measure how much a language model makes up, and find where an answer does.

    Exit codes: 0 done, 1 a gate failed, 2 bad usage or input, 3 incomplete.
    """


def _end(code: int, message: str = "") -> NoReturn:
    if message:
        with suppress(OSError):
            print(printable(message), file=sys.stderr)
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:  # Python would try again as it ends, and change the exit code
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(code)
