"""The records in a run's summary, results and last gate. Later releases add fields, and never drop one."""

from typing import Any, Literal

from pydantic import Field

from unfounded.benchmarks.base import Breakdowns, Chart, Diagnosis, Measure, Metrics
from unfounded.records import Estimate, Failure, Item, Record

FORMAT = 1

ItemSource = Literal["generated", "official", "own"]
RunKind = Literal["bench", "check", "rag"]


class Result(Item):
    """An item and what became of it. With no verdict, error or reason to skip, it is still waiting for a call.

    For a user's own row, `prompt` is the question, if any, and `passages` is the source.
    """

    passages: list[str] | None = None
    response: str | None = None
    truncated: bool = False
    input_tokens: int | None = None
    output_tokens: int | None = None
    verdict: dict[str, Any] | None = None
    error: Failure | None = None
    skipped: str | None = None

    @property
    def outcome(self) -> str:
        if self.verdict is not None:
            return str(self.verdict.get("outcome"))
        return "error" if self.error else "skipped" if self.skipped else "pending"


class Audit(Record):
    """What the user's labels of a random sample say of the judge. `corrected` has the names of the raw metrics."""

    labels: int
    skipped: int = 0  # rows of the sample that were passed over
    corrected: Metrics
    labels_alone: Metrics = Field(default_factory=dict)
    precision: Estimate
    recall: Estimate


class BenchmarkSummary(Record):
    """`total` is `judged + errors + pending` and the skipped. The metrics rest on the judged items alone."""

    title: str
    description: str = ""
    items: ItemSource
    is_supplied: bool = False  # the user wrote or put together the file of items, which `items` calls generated
    signature: dict[str, Any]
    total: int
    judged: int
    errors: int
    pending: int = 0
    skipped: dict[str, int] = Field(default_factory=dict)
    truncated: int = 0
    metrics: Metrics
    outcomes: dict[str, int] = Field(default_factory=dict)
    error_kinds: dict[str, int] = Field(default_factory=dict)
    tokens: dict[str, int] = Field(default_factory=dict)
    cost: float | None = None  # of those tokens, at --price
    breakdowns: Breakdowns = Field(default_factory=dict)
    charts: dict[str, Chart] = Field(default_factory=dict)
    measures: dict[str, Measure] = Field(default_factory=dict)
    notes: list[str] = Field(default_factory=list)
    diagnosis: Diagnosis | None = None
    audit: Audit | None = None


class RunSummary(Record):
    """One subject's figures. `complete` is false if any item has an error or is pending, or a row is unmatched.

    A run over a user's file has the file's name as its subject, and one entry in `benchmarks`, named as its `kind`.
    """

    format: int = FORMAT
    kind: RunKind = "bench"
    subject: str
    complete: bool
    unmatched: int = 0  # rows of --responses that belong to no item
    benchmarks: dict[str, BenchmarkSummary]


class Check(Record):
    """One thing that a gate asked of one benchmark. `details` quotes the rows that bear on it.

    A report may show only the first few of them, unless it `is_listing`.
    """

    subject: str
    benchmark: str
    name: str
    passed: bool
    message: str
    details: list[str] = Field(default_factory=list)
    is_listing: bool = False


class GateResult(Record):
    """What the last gate on a run found."""

    format: int = FORMAT
    checks: list[Check]
