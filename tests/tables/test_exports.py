"""Other tools' logs. Each layout is as that tool's own source writes it."""

import csv
import json

import pytest
from support.conversations import LOOKUP, ORDER, assistant, system, user

from unfounded.tables.layouts import RAG

Q, A, DOC = "Where is order A-1057?", "With UPS.", "Parcels go by UPS."
ARGUMENTS, RESULT = {"order_id": "A-1057"}, json.dumps(ORDER)
WITH_A_TOOL = [("user", Q), ("call", json.dumps(ARGUMENTS)), ("result", RESULT), ("assistant", A)]
WITH_A_DOCUMENT = [("user", Q), ("document", f"post.md\n{DOC}"), ("assistant", A)]
PAGE = {"page_content": DOC, "metadata": {"source": "post.md"}, "type": "Document"}


def steps(case):
    return [(each.role, each.text) for each in case.messages if each.text.strip()]


def text(words, kind="text"):
    return {"type": kind, "text": words}


def serialised(kind, content, **fields):
    return {
        "lc": 1,
        "id": ["langchain", "schema", "messages", f"{kind}Message"],
        "kwargs": {"content": content, **fields},
    }


def observation(kind, second, given, output, **fields):
    times = {"startTime": f"2026-02-18T10:00:0{second}Z"}
    return {"id": second, "traceId": "t", "type": kind, "input": given, "output": output, **times, **fields}


def run(kind, second, inputs, outputs, **fields):
    place = {
        "trace_id": "t",
        "parent_run_id": None if kind == "chain" else "t",
        "end_time": f"2026-02-18T10:00:0{second}",
    }
    return {"id": second, "run_type": kind, "inputs": inputs, "outputs": outputs, **place, **fields}


TOOL = observation("TOOL", 1, ARGUMENTS, ORDER, name="get_order")
GENERATION = observation("GENERATION", 2, LOOKUP, assistant(A))
LANGCHAIN = [
    serialised("Human", Q),
    serialised("AI", "", tool_calls=[{"name": "get_order", "args": ARGUMENTS, "id": "c"}]),
    serialised("Tool", RESULT, tool_call_id="c"),
]
USED = {"name": "get_order", "inputParameters": ARGUMENTS, "output": ORDER}
FOUND = {"type": "file_search_call", "results": [{"filename": "post.md", "text": DOC}]}
SEARCHED = {"object": "response", "output": [{"type": "reasoning"}, FOUND, assistant([text(A, "output_text")])]}

TOOL_LOGS = {
    "anthropic": [
        {
            "messages": [
                user(Q),
                assistant([{"type": "thinking"}, {"type": "tool_use", "id": "c", "name": "f", "input": ARGUMENTS}]),
                user([{"type": "tool_result", "tool_use_id": "c", "content": [text(RESULT)]}]),
                assistant([text("With "), text("UPS.") | {"citations": [{}]}]),
            ]
        }
    ],
    "responses": [
        {
            "request": {
                "input": [
                    user([text(Q, "input_text")]),
                    {"type": "function_call", "call_id": "c", "name": "f", "arguments": json.dumps(ARGUMENTS)},
                    {"type": "function_call_output", "call_id": "c", "output": RESULT},
                ]
            },
            "response": {"output": [{"type": "reasoning", "summary": []}, assistant([text(A, "output_text")])]},
        }
    ],
    "gemini": [
        {
            "messages": [
                {"role": "user", "parts": [{"text": Q}]},
                {"role": "model", "parts": [{"functionCall": {"name": "f", "args": ARGUMENTS}}]},
                {"role": "user", "parts": [{"functionResponse": {"name": "f", "response": ORDER}}]},
                {"role": "model", "parts": [{"text": "Hm", "thought": True}, {"text": A}]},
            ]
        }
    ],
    "langfuse trace": [{"id": "t", "input": Q, "output": A, "observations": [GENERATION, TOOL]}],
    "langfuse trace alone": [{"id": "t", "input": {"messages": LOOKUP}, "output": assistant(A)}],
    "langfuse observations": [GENERATION, TOOL],
    "langfuse with no generation": [TOOL, observation("SPAN", 0, {"args": [Q], "kwargs": {}}, json.dumps(A))],
    "langsmith": [run("llm", 2, {"messages": [LANGCHAIN]}, {"generations": [[{"message": serialised("AI", A)}]]})],
    "langgraph": [run("chain", 2, {"messages": [["user", Q]]}, {"messages": [*LANGCHAIN, serialised("AI", A)]})],
    "deepeval case": [{"input": Q, "actual_output": A, "tools_called": [USED]}],
    "deepeval turns": [{"scenario": "s", "turns": [user(Q), assistant(A) | {"tools_called": [USED]}]}],
    "openinference": [
        {
            "openinference.span.kind": "LLM",
            "llm.input_messages.0.message.role": "user",
            "llm.input_messages.0.message.content": Q,
            "llm.input_messages.1.message.role": "assistant",
            "llm.input_messages.1.message.tool_calls.0.tool_call.function.name": "f",
            "llm.input_messages.1.message.tool_calls.0.tool_call.function.arguments": json.dumps(ARGUMENTS),
            "llm.input_messages.2.message.role": "tool",
            "llm.input_messages.2.message.content": RESULT,
            "llm.output_messages.0.message.contents.0.message_content.type": "reasoning",
            "llm.output_messages.1.message.content": A,
        }
    ],
}
DOCUMENT_LOGS = {
    "anthropic": [
        {
            "messages": [
                user([text(Q), {"type": "document", "title": "post.md", "source": {"type": "text", "data": DOC}}]),
                assistant(A),
            ]
        }
    ],
    "file search": [{"request": {"input": Q}, "response": SEARCHED}],
    "a stored response": [SEARCHED | {"input": Q}],
    "file search in openinference": [
        {
            "openinference.span.kind": "LLM",
            "llm.input_messages.0.message.content": Q,
            "llm.output_messages.0.message.tool_calls.0.tool_call.function.name": "file_search_call",
            "llm.output_messages.1.message.content": A,
            "output.value": json.dumps(SEARCHED),
        }
    ],
    "langsmith": [
        run("chain", 3, {"question": Q}, {"output": A}),
        run("retriever", 1, {"query": "order"}, {"documents": [PAGE]}),
        run("llm", 2, {"prompts": [f"{DOC}\n{Q}"]}, {"generations": [[{"text": A}]]}),
    ],
    "langfuse": [observation("RETRIEVER", 1, Q, [PAGE]), observation("GENERATION", 2, [system(DOC), user(Q)], A)],
}


def as_csv(path, rows):
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list({name: None for row in rows for name in row}))
        writer.writeheader()
        for row in rows:
            writer.writerow({name: json.dumps(v) if isinstance(v, dict | list) else v for name, v in row.items()})
    return path


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        pytest.param(rows, expected, id=name)
        for logs, expected in ((TOOL_LOGS, WITH_A_TOOL), (DOCUMENT_LOGS, WITH_A_DOCUMENT))
        for name, rows in logs.items()
    ],
)
def test_a_log_gives_its_conversation_in_json_and_in_csv(cases, tmp_path, rows, expected):
    for file in (rows, as_csv(tmp_path / "rows.csv", rows)):
        assert [(steps(case), case.row.response) for case in cases(file)] == [(expected, A)]


def test_a_response_is_never_its_own_source(cases):
    handed_on = [observation(kind, 3, Q, A, name="ask", parentObservationId=0) for kind in ("TOOL", "SPAN")]
    rows = [observation("GENERATION", 2, [user(Q)], A), *handed_on]
    assert steps(cases(rows)[0]) == [("user", Q), ("assistant", A)]
    assert A not in cases(rows, RAG)[0].passages


def test_a_trace_answers_only_for_what_its_model_did_on_evidence_that_it_holds(cases):
    history = [user("Hi"), assistant("From other documents."), user(Q)]
    failed = TOOL | {"level": "ERROR", "statusMessage": "Timed out"}
    (case,) = cases([failed, observation("RETRIEVER", 1, Q, [PAGE]), observation("GENERATION", 2, history, A)])
    assert [each.text for each in case.messages if each.role in ("assistant", "call") and each.is_judged] == [A]
    assert [each.text for each in case.messages if each.has_failed] == ["Timed out"]


def test_the_reply_of_a_trace_is_the_one_that_the_app_gave(cases):
    answered = observation("GENERATION", 1, [user(Q)], A, parentObservationId=9)
    rated = observation("GENERATION", 2, [user(f"Is this safe? {A}")], "Yes", parentObservationId=9)
    assert cases([answered, rated, observation("SPAN", 9, Q, A)])[0].row.response == A
    assert "response is null" in cases([answered, rated | {"output": None}])[0].failure.message


def test_a_draft_is_not_the_source_of_its_rewording(cases):
    draft = "It was delivered by FedEx."
    calls = [{"function": {"name": "refund", "arguments": "{}"}}]
    drafted = observation("GENERATION", 1, [system(DOC), user(Q)], assistant(draft) | {"tool_calls": calls})
    (case,) = cases([drafted, observation("GENERATION", 2, [system(f"Be kind: {draft}")], f"Hi! {draft}")])
    lost = ("unread", "a call of refund by an earlier span")
    assert steps(case) == [lost, ("system", DOC), ("user", Q), ("system", "Be kind: "), ("assistant", f"Hi! {draft}")]


def test_a_response_beside_a_finished_chat_is_its_next_reply(cases):
    same, other = cases([{"messages": [user(Q), assistant(A)], "response": each} for each in (A, "Bye.")])
    assert steps(other) == [*steps(same), ("assistant", "Bye.")]


def test_a_request_of_one_text_may_stand_beside_its_response(cases):
    (case,) = cases([{"instructions": DOC, "input": Q, "response": {"output": [assistant(A)]}}])
    assert steps(case) == [("system", DOC), ("user", Q), ("assistant", A)]


def test_anthropics_search_is_known_by_its_citations_and_its_errors(cases):
    failed = {"type": "web_search_tool_result", "content": {"type": "web_search_tool_result_error"}}
    cited = text(A) | {"citations": [{"type": "web_search_result_location", "title": "post.md", "cited_text": DOC}]}
    (case,) = cases([{"messages": [user(Q), assistant([failed, cited])]}])
    assert [each for each in steps(case) if each[0] != "result"] == WITH_A_DOCUMENT
    assert [each.role for each in case.messages if each.has_failed] == ["result"]


def test_media_in_a_result_or_a_text_is_named_and_is_no_evidence(cases):
    blocks = {"content": [text(DOC), {"type": "audio", "data": "AAAA"}], "isError": True}
    photo = user("@@@langfuseMedia:type=image/png|id=1|source=bytes@@@")
    (case,) = cases([{"messages": [photo, {"role": "tool", "content": json.dumps(blocks)}, assistant(A)]}])
    assert steps(case)[1:4] == [("unread", "image/png"), ("result", DOC), ("unread", "audio")]
    assert case.messages[2].has_failed


def test_promptfoos_tool_calls_are_calls(cases):
    response = {"output": LOOKUP[1]["tool_calls"]}
    (case,) = cases([{"testIdx": 0, "vars": {}, "prompt": {"raw": Q}, "response": response}])
    assert steps(case) == WITH_A_TOOL[:2]


def test_what_cannot_be_read_is_kept_by_name(cases):
    pdf = {"type": "document", "source": {"type": "base64", "data": "JVBERi0="}}
    output = [{"type": "file_search_call"}, assistant(A)]
    (case,) = cases([{"request": {"input": [user([pdf]), {"role": "critic"}]}, "response": {"output": output}}])
    unread = ["a document that is not text", "the role 'critic'", "file_search_call with no results"]
    assert [each.text for each in case.messages if each.role == "unread"] == unread


def test_messages_can_be_named_or_read_as_one_exchange(cases):
    messages = [*LOOKUP, assistant(A)]
    assert steps(cases([{"log": {"all": messages}}], columns="messages=log.all")[0]) == WITH_A_TOOL
    (case,) = cases([{"messages": messages, "contexts": [DOC]}], columns="messages=")
    assert (case.messages, case.row.response, case.row.passages) == ((), A, (DOC,))


def test_a_deepeval_run_has_a_row_for_each_case(cases):
    single = {"name": "one", "input": Q, "actualOutput": A, "retrievalContext": [DOC]}
    several = {"name": "two", "turns": [user(Q), assistant(A) | {"toolsCalled": [USED]}]}
    one, two = cases([{"testRunData": {"testCases": [single], "conversationalTestCases": [several]}}])
    assert (one.id, one.row.response, one.row.passages, two.id, steps(two)) == ("one", A, (DOC,), "two", WITH_A_TOOL)


TABLE = "| Ticket | Fare |\n| --- | --- |\n| Day | $8 |"


@pytest.mark.parametrize(
    "passages", [(DOC, A), (TABLE, DOC), (DOC, TABLE), (TABLE, TABLE), (f"Fares\n{TABLE}\nEnd", A)]
)
def test_deepevals_bars_part_passages_and_leave_a_table_whole(cases, tmp_path, passages):
    row = {"input": Q, "actual_output": A, "retrieval_context": "|".join(passages), "source_file": ""}
    assert cases(as_csv(tmp_path / "saved.csv", [row]))[0].row.passages == passages


def test_promptfoo_results(cases):
    answered = {"promptIdx": 1, "response": {"output": A}, "error": "An assertion failed", "failureReason": 1}
    results = [
        answered | {"testIdx": 0, "vars": {"query": Q, "context": DOC}},
        answered | {"testIdx": 1, "vars": {"query": Q}, "prompt": {"raw": DOC + Q}},
        {"testIdx": 2, "vars": {}, "error": "Rate limit", "failureReason": 2},
    ]
    for rows in ([{"evalId": "e", "results": {"version": 3, "results": results}}], results):
        *good, failed = cases(rows)
        assert [(case.id, case.row.question, case.row.passages) for case in good] == [
            (f"{n}-1", Q, (DOC,)) for n in "01"
        ]
        assert "Rate limit" in failed.failure.message


def test_a_column_of_json_texts_is_decoded_and_a_lone_quotation_is_not(cases, tmp_path):
    rows = [{"output": json.dumps("Zoë\nruns it."), "context": r'"C:\new"'}, {"output": '"Yes"', "context": DOC}]
    first, _ = cases(as_csv(tmp_path / "rows.csv", rows))
    assert (first.row.response, first.row.passages) == ("Zoë\nruns it.", (r'"C:\new"',))
