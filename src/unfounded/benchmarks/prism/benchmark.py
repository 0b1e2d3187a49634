"""The benchmark: its items, how they are asked and judged, and its figures."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, ClassVar

from pydantic import Field, ValidationError

from unfounded.benchmarks.base import (
    Benchmark,
    Breakdowns,
    Cost,
    Diagnosis,
    Measure,
    Metrics,
    Request,
    Settings,
    Sizes,
)
from unfounded.benchmarks.context import Context
from unfounded.benchmarks.prism import scores
from unfounded.benchmarks.prism.evaluators import TEMPLATES, Case, Mark, Marked, evaluate, spec_fault
from unfounded.benchmarks.prism.official import TASKS, read_official
from unfounded.benchmarks.prism.replies import after_reasoning
from unfounded.benchmarks.prism.scores import Results
from unfounded.benchmarks.prism.tasks import DIMENSIONS, LEVELS, Spec, dimension_of
from unfounded.models import Message, Sampling
from unfounded.records import Failure, Item

_OPEN_EVALUATORS = ("judge_claims", "judge_code")
_CLOSED_REASONING = Sampling(temperature=0.4, top_p=0.95)
_TOKENS_TO_REASON = 1024
_TOKENS_FOR_OFFICIAL_ITEMS = 4096  # some ask for a thousand words, or a whole program
_CUT_WHILE_REASONING = Failure(
    kind="truncated", message="The response reached the token limit before its final answer. Raise --max-tokens."
)


class PrismSettings(Settings):
    cot: bool = Field(default=False, description="Ask for reasoning before each answer, and judge only the answer.")
    levels: list[Annotated[int, Field(ge=LEVELS[0], le=LEVELS[-1])]] = Field(
        default=list(LEVELS), min_length=1, description="The levels of generated items, from 1 (easy) to 5."
    )


class Prism(Benchmark[Mark]):
    id = "prism"
    title = "PRISM"
    description = "Do its errors come from knowledge, reasoning or following instructions?"
    version = 2
    sizes = Sizes(quick=65, standard=1200, paper=9448)
    sampling = Sampling(temperature=0.8, top_p=0.8, max_tokens=256)
    cost = Cost(prompt_tokens=240, answer_tokens=60, judge_calls=0.5, judge_tokens=180, judge_reading=0.5)
    verdict_type = Mark
    uses_writer = False
    has_official_items = True
    settings: PrismSettings = PrismSettings()
    measures: ClassVar = {
        "h_score": Measure(
            label="H-Score", better="lower", unit="score", meaning="The unweighted mean of the four dimensions."
        ),
        **{
            f"h_{code.lower()}": Measure(
                label=name.capitalize(), better="lower", unit="score", meaning="100 less the mean score of its tasks."
            )
            for code, name in DIMENSIONS.items()
        },
        "h": Measure(label="H", better="lower", unit="score", meaning="100 less the score of a group of tasks."),
    }

    # Items

    async def make_items(self, context: Context) -> list[Item]:
        from unfounded.benchmarks.prism.generators import generate  # its packages of facts are slow to import

        return generate(context, self.settings.cot, self.settings.levels)

    def read_items(self, path: Path, context: Context) -> list[Item]:
        return read_official(path, context, self.settings.cot)

    def item_fault(self, item: Item) -> str | None:
        try:
            spec = Spec.of(item)
        except ValidationError as error:
            fault = error.errors()[0]
            return f"its details are not PRISM's ({'.'.join(map(str, fault['loc']))}: {fault['msg']})"
        if self.settings.cot and not spec.cot:
            return "its prompt was written without --cot, and a replay sends the prompt as it is"
        return spec_fault(spec, item.gold or [])

    # Responses

    def request(self, item: Item) -> Request:
        spec = Spec.of(item)
        is_closed_reasoning = dimension_of(spec.task) == "RE" and spec.evaluator not in _OPEN_EVALUATORS
        tokens = self.sampling.max_tokens if spec.wording == "generated" else _TOKENS_FOR_OFFICIAL_ITEMS
        sampling = _CLOSED_REASONING if is_closed_reasoning else self.sampling
        room = (tokens or 0) + spec.cot * _TOKENS_TO_REASON
        turns = [
            turn for asked, reply in spec.examples for turn in (Message("user", asked), Message("assistant", reply))
        ]
        return Request([*turns, Message("user", item.prompt)], replace(sampling, max_tokens=room))

    async def judge(self, item: Item, response: str, context: Context) -> Marked:
        spec = Spec.of(item)
        answer = after_reasoning(response, context.language) if spec.cot else response
        if answer is None and context.truncated:
            return _CUT_WHILE_REASONING
        reply = response if answer is None else answer
        return await evaluate(Case(item, spec, reply.strip(), context))

    def judge_signature(self, context: Context) -> Mapping[str, Any]:
        own_prompts = {"prism_prompts": context.language.prompt_hash(*TEMPLATES)} if context.judge.model else {}
        judge = context.judge.signature_of("grade", "refusal", "acceptance")
        return {**judge, **own_prompts, "claims": context.judge.detector.signature}

    # Figures

    def metrics(self, results: Results) -> Metrics:
        return scores.h_scores(results)

    def breakdowns(self, results: Results) -> Breakdowns:
        return scores.h_by_group(results)

    def diagnosis(self, results: Results) -> Diagnosis | None:
        return scores.diagnose(results)

    def notes(self, items: Sequence[Item]) -> list[str]:
        specs = [Spec.of(item) for item in items]
        tasks, wordings = {spec.task for spec in specs}, {spec.wording for spec in specs}
        notes = []
        if "generated" not in wordings and (present := len(tasks & TASKS.keys())) < len(TASKS):
            notes.append(f"The items cover {present} of PRISM's {len(TASKS)} tasks, so this is not the full score.")
        if "official question" in wordings:
            notes.append("PRISM's own prompts were not with its items, so our instructions and examples were used.")
        if any(spec.cot for spec in specs):
            notes.append("The subject was asked to reason first, and only its final answer was judged.")
        return notes

    def result_notes(self, results: Results) -> list[str]:
        judged = {dimension_of(result.item.details["task"]) for result in results}
        absent = [name for code, name in DIMENSIONS.items() if code not in judged]
        return [f"The H-Score is undefined, because no item was judged for: {', '.join(absent)}."] if absent else []
