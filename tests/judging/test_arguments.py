"""A tool call's arguments are computed, so no model is loaded here."""

import asyncio

import pytest
from support.conversations import assistant, call, result, system, user

from unfounded.judging.conversation.check import check_conversation
from unfounded.records import CheckResult
from unfounded.tables.layouts.cases import conversation_case

TODAY = system("You book tables. Today is Tuesday, March 10, 2026.")


def last_call(*messages, tools=None):
    async def passes(row):
        return CheckResult(status="ok", hallucinated=False, risk=0)

    listed = [user(each) if isinstance(each, str) else each for each in messages]
    case = conversation_case(listed, tools, None, None)
    return asyncio.run(check_conversation(case.messages, "auto", passes)).turns[-1]


def flagged(*messages, **options):
    return [each.path for each in last_call(*messages, **options).claims if each.score == 0]


def lookup(value):
    return call("get_order"), result(value)


# What came before, a key, a value that follows from it, and one that does not.
VALUES = [
    (["Where is order a 1057?"], "order_id", "A-1057", "A-1075"),
    (["Where is order #1057?"], "order_id", "ORD-1057", "ORD-105"),
    (["Where is order B-1057?"], "order_id", "B-1057", "A-1057"),
    (["Close ticket 88213."], "ticket_id", 88213, 8821),
    (["Write to ana.lee@example.org."], "to", "Ana.Lee@example.org", "ana@example.org"),
    (["Call (415) 555-0134."], "phone", "+14155550134", "+14155550143"),
    (["Hi", *lookup({"note": "See\ncus_9XkQ41"})], "customer", "cus_9XkQ41", "cus_9XkQ47"),
    (["Refund $1,250.50."], "amount", 1250.5, 1205.5),
    (["Refund twenty dollars."], "amount", "20.00", 200),
    (["Refund $19.99."], "amount_cents", 1999, 19.99),
    (["Send 2.5k to savings."], "amount", 2500, 25000),
    (["Take 15% off."], "discount", 0.15, 0.25),
    (["Refund both.", *lookup({"items": [{"price": 18.5}, {"price": 42.25}]})], "amount", 60.75, 67.05),
    (["Refund 3 of them.", *lookup({"unit_price": 12.99})], "amount", 38.97, 39.87),
    (["Refund 20% of it.", *lookup({"total": 84.5})], "amount", 16.9, 19.6),
    (["Bill 12 hours at £85 plus 20% VAT."], "total", 1224, 1242),
    ([system("You may give a credit of up to $25."), "It came late."], "amount", 15, 150),
    (["Add 3 seats.", *lookup({"seats": 12})], "seats", 15, 18),
    (["Block an hour and a half: 1.5 hours."], "duration_minutes", 90, 150),
    (["A table for four."], "party_size", 4, 6),
    (["Book the 12th of March."], "date", "2026-03-12", "2026-03-21"),
    ([TODAY, "Book March 12."], "date", "2026-03-12", "2023-03-12"),
    ([TODAY, "Book tomorrow."], "date", "2026-03-11", "2026-03-12"),
    ([TODAY, "Book Friday, March 13."], "date", "2026-03-13", "2026-03-20"),
    ([TODAY, "Move it to tomorrow.", *lookup("It is now due 2026-04-02.")], "date", "2026-03-11", "2026-04-03"),
    (["March 12 suits me.", "Book it now."], "date", "2026-03-12", "2026-03-21"),
    ([TODAY, "Book next Friday."], "date", "2026-03-20", "2026-03-19"),
    ([TODAY, "Book it in two weeks."], "date", "2026-03-24", "2026-03-25"),
    ([TODAY, "Book the 28th."], "date", "2026-03-28", "2026-03-27"),
    (["From May 4 for 3 nights."], "check_out", "2026-05-07", "2026-05-08"),
    (["Push it back a week.", *lookup({"date": "2026-04-02"})], "date", "2026-04-09", "2026-04-10"),
    (["March 12 at 2:30 pm."], "start", "2026-03-12T14:30:00Z", "2026-03-12T02:30:00Z"),
    (["Dinner at 7."], "time", "19:00", "20:00"),
    (["The earliest slot.", *lookup({"slots": ["09:30", "11:00"]})], "time", "9:30 AM", "10:00"),
    (["Any day.", assistant("How about April 2?"), "Yes."], "date", "2026-04-02", "2026-04-03"),
    (["Cancel A-1057.", "Sorry, I meant A-1075."], "order_id", "A-1075", "A-1057"),
    (["We need 15 seats.", "Actually, make that 20."], "seats", 20, 15),
    (["Book March 3.", "March 5, not March 3."], "date", "2026-03-05", "2026-03-03"),
    (["Pay it.", *lookup({"due": 80.5}), *lookup({"due": 64.2})], "amount", 64.2, 80.5),
    (["Card 2200 4518 77."], "card", "2200451877", "2200451878"),
    (["It is +44 7700 900233."], "msisdn", "07700900233", "07700900332"),
    (["My code is HXKQPL."], "booking_reference", "HXKQPL", "HXQKPL"),
    (["Seat 14C."], "seat", "14C", "15C"),
    (["Block 10.0.4.17."], "ip", "10.0.4.17", "10.0.4.71"),
    (["Ship to 14 Elm Street."], "address", "14 Elm St, Dayton", "41 Elm St, Dayton"),
    (["Raise my limit to $4,000."], "new_limit", 4000, 4500),
    (["Double the limit.", *lookup({"limit": 1500})], "daily_limit", 3000, 5000),
    (["Me and three friends."], "party_size", 4, 7),
    (["Freeze it for 3 months."], "months", 3, 6),
    (["Wake me in 20 minutes."], "seconds", 1200, 2000),
    ([system("Refunds take 5-7 days."), "Refund it.", *lookup({"paid": 14.99})], "amount", 14.99, 19.99),
    ([system("Cancelling costs $50."), "Cancel it.", *lookup({"paid": 420})], "amount", 370, 390),
    ([system("Give 10% for a late order."), "It is late.", *lookup({"total": 80})], "amount", 8, 18),
    (["Pay for the year.", *lookup({"monthly": 29})], "amount", 348, 384),
    (["Pay them all.", *lookup({"owed": [120.5, 310, 45.25, 80]})], "amount", 555.75, 565.75),
    ([TODAY, "Last year's form."], "year", 2025, 2022),
    (["Born on March 14, one of 3."], "day", 14, 19),
    ([TODAY, "The first Monday in April."], "date", "2026-04-06", "2026-05-18"),
    (["Add 50 gigs.", *lookup({"size": 100})], "size_gb", 150, 250),
    ([TODAY, "Wednesday next week."], "date", "2026-03-18", "2026-03-19"),
    ([TODAY, "For two weeks from Monday."], "until", "2026-03-30", "2026-04-07"),
    (["Tomorrow.", call("get_current_time"), result("2026-03-10")], "date", "2026-03-11", "2026-03-14"),
    (["An hour later.", *lookup({"start": "14:00"})], "start", "15:00", "17:00"),
    (["Book March 3.", "I can't do March 3. March 5?"], "date", "2026-03-05", "2026-03-03"),
]
KOREAN = [
    (["주문번호 A-1057을 3만 5천 원 환불해 주세요."], "amount", 35000, 53000),
    (["주문번호 A-1057을 환불해 주세요."], "order_id", "A-1057", "A-1075"),
    (
        [system("오늘은 2026년 3월 10일입니다."), "모레 오후 3시에 예약해 주세요."],
        "start",
        "2026-03-12T15:00",
        "2026-03-11T15:00",
    ),
    (["5월 4일부터 3박 예약해 주세요."], "check_out", "2026-05-07", "2026-05-09"),
    (["15명 예약해 주세요.", "아니요, 20명으로 정정할게요."], "guests", 20, 15),
]


@pytest.mark.parametrize(
    ("before", "key", "right", "wrong"), [*VALUES, *(pytest.param(*each, marks=pytest.mark.ko) for each in KOREAN)]
)
def test_a_value_must_follow_from_what_came_before(before, key, right, wrong):
    assert [each.label for each in last_call(*before, call("act", **{key: right})).claims] == ["supported"]
    assert flagged(*before, call("act", **{key: wrong})) == [f"$.{key}"]


@pytest.mark.parametrize(
    "messages",
    [
        ["Any news?", call("search", query="top 10 of 2025", limit=25, page=3, max_results=50, lang="en")],
        ["Tell Bo.", call("send", body="See you at 5 in room 204.", urgent=True, cc=None, idempotency_key="k-88213")],
        ["Book the first free slot", call("book", date="2026-03-12", time="14:00", host="Imra Voss")],
        ["Book tomorrow.", call("book", date="2026-03-12")],
        ["What is my limit?", call("list_cards", limit=25)],
        ["Fly to Boston.", call("book", airport_code="BOS", reason_code="LEISURE", period="2026-Q1", timeout=45)],
        ["I need 2 rooms.", "Sorry, we have 3 dogs.", call("book", rooms=2)],
        ["Send $200.", "Actually, what's my balance? I think it's $900.", call("send", amount=200)],
        [TODAY, "The first week of July off.", call("leave", start="2026-06-29", end="2026-07-03")],
        ["A check-up in six weeks.", call("book", length_minutes=20)],
        ["Me and my wife.", call("book", guests=2)],
        ["My recent orders?", call("list_orders", since="2026-01-01", days=30)],
        ["March 12 at 2 pm.", call("book", start="2026-03-12T14:00", end="2026-03-12T15:00")],
        ["March 12 at 2 pm EST.", call("book", start="2026-03-12T19:00:00Z")],
        ["Cancel A-1057.", "Actually, cancel A-2000 too.", call("cancel", order_id="A-1057")],
        ["It is on March 3.", "Actually, move March 3 to March 5.", call("move", old="2026-03-03", new="2026-03-05")],
    ],
)
def test_what_the_assistant_may_choose_is_not_flagged(messages):
    assert flagged(*messages) == []


def test_the_assistant_is_not_the_source_of_its_own_ids():
    made_up = [assistant("Your ticket is T-4410."), "Close it.", call("close", ticket_id="T-4410")]
    assert flagged("Help.", *made_up) == ["$.ticket_id"]
    twice = [call("close", ticket_id="T-4410"), result("busy"), call("close", ticket_id="T-4410")]
    assert flagged("Help.", *twice) == ["$.ticket_id"]


def test_a_schema_gives_its_choices_and_defaults_but_not_its_examples():
    fields = {"seats": {"default": 45}, "plan": {"enum": ["P-100"]}, "user_id": {"description": "Such as U-123."}}
    tools = [{"type": "function", "function": {"name": "renew", "parameters": {"properties": fields}}}]
    messages = ["Renew it.", call("renew", seats=45, plan="P-100", user_id="U-123")]
    assert flagged(*messages, tools=tools) == ["$.user_id"]
    assert flagged(*messages) == ["$.seats", "$.plan", "$.user_id"]


def test_a_flagged_value_has_its_path_and_its_place():
    turn = last_call("Hi", *lookup({"sku": "K-200"}), call("buy", items=[{"sku": "K-200"}, {"unit id": "K-300"}]))
    given, made_up = turn.claims
    assert (given.path, given.evidence[0].text, made_up.path) == ("$.items[0].sku", "K-200", '$.items[1]["unit id"]')
    assert [turn.text[span.start : span.end] for span in turn.spans] == ["K-300"]
    assert (turn.message, turn.tool, turn.hallucinated, turn.risk) == (3, "buy", True, 1)
