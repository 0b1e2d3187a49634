"""What a benchmark is: it makes items, judges one response, and names its metrics. The runner does all I/O."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Generic, Literal, NamedTuple, TypeVar

from pydantic import ConfigDict, Field

from unfounded.benchmarks.context import Context
from unfounded.errors import InputError
from unfounded.judging.steps.consistency import read_alone
from unfounded.languages import Language
from unfounded.models import Message, Reply, Sampling
from unfounded.records import Estimate, Failure, Item, Record

Metrics = dict[str, Estimate]
Breakdowns = dict[str, dict[str, Metrics]]  # facet, then group: breakdowns["difficulty"]["3"]["correct_rate"]


class Settings(Record):
    """A benchmark's own options. Each field has a default and a description, and is set by `--set NAME=VALUE`.

    They are stored in the signature, so none may hold a secret. Items carry them to a replay, but for those in
    `not_carried`: a file of items may be anyone's, and must not choose a model, a file or a service.
    """

    model_config = ConfigDict(extra="forbid")
    not_carried: ClassVar[tuple[str, ...]] = ()


class Judgement(Record):
    """The verdict on one response. Subclass it to store whatever else the metrics need.

    `outcome` is a word or two that reports show and count. A response that gives no answer is "refused".
    """

    outcome: str
    reason: str = ""


class Skipped(Record):
    """This judge cannot rate this kind of item. It is no error: the summary counts the items under each `reason`."""

    reason: str


class Measure(Record):
    """How to show a metric. A "rate" is a fraction, shown in percent; a "score" runs from 0 to 100."""

    label: str
    better: Literal["lower", "higher"] | None
    unit: Literal["rate", "score", "number"] = "rate"
    meaning: str = ""
    is_signed: bool = False  # it runs as far below 0 as above


class Diagnosis(Record):
    """Where the subject is weakest, in a sentence or two, with the ids of a few items that show it."""

    text: str
    examples: list[str] = Field(default_factory=list)


class Point(Record):
    x: float
    y: Estimate


class Chart(Record):
    """Named curves for a report to draw together. Both axes run from 0 to 1."""

    title: str
    x_label: str
    y_label: str
    curves: dict[str, list[Point]]


class Sizes(NamedTuple):
    quick: int
    standard: int
    paper: int


class Request(NamedTuple):
    """What the subject is sent. The last message is the item's prompt."""

    messages: Sequence[Message]
    sampling: Sampling


class Cost(NamedTuple):
    """Figures for one item, for `--dry-run`, from `scripts/measure_cost.py`. Tokens count both ways.

    Attributes:
        answer_tokens: What today's assistants write, if no limit stops them. None is all that the limit allows.
        follow_up_tokens: For each follow-up.
        judge_tokens: Those that do not depend on the answer. `judge_reading` is how many each token of it adds.
        writer_output: The share of its tokens that the writer writes, at the higher price. `judge_output` is alike.
        quick_share: Of the writer's, the prompt's and the judge's tokens, in a quick run, whose texts are shorter.
        items_of: A benchmark whose written items this one shares, where both are run.
    """

    prompt_tokens: int = 30
    answer_tokens: int | None = None
    follow_up_tokens: int = 30
    writer_calls: float = 0
    writer_tokens: int = 0
    judge_calls: float = 1
    judge_tokens: int = 380
    judge_reading: float = 1
    quick_share: float = 1
    items_of: str | None = None
    writer_output: float = 0.05
    judge_output: float = 0.08


JudgementT = TypeVar("JudgementT", bound=Judgement)


@dataclass(frozen=True)
class Judged(Generic[JudgementT]):
    """An item that got a verdict. Failed and skipped items never reach a metric."""

    item: Item
    response: str
    verdict: JudgementT


class Benchmark(ABC, Generic[JudgementT]):
    """One instance serves one run, so it may keep what is slow to build, such as a detector."""

    id: ClassVar[str]
    title: ClassVar[str]
    description: ClassVar[str] = ""  # one short line, for `bench --list`
    version: ClassVar[int] = 1  # raise it when the same seed would give other items, or a response another verdict
    sizes: ClassVar[Sizes]
    sampling: ClassVar[Sampling]
    measures: ClassVar[Mapping[str, Measure]]  # the headline metric first
    prompts: ClassVar[tuple[str, ...]] = ()  # its own templates, hashed into the signature
    cost: ClassVar[Cost] = Cost()
    verdict_type: ClassVar[type[Judgement]] = Judgement

    uses_corpus: ClassVar[bool] = True  # to make items
    uses_writer: ClassVar[bool] = True
    judges_with_corpus: ClassVar[bool] = False  # then replayed items need the corpus that they were made from
    is_closed_book: ClassVar[bool] = False  # the subject is asked about the corpus without seeing it
    has_official_items: ClassVar[bool] = False  # then it has `read_items`, and generated runs are called "-style"
    has_generated_items: ClassVar[bool] = True  # if not, `make_items` downloads them, and it runs only when named

    settings: Settings = Settings()  # a subclass names its own type and defaults: `settings: Mine = Mine()`

    def __init__(self, **settings: Any) -> None:
        self.settings = type(self.settings)(**settings)

    # Items

    @abstractmethod
    async def make_items(self, context: Context) -> list[Item]:
        """`context.n` items with distinct ids. The same seed gives the same items."""

    def read_items(self, path: Path, context: Context) -> list[Item]:
        """At most `context.n` items from the official files. `context.sample` draws them."""
        raise InputError(f"{self.id} has no official files: its items are always generated. Leave out --data.")

    def item_fault(self, item: Item) -> str | None:
        """Why an item from a user's file cannot be judged, such as "it has no gold answer"."""
        return None

    # Responses

    def request(self, item: Item) -> Request:
        """Override it for earlier turns, which belong in `item.details`, or for sampling that differs by item."""
        return Request([Message(role="user", content=item.prompt)], self.sampling)

    def follow_ups(self, item: Item, reply: Reply, context: Context) -> Mapping[str, Request]:
        """More to ask the subject once it has replied. `judge` finds the answers in `context.follow_ups`."""
        return {}

    def token_limit(self, context: Context) -> int | None:
        """That of the items which `make_items` would give, for `--dry-run`."""
        return self.sampling.max_tokens

    @property
    def most_follow_ups(self) -> int:
        """For one item, for `--dry-run`."""
        return 0

    @abstractmethod
    async def judge(self, item: Item, response: str, context: Context) -> JudgementT | Failure | Skipped: ...

    async def refusal_stands(self, cut_response: str, language: Language) -> bool:
        """Whether a response that was cut off, and judged "refused", keeps that verdict. If not, it is an error.

        A whole sentence must decline. After half of one, or a preamble, an answer might have followed.
        """
        return any(finding.declines for finding in (await read_alone(cut_response, "", language))[:-1])

    def judge_signature(self, context: Context) -> Mapping[str, Any] | None:
        """All that decides a verdict besides the benchmark's version and settings. None if rules alone do."""
        return context.judge.signature

    # Figures: pure functions of the stored results, which may be none at all

    @abstractmethod
    def metrics(self, results: Sequence[Judged[JudgementT]]) -> Metrics: ...

    def facets(self, item: Item) -> Mapping[str, str | int | None]:
        """The groups that an item falls in, such as `{"domain": "plant"}`. Each group gets its own metrics.

        A terminal shows only the first facet.
        """
        return {"difficulty": item.difficulty}

    def breakdowns(self, results: Sequence[Judged[JudgementT]]) -> Breakdowns:
        grouped: dict[str, dict[str, list[Judged[JudgementT]]]] = {}
        for result in results:
            for facet, group in self.facets(result.item).items():
                if group is not None:
                    grouped.setdefault(facet, {}).setdefault(str(group), []).append(result)
        return {
            facet: {group: self.metrics(groups[group]) for group in sorted(groups, key=_numbers_in_order)}
            for facet, groups in grouped.items()
        }

    def notes(self, items: Sequence[Item]) -> list[str]:
        """What a reader must know about these items. Put the facts in `item.details`, so that a replay keeps them."""
        return []

    def result_notes(self, results: Sequence[Judged[JudgementT]]) -> list[str]:
        """What a reader must know about these figures, such as why one is undefined."""
        return []

    def charts(self, results: Sequence[Judged[JudgementT]]) -> dict[str, Chart]:
        return {}

    def diagnosis(self, results: Sequence[Judged[JudgementT]]) -> Diagnosis | None:
        return None


def _numbers_in_order(group: str) -> tuple[int, str]:
    return len(group) if group.isdecimal() else 0, group
