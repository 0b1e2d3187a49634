"""Reasoning in a response: conclusions, arithmetic and chains of comparison."""

from unfounded.judging.verifier.reasoning.reading import read_steps
from unfounded.judging.verifier.reasoning.review import mark_steps, review_steps
from unfounded.judging.verifier.reasoning.step import Step

__all__ = ["Step", "mark_steps", "read_steps", "review_steps"]
