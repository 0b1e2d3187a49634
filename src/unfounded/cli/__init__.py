"""The command line: parse, call, print."""

import importlib
import io
import os
import pkgutil
import sys
from contextlib import suppress
from typing import Annotated, NoReturn

import typer

from unfounded.cli import commands
from unfounded.errors import StorageError, UnfoundedError, is_disk_full
from unfounded.terminal import printable
from unfounded.version import __version__


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a terminal or pipe may lack the characters of what we quote
        sys.stdout.reconfigure(errors="replace")
    try:
        build_app()(prog_name="unfounded")
    except UnfoundedError as error:
        _fail(error)
    except OSError as error:
        if not is_disk_full(error):
            raise
        _fail(
            StorageError("The disk is full: cannot write the output. Free some space and run the same command again.")
        )


def _fail(error: UnfoundedError) -> NoReturn:
    with suppress(OSError):
        print(f"Error: {printable(str(error))}", file=sys.stderr)
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:  # Python would try again as it ends, and change the exit code
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(error.exit_code)


def build_app() -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback()(_root)
    for module in pkgutil.iter_modules(commands.__path__):
        importlib.import_module(f"{commands.__name__}.{module.name}").register(app)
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
    """Measure how much a language model makes up, and find where an answer does."""
