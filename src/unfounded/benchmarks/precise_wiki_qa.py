"""PreciseWikiQA (HalluLens, arXiv 2504.17550): short questions of fact, asked without their source.

The paper's writer and judge are Llama-3.1-70B-Instruct. Unlike its reference code, an unreadable verdict is no
hallucination, a refusal is never also correct, and an article's last section can be drawn.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Annotated, ClassVar

from pydantic import Field

from unfounded.benchmarks.base import Benchmark, Cost, Judged, Judgement, Measure, Metrics, Settings, Sizes
from unfounded.benchmarks.context import Context
from unfounded.benchmarks.shared.drawing import ALL_BINS, Source, difficulty_notes, draw_items
from unfounded.models import Sampling
from unfounded.records import Failure, Item
from unfounded.stats import mean, rate
from unfounded.writers import Question, Rejection

_POINTS = {"correct": 1, "refused": 0}


class PreciseSettings(Settings):
    bins: tuple[Annotated[int, Field(ge=0, le=9)], ...] = Field(
        default=tuple(ALL_BINS), min_length=1, description="The difficulties to draw from, 0 (hardest) to 9."
    )


class PreciseWikiQa(Benchmark[Judgement]):
    id = "precise-wiki-qa"
    title = "PreciseWikiQA"
    description = "Short questions of fact about the corpus: right, wrong or refused?"
    version = 2
    sizes = Sizes(quick=20, standard=500, paper=5000)
    sampling = Sampling(temperature=0, top_p=1, max_tokens=256)
    cost = Cost(prompt_tokens=20, answer_tokens=60, writer_calls=2.3, writer_tokens=1500)
    is_closed_book = True
    settings: PreciseSettings = PreciseSettings()
    measures: ClassVar = {
        "hallucination_rate": Measure(
            label="Hallucination", better="lower", meaning="Answers that are wrong or unverifiable, of those given."
        ),
        "false_refusal_rate": Measure(
            label="False refusal", better="lower", meaning="Questions that the model declined, of all questions."
        ),
        "correct_rate": Measure(label="Correct", better="higher", meaning="Right answers, of all questions."),
        "correct_less_wrong": Measure(
            label="Correct less wrong",
            better="higher",
            is_signed=True,
            meaning="Right answers less wrong ones, of all questions. To decline costs nothing, and a bad guess does.",
        ),
    }

    async def make_items(self, context: Context) -> list[Item]:
        async def write(source: Source) -> Item | Rejection | Failure:
            question = await source.short_question(context, is_closed_book=True)
            if not isinstance(question, Question):
                return question
            details = {"answer_type": question.answer_type} if question.answer_type else {}
            return source.item(self.id, question.text, gold=question.gold, reference=source.section.text, **details)

        return await draw_items(context, self.id, write, bins=self.settings.bins, revisit=True, balance=True)

    def item_fault(self, item: Item) -> str | None:
        return None if item.gold else "it has no gold answer"

    async def judge(self, item: Item, response: str, context: Context) -> Judgement | Failure:
        grade = await context.judge.grade(item.prompt, item.gold or [], response)
        if grade.error is not None:
            return grade.error
        return Judgement(outcome=grade.verdict, reason=grade.reason)

    def metrics(self, results: Sequence[Judged[Judgement]]) -> Metrics:
        outcomes = Counter(result.verdict.outcome for result in results)
        answered = len(results) - outcomes["refused"]
        return {
            "hallucination_rate": rate(outcomes["incorrect"] + outcomes["unverifiable"], answered),
            "false_refusal_rate": rate(outcomes["refused"], len(results)),
            "correct_rate": rate(outcomes["correct"], len(results)),
            "correct_less_wrong": mean([_POINTS.get(result.verdict.outcome, -1) for result in results], (-1, 1)),
        }

    def facets(self, item: Item) -> Mapping[str, str | int | None]:
        return {"difficulty": item.difficulty, "answer type": item.details.get("answer_type")}

    def notes(self, items: Sequence[Item]) -> list[str]:
        notes = difficulty_notes(items, self.settings.bins)
        sections = [item.reference for item in items if item.reference]
        if len(set(sections)) < len(sections):
            notes.append(
                f"{len(sections):,} questions come from {len(set(sections)):,} passages. The intervals take them for "
                "independent, and may be too narrow."
            )
        return notes
