"""Measure how much a language model makes up, and find where an answer does."""

import importlib
from typing import TYPE_CHECKING

from unfounded.version import __version__

if TYPE_CHECKING:
    from unfounded.detectors.self_check import SelfCheck, self_check
    from unfounded.errors import UnfoundedError
    from unfounded.models import ModelOptions
    from unfounded.records import CheckResult, Grade, RagResult
    from unfounded.runs.bench import bench
    from unfounded.runs.compare import compare
    from unfounded.runs.rows.grade import grade
    from unfounded.runs.rows.python_api import Checker, check
    from unfounded.runs.rows.rag import RagReport, rag
    from unfounded.runs.run import Run, open_runs

__all__ = [
    "CheckResult",
    "Checker",
    "Grade",
    "ModelOptions",
    "RagReport",
    "RagResult",
    "Run",
    "SelfCheck",
    "UnfoundedError",
    "__version__",
    "bench",
    "check",
    "compare",
    "grade",
    "open_runs",
    "rag",
    "self_check",
]

# Imported on first use, so that the command starts at once.
_HOMES = {
    "CheckResult": "records",
    "Checker": "runs.rows.python_api",
    "Grade": "records",
    "ModelOptions": "models",
    "RagReport": "runs.rows.rag",
    "RagResult": "records",
    "Run": "runs.run",
    "SelfCheck": "detectors.self_check",
    "UnfoundedError": "errors",
    "bench": "runs.bench",
    "check": "runs.rows.python_api",
    "compare": "runs.compare",
    "grade": "runs.rows.grade",
    "open_runs": "runs.run",
    "rag": "runs.rows.rag",
    "self_check": "detectors.self_check",
}

if not TYPE_CHECKING:  # a type checker would take it to mean that any name exists

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
