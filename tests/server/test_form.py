"""The server's page, in real Chromium, at the size of a phone."""

import json

import pytest
from support.server import serving

pytestmark = pytest.mark.serve

TOKEN = "0123456789abcdef"
MARKUP = "<img src=x onerror=alert(1)><script>alert(1)</script></textarea>"


@pytest.fixture(scope="module")
def server(words):
    with serving("--method", "words", "--threshold", "0.25", UNFOUNDED_TOKEN=TOKEN) as started:
        yield started


@pytest.fixture
def page(server, browse):
    opened = browse(f"{server.url}/", refusal=401, viewport={"width": 390, "height": 720})
    opened.fill("[name=token]", TOKEN)
    return opened


def verdict(page):
    return page.locator("#verdict:visible", has_not_text="Checking…").inner_text()


def check(page, **fields):
    for name, text in fields.items():
        page.fill(f"[name={name}]", text)
    page.click("#check")
    return verdict(page)


def marks(page):
    return page.locator("mark").all_text_contents()


def test_the_page_marks_the_spans_and_markup_stays_text(page):
    response = f"😀😀 {MARKUP} closed in 1989"
    check(page, source=f"{MARKUP} closed in 1988", response=response)
    assert (marks(page), page.text_content(".marked")) == (["1989"], response)
    assert MARKUP in page.text_content(".claims")
    assert page.locator("#result img, #result script").count() == 0


def test_the_example_is_checked_and_its_result_comes_into_view(page):
    page.get_by_text("Try an example").click()
    assert "risk" in verdict(page) and "42" in marks(page)
    for shown in (page.locator("#verdict"), page.locator("mark").last):
        box = shown.bounding_box()
        assert 0 <= box["y"] <= 720 - box["height"]


def test_a_tap_on_check_shows_the_start_of_a_result_that_is_taller_than_the_screen(page):
    check(page, source="The mill opened in 1890.", response="It burned.\n" + "The mill opened in 1890.\n" * 40)
    assert page.locator("#result").bounding_box()["height"] > 720
    for shown in (page.locator("#verdict"), page.locator("mark").first):
        box = shown.bounding_box()
        assert 0 <= box["y"] <= 720 - box["height"]


def test_quotations_keep_the_sources_order_so_a_header_stands_above_its_row(page):
    header, row = "| Plan | Seats |", "| Team | 5 |"
    source = f"{header}\n|---|---|\n{row}"

    def quote_the_row_first(route):
        checked = route.fetch().json()
        quotes = [{"text": text, "passage": 0, "start": source.index(text)} for text in (row, header)]
        checked["claims"][0]["evidence"] = quotes
        route.fulfill(json=checked)

    page.route("**/v1/check", quote_the_row_first)
    check(page, source=source, response="Team 5")
    assert page.locator(".claims small").all_text_contents() == [f"Source: “{header}”", f"Source: “{row}”"]


def test_an_edit_clears_the_verdict_even_one_that_is_on_its_way(page, words):
    check(page, source="a", response="b")
    page.fill("[name=source]", "b")
    assert (page.is_visible("#result"), marks(page)) == (False, [])

    (words / "hold").touch()
    page.fill("[name=response]", "WAIT")
    page.click("#check")
    with page.expect_event("requestfailed"):
        page.fill("[name=response]", "b")
    (words / "hold").unlink()
    assert page.is_enabled("#check") and not page.is_visible("#result")


def test_it_takes_a_pasted_conversation(page):
    page.get_by_label("A conversation").check()
    page.get_by_text("Try an example").click()
    assert "risk" in verdict(page) and "42" in marks(page)

    check(
        page,
        messages="고객: 언제?\n상담원: 내일 도착\n고객: 무엇?\n**Assistant:** 책\n배송",
        documents="오늘 도착 책 배송",
    )
    assert (marks(page), page.locator(".marked").all_text_contents()) == (["내일"], ["내일 도착", "책\n배송"])

    check(page, messages="시스템: 오늘 도착\n고객: 언제?\n상담원: 오늘 도착", documents="")
    assert page.locator(".claims small").first.text_content() == "Source: “오늘 도착”"

    call = {"id": "1", "function": {"name": "refund", "arguments": '{"order_id": "A-9999"}'}}
    messages = [{"role": "user", "content": "Refund order A-1057."}, {"role": "assistant", "tool_calls": [call]}]
    for pasted in (messages, {"messages": messages}):
        check(page, messages=json.dumps(pasted), documents="")
        assert marks(page) == ["A-9999"] and "Call of refund" in page.inner_text("#turns")

    assert "not valid JSON" in check(page, messages='[{"role": ')
    assert "Start each message on a new line" in check(page, messages="Hello there")


def test_it_explains_risk_and_never_rounds_one_up_to_the_threshold(page):
    said = check(page, source="a", response="b " * 50 + "a " * 151)
    assert "not flagged risk 0.24" in said
    assert "chance that anything said is unfounded" in said and "flags a risk of 0.25 or more" in said


def test_it_says_when_nothing_was_checked(page):
    for response, why in {"HELLO": "no statement of fact", "…": "no words", "FAIL": "The judge timed out."}.items():
        said = check(page, source="a", response=response)
        assert said.startswith("Nothing was checked") and why in said and "risk" not in said


def test_a_wrong_token_is_answered_in_plain_words(page):
    assert "not this server's token" in check(page, source="a", response="a", token="wrong")
    for token in ("비밀번호", "café"):
        assert "only ASCII" in check(page, token=token)
    assert "not flagged" in check(page, token=f" {TOKEN} ")
