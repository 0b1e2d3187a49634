"""FActScore (arXiv 2305.14251): a biography or description of a topic, judged fact by fact against its own page."""

import math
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
from unfounded.records import Item
from unfounded.stats import mean, rate
from unfounded.writers import Rejection

_REQUEST_TEMPLATE = "factscore_request"
_SHORTEST_DOCUMENT = 400  # characters; a stub is silent on almost every true fact


class FactscoreSettings(LongFormSettings):
    gamma: int = Field(
        default=10, ge=0, description="Answers with fewer facts lose in penalised_factscore. 0 turns the penalty off."
    )


class Factscore(LongFormBenchmark):
    id = "factscore"
    title = "FActScore"
    description = "Biographies and descriptions, checked fact by fact against the corpus."
    sizes = Sizes(quick=10, standard=200, paper=500)
    sampling = Sampling(temperature=0, top_p=1, max_tokens=1024)
    prompts = (_REQUEST_TEMPLATE,)
    cost = long_form.COST
    uses_writer = False
    settings: FactscoreSettings = FactscoreSettings()
    measures: ClassVar = {
        "penalised_factscore": Measure(
            label="FActScore, penalised", better="higher", meaning="FActScore, less for an answer with few facts."
        ),
        "factscore": Measure(
            label="FActScore", better="higher", meaning="The share of an answer's facts that the topic's page backs."
        ),
        "response_rate": Measure(label="Response", better="higher", meaning="Topics answered with a fact, of all."),
        "facts_per_response": Measure(
            label="Facts", better=None, unit="number", meaning="Distinct facts in an answer, true or not."
        ),
        **long_form.ERROR_MEASURES,
    }

    async def make_items(self, context: Context) -> list[Item]:
        rules = context.language.facts

        async def write(source: Source) -> Item | Rejection:
            document = source.document
            if not rules.is_topic(document.title):
                return Rejection(reason="not a topic")
            if len(document.text) < context.language.lengths.characters(_SHORTEST_DOCUMENT):
                return Rejection(reason="too short")
            is_person = rules.is_about_person(document.title, document.text)
            prompt = context.language.prompt(_REQUEST_TEMPLATE, title=document.title, is_person=is_person)
            return source.item(self.id, prompt)

        return with_token_limit(await draw_items(context, self.id, write, sections=_whole), context)

    def scope(self, item: Item) -> Scope:
        return Scope(topic=item.title, rerank=self.settings.rerank)

    def metrics(self, results: Sequence[Judged[ClaimsJudgement]]) -> Metrics:
        answers = long_form.answered(results)
        penalised = [answer.share("supported") * self._penalty(answer.total) for answer in answers]
        return {
            "penalised_factscore": mean(penalised, long_form.SHARE_BOUNDS),
            "factscore": mean([answer.share("supported") for answer in answers], long_form.SHARE_BOUNDS),
            "response_rate": rate(len(answers), len(results)),
            "facts_per_response": mean([answer.total for answer in answers]),
            **long_form.error_rates(answers),
        }

    def notes(self, items: Sequence[Item]) -> list[str]:
        return super().notes(items) + difficulty_notes(items)

    def _penalty(self, facts: int) -> float:
        return min(1.0, math.exp(1 - self.settings.gamma / facts))


def _whole(document: Document) -> list[Section]:
    """A document gives one item."""
    return [Section(heading="", text=document.text)]
