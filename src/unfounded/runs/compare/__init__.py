"""`compare`: which of several runs on the same items is better, and whether the difference is real."""

from unfounded.runs.compare.files import write_comparison
from unfounded.runs.compare.ranking import compare

__all__ = ["compare", "write_comparison"]
