"""`--fail-if`, `--baseline`, `--min-judged` and `--min-rows`: whether a finished run may ship."""

from unfounded.runs.gate.gate import Gate

__all__ = ["Gate"]
