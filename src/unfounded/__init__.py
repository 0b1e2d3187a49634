"""Measure how much a language model makes up, and find where an answer does.

The public API is these names, and the modules `testing`, `integrations` and `extend`. Every other module may change.
"""

import importlib
from typing import TYPE_CHECKING

from unfounded.version import __version__ as __version__

if TYPE_CHECKING:
    from unfounded.errors import UnfoundedError as UnfoundedError
    from unfounded.judging.self_check import SelfCheck as SelfCheck
    from unfounded.judging.self_check import self_check as self_check
    from unfounded.records import CheckResult as CheckResult
    from unfounded.records import Grade as Grade
    from unfounded.records import RagResult as RagResult
    from unfounded.records import Sentence as Sentence
    from unfounded.results.compare import compare as compare
    from unfounded.results.comparison import Comparison as Comparison
    from unfounded.results.run import Run as Run
    from unfounded.results.run import open_runs as open_runs
    from unfounded.runs.bench import bench as bench
    from unfounded.runs.rows.python_api import Checker as Checker
    from unfounded.runs.rows.python_api import RagReport as RagReport
    from unfounded.runs.rows.python_api import check as check
    from unfounded.runs.rows.python_api import grade as grade
    from unfounded.runs.rows.python_api import rag as rag
    from unfounded.runs.rows.stream import Stream as Stream
else:
    # The same names, imported on first use, so that the command starts at once.
    _NAMES = {
        "judging.self_check": ["SelfCheck", "self_check"],
        "errors": ["UnfoundedError"],
        "records": ["CheckResult", "Grade", "RagResult", "Sentence"],
        "results.comparison": ["Comparison"],
        "runs.bench": ["bench"],
        "results.compare": ["compare"],
        "runs.rows.python_api": ["Checker", "RagReport", "check", "grade", "rag"],
        "runs.rows.stream": ["Stream"],
        "results.run": ["Run", "open_runs"],
    }
    __all__ = ["__version__", *(name for names in _NAMES.values() for name in names)]

    def __getattr__(name: str) -> object:
        for module, names in _NAMES.items():
            if name in names:
                return getattr(importlib.import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
