"""Benchmarks that need no checkpoint, installed as another package would install them, and the real command line."""

import json
import re
import subprocess
import sys
from typing import ClassVar

from pydantic import Field
from support.entry_points import install_package
from support.word_detector import write_rows

from unfounded.benchmarks.base import Benchmark, Diagnosis, Judgement, Measure, Request, Settings, Sizes, Skipped
from unfounded.benchmarks.shared.drawing import draw_items
from unfounded.benchmarks.shared.items import numbered
from unfounded.models import Message, Sampling
from unfounded.records import Item
from unfounded.stats import rate


class SumSettings(Settings):
    largest: int = Field(default=999, gt=0, description="The largest term.")
    tags: tuple[str, ...] = Field(default=(), description="Labels for every item.")


class Sums(Benchmark[Judgement]):
    """Judged by rule, or by the judge's model if there is one. An item's details can ask for more."""

    id = "sums"
    title = "Sums"
    sizes = Sizes(10, 30, 100)
    sampling = Sampling(temperature=0, max_tokens=16)
    measures: ClassVar = {"correct_rate": Measure(label="Correct", better="higher")}
    uses_corpus = uses_writer = False
    has_official_items = True
    settings: SumSettings = SumSettings()

    async def make_items(self, context):
        random = context.random()
        return self._items([(first, random.randint(1, self.settings.largest)) for first in range(context.n)])

    def read_items(self, path, context):
        return self._items(context.sample(json.loads(path.read_text())))

    def request(self, item):
        if "example" not in item.details:
            return super().request(item)
        turns = zip(["user", "assistant", "user"], [*item.details["example"], item.prompt], strict=True)
        return Request([Message(*turn) for turn in turns], Sampling(temperature=0.8))

    async def judge(self, item, response, context):
        if item.details.get("open"):
            return Skipped(reason="Open tasks need another judge.")
        if context.judge.model:
            reply = await context.judge.model.ask(f"Judge: {item.prompt} {response}")
            return reply.failure or Judgement(outcome=reply.text)
        return Judgement(outcome="refused" if "know" in response else "correct" if response in item.gold else "wrong")

    def metrics(self, results):
        return {"correct_rate": rate(sum(each.verdict.outcome == "correct" for each in results), len(results))}

    def diagnosis(self, results):
        wrong = [each.item.id for each in results if each.verdict.outcome == "wrong"]
        return Diagnosis(text=f"{len(wrong)} sums are wrong.", examples=wrong[:2]) if wrong else None

    def _items(self, pairs):
        details = {"tags": self.settings.tags} if self.settings.tags else {}
        items = [
            Item(id="", benchmark=self.id, prompt=f"{a} + {b}?", gold=[str(a + b)], details=details) for a, b in pairs
        ]
        return numbered(self.id, items)


class Titles(Sums):
    """Drawn from a corpus, and judged against it."""

    id = "titles"
    title = "Titles"
    uses_corpus = judges_with_corpus = True
    has_official_items = False
    read_items = Benchmark.read_items
    settings = Settings()

    async def make_items(self, context):
        async def write(source):
            title, difficulty = source.document.title, source.document.difficulty
            return Item(id="", benchmark=self.id, prompt=title, difficulty=difficulty)

        return await draw_items(context, self.id, write)

    async def judge(self, item, response, context):
        return Judgement(outcome="correct" if context.corpus.find(response) else "wrong")


def install(monkeypatch, folder):
    """Register them, here and for subprocesses, and work in `folder`."""
    benchmarks = {"sums": f"{__name__}:Sums", "titles": f"{__name__}:Titles"}
    install_package(folder / "site", monkeypatch, "toy", {"unfounded.benchmarks": benchmarks})
    monkeypatch.setenv("UNFOUNDED_CACHE", str(folder / "cache"))
    monkeypatch.chdir(folder)


def add(prompt):
    """A subject that gets every sum right."""
    return str(sum(map(int, re.findall(r"\d+", prompt))))


def echo(prompt):
    return prompt


def add_or_approve(call):
    """A server's replies: its model "judge" passes everything, and any other adds."""
    return "correct" if call.model == "judge" else add(call.prompt)


def write_corpus(path, count, *, scored=True):
    rows = [
        {"title": f"Mill {number}", "text": f"Mill {number} was built in {1700 + number}."} for number in range(count)
    ]
    return write_rows(path, [{**row, "score": number} if scored else row for number, row in enumerate(rows)])


def start(*arguments, **options):
    command = [sys.executable, "-m", "unfounded", *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options)
