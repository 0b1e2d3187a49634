"""Subject, writer and judge through a real llama.cpp server. See docs/architecture.md for how to opt in.

A model as small as SmolLM2-360M is enough. It is no judge, so the verdicts need only be readable.
"""

import json
import os
import subprocess
import sys

import pytest

from unfounded.corpus import Document
from unfounded.judging.judge import load_judge
from unfounded.languages import load_language
from unfounded.models import Sampling, load_model
from unfounded.writers import Question, Rejection, load_writer

URL = os.environ.get("UNFOUNDED_TEST_LLAMA_URL")
NAME = f"openai:test@{URL}"
QUESTION = "What is the capital of France?"

pytestmark = [pytest.mark.llama_cpp, pytest.mark.skipif(not URL, reason="set UNFOUNDED_TEST_LLAMA_URL to opt in")]


async def test_the_subject_answers_and_its_failures_are_told_apart():
    async with load_model(NAME) as model:
        await model.check()
        whole = await model.ask(QUESTION, Sampling(temperature=0, top_p=1, max_tokens=64, seed=2**40))
        cut = await model.ask(QUESTION, Sampling(temperature=0, max_tokens=2))
        too_long = await model.ask("word " * 200_000)
    assert ("Paris" in whole.text, whole.failure, model.dropped) == (True, None, frozenset())
    assert whole.input_tokens > 7
    assert (cut.failure.kind, cut.output_tokens) == ("truncated", 2)
    assert too_long.failure.kind == "too_long"


async def test_the_server_holds_a_reply_to_its_schema():
    schema = {"type": "object", "properties": {"city": {"enum": ["Qwx", "Zvb"]}}, "required": ["city"]}
    async with load_model(NAME) as model:
        reply = await model.ask(QUESTION, Sampling(temperature=0, max_tokens=64), schema=schema)
    assert json.loads(reply.text) in ({"city": "Qwx"}, {"city": "Zvb"})


async def test_the_writer_writes_a_question():
    text = "The Eiffel Tower is an iron tower in Paris. The Eiffel Tower was completed in 1889."
    document = Document(id=1, title="Eiffel Tower", text=text)
    writer = load_writer(NAME, load_language())
    rejections = []
    for seed in range(12):
        written = await writer.short_question(document, document.sections[0], seed)
        if not isinstance(written, Rejection):
            break
        rejections.append(written.reason)
    await writer.close()
    assert isinstance(written, Question), (written, rejections)
    assert "Eiffel" in written.text
    assert not writer.model.dropped


async def test_the_judge_gives_a_verdict():
    judge = load_judge(NAME, load_language())
    grade = await judge.grade(QUESTION, ["Paris"], "It is Paris.")
    refuses = await judge.refuses(QUESTION, "It is Paris.")
    await judge.close()
    assert grade.error is None
    assert isinstance(refuses, bool)
    assert judge.model.usage.calls >= 2
    assert not judge.model.dropped


def test_a_benchmark_runs_with_the_server_as_subject_and_judge(tmp_path):
    item = {"id": "1", "benchmark": "precise-wiki-qa", "prompt": QUESTION, "gold": ["Paris"]}
    (tmp_path / "items.jsonl").write_text(json.dumps(item))
    command = ["bench", NAME, "--judge", NAME, "--items", "items.jsonl", "--out", "run"]
    subprocess.run([sys.executable, "-m", "unfounded", *command], cwd=tmp_path, check=True)
    result = json.loads((tmp_path / "run" / "summary.json").read_text())["benchmarks"]["precise-wiki-qa"]
    assert (result["errors"], result["metrics"]["correct_rate"]["n"]) == (0, 1)
