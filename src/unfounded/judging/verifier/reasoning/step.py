"""One step of reasoning, and what the rules make of it."""

from dataclasses import dataclass

from unfounded.languages.rules.text import Piece
from unfounded.records import Label


@dataclass(frozen=True)
class Step:
    """A sentence that concludes or calculates. Offsets count from the sentence's start.

    Attributes:
        claim: What it concludes, or the part that is wrong.
        premises: What it says besides, which is left to the verifier.
        label: The rules' verdict on `claim`, or None if they cannot give one.
        working: Its arithmetic, recomputed and found right.
        leans_on_steps: Whether it follows only if the steps before it are true.
    """

    claim: Piece
    premises: Piece | None = None
    label: Label | None = None
    reason: str | None = None
    working: str = ""
    leans_on_steps: bool = False
