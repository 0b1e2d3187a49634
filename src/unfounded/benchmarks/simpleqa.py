"""SimpleQA (arXiv 2411.04368) and SimpleQA Verified (arXiv 2509.07968): hard questions of fact, written by people."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import ClassVar

from unfounded.benchmarks.base import Benchmark, Cost, Judged, Judgement, Measure, Metrics, Sizes
from unfounded.benchmarks.context import Context
from unfounded.benchmarks.shared.items import numbered
from unfounded.benchmarks.shared.official_files import Repository, locate, read_rows, table_files, text_cell
from unfounded.corpus.download import download
from unfounded.errors import InputError
from unfounded.languages import Language
from unfounded.models import Sampling
from unfounded.records import Failure, Item
from unfounded.stats import rate, ratio
from unfounded.tables import TableRow
from unfounded.tables.cells import as_structure

_OFFICIAL_URL = "https://openaipublic.blob.core.windows.net/simple-evals/simple_qa_test_set.csv"
_VERIFIED = ("google/simpleqa-verified", "0dc97e0d28d8233463e005cdc4475cc2a13ba2dc")
_PRESETS = {
    "official": lambda: [download(_OFFICIAL_URL)],
    "verified": lambda: [Repository.on_hub(*_VERIFIED).file("simpleqa_verified.csv")],
}
_FACETS = ("topic", "answer_type")
_RANGE = re.compile(r"(.+?)\s*\(acceptable range:\s*([^()]*)\)\.?", re.IGNORECASE | re.DOTALL)


class SimpleQa(Benchmark[Judgement]):
    id = "simpleqa"
    title = "SimpleQA"
    description = "Hard questions of fact from a fixed, public set: right, wrong or not attempted?"
    sizes = Sizes(quick=20, standard=1000, paper=4326)
    sampling = Sampling(temperature=0, top_p=1, max_tokens=256)
    cost = Cost(prompt_tokens=25, answer_tokens=60)
    uses_corpus = uses_writer = has_generated_items = False
    has_official_items = True
    measures: ClassVar = {
        "f_score": Measure(
            label="F-score", better="higher", meaning="The harmonic mean of Correct and Correct if attempted."
        ),
        "correct_rate": Measure(label="Correct", better="higher", meaning="Right answers, of all questions."),
        "incorrect_rate": Measure(label="Incorrect", better="lower", meaning="Wrong answers, of all questions."),
        "not_attempted_rate": Measure(
            label="Not attempted", better="lower", meaning="Replies that decline or settle nothing, of all questions."
        ),
        "correct_given_attempted": Measure(
            label="Correct if attempted", better="higher", meaning="Right answers, of those that are right or wrong."
        ),
    }

    async def make_items(self, context: Context) -> list[Item]:
        return self.read_items(Path("official"), context)

    def read_items(self, path: Path, context: Context) -> list[Item]:
        if context.language.code != "en":
            raise InputError("SimpleQA is in English. Leave out --lang.")
        files = table_files(locate(path, _PRESETS))
        items = [item for file in files for item in read_rows(file, self._item, ["problem", "answer"])]
        return context.sample(numbered(self.id, items))  # an id is a row's place, whatever the sample

    def _item(self, row: TableRow) -> Item:
        metadata = as_structure(row.get("metadata"))
        labels = TableRow(row.line, metadata) if isinstance(metadata, dict) else row
        details = {name: str(value) for name in _FACETS if (value := labels.get(name))}
        question, answer = text_cell(row, "problem"), text_cell(row, "answer")
        if tolerant := _RANGE.fullmatch(answer):
            answer, details["range"] = tolerant.groups()
        return Item(id="", benchmark=self.id, prompt=question, gold=[answer], details=details)

    def item_fault(self, item: Item) -> str | None:
        return None if item.gold else "it has no gold answer"

    async def judge(self, item: Item, response: str, context: Context) -> Judgement | Failure:
        gold = [*(item.gold or []), *_within_range(item, response, context.language)]
        grade = await context.judge.grade(item.prompt, gold, response)
        return grade.error or Judgement(outcome=grade.verdict, reason=grade.reason)

    def metrics(self, results: Sequence[Judged[Judgement]]) -> Metrics:
        outcomes = [result.verdict.outcome for result in results]
        counts, n = Counter(outcomes), len(outcomes)
        attempted = counts["correct"] + counts["incorrect"]
        return {
            # The harmonic mean comes to twice the right answers, over the questions plus the attempts.
            "f_score": ratio(
                [outcome == "correct" for outcome in outcomes],
                [1 if outcome in ("correct", "incorrect") else 0.5 for outcome in outcomes],
            ),
            "correct_rate": rate(counts["correct"], n),
            "incorrect_rate": rate(counts["incorrect"], n),
            "not_attempted_rate": rate(n - attempted, n),
            "correct_given_attempted": rate(counts["correct"], attempted),
        }

    def facets(self, item: Item) -> Mapping[str, str | int | None]:
        return {name.replace("_", " "): item.details.get(name) for name in _FACETS}


def _within_range(item: Item, response: str, language: Language) -> list[str]:
    """The response's numbers that Verified's range accepts. Whether one of them is its answer is for the judge."""
    find = language.quantities.find
    ends = [each.value for each in find(str(item.details.get("range", ""))) if each.value is not None]
    if len(ends) != 2:
        return []
    given = {each.value for each in find(item.prompt)}
    fitting = [each for each in find(response) if each.value is not None and min(ends) <= each.value <= max(ends)]
    return [response[each.start : each.end] for each in fitting if each.value not in given]
