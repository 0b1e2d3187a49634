import datetime
import logging

import pytest

from unfounded.errors import InputError
from unfounded.tables.layouts import GRADING, RAG, Reading, checking, open_input

Q, A, ONE, TWO = "When?", "In 1932.", "It opened in 1932.", "It is stone."


def test_columns_reach_into_records_and_lists(cases):
    row = {"log": {"turns": [{"say": Q}, {"say": A}]}, "My Docs": [{"body": ONE}, {"body": TWO}], "source": "web"}
    (case,) = cases([row], columns="response=log.turns.-1.say, question=log.turns.0.say, source=my docs.body")
    assert (case.row.question, case.row.response, case.row.passages) == (Q, A, (ONE, TWO))


@pytest.mark.parametrize(
    ("rows", "columns", "message"),
    [
        ([], None, "has no rows"),
        ([{"reply": A, "source": ONE}], None, "no column for the response. Its columns: 'reply', 'source'"),
        (
            [{"a": A, "b": ONE}],
            None,
            "or the source.*'response=COLUMN,source=COLUMN', and if you have them: question, id",
        ),
        ([{"response": A, "kb": ONE}], None, "no column for the source.*--corpus"),
        ([{"response": A, "source": "url", "contexts": [ONE]}], None, "'source' and 'contexts' could each be"),
        ([{"answer": A, "output": "x", "source": ONE}], None, "'answer' and 'output' could each be the response"),
        ([{"response": A, "source": ONE}], "question=ask", "no column 'ask'"),
        ([{"response": A, "kb": ONE}], "kb=source", "no role called 'kb'"),
        ([{"response": A, "kb": ONE}], "kb", "ROLE=COLUMN"),
        ([{"response": A, "kb": ONE, "kc": TWO}], "source=kb,source=kc", "two columns for the source"),
    ],
)
def test_what_every_row_shares_is_one_message(cases, rows, columns, message):
    with pytest.raises(InputError, match=message):
        cases(rows, columns=columns)


def test_a_column_with_no_source_in_it_is_pointed_out(cases, caplog):
    cases([{"response": A, "kb": ONE}], columns="source=")
    assert not caplog.text
    cases([{"response": A, "source": ""}])
    assert "no claim can be supported" in caplog.text


def test_one_answer_column_is_not_graded_against_itself(cases):
    with pytest.raises(InputError, match="no column for the gold"):
        cases([{"question": Q, "answer": A}], GRADING)


@pytest.mark.parametrize(
    "header",
    [
        "Topic,User Question,Retrieved Chunks,Answer,Bot Answer",
        "#,Query,Retrieved Docs,Expected Response,AI response",
        "비고,사용자 질문,검색된 문서,모범 답변,챗봇 답변",
    ],
)
def test_headers_as_people_write_them(typed, caplog, header):
    (row,) = typed(header, f"other,{Q},{ONE},1932,{A}", task=RAG)
    assert (row.question, row.passages, row.references, row.response, caplog.text) == (Q, (ONE,), ("1932",), A, "")


@pytest.mark.parametrize(
    ("header", "cells", "columns"),
    [
        ("Retrieved Context 1,Retrieved Context 2,Retrieved Context 3", "a,b,", None),
        ("context_10,context_9,context_length", "b,a,2", None),
        ("Context,Context.1", "a,b", None),
        ("Context,Context", "a,b", None),
        ("contexts[0],contexts[1]", "a,b", None),
        ("문맥1,문맥2", "a,b", None),
        ("Source 1,Context 1,Source 2,Context 2", "hr policy.pdf,a,https://a.example/b,b", None),
        ("KB #1,KB #2,Context 1", "a,b,c", "source=kb"),
        ("Context 1,Context 2", "c,\"['a', 'b']\"", "source=Context 2"),
    ],
)
def test_passages_in_a_column_each(typed, header, cells, columns):
    (case,) = typed(f"response,{header}", f"{A},{cells}", columns=columns)
    assert case.row.passages == ("a", "b")


def test_gold_answers_may_be_numbered_and_responses_may_not(typed):
    assert typed("question,response,gold,gold 2", "q,r,a,b", task=GRADING)[0].gold == ["a", "b"]
    with pytest.raises(InputError, match="no column of responses or references"):
        typed("question,context,Answer 1,Answer 2", "q,c,a,b", task=RAG)


def test_a_repeated_response_is_ambiguous(typed):
    with pytest.raises(InputError, match=r"Several columns are called 'response'.*Rename"):
        typed("source,response,response", "a,b,c")


@pytest.mark.parametrize(
    ("header", "note"),
    [
        ("Context,Answer,Answer (GPT-4)", "If it holds the response, add --columns 'response=Answer (GPT-4)'."),
        ("Response,Source,Context", "The column 'Context' is not read. If it holds the source"),
        ("Response,Context,Visitor's question", "If it holds the question"),
        ("Response,Context,Question ID", None),
        ("Answer,Context,Expected answer", None),
        ("Response,Retrieved contexts,Reference contexts", None),
    ],
)
def test_a_likely_column_that_goes_unread_is_pointed_out(typed, caplog, header, note):
    typed(header, "a,b,c")
    assert note in caplog.text if note else not caplog.text


def test_the_columns_are_named_unless_they_have_our_names(typed, caplog):
    caplog.set_level(logging.INFO)
    typed("Response,Source", "a,b")
    typed("Bot Answer,KB 1,KB 2", "a,b,c", columns="source=kb")
    assert caplog.messages == ["Columns: source = 'KB 1' + 'KB 2', response = 'Bot Answer', no question, no id."]


def test_a_column_that_the_first_row_lacks_is_not_called_unread(cases, caplog):
    found = cases([{"response": A, "source": ONE}, {"response": A, "source": ONE, "question": Q}])
    assert (found[1].row.question, caplog.text) == (Q, "")


def test_the_users_own_cells_come_with_each_case():
    rows = [
        {"Ticket": 7, "Reply": A, "contexts": [ONE], "Day": datetime.date(2024, 5, 1), "ms": float("nan"), "ok": True},
        "no row",
    ]
    with open_input(rows, checking(), Reading("response=reply,id=ticket")) as opened:
        (good, cells), (bad, blank) = opened.with_cells()
        assert opened.own_columns(with_source=True) == ["contexts", "Day", "ms", "ok"]
        assert opened.own_columns(with_source=False) == ["Day", "ms", "ok"]
    assert (good.id, cells["Day"], bad.line, blank) == (7, datetime.date(2024, 5, 1), 2, {})


def test_a_source_that_is_only_a_link_is_pointed_out(typed, caplog):
    typed("response,source", "a,https://a.example/b", "c,", "d,handbook.pdf")
    assert "only links or file names" in caplog.text
