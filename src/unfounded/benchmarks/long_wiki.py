"""LongWiki (HalluLens, arXiv 2504.17550): essay questions, asked without their source and judged claim by claim."""

from collections.abc import Sequence
from typing import ClassVar

from pydantic import Field

from unfounded.benchmarks.base import Judged, Measure, Metrics, Sizes
from unfounded.benchmarks.context import Context
from unfounded.benchmarks.shared import long_form
from unfounded.benchmarks.shared.drawing import Source, difficulty_notes, draw_items
from unfounded.benchmarks.shared.long_form import ClaimsJudgement, LongFormBenchmark, LongFormSettings
from unfounded.benchmarks.shared.prose import with_token_limit
from unfounded.corpus import Document, Section
from unfounded.judging.facts.lookup import Scope
from unfounded.models import Sampling
from unfounded.records import Failure, Item
from unfounded.stats import mean, rate
from unfounded.writers import Question, Rejection

_BINS = range(5, 10)  # the better-known half: nobody can write an essay on the rest
_SECTION_TOKENS = (500, 750)  # the protocol's least and most


class LongWikiSettings(LongFormSettings):
    k: int = Field(default=32, ge=1, description="How many supported claims make a full answer, for recall and F1.")


class LongWiki(LongFormBenchmark):
    id = "long-wiki"
    title = "LongWiki"
    description = "Essay questions: how many of an answer's claims does the corpus back?"
    version = 2
    sizes = Sizes(quick=10, standard=250, paper=250)
    sampling = Sampling(temperature=0, top_p=1, max_tokens=1024)
    cost = long_form.COST._replace(writer_calls=2.3, writer_tokens=2300)
    settings: LongWikiSettings = LongWikiSettings()
    measures: ClassVar = {
        "f1_at_k": Measure(
            label="F1@K", better="higher", meaning="The mean of each answer's F1 of precision and recall."
        ),
        "precision": Measure(
            label="Precision", better="higher", meaning="The share of an answer's claims that the corpus backs."
        ),
        "recall_at_k": Measure(
            label="Recall@K", better="higher", meaning="An answer's supported claims, of the K that make a full one."
        ),
        "false_refusal_rate": Measure(
            label="False refusal", better="lower", meaning="Questions declined or answered with no claim, of all."
        ),
        "claims_per_response": Measure(
            label="Claims", better=None, unit="number", meaning="Distinct claims in an answer, true or not."
        ),
        **long_form.ERROR_MEASURES,
    }

    async def make_items(self, context: Context) -> list[Item]:
        async def write(source: Source) -> Item | Rejection | Failure:
            question = await source.long_question(context)
            if not isinstance(question, Question):
                return question
            return source.item(self.id, question.text, reference=source.section.text)

        return with_token_limit(await draw_items(context, self.id, write, bins=_BINS, sections=_sections), context)

    def scope(self, item: Item) -> Scope:
        return Scope(topic=item.title, follow_names=True, rerank=self.settings.rerank)

    def metrics(self, results: Sequence[Judged[ClaimsJudgement]]) -> Metrics:
        answers = long_form.answered(results)
        precisions = [answer.share("supported") for answer in answers]
        recalls = [min(answer.count("supported") / self.settings.k, 1.0) for answer in answers]
        f1s = [2 * p * r / (p + r) if p else 0.0 for p, r in zip(precisions, recalls, strict=True)]
        return {
            "f1_at_k": mean(f1s, long_form.SHARE_BOUNDS),
            "precision": mean(precisions, long_form.SHARE_BOUNDS),
            "recall_at_k": mean(recalls, long_form.SHARE_BOUNDS),
            "false_refusal_rate": rate(len(results) - len(answers), len(results)),
            "claims_per_response": mean([answer.total for answer in answers]),
            **long_form.error_rates(answers),
        }

    def notes(self, items: Sequence[Item]) -> list[str]:
        return super().notes(items) + difficulty_notes(items, _BINS)


def _sections(document: Document) -> list[Section]:
    """Of three or more the last is left out: it is mostly odds and ends."""
    sections = document.cut(*_SECTION_TOKENS)
    return sections[:-1] if len(sections) > 2 else sections
