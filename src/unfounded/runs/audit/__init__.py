"""`audit`: the user labels a random sample of the judge's decisions, and the labels correct the run's rate."""

from unfounded.runs.audit.sample import apply_labels, draw
from unfounded.runs.audit.sheets import read_labels, write_sheet

__all__ = ["apply_labels", "draw", "read_labels", "write_sheet"]
