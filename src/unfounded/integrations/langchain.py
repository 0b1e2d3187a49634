"""Guardrails for LangChain and LangGraph. They take unfounded sentences out, and raise if there is no verdict."""

from collections.abc import Callable, Mapping
from typing import Any

from langchain_core.runnables import Runnable, RunnableLambda

from unfounded.integrations import require_source
from unfounded.records import CheckResult
from unfounded.runs.rows.python_api import Checker

State = Mapping[str, Any]

_FALLBACK = "I don't know."


def guard_answer(checker: Checker | None = None, *, fallback: str = _FALLBACK) -> Runnable:
    """A step after a retrieval chain, whose output has an `input`, a `context` and an `answer`.

    It adds the `verdict` on the answer as it was. `fallback` stands for one of which nothing is left.
    """
    own = checker or Checker()

    def asked(state: State) -> dict[str, Any]:
        require_source(own, state.get("context"), "Give the step a context, as a retrieval chain does.")
        answer = getattr(state["answer"], "text", state["answer"])  # a message, where no parser came before
        return {"response": answer, "source": state.get("context"), "question": state.get("input")}

    def mended(state: State, result: CheckResult, kept: str) -> State:
        return {**state, "answer": kept, "verdict": result}

    return _guard(own, asked, mended, fallback)


def guard_messages(checker: Checker | None = None, *, fallback: str = _FALLBACK) -> Runnable:
    """A node for a graph whose state has `messages`. It replaces the last, if that is the model's.

    The verdict is in its `response_metadata["unfounded"]`. `fallback` stands for a reply of which nothing is left.
    """

    def asked(state: State) -> dict[str, Any] | None:
        *earlier, last = state["messages"]
        is_a_reply = last.type == "ai" and last.text.strip()
        return {"response": last.text, "messages": earlier, "only_last": True} if is_a_reply else None

    def mended(state: State, result: CheckResult, kept: str) -> State:
        last = state["messages"][-1]
        notes = last.response_metadata | {"unfounded": result.model_dump(mode="json", exclude={"turns"})}
        content = last.content if kept == last.text else kept
        return {"messages": [last.model_copy(update={"content": content, "response_metadata": notes})]}

    return _guard(checker or Checker(), asked, mended, fallback)


def _guard(
    checker: Checker,
    asked: Callable[[State], dict[str, Any] | None],
    mended: Callable[[State, CheckResult, str], State],
    fallback: str,
) -> Runnable:
    def finish(state: State, response: str, result: CheckResult) -> State:
        return mended(state, result, result.without_unfounded(str(response)) or fallback)

    def guard(state: State) -> State:
        case = asked(state)
        return finish(state, case["response"], checker.check(**case)) if case else {}

    async def guard_async(state: State) -> State:
        case = asked(state)
        return finish(state, case["response"], await checker.check_async(**case)) if case else {}

    return RunnableLambda(guard, guard_async, name="unfounded")
