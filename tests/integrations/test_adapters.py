"""Each adapter inside the real package. `.ci/adapters` installs them."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from support import manual

from unfounded import Checker, UnfoundedError

pytestmark = pytest.mark.adapters

PAGE = manual.ROOT / "docs" / "integrations.md"
QUESTION, SOURCE = "When?", "It closed in 1988."
RIGHT, WRONG, UNJUDGED = REPLIES = [SOURCE, "It closed in 1998.", "FAIL"]
NO_NETWORK = """
const refuse = () => { throw new Error("no network"); };
require("net").Socket.prototype.connect = require("dns").lookup = require("dgram").Socket.prototype.send = refuse;
globalThis.fetch = async () => refuse();
"""


@pytest.fixture
def checker():
    with Checker("words") as own:
        yield own


async def test_langchain_guards_a_chains_answer(checker):
    from langchain_core.documents import Document
    from langchain_core.language_models import FakeListChatModel
    from langchain_core.runnables import RunnableLambda, RunnablePassthrough

    from unfounded.integrations.langchain import guard_answer

    model = RunnableLambda(lambda state: state["input"]) | FakeListChatModel(responses=REPLIES)
    chain = RunnablePassthrough.assign(answer=model) | guard_answer(checker, fallback="Sorry.")
    asked = {"input": QUESTION, "context": [Document(SOURCE)]}

    assert chain.invoke(asked)["answer"] == RIGHT
    stopped = await chain.ainvoke(asked)
    assert (stopped["answer"], stopped["verdict"].spans[0].text) == ("Sorry.", "1998")
    with pytest.raises(ValueError, match="could not be judged"):
        chain.invoke(asked)
    with pytest.raises(UnfoundedError, match="context"):
        chain.invoke({"input": QUESTION})


@pytest.mark.parametrize(("reply", "shown"), [(RIGHT, RIGHT), (WRONG, "I don't know.")])
def test_langgraph_replaces_the_last_message(checker, reply, shown):
    from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
    from langgraph.graph import START, MessagesState, StateGraph

    from unfounded.integrations.langchain import guard_messages

    graph = StateGraph(MessagesState)
    graph.add_sequence([("agent", lambda _: {"messages": [AIMessage(reply)]}), ("guard", guard_messages(checker))])
    call = AIMessage("An earlier fault.", tool_calls=[{"name": "search", "args": {"id": "Z-999"}, "id": "1"}])
    earlier = [HumanMessage(QUESTION), call, ToolMessage(SOURCE, tool_call_id="1")]

    (last,) = graph.add_edge(START, "agent").compile().invoke({"messages": earlier})["messages"][3:]

    assert (last.text, last.response_metadata["unfounded"]["hallucinated"]) == (shown, reply == WRONG)
    assert guard_messages(checker).invoke({"messages": earlier}) == {}


async def test_llama_index_evaluates_a_batch(checker):
    from llama_index.core.base.response.schema import Response
    from llama_index.core.evaluation import BatchEvalRunner
    from llama_index.core.schema import NodeWithScore, TextNode

    from unfounded.integrations.llama_index import GroundedEvaluator

    responses = [Response(reply, [NodeWithScore(node=TextNode(text=SOURCE))]) for reply in REPLIES]
    runner = BatchEvalRunner({"grounded": GroundedEvaluator(checker)})

    results = (await runner.aevaluate_responses([QUESTION] * 3, responses))["grounded"]

    seen = [(each.passing, each.score, each.invalid_result) for each in results]
    assert seen == [(True, 1, False), (False, 0.75, False), (None, None, True)]
    assert results[1].feedback == f"unsupported: {WRONG}"


@pytest.mark.parametrize("is_async", [True, False])
def test_deepeval_evaluates_test_cases(checker, is_async):
    from deepeval import evaluate
    from deepeval.evaluate import AsyncConfig, ErrorConfig
    from deepeval.test_case import LLMTestCase

    from unfounded.integrations.deepeval import GroundedMetric

    cases = [LLMTestCase(input=QUESTION, actual_output=reply, retrieval_context=[SOURCE]) for reply in REPLIES]
    settings = {"async_config": AsyncConfig(run_async=is_async), "error_config": ErrorConfig(ignore_errors=True)}

    results = evaluate(cases, [GroundedMetric(checker)], **settings).test_results

    by_reply = {each.actual_output: each.metrics_data[0] for each in results}
    seen = [(by_reply[reply].success, by_reply[reply].score, bool(by_reply[reply].error)) for reply in REPLIES]
    assert seen == [(True, 1, False), (False, 0.75, False), (False, None, True)]
    assert (by_reply[WRONG].name, by_reply[WRONG].reason) == ("Grounded", f"unsupported: {WRONG}")


def test_mlflow_scores_what_a_traced_app_retrieved(checker, tmp_path):
    import mlflow
    from mlflow.entities import Document

    from unfounded.integrations.mlflow import grounded

    @mlflow.trace(span_type="RETRIEVER")
    def search():
        return [Document(page_content=SOURCE)]

    @mlflow.trace
    def app(question):
        search()
        return REPLIES[int(question)]

    mlflow.set_tracking_uri(f"sqlite:///{tmp_path / 'runs.db'}")
    rows = [{"inputs": {"question": str(number)}} for number in range(3)]

    result = mlflow.genai.evaluate(rows, [grounded(checker)], predict_fn=app)

    assert result.metrics["grounded/mean"] == 0.5  # the failure is in no figure
    feedback = grounded(checker)(inputs={"context": SOURCE}, outputs=WRONG)
    assert (feedback.value, feedback.rationale) == (False, f"unsupported: {WRONG}")


def test_promptfoo_runs_the_manuals_configuration(tmp_path):
    config = yaml.safe_load(*manual.blocks(PAGE, "yaml"))
    config["defaultTest"]["assert"][0]["config"] = {"method": "words"}
    tests = [{"vars": {"query": reply, "context": SOURCE}} for reply in REPLIES]
    config |= {"prompts": ["{{query}}"], "providers": ["echo"], "tests": tests}
    Path("promptfooconfig.yaml").write_text(yaml.safe_dump(config))
    Path("grounded.py").write_text("from unfounded.integrations.promptfoo import get_assert\n")
    Path("closed.cjs").write_text(NO_NETWORK)
    own = {"PROMPTFOO_PYTHON": sys.executable, "PROMPTFOO_CONFIG_DIR": str(tmp_path / "home")}
    environment = os.environ | own | {"NODE_OPTIONS": f"--require {tmp_path / 'closed.cjs'}"}

    command = ["promptfoo", "eval", "--no-cache", "--no-share", "--output", "out.json"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False, timeout=300)

    assert done.returncode == 100, done.stdout + done.stderr  # some tests failed
    results = sorted(json.loads(Path("out.json").read_text())["results"]["results"], key=lambda each: each["testIdx"])
    assert [(each["success"], each["score"]) for each in results[:2]] == [(True, 1), (False, 0.75)]
    assert results[1]["gradingResult"]["reason"] == f"unsupported: {WRONG}"
    assert not results[2]["success"]
    assert "could not be judged" in json.dumps(results[2])
