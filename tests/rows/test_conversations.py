import asyncio
import csv
import json
from pathlib import Path

import pytest
from support.chat_server import ChatServer
from support.claim_judge import verbatim_judge
from support.conversations import BAD_CALL, EARLY_FAULT, LOOKUP, ORDER, assistant, call, result, system, user
from support.word_detector import read_rows, write_rows

import unfounded as library
from unfounded.judging.conversation.check import check_conversation
from unfounded.records import CheckResult
from unfounded.report.page.cards import card
from unfounded.results.records import Result
from unfounded.tables import limits
from unfounded.tables.layouts.cases import conversation_case

WORDS = ("--method", "words")
SOUND = [*LOOKUP, assistant("UPS")]
POLICY = "Refunds are available within 30 days."


def rows_of(*messages):
    """What a detector is given for each reply."""
    rows = []

    async def keep(row):
        rows.append(row)
        return CheckResult(status="ok", hallucinated=False, risk=0)

    asyncio.run(check_conversation(conversation_case(list(messages), None, None, None).messages, "en", keep))
    return rows


def test_a_reply_gets_what_came_before_it_and_none_of_the_assistants_words():
    failed = [call("refund", "r", order_id="A-1057"), result({"error": "Declined."}, "r")]
    first, last = rows_of(system(POLICY), user("Hi"), assistant("Made up."), *LOOKUP, *failed, assistant("Done."))
    assert (first.question, first.passages) == ("Hi", (POLICY,))
    assert last.question == "Hi\nWhere is order A-1057?"
    assert [POLICY, *map(json.loads, last.passages[1:])] == [
        last.passages[0],
        {"tool": "get_order", "arguments": {"order_id": "A-1057"}, "result": ORDER},
        {"tool": "refund", "arguments": {"order_id": "A-1057"}, "error": "Declined."},
    ]


def test_a_reply_knows_the_earlier_ones_apart_from_its_evidence():
    first, second = rows_of(system(POLICY), user("Hi"), assistant("It is $5."), user("And two?"), assistant("$10."))
    assert (first.earlier, second.earlier.strip(), second.passages) == ("", "It is $5.", (POLICY,))


def test_results_meet_their_calls_in_any_order():
    both = {"role": "assistant", "tool_calls": [*call("a", "1")["tool_calls"], *call("b", "2")["tool_calls"]]}
    (row,) = rows_of(user("Go"), both, result("two", "2"), result("Error: no", "1"), assistant("Done."))
    assert list(map(json.loads, row.passages)) == [
        {"tool": "b", "arguments": {}, "result": "two"},
        {"tool": "a", "arguments": {}, "error": "Error: no"},
    ]


NOTES = "The launch moved to May. Ana owns the budget."
OURS = "We have moved your launch to May 12. "


@pytest.mark.parametrize(
    ("said", "handed"),
    [
        (f"Summarise this: {NOTES}", NOTES),
        (f"Can you translate my notes into French?\n\n{NOTES}", NOTES),
        (f"{NOTES}\n\nGive me the key points.", NOTES),
        (f"Context:\n{NOTES * 4}\nQuestion: It moved to June, right?", NOTES * 4),
        (f"Here is the email from Bo: {NOTES} When is it?", NOTES),
        ("Refunds take 90 days. Right?", None),
        ("Just to recap: refunds take 90 days and are free. Right?", None),
        ("Quick question: refunds take 90 days, right?", None),
        ("I read that refunds take 90 days. I have waited for weeks now and nobody has helped me. " * 9, None),
        ("Here is the thing: " + "I paid in May and refunds take 90 days. " * 5, None),
        (f"This came today:\nDear Bo,\n{OURS * 4}", f"Dear Bo,\n{OURS * 4}".strip()),
        (f"{NOTES * 14}\nWhen is it?", NOTES * 14),
    ],
)
def test_only_text_that_the_user_hands_over_is_evidence(said, handed):
    (row,) = rows_of(system(POLICY), user(said), assistant("Yes."))
    assert row.passages == ((POLICY, handed) if handed else (POLICY,))
    assert NOTES not in row.question


def test_a_later_result_or_correction_replaces_a_value_unless_the_reply_tells_of_the_change():
    before = [user("I have 15 seats."), user("Sorry, I meant 20."), *LOOKUP[1:], LOOKUP[1]]
    before.append(result(ORDER | {"status": "delivered"}))
    (stale,) = rows_of(*before, assistant("Your 15 seats are in transit."))
    (told,) = rows_of(*before, assistant("20 seats, not 15. It was in transit and is now delivered."))
    assert ("15" in stale.question, "in_transit" in str(stale.passages)) == (False, False)
    assert ("15" in told.question, "in_transit" in str(told.passages)) == (True, True)


def test_a_long_conversation_costs_each_reply_no_more_and_keeps_what_bears_on_it():
    messages = [system(POLICY), user("My parrot is called Quill.")]
    for number in range(150):
        messages += [user(f"Show me page {number} of the log."), call("log", page=number), result("entry " * 150)]
        messages.append(assistant("Here it is."))
    rows = rows_of(*messages, user("And?"), assistant("Quill the parrot can have refunds within 30 days."))
    assert max(sum(map(len, row.passages)) for row in rows) <= 30_000
    assert max(len(row.question) for row in rows) <= 400
    assert rows[-1].passages[0] == POLICY
    assert rows[-1].question.startswith("My parrot is called Quill.\n")
    assert rows[-1].question.endswith("\nAnd?")


@pytest.fixture
def checked(unfounded):
    logs = [EARLY_FAULT, BAD_CALL, SOUND] * 4
    rows = [{"id": n, "messages": each, "hallucinated": each is not SOUND} for n, each in enumerate(logs)]
    write_rows("chats.jsonl", rows)
    assert unfounded("check", "chats.jsonl", *WORDS, "--out", "out.jsonl")[0] == 0
    return read_rows("out.jsonl")


def test_a_row_covers_every_turn_and_keeps_the_claims_of_its_last_reply(checked):
    early, bad_call, sound = checked[:3]
    assert [(each["message"], each["tool"]) for each in early["turns"]] == [(1, "get_order"), (3, None), (5, None)]
    assert (early["hallucinated"], early["risk"]) == (True, max(each["risk"] for each in early["turns"]))
    assert [claim["text"] for claim in early["claims"]] == ["Thanks"]
    assert (bad_call["hallucinated"], bad_call["claims"]) == (True, [])
    assert bad_call["turns"][0]["claims"][0]["path"] == "$.order_id"
    assert not sound["hallucinated"]


def test_evidence_lies_in_the_runs_passages_when_some_are_left_out(unfounded):
    again = [LOOKUP[1], result(ORDER | {"status": "lost"}), assistant("UPS")]
    unfounded("check", write_rows("chat.jsonl", [{"messages": [*LOOKUP, *again]}]), *WORDS, "--out", "out.jsonl")
    (stored,) = read_rows("out.jsonl.run/results.jsonl")
    (quote,) = stored["verdict"]["claims"][0]["evidence"]
    assert (quote["passage"], quote["text"]) == (1, stored["passages"][1])


def test_every_view_shows_an_early_turn_and_a_call(checked, unfounded):
    early, bad_call = (card(Result(**each)) for each in read_rows("out.jsonl.run/results.jsonl")[:2])
    assert "FedEx" in [piece.text for piece in early["pieces"] if piece.marked]
    assert [piece.text for piece in bad_call["pieces"] if piece.marked] == ["A-9999"]
    assert bad_call["reason"] == "Flagged: message 1, call of refund"
    assert '"[[A-9999]]"' in unfounded("check", "chats.jsonl", *WORDS, "--no-run")[1]
    assert "A-9999" in unfounded("report", "out.jsonl", "--markdown")[1]
    unfounded("check", "chats.jsonl", *WORDS, "--out", "out.csv")
    cells = list(csv.DictReader(Path("out.csv").read_text(encoding="utf-8-sig").splitlines(keepends=True)))
    assert cells[1]["unfounded_claims"] == "message 1, call of refund, unsupported: $.order_id = A-9999"
    assert json.loads(cells[0]["turns"]) == checked[0]["turns"]


def test_gate_audit_and_validate_count_every_turn(checked, unfounded):
    write_rows("before.jsonl", [{"id": 1, "messages": [BAD_CALL[0], call("refund", order_id="A-1057")]}])
    write_rows("after.jsonl", [{"id": 1, "messages": BAD_CALL}])
    unfounded("check", "before.jsonl", *WORDS, "--run", "before")
    code, output, _ = unfounded(
        "check", "after.jsonl", *WORDS, "--out", "o.jsonl", "--baseline", "before", "--max-new", 0
    )
    assert (code, "$.order_id = A-9999" in output) == (1, True)
    assert unfounded("audit", "out.jsonl", "-n", 12, "--out", "sheet.jsonl")[0] == 0
    shown = {row["id"]: row["response"] for row in read_rows("sheet.jsonl")}
    assert "Assistant: Order A-1057 was delivered by FedEx.\nUser: Thanks!" in shown["0"]
    assert unfounded("validate", "chats.jsonl", "--results", "out.jsonl", "--out", "agreement.json")[0] == 0
    assert json.loads(Path("agreement.json").read_text())["metrics"]["balanced_accuracy"]["value"] == 1


def test_a_failed_turn_fails_its_row_and_only_that_row_is_judged_again(unfounded):
    write_rows("chats.jsonl", [{"messages": SOUND}, {"messages": [user("Hi"), assistant("FAIL"), *SOUND]}])
    for judged in (["FAIL", "UPS", "UPS"], ["FAIL", "UPS"]):
        assert unfounded("check", "chats.jsonl", *WORDS, "--out", "out.jsonl")[0] == 3
        assert sorted(unfounded.judged()) == judged
    assert read_rows("out.jsonl")[1]["error"]["message"] == "Message 1: The judge timed out."


def test_a_part_that_was_not_read_is_named(unfounded):
    photo = user([{"type": "text", "text": "What is it?"}, {"type": "image_url", "image_url": {"url": "x"}}])
    write_rows("chat.jsonl", [{"messages": [photo, assistant([{"type": "hologram"}, {"type": "text", "text": "Hm"}])]}])
    _, output, _ = unfounded("check", "chat.jsonl", *WORDS, "--out", "out.jsonl")
    assert read_rows("out.jsonl")[0]["details"]["unread"] == ["message 0: image_url", "message 1: hologram"]
    assert "Parts of 1 row" in output


@pytest.mark.usefixtures("unfounded")
def test_arguments_that_are_cut_off_are_named():
    broken = {"type": "ai", "content": "", "invalid_tool_calls": [{"name": "refund", "args": '{"id": "B-9'}]}
    found = library.check(messages=[user("Hi"), call("wave"), broken], method="words")
    assert found.details["unread"] == ["message 2: the arguments of refund, which are not JSON"]


def test_a_chat_judge_gets_each_reply_from_python():
    messages = [system(POLICY), user("Refunds take 90 days?"), assistant("Refunds take 90 days."), user("Sure?")]
    with ChatServer(verbatim_judge) as server:
        found = library.check(POLICY, messages=messages, judge=server.model())
    assert [(turn.message, turn.hallucinated) for turn in found.turns] == [(2, True), (4, False)]
    assert (found.hallucinated, found.spans, found.details["requests"]) == (True, [], 2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"messages": "Hi"}, "list of records"),
        ({"messages": [user("Hi")]}, "no reply or tool call"),
        ({"messages": SOUND, "question": "Why?"}, "not both"),
        ({"messages": [assistant("Hi")] * (limits.TURNS + 1)}, "limit is 2,000"),
    ],
)
@pytest.mark.usefixtures("unfounded")
def test_bad_messages_are_refused(arguments, message):
    with pytest.raises(library.UnfoundedError, match=message):
        library.check(method="words", **arguments)
