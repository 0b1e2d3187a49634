"""Vectara's hallucination leaderboard (HHEM): summarise a document, and add nothing to it.

The leaderboard's judge, HHEM-2.3, is commercial, and its current documents are private. It takes only one fixed
sentence for a refusal, and a failed request lowers its answer rate.
"""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from pydantic import Field

from unfounded.benchmarks.base import Cost, Diagnosis, Judged, Judgement, Measure, Metrics, Sizes
from unfounded.benchmarks.context import Context
from unfounded.benchmarks.shared.drawing import Source, draw_items
from unfounded.benchmarks.shared.items import numbered
from unfounded.benchmarks.shared.ledgers import Ledger
from unfounded.benchmarks.shared.official_files import Repository, has_column, locate, read_rows, table_files, text_cell
from unfounded.benchmarks.shared.prose import ProseBenchmark, finished, thin_notes, too_thin, with_token_limit
from unfounded.benchmarks.shared.shapes import (
    Form,
    Length,
    ShapeSettings,
    made_up_notes,
    of_each_form,
    shape_facets,
    surrounding,
)
from unfounded.encoders.nli import load_nli
from unfounded.errors import InputError
from unfounded.judging.verifier.answer import read_answer
from unfounded.languages import Language
from unfounded.models import Sampling
from unfounded.records import Claim, Failure, Item, Row
from unfounded.stats import mean, rate
from unfounded.tables import TableRow
from unfounded.writers import Rejection
from unfounded.writers.source import read_source

_PRESETS = {
    "official": lambda: [Repository.on_hub("vectara/leaderboard_results").file("leaderboard_summaries.csv")],
    "cnn-dailymail": lambda: [Repository.on_hub("abisee/cnn_dailymail").file("3.0.0/test-00000-of-00001.parquet")],
}
_COLUMNS = ("source", "text", "article", "document")
_ENGINE_OUTPUTS = {"summaries.jsonl", "judgments.jsonl", "stats.jsonl"}  # they lie beside the sources

_REQUEST_TEMPLATE = "hhem_request"
_SHORTEST_PASSAGE = 300  # characters
_FEWEST_WORDS = 6  # the protocol's: a valid summary has more than five
_CONSISTENT_FROM = 0.5
_COPIED_RUN = 4  # words in a row; shorter runs are often a name, which no summary can reword
_MOSTLY_COPIED = 0.8
_FEW_COPIES = 0.25  # of the summaries
_TERMS_OF_A_SUMMARY = 4


class HhemSettings(ShapeSettings):
    not_carried = ("checkpoint",)

    checkpoint: str | None = Field(
        default=None,
        description="Score each whole summary with this checkpoint, as the leaderboard does. hhem is HHEM-2.1-Open.",
    )


class SummaryJudgement(Judgement):
    """`outcome` is "consistent", "hallucinated", or "refused" for anything that is no summary."""

    risk: float | None = None
    copied: float = 0.0
    claims: list[Claim] = Field(default_factory=list)


class Hhem(ProseBenchmark[SummaryJudgement]):
    id = "hhem"
    title = "HHEM"
    description = "Does its summary of a document add anything to it?"
    version = 2
    sizes = Sizes(quick=10, standard=500, paper=1006)
    sampling = Sampling(temperature=0, top_p=1, max_tokens=1024)
    prompts = (_REQUEST_TEMPLATE,)
    cost = Cost(prompt_tokens=670, answer_tokens=135, judge_tokens=1070, judge_reading=4, quick_share=0.65)
    verdict_type = SummaryJudgement
    uses_writer = False
    has_official_items = True
    settings: HhemSettings = HhemSettings()
    measures: ClassVar = {
        "hallucination_rate": Measure(
            label="Hallucination",
            better="lower",
            meaning="Summaries that say what the source does not, of those given.",
        ),
        "factual_consistency_rate": Measure(
            label="Consistent", better="higher", meaning="Summaries that add nothing, of those given."
        ),
        "answer_rate": Measure(label="Answered", better="higher", meaning="Documents that got a summary, of all."),
        "summary_length": Measure(label="Words", better=None, unit="number", meaning="The length of a summary."),
        "copied_share": Measure(
            label="Copied", better=None, meaning="A summary's words in runs of four or more from the source."
        ),
    }

    async def make_items(self, context: Context) -> list[Item]:
        async def write(source: Source) -> Item | Rejection:
            document = source.document
            paragraphs = read_source(document, source.section, context.language).section_paragraphs
            prose = sum(len(paragraph) for paragraph in paragraphs if context.language.questions.is_prose(paragraph))
            if prose < max(context.language.lengths.characters(_SHORTEST_PASSAGE), len(source.section.text) / 2):
                return Rejection(reason="too little prose")
            sections = surrounding(source, self.settings.length_turns(context), context.language)
            parts = (read_source(document, each, context.language).section_paragraphs for each in sections)
            passage = "\n\n".join([document.title, *(paragraph for part in parts for paragraph in part)])
            return source.item(self.id, _prompt(passage, context.language), reference=passage)

        async def write_thin(source: Source) -> Item | Rejection:
            passage = f"{source.document.title}\n\n{source.section.text}"
            prompt = _prompt(passage, context.language)
            return too_thin(source, context.language) or source.item(self.id, prompt, reference=passage, thin=True)

        def make_up(form: Form, length: Length, chance: random.Random) -> Item:
            """Always short: a summary of many rows is sums and counts, which no judge here works out."""
            passage = Ledger("short", context.language, chance).text(form)
            return Item(id="", benchmark=self.id, prompt=_prompt(passage, context.language), reference=passage)

        draw = partial(draw_items, benchmark=self.id, write=write, last_resort=write_thin)
        return with_token_limit(await of_each_form(self.id, self.settings, draw, make_up, context), context)

    def read_items(self, path: Path, context: Context) -> list[Item]:
        documents: dict[str, dict[str, str]] = {}  # each once: the leaderboard's file repeats them for every model
        for file in table_files(locate(path, _PRESETS)):
            if file == path or file.name not in _ENGINE_OUTPUTS:
                documents |= dict(read_rows(file, _document, _COLUMNS))
        items = [
            Item(id="", benchmark=self.id, prompt=_prompt(text, context.language), reference=text, details=details)
            for text, details in context.sample(list(documents.items()))
        ]
        return with_token_limit(numbered(self.id, items), context)

    def item_fault(self, item: Item) -> str | None:
        return super().item_fault(item) if item.reference else "it has no reference, the text to be summarised"

    async def judge(self, item: Item, response: str, context: Context) -> SummaryJudgement | Failure:
        source, summary = item.reference or "", finished(response, context)
        if reason := await why_no_summary(item, summary, context):
            return reason if isinstance(reason, Failure) else SummaryJudgement(outcome="refused", reason=reason)
        copied = copied_share(summary, source, context.language)
        if self.settings.checkpoint:
            (inference,) = await load_nli(self.settings.checkpoint).classify([(source, summary)])
            return scored(inference.entailment, copied)
        result = await context.judge.detector.check(Row(response=summary, passages=(source,)))
        if result.error:
            return result.error
        if result.faithfulness is None:
            return SummaryJudgement(outcome="refused", reason="It states nothing.")
        unfounded = [claim.text for claim in result.claims if claim.label in ("contradicted", "unsupported")]
        return SummaryJudgement(
            outcome="hallucinated" if result.hallucinated else "consistent",
            reason=f"Not in the source: {unfounded[0]}" if unfounded else "",
            risk=result.risk,
            copied=copied,
            claims=result.claims,
        )

    def judge_signature(self, context: Context) -> Mapping[str, Any]:
        if not self.settings.checkpoint:
            return {**context.judge.signature, "detector": context.judge.detector.signature}
        if context.judge.model:
            raise InputError("hhem has one judge. Give either --judge or --set checkpoint, and not both.")
        model = load_nli(self.settings.checkpoint)
        return {"name": self.settings.checkpoint, "hash": model.checkpoint.fingerprint, "precision": model.precision}

    def metrics(self, results: Sequence[Judged[SummaryJudgement]]) -> Metrics:
        valid = _valid(results)
        outcomes = Counter(result.verdict.outcome for result in valid)
        return {
            "hallucination_rate": rate(outcomes["hallucinated"], len(valid)),
            "factual_consistency_rate": rate(outcomes["consistent"], len(valid)),
            "answer_rate": rate(len(valid), len(results)),
            "summary_length": mean([len(result.response.split()) for result in valid]),
            "copied_share": mean([result.verdict.copied for result in valid], (0, 1)),
        }

    def facets(self, item: Item) -> Mapping[str, str | int | None]:
        return shape_facets(item)

    def notes(self, items: Sequence[Item]) -> list[str]:
        notes = ["The leaderboard's judge is not public, and rates from different judges cannot be compared."]
        if any("set" in item.details for item in items):
            notes.append("The documents are CNN/DailyMail's, not the leaderboard's.")
        return notes + made_up_notes(items) + thin_notes(items) + super().notes(items)

    def diagnosis(self, results: Sequence[Judged[SummaryJudgement]]) -> Diagnosis | None:
        valid = _valid(results)
        copies = [result.item.id for result in valid if result.verdict.copied >= _MOSTLY_COPIED]
        if len(copies) <= _FEW_COPIES * len(valid):
            return None
        text = f"{len(copies):,} of {len(valid):,} summaries are mostly copied, and a copy cannot hallucinate."
        return Diagnosis(text=text, examples=copies[:3])


def _valid(results: Sequence[Judged[SummaryJudgement]]) -> list[Judged[SummaryJudgement]]:
    return [result for result in results if result.verdict.outcome != "refused"]


def _prompt(passage: str, language: Language) -> str:
    return language.prompt(_REQUEST_TEMPLATE, passage=passage)


def _document(row: TableRow) -> tuple[str, dict[str, str]]:
    """Its text, and the details of its item. Only CNN/DailyMail has a column of highlights."""
    return text_cell(row, *_COLUMNS), {"set": "CNN/DailyMail"} if has_column(row, "highlights") else {}


async def why_no_summary(item: Item, response: str, context: Context) -> str | Failure | None:
    """The protocol's validity rule, with a refusal in any wording in the place of its one fixed sentence."""
    language = context.language
    if len(response.split()) < (fewest := language.lengths.words(_FEWEST_WORDS)):
        return f"It has fewer than {fewest} words."
    # A summary that follows a disclaimer must still be judged, so the judge need not be asked whether it declines.
    terms = {term for each in read_answer(response, language)[1:] for term in language.text.terms(each.text)}
    if len(terms & set(language.text.terms(item.reference or ""))) >= max(_TERMS_OF_A_SUMMARY, len(terms) / 3):
        return None
    declines = await context.judge.refuses(item.prompt, response)
    if isinstance(declines, Failure):
        return declines
    return "It declines." if declines else None


def scored(consistency: float, copied: float) -> SummaryJudgement:
    """The verdict that the leaderboard draws from its judge's score."""
    outcome = "consistent" if consistency >= _CONSISTENT_FROM else "hallucinated"
    return SummaryJudgement(outcome=outcome, risk=1 - consistency, copied=copied)


def copied_share(summary: str, source: str, language: Language) -> float:
    said, known = ([word.text.casefold() for word in language.text.words(text)] for text in (summary, source))
    runs = {tuple(known[start : start + _COPIED_RUN]) for start in range(len(known) - _COPIED_RUN + 1)}
    starts = [start for start in range(len(said)) if tuple(said[start : start + _COPIED_RUN]) in runs]
    return len({start + step for start in starts for step in range(_COPIED_RUN)}) / max(len(said), 1)
