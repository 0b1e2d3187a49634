"""The server's page, in real Chromium."""

import pytest
from support.server import serving

pytestmark = pytest.mark.serve

TOKEN = "0123456789abcdef"
MARKUP = "<img src=x onerror=alert(1)><script>alert(1)</script></textarea>"


def test_the_page_marks_the_spans_and_markup_stays_text(words, browse):
    response = f"😀😀 {MARKUP} closed in 1989"
    with serving("--method", "words", UNFOUNDED_TOKEN=TOKEN) as server:
        page = browse(f"{server.url}/")
        for name, text in {"source": f"{MARKUP} closed in 1988", "response": response, "token": TOKEN}.items():
            page.fill(f"[name={name}]", text)
        page.click("button")
        page.wait_for_selector("#marked mark")
        assert page.locator("#marked mark").all_text_contents() == ["1989"]
        assert page.text_content("#marked") == response
        assert MARKUP in page.text_content("#claims")
        assert page.locator("#result img, #result script").count() == 0

        page.fill("[name=response]", "FAIL")
        page.click("button")
        page.wait_for_selector("text=The judge timed out.")
        assert page.text_content("#marked") == ""
