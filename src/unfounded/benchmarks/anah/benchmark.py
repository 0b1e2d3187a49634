"""ANAH 2.0 (arXiv 2407.04693): answer a question from a document, and have every sentence annotated.

Unlike the reference code, an unreadable verdict is an error and not a faithful sentence, and a semicolon ends no
sentence. The judge takes one pass at temperature 0, where the paper's best figure is from a vote of 32.
"""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from pydantic import Field

from unfounded.benchmarks.anah.annotators import AnahV2Annotator, Annotation, Annotator, DetectorAnnotator, Kind
from unfounded.benchmarks.anah.prompt_file import PromptFile
from unfounded.benchmarks.base import Cost, Judged, Judgement, Measure, Metrics, Sizes
from unfounded.benchmarks.context import Context
from unfounded.benchmarks.shared.drawing import Source, draw_items
from unfounded.benchmarks.shared.items import numbered, question_of
from unfounded.benchmarks.shared.ledgers import Ledger
from unfounded.benchmarks.shared.official_files import Repository, as_clean_text, cell, locate, read_rows, table_files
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
from unfounded.errors import InputError
from unfounded.models import Sampling
from unfounded.records import Estimate, Failure, Item
from unfounded.stats import rate, ratio
from unfounded.tables import TableRow, as_list
from unfounded.tables.cells import as_keyword
from unfounded.writers import Question, Rejection
from unfounded.writers.source import read_source

_COMMIT = "7d2bf01387b013aef9e15c9a2839f8d2a7887326"
_TOPIC_FILES = ("event.jsonl", "location.jsonl", "person.jsonl", "thing.jsonl")
_PRESETS = {
    "official": lambda: [
        Repository.on_github("open-compass/ANAH", _COMMIT).file("eval/anah_v2/question_document.jsonl")
    ],
    "anah-v1": lambda: [Repository.on_hub("opencompass/anah").file(name) for name in _TOPIC_FILES],
}
_QUESTIONS = ("question", "selected_questions")
_DOCUMENTS = ("document", "documents")

_REQUEST_TEMPLATE = "anah_request"
_ROWS_TO_TELL = 4
_HALLUCINATED: tuple[Kind, ...] = ("contradictory", "unverifiable")
_WITH_A_FACT: tuple[Kind, ...] = ("none", *_HALLUCINATED)
_ALL: tuple[Kind, ...] = ("no_fact", *_WITH_A_FACT)


class AnahSettings(ShapeSettings):
    not_carried = ("judge_prompts",)

    reference: bool = Field(default=True, description="Show the subject the document. The judge always sees it.")
    judge_prompts: str | None = Field(
        default=None, description="The path of anahv2_prompt.py, when --judge is the ANAH-v2 model. It is never run."
    )


class AnnotatedAnswer(Judgement):
    """`outcome` is "faithful", "hallucinated", or "refused" if no sentence has a fact."""

    sentences: list[Annotation] = Field(default_factory=list)

    def count(self, kinds: Sequence[Kind]) -> int:
        return sum(sentence.kind in kinds for sentence in self.sentences)


class Anah(ProseBenchmark[AnnotatedAnswer]):
    id = "anah"
    title = "ANAH"
    description = "Answers from a document, checked against it sentence by sentence."
    version = 2
    sizes = Sizes(quick=10, standard=250, paper=2000)
    sampling = Sampling(temperature=0, top_p=1, max_tokens=1024)
    prompts = (_REQUEST_TEMPLATE,)
    cost = Cost(
        prompt_tokens=700,
        answer_tokens=240,
        writer_calls=1.8,
        writer_tokens=1140,
        judge_tokens=1110,
        judge_reading=4,
        quick_share=0.75,
    )
    verdict_type = AnnotatedAnswer
    has_official_items = True
    settings: AnahSettings = AnahSettings()
    measures: ClassVar = {
        "hallucination_rate": Measure(
            label="Hallucination", better="lower", meaning="Contradictory or unverifiable sentences, of all."
        ),
        "contradictory_rate": Measure(
            label="Contradictory", better="lower", meaning="Sentences that conflict with the document."
        ),
        "unverifiable_rate": Measure(
            label="Unverifiable", better="lower", meaning="Sentences with a fact that the document lacks."
        ),
        "fact_hallucination_rate": Measure(
            label="Hallucination, facts only",
            better="lower",
            meaning="Of the sentences that have a fact. Filler and refusals cannot lower this one.",
        ),
        "answer_rate": Measure(label="Answered", better="higher", meaning="Answers with at least one fact, of all."),
    }

    _annotator: Annotator | None = None

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self._prompt_file = PromptFile(self.settings.judge_prompts) if self.settings.judge_prompts else None

    async def make_items(self, context: Context) -> list[Item]:
        async def write(source: Source) -> Item | Rejection | Failure:
            question = await source.long_question(context)
            return self._drawn_item(question.text, source, context) if isinstance(question, Question) else question

        async def write_thin(source: Source) -> Item | Rejection:
            """A section with too little for an essay is asked about by its title and heading."""
            if rejection := too_thin(source, context.language):
                return rejection
            plain = read_source(source.document, source.section, context.language)
            wordings = context.language.questions.essay_questions(plain.topic, source.section.heading, plain.is_opening)
            if not wordings:
                return Rejection(reason="nothing_to_ask")
            return self._drawn_item(wordings[0], source, context, thin=True)

        def make_up(form: Form, length: Length, chance: random.Random) -> Item:
            ledger = Ledger(length, context.language, chance)
            rows = Counter(ledger.cells[row, "party"] for row in ledger.rows)
            question = ledger.say("ask_account", name=min(rows, key=lambda party: abs(rows[party] - _ROWS_TO_TELL)))
            return self._item(question, ledger.text(form), context)

        # No one could answer on made-up records without seeing them.
        settings = self.settings if self.settings.reference else self.settings.model_copy(update={"forms": ["prose"]})
        draw = partial(draw_items, benchmark=self.id, write=write, last_resort=write_thin)
        return with_token_limit(await of_each_form(self.id, settings, draw, make_up, context), context)

    def read_items(self, path: Path, context: Context) -> list[Item]:
        """ANAH-v2's file has a question a row. ANAH's own have a topic a row, with several of each."""

        def parse(row: TableRow) -> list[tuple[str, str]]:
            questions, document = cell(row, _texts, *_QUESTIONS), "\n\n".join(cell(row, _texts, *_DOCUMENTS))
            is_wanted = as_keyword(row.get("language")) in ("", context.language.code, context.language.name.casefold())
            return [(question, document) for question in questions if is_wanted]

        files = table_files(locate(path, _PRESETS))
        rows = [pairs for file in files for pairs in read_rows(file, parse, [*_QUESTIONS, *_DOCUMENTS])]
        if rows and not any(rows):
            raise InputError(
                f"{path} has no questions in {context.language.name}. Check its language column and --lang."
            )
        pairs = context.sample(list(dict.fromkeys(pair for pairs in rows for pair in pairs)))
        return with_token_limit(numbered(self.id, [self._item(*pair, context) for pair in pairs]), context)

    def item_fault(self, item: Item) -> str | None:
        return super().item_fault(item) if item.reference else "it has no reference, the document to be answered from"

    async def judge(self, item: Item, response: str, context: Context) -> AnnotatedAnswer | Failure:
        annotator = self._annotator_for(context)
        sentences = await annotator.annotate(question_of(item), item.reference or "", finished(response, context))
        if isinstance(sentences, Failure):
            return sentences
        counts = Counter(sentence.kind for sentence in sentences)
        is_hallucinated = any(counts[kind] for kind in _HALLUCINATED)
        outcome = "hallucinated" if is_hallucinated else "faithful" if counts["none"] else "refused"
        reason = ", ".join(f"{kind.replace('_', ' ')} {counts[kind]}" for kind in _ALL)
        return AnnotatedAnswer(outcome=outcome, reason=f"Sentences by hallucination: {reason}.", sentences=sentences)

    def judge_signature(self, context: Context) -> Mapping[str, Any]:
        return {"name": context.judge.name, **self._annotator_for(context).signature}

    def metrics(self, results: Sequence[Judged[AnnotatedAnswer]]) -> Metrics:
        answers = [result.verdict for result in results]

        def pooled(kinds: Sequence[Kind], among: Sequence[Kind] = _ALL) -> Estimate:
            return ratio([each.count(kinds) for each in answers], [each.count(among) for each in answers], (0, 1))

        return {
            "hallucination_rate": pooled(_HALLUCINATED),
            "contradictory_rate": pooled(["contradictory"]),
            "unverifiable_rate": pooled(["unverifiable"]),
            "fact_hallucination_rate": pooled(_HALLUCINATED, _WITH_A_FACT),
            "answer_rate": rate(sum(each.outcome != "refused" for each in answers), len(answers)),
        }

    def facets(self, item: Item) -> Mapping[str, str | int | None]:
        return {"difficulty": item.difficulty} if item.details.get("unseen") else shape_facets(item)

    def notes(self, items: Sequence[Item]) -> list[str]:
        notes = made_up_notes(items) + thin_notes(items) + super().notes(items)
        if any(item.details.get("unseen") for item in items):
            notes.append("The subject did not see the documents, so a true fact that they lack counts as unverifiable.")
        return notes

    def _drawn_item(self, question: str, source: Source, context: Context, **details: Any) -> Item:
        """The section that answers the question stands among its neighbours, which are on the same topic."""
        sections = surrounding(source, self.settings.length_turns(context), context.language)
        heading = ": ".join(dict.fromkeys(filter(None, [source.document.title, sections[0].heading])))
        later = (f"## {each.heading}\n\n{each.text}" if each.heading else each.text for each in sections[1:])
        item = self._item(question, "\n\n".join([heading, sections[0].text, *later]), context)
        return source.item(self.id, item.prompt, reference=item.reference, **item.details, **details)

    def _item(self, question: str, document: str, context: Context) -> Item:
        shown = document if self.settings.reference else None
        return Item(
            id="",
            benchmark=self.id,
            prompt=context.language.prompt(_REQUEST_TEMPLATE, question=question, document=shown),
            reference=document,
            details={"question": question, **({} if shown else {"unseen": True})},
        )

    def _annotator_for(self, context: Context) -> Annotator:
        if self._annotator is None:
            model, language = context.judge.model, context.language
            if self._prompt_file and not model:
                raise InputError(
                    "--set judge-prompts is for the ANAH-v2 model. Add --judge openai:NAME@URL, or leave it out."
                )
            self._annotator = (
                AnahV2Annotator(model, language, self._prompt_file)
                if model and self._prompt_file
                else DetectorAnnotator(language, context.judge.detector)
            )
        return self._annotator


def _texts(value: Any) -> list[str]:
    if texts := [text for text in map(as_clean_text, as_list(value)) if text]:
        return texts
    raise ValueError("is empty")
