"""What every detection method offers."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

from unfounded.errors import InputError
from unfounded.judging.verifier.tuning import Tuning
from unfounded.languages import Language
from unfounded.models import Model
from unfounded.records import CheckResult, Row


@dataclass(frozen=True)
class DetectorOptions:
    """The choices of `unfounded check`. A method refuses those that it cannot honour.

    Attributes:
        language: That of the rows. A detector is made for each language that turns up.
        judge: The chat model, if one was named.
        checkpoint: A hub id or folder, in place of the method's own model.
        threshold: The risk from which a response is flagged. None leaves it to the method.
        escalate: Whether the judge is to get only what a local model is unsure of.
        fast: Whether to use the base-size encoder in place of the large one.
        weights: What `tune` fitted.
    """

    language: Language
    judge: Model | None = None
    checkpoint: str | None = None
    threshold: float | None = None
    escalate: bool = False
    fast: bool = False
    weights: Tuning | None = None


def refuse_judge(options: DetectorOptions, method: str) -> None:
    if options.judge or options.escalate:
        raise InputError(f"The {method} method uses no judge. For --judge and --escalate, use --method llm.")


class Detector(ABC):
    """A method of `unfounded check`. It must be safe to share between threads and event loops.

    Attributes:
        concurrency: How many rows to keep in flight to use it fully.
        threshold: The risk from which it flags a response.
    """

    concurrency: int
    threshold: float

    @abstractmethod
    def __init__(self, options: DetectorOptions) -> None: ...

    @property
    @abstractmethod
    def signature(self) -> dict[str, Any]:
        """All that a verdict depends on, besides the row."""

    @abstractmethod
    async def check(self, row: Row) -> CheckResult:
        """Judge one row. A row that cannot be judged gives an `error` result, not an exception."""
