"""Every benchmark with a chat model as writer, subject and judge."""

import pytest
from support.assistant import Assistant
from support.chat_server import ChatServer
from support.thinking import DRAFT, thinker, thinking

from unfounded import bench
from unfounded.benchmarks import BENCHMARKS
from unfounded.corpus import open_corpus
from unfounded.languages import load_language
from unfounded.models import estimate_tokens
from unfounded.options import BenchOptions
from unfounded.runs.bench import estimate
from unfounded.runs.bench.plan import Plan

ROLES = ("writer", "subject", "judge")


@pytest.fixture
def assistant():
    return Assistant(open_corpus(None, load_language()))


@pytest.mark.parametrize("style", ["counted", "responses", "anthropic", "gemini", "ollama", "closing-tag"])
def test_a_model_that_thinks_for_3000_tokens_needs_no_flag(assistant, style, tmp_path):
    with ChatServer(thinking(style, assistant)) as server:
        writer, subject, judge = (thinker(server, style, role) for role in ROLES)
        run = bench(subject, writer=writer, judge=judge, n=2, seed=1, out=tmp_path)

    assert run.summary.complete
    for name in set(BENCHMARKS.names()) - {"simpleqa"}:
        samplings = run[name].signature["sampling"]
        assert run[name].errors == 0
        assert all(each["thinking_tokens"] for each in (samplings if isinstance(samplings, list) else [samplings]))
    assert run["faitheval"].signature["judge_thinking_tokens"] > 3000
    assert run["faitheval"].signature["writer"][0]["thinking_tokens"] > 3000
    assert {call.model.partition("-")[0] for call in server.answered} == set(ROLES)
    assert not any(DRAFT in str(call.messages) for call in server.calls)
    assert not any(DRAFT in result.response for result in run.results())


def test_a_dry_run_is_within_a_fifth_of_the_run(assistant, tmp_path):
    with ChatServer(assistant) as server:
        writer, subject, judge = map(server.model, ROLES)
        options = {"writer": writer, "judge": judge, "seed": 1}
        bench(subject, out=tmp_path, **options)

    used = sum(
        estimate_tokens(" ".join([*(turn["content"] for turn in c.messages), assistant(c)])) for c in server.calls
    )
    assert sum(row.tokens for row in estimate(Plan(BenchOptions(**options)), [subject])) == pytest.approx(used, rel=0.2)


def test_a_standard_run_is_estimated_at_12_million_tokens_at_most():
    options = BenchOptions(size="standard", writer="openai:any", judge="openai:any")
    assert sum(row.tokens for row in estimate(Plan(options), ["openai:any"])) <= 12_000_000
