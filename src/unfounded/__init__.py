"""Measure how much a language model makes up, and find where an answer does."""

from unfounded.version import __version__

__all__ = ["__version__"]
