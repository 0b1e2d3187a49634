"""`--fail-if`, `--baseline` and `--min-judged`: whether a finished run may ship."""

from unfounded.runs.gate.gate import Gate

__all__ = ["Gate"]
