import csv
import json

import numpy
import pytest
from support.word_detector import write_rows

from unfounded.errors import InputError
from unfounded.report.display import showing_progress
from unfounded.tables import limits
from unfounded.tables.layouts import GRADING, RAG, BadCase, Reading, checking, open_input

Q, A, ONE, TWO = "When?", "In 1932.", "It opened in 1932.", "It is stone."
CHAT = [
    {"role": "system", "content": ONE},
    {"role": "user", "content": "Hello"},
    {"role": "assistant", "content": "Made up earlier."},
    {"role": "tool", "content": [{"type": "text", "text": TWO}]},
    {"role": "user", "content": [{"type": "text", "text": Q}, {"type": "image_url", "image_url": {"url": "x"}}]},
]
TOLD = (ONE, "Hello", TWO, Q)
COMPLETION = {"choices": [{"message": {"role": "assistant", "content": A}, "finish_reason": "stop"}]}


def as_csv(path, rows):
    """As pandas writes it: lists and records as Python prints them."""
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list({name: None for row in rows for name in row}))
        writer.writeheader()
        writer.writerows(rows)
    return path


def texts(case):
    return case.row.question, case.row.response, case.row.passages


def parts(role, text):
    return {"role": role, "parts": [{"type": "text", "content": text}]}


LAYOUTS = {
    "ours": ([{"question": Q, "response": A, "source": [ONE, TWO], "answer": "gold"}], (ONE, TWO)),
    "ragas old": ([{"question": Q, "answer": A, "contexts": [ONE, TWO], "ground_truth": "x"}], (ONE, TWO)),
    "ragas new": (
        [{"user_input": Q, "response": A, "retrieved_contexts": [ONE], "reference_contexts": [TWO]}],
        (ONE,),
    ),
    "deepeval": ([{"input": Q, "actualOutput": A, "retrievalContext": [ONE], "context": [TWO]}], (ONE,)),
    "deepeval context": ([{"input": Q, "actual_output": A, "retrieval_context": None, "context": [TWO]}], (TWO,)),
    "retriever documents": (
        [{"query": Q, "answer": A, "source_documents": [{"page_content": ONE, "metadata": {"page": 1}}]}],
        (ONE,),
    ),
    "halueval general": ([{"user_query": Q, "chatgpt_response": A, "hallucination": "no"}], ()),
    "ragtruth merged": (
        [{"response": A, "source": "MARCO", "prompt": "long", "source_info": {"question": Q, "passages": ONE}}],
        (ONE,),
    ),
    "chat": ([{"messages": [*CHAT, {"role": "assistant", "content": A}]}], TOLD),
    "chat and choices": ([{"messages": CHAT, **COMPLETION}], TOLD),
    "chat and text": ([{"messages": CHAT, "response": A}], TOLD),
    "chat and contexts": ([{"messages": CHAT, "response": COMPLETION, "contexts": [TWO]}], (TWO,)),
    "request and response": ([{"request": {"messages": CHAT}, "response": COMPLETION}], TOLD),
    "responses api": (
        [
            {
                "request": {"instructions": ONE, "input": Q},
                "response": {"output": [{"role": "assistant", "content": [{"type": "output_text", "text": A}]}]},
            }
        ],
        (ONE, Q),
    ),
    "openinference flat": (
        [
            {
                "input.value": Q,
                "output.value": A,
                "retrieval.documents.10.document.content": TWO,
                "retrieval.documents.2.document.content": ONE,
            }
        ],
        (ONE, TWO),
    ),
    "phoenix": (
        [
            {
                "context.trace_id": "t",
                "span_kind": "RETRIEVER",
                "attributes.input.value": Q,
                "attributes.retrieval.documents": [{"document.content": ONE, "document.score": 0.5}],
            },
            {
                "context.trace_id": "t",
                "span_kind": "LLM",
                "attributes.llm.input_messages": [{"message.role": "user", "message.content": f"Use {ONE} {Q}"}],
                "attributes.llm.output_messages": [{"message.role": "assistant", "message.content": A}],
                "attributes.output.value": json.dumps(COMPLETION),
            },
        ],
        (ONE,),
    ),
    "openinference with reasoning": (
        [
            {
                "input.value": Q,
                "retrieval.documents.0.document.content": ONE,
                "llm.output_messages.0.message.contents.0.message_content.type": "reasoning",
                "llm.output_messages.0.message.contents.0.message_content.text": "A draft.",
                "llm.output_messages.1.message.contents.0.message_content.type": "text",
                "llm.output_messages.1.message.contents.0.message_content.text": A,
            }
        ],
        (ONE,),
    ),
    "genai": (
        [
            {
                "attributes": {
                    "gen_ai.system_instructions": [{"type": "text", "content": ONE}],
                    "gen_ai.input.messages": json.dumps([parts("user", Q)]),
                    "gen_ai.output.messages": [parts("assistant", A)],
                    "gen_ai.retrieval.documents": [{"id": "d1", "score": 0.9}],
                }
            }
        ],
        (ONE, Q),
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_layout_is_recognised_in_json_and_in_csv(cases, tmp_path, layout):
    rows, passages = LAYOUTS[layout]
    assert [texts(case) for case in cases(rows)] == [(Q, A, passages)]
    assert [texts(case) for case in cases(as_csv(tmp_path / "rows.csv", rows))] == [(Q, A, passages)]


def otlp_span(trace, ended, kind, **attributes):
    attributes = {"openinference.span.kind": kind} | attributes
    pairs = [{"key": key, "value": {"stringValue": value}} for key, value in attributes.items()]
    return {"traceId": trace, "endTimeUnixNano": str(ended), "attributes": pairs}


def test_interleaved_traces_each_give_their_last_answer(cases):
    found = "retrieval.documents.0.document.content"
    spans = [
        otlp_span("a", 3, "LLM", **{"output.value": A}),
        otlp_span("b", 1, "RETRIEVER", **{found: TWO}),
        otlp_span("index", 1, "EMBEDDING"),
        otlp_span("a", 2, "RETRIEVER", **{found: ONE, "input.value": "rewritten query"}),
        otlp_span("a", 1, "LLM", **{"output.value": "rewritten query"}),
        otlp_span("a", 4, "CHAIN", **{"input.value": Q, "output.value": "formatted"}),
    ]
    answered, unanswered = cases([{"resourceSpans": [{"scopeSpans": [{"spans": spans}]}]}])
    assert (answered.id, texts(answered)) == ("a", (Q, A, (ONE,)))
    assert (unanswered.id, type(unanswered)) == ("b", BadCase)


def test_a_logged_refusal_and_a_filtered_reply(cases):
    refusal = {"role": "assistant", "content": None, "refusal": "No."}
    filtered = {"choices": [{"message": {"content": None}, "finish_reason": "content_filter"}]}
    refused, stopped = cases([{"messages": [*CHAT, refusal]}, {"messages": CHAT, **filtered}])
    assert refused.refused
    assert "content filter" in stopped.failure.message


def test_a_response_that_is_json_text_is_not_taken_for_a_log(cases):
    quiz = json.dumps({"question": Q, "choices": ["1932", "1988"], "role": "teaching assistant"})
    assert texts(cases([{"response": quiz, "source": ONE}])[0]) == (None, quiz, (ONE,))


def test_a_batch_is_joined_to_its_input(cases, tmp_path):
    prompts = write_rows(tmp_path / "in.jsonl", [{"custom_id": name, "body": {"messages": CHAT}} for name in "abc"])
    rows = [
        {"id": "batch_req_1", "custom_id": "b", "response": {"status_code": 200, "body": COMPLETION}, "error": None},
        {"id": "batch_req_2", "custom_id": "a", "response": None, "error": {"message": "expired"}},
        {"id": "batch_req_3", "custom_id": "z", "response": {"body": COMPLETION}},
    ]
    with pytest.raises(InputError, match="--join"):
        cases(rows)
    good, failed, orphan = cases(rows, join=prompts)
    assert (good.id, texts(good)) == ("b", (Q, A, TOLD))
    assert failed.id == "a"
    assert "expired" in failed.failure.message
    assert "0 rows with the custom_id 'z'" in orphan.failure.message


def test_an_id_that_pandas_made_a_float_still_joins(typed, tmp_path):
    sources = write_rows(tmp_path / "sources.jsonl", [{"id": 7, "source": ONE}, {"id": 70, "source": TWO}])
    assert typed("id,response", f"7.0,{A}", join=sources)[0].row.passages == (ONE,)


def test_a_row_with_nothing_for_rag_is_an_error_and_not_a_failed_search(typed):
    note, silent = typed("id,question,response,contexts", "Exported in May,,,", f"2,{Q},,", task=RAG)
    assert "No metric applies" in note.failure.message
    assert (silent.response, silent.passages) == ("", ())


def test_ragtruth_finds_its_sources_beside_it(cases, tmp_path):
    rows = [{"id": "9", "source_id": "1", "response": A, "labels": [{"start": 3, "end": 7, "label_type": "x"}]}]
    with pytest.raises(InputError, match="source_info"):
        cases(rows)
    write_rows(tmp_path / "source_info.jsonl", [{"source_id": "1", "source": "Yelp", "source_info": {"name": "Café"}}])
    (case,) = cases(rows, checking(with_labels=True))
    assert (case.id, case.row.passages, case.labels) == ("9", ('{"name": "Café"}',), (True, [(3, 7)], None, "1"))


@pytest.mark.parametrize(
    ("source", "kind"), [("knowledge", "answer"), ("knowledge", "response"), ("document", "summary")]
)
def test_a_halueval_row_is_two_labelled_cases(cases, source, kind):
    found = cases([{source: ONE, f"right_{kind}": A, f"hallucinated_{kind}": "In 1988."}], checking(with_labels=True))
    assert [(case.id, case.row.response, case.row.passages, case.labels.hallucinated) for case in found] == [
        ("1-right", A, (ONE,), False),
        ("1-hallucinated", "In 1988.", (ONE,), True),
    ]


@pytest.mark.parametrize(
    ("row", "columns", "hallucinated"),
    [
        ({"doc": ONE, "claim": A, "label": 1}, None, False),
        ({"doc": ONE, "claim": A, "label": 0}, None, True),
        ({"doc": ONE, "claim": A, "label": 1}, "hallucinated=label", True),
        ({"source": ONE, "response": A, "label": 1}, "faithful=label", False),
        ({"source": ONE, "response": A, "label": " Unsupported."}, None, True),
        ({"source": ONE, "response": A, "Hallucinated": "TRUE"}, None, True),
        ({"source": ONE, "response": A, "hallucinated": 1, "ok": 1}, "faithful=ok", False),
        ({"source": ONE, "response": A, "hallucinated": "N/A"}, None, None),
        ({"source": ONE, "response": A, "spans": "[]"}, None, False),
    ],
)
def test_which_way_a_label_points(cases, row, columns, hallucinated):
    (case,) = cases([row], checking(with_labels=True), columns=columns)
    assert case.labels.hallucinated is hallucinated


@pytest.mark.parametrize("verdict", ["no", "1", "supported"])
def test_a_verdict_under_labels_is_not_taken_for_a_quotation(cases, verdict):
    row = {"source": ONE, "response": "It is not supported before 1932.", "Labels": verdict}
    assert "--columns hallucinated=COLUMN" in cases([row], checking(with_labels=True))[0].failure.message


@pytest.mark.parametrize(
    ("source", "passages"),
    [
        (None, ()),
        ([], ()),
        (" ", ()),
        (["", ONE], ("", ONE)),
        (1932.0, ("1932",)),
        ('{"a":1}', ('{"a":1}',)),
        ("{'a': None}", ('{"a": null}',)),
        ("[1932, 1988]", ("[1932, 1988]",)),
        ([{"text": "good", "stars": 5}], ('{"text": "good", "stars": 5}',)),
        ([{"title": "Bridge", "text": ONE}], (f"Bridge\n{ONE}",)),
        ("cut \ud83d", ("cut \ufffd",)),
    ],
)
def test_the_shapes_of_a_source(cases, source, passages):
    assert cases([{"response": A, "source": source}])[0].row.passages == passages


def test_rows_from_a_data_frame_may_hold_arrays():
    rows = [{"id": numpy.int64(7), "response": A, "contexts": numpy.array([ONE, TWO]), "context": float("nan")}]
    with open_input(rows, checking(), Reading()) as (case,):
        assert (case.id, case.row.passages) == (7, (ONE, TWO))


def test_only_a_long_file_has_a_progress_bar(monkeypatch, capsys):
    monkeypatch.setattr("unfounded.tables.layouts.inputs._ROWS_READ_IN_SILENCE", 2)
    for count, shown in ((2, ""), (3, "Reading The input...\n")):
        with showing_progress(), open_input([{"response": A, "source": ONE}] * count, checking(), Reading()) as opened:
            assert (opened.count(), capsys.readouterr().err) == (count, shown)


def test_bad_rows_keep_their_place_their_id_and_their_line(cases):
    found = cases(
        [
            {"id": 2, "response": A, "source": ONE},
            "{broken",
            {"id": "null", "response": None, "source": ONE},
            {"id": "lacks", "response": A},
            {"id": "record", "response": {"a": 1}, "source": ONE},
            {"id": "long", "response": "x" * (limits.RESPONSE_CHARACTERS + 1), "source": ONE},
        ]
    )
    assert [(case.id, case.line, case.failure.kind) for case in found[1:]] == [
        (None, 2, "input"),
        ("null", 3, "input"),
        ("lacks", 4, "input"),
        ("record", 5, "input"),
        ("long", 6, "too_long"),
    ]


@pytest.mark.parametrize(
    ("row", "gold"),
    [
        ({"gold": "Paris, France", "response": A}, ["Paris, France"]),
        ({"gold": "['a', 'b']", "response": A}, ["a", "b"]),
        ({"answer": 1932, "response": A}, ["1932"]),
        ({"ground_truth": 0, "answer": A}, ["0"]),
        ({"answers": {"text": ["a", "b"], "answer_start": [1, 2]}, "prediction": A}, ["a", "b"]),
    ],
)
def test_gold_answers(cases, row, gold):
    (case,) = cases([{"question": Q, **row}], GRADING)
    assert (case.gold, case.response) == (gold, A)
