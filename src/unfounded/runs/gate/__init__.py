"""`--fail-if`, `--baseline` and `--min-judged`: whether a finished run may ship."""

from unfounded.runs.gate.checks import Gate

__all__ = ["Gate"]
