"""Errors that end a run. Each message names the cause and the fix.

A fault that spoils only one row is not raised: it is a `records.Failure`.
"""

import errno
import importlib.util
import re
import shutil
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

GATE_FAILED, BAD_INPUT, INCOMPLETE = 1, 2, 3  # exit codes


class UnfoundedError(Exception):
    """The base of every error that this package raises on purpose."""

    exit_code = BAD_INPUT


class InputError(UnfoundedError):
    """An argument, a setting or a file cannot be used."""


class ModelError(UnfoundedError):
    """A model cannot be used at all: a wrong name, a bad key, an empty account or a dead server."""


class DownloadError(UnfoundedError):
    """A checkpoint or a data set could not be fetched."""


class ClusterError(UnfoundedError):
    """A cluster cannot be reached, or its workers cannot do the work."""


class StorageError(UnfoundedError):
    """Something could not be written. What was stored before is intact."""


class MissingExtraError(UnfoundedError):
    """An optional dependency is not installed."""


class CallLimitError(UnfoundedError):
    """The allowed number of model calls is spent. The run can be resumed."""

    exit_code = INCOMPLETE


def import_extra(module: str, *, extra: str, purpose: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        is_absent = isinstance(error, ModuleNotFoundError) and f"{module}.".startswith(f"{error.name}.")
        fault = "" if is_absent else f", and importing {module} failed ({error})"
        raise MissingExtraError(f"{purpose} needs the '{extra}' extra{fault}. {_install_advice(extra)}") from error


def _install_advice(extra: str) -> str:
    """It names the extra's own packages, so it works whether this one came from a clone, a wheel or a git address."""
    from importlib import metadata

    try:
        declared = [line.partition(";") for line in metadata.requires("unfounded") or ()]
    except metadata.PackageNotFoundError:
        declared = []
    marker = re.compile(f"extra == .{extra}.$")
    packages = " ".join(f'"{package.strip()}"' for package, _, condition in declared if marker.search(condition))
    if not packages:
        return f'In a clone of unfounded, run: pip install ".[{extra}]"'
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    if not importlib.util.find_spec("pip") and shutil.which("uv"):  # uv makes environments without pip
        return f"Run: uv pip install --python {python} {packages}"
    return f"Run: {python} -m pip install {packages}"


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a full disk or a forbidden folder, from a plain file or from SQLite, into a `StorageError`."""
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        if is_disk_full(error):
            raise StorageError(
                f"The disk is full: cannot write {path}. Free some space and run the same command again."
            ) from error
        cause = getattr(error, "strerror", None) or error
        raise StorageError(f"Cannot write {path}: {cause}. Choose a place that you can write to.") from error


def is_disk_full(error: OSError | sqlite3.OperationalError) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    # With a write-ahead log, a full disk can also show as a failure to write or to grow the log's index.
    return error.sqlite_errorname in ("SQLITE_FULL", "SQLITE_IOERR_SHMSIZE", "SQLITE_IOERR_WRITE")
