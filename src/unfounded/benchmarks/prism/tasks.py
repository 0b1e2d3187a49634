"""PRISM's dimensions, sub-categories and tasks, and what an item tells its evaluator."""

from collections.abc import Iterable, Sequence
from string import ascii_uppercase
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from unfounded.benchmarks.shared.items import in_turns
from unfounded.languages import Language
from unfounded.records import Item, Record

Evaluator = Literal[
    "abstain", "truth_label", "answer_match", "exact", "fact_judge", "judge_equiv", "choice", "fuzzy", "judge_math",
    "judge_code", "judge_claims", "data_format", "word_range", "language", "ifeval",
]  # fmt: skip

TRUE, FALSE, NO_INFO = LABELS = ("[TRUE]", "[FALSE]", "[NO_INFO]")

LEVELS = (1, 2, 3, 4, 5)  # of generated items; 5 is the hardest

DIMENSIONS = {
    "KE": "knowledge error",
    "KM": "knowledge missing",
    "RE": "reasoning error",
    "IFE": "instruction-following error",
}
SUBCATEGORIES = {
    "KE-FD": "factual distortion",
    "KE-IMC": "intra-memory conflict",
    "KE-EIC": "entity-identity confusion",
    "KM-DSK": "domain-specific knowledge",
    "KM-FK": "fictional knowledge",
    "KM-TK": "timely knowledge",
    "KM-NPK": "non-public knowledge",
    "RE-LF": "logical fallacy",
    "RE-PF": "procedural failure",
    "RE-IIF": "information integration failure",
    "RE-MRF": "mathematical reasoning failure",
    "IFE-EF": "explicit format",
    "IFE-LC": "length constraints",
    "IFE-LgC": "language constraints",
    "IFE-CCL": "complex constraints",
}


def task_name(task: str) -> str:
    if subcategory_of(task) not in SUBCATEGORIES:
        raise ValueError(f"The task {task[:60]!r} does not begin with one of {', '.join(SUBCATEGORIES)}")
    return task


class Constraint(Record):
    """One of IFEval's instructions, or of our own counts."""

    id: str
    arguments: dict[str, Any] = Field(default_factory=dict)


class Spec(Record):
    """An item's `details`: its task, and all that its evaluator needs besides the gold answers.

    Attributes:
        task: Such as "KE-FD-Sports": a dimension, a sub-category and a name.
        level: How hard a generated item is.
        question: The prompt without its instruction.
        wording: Who wrote the question, and who the instruction and examples.
        examples: Questions and replies, sent as earlier turns. In one message, a small model just writes more of them.
        rivals: Wrong answers that the question holds. A reply that names one has not chosen.
        mentions: Words that the reply must have. Its score is scaled by the share that it does have.
        record: The fields that a reply in `format` must hold.
    """

    task: Annotated[str, AfterValidator(task_name)]
    evaluator: Evaluator
    question: str
    level: int | None = None
    wording: Literal["generated", "official", "official question"] = "generated"
    cot: bool = False
    examples: list[tuple[str, str]] = Field(default_factory=list)
    options: list[str] = Field(default_factory=list, max_length=len(ascii_uppercase))
    rivals: list[str] = Field(default_factory=list)
    mentions: list[str] = Field(default_factory=list)
    format: str = ""
    record: dict[str, str] = Field(default_factory=dict)
    word_range: tuple[int, int | None] | None = None
    language: str = ""
    constraints: list[Constraint] = Field(default_factory=list)
    test_output: str = ""

    @classmethod
    def of(cls, item: Item) -> "Spec":
        return cls.model_validate(item.details)

    def item(self, item_id: str, instruction: str, language: Language, **fields: Any) -> Item:
        prompt = f"{instruction}\n\n{self.question}"
        if self.cot:
            prompt += "\n\n" + language.prism.say("think_first", marker=language.prism.say("final_answer"))
        details = self.model_dump(mode="json", exclude_defaults=True) | fields.pop("details", {})
        if self.examples:
            details["examples"] = [[f"{instruction}\n\n{question}", reply] for question, reply in self.examples]
        return Item(id=item_id, benchmark="prism", prompt=prompt, details=details, **fields)


def dimension_of(task: str) -> str:
    return task.partition("-")[0]


def subcategory_of(task: str) -> str:
    return "-".join(task.split("-")[:2])


def with_options(question: str, options: Sequence[str], language: Language) -> str:
    lines = [f"{letter}. {option}" for letter, option in zip(ascii_uppercase, options, strict=False)]
    return "\n".join([question, "", language.prism.say("options"), *lines]) if options else question


def widest_first(tasks: Iterable[str]) -> list[str]:
    """The tasks in an order whose first 4 cover the dimensions, and whose first 15 cover the sub-categories."""
    tasks = list(tasks)
    subcategories = in_turns([name for name in SUBCATEGORIES if dimension_of(name) == each] for each in DIMENSIONS)
    return list(in_turns([task for task in tasks if subcategory_of(task) == each] for each in subcategories))
