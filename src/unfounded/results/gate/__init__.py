"""`--fail-if`, `--baseline`, `--max-new`, `--min-judged` and `--min-rows`: whether a finished run may ship."""

from unfounded.results.gate.gate import Gate

__all__ = ["Gate"]
