"""Real Chromium. Import `chromium` and `browse` into a conftest.py, then: `page = browse(path_or_url)`."""

import os
import shutil
from pathlib import Path
from urllib.parse import urlsplit

import pytest


def browser_program(browser, *names):
    variable = f"UNFOUNDED_TEST_{browser.upper()}"
    program = os.environ.get(variable) or next(filter(None, map(shutil.which, names)), None)
    if program is None:
        if os.environ.get("UNFOUNDED_TEST_REQUIRE_EXTRAS"):
            pytest.fail(f"{browser} is required here, and is not installed")
        pytest.skip(f"needs {browser}, on PATH or in {variable}")
    return program


@pytest.fixture(scope="module")  # Playwright keeps an event loop running, which would break later async tests
def chromium():
    program = browser_program("Chromium", "chromium", "chromium-browser", "google-chrome")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        # No name resolves, so the browser's own services stay silent too.
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu", offline])
        yield browser
        browser.close()


@pytest.fixture
def browse(chromium):
    """Opens a file or a loopback address, with the options of Playwright's `new_page`.

    The test fails on any console error, exception or dialog, and on any request beyond the file or its server.
    Chromium logs a refused request as an error, so a test names the HTTP status that it expects as `refusal`.
    """
    pages, faults = [], []

    def open_page(place, refusal=None, **options):
        url = place if str(place).startswith("http://") else Path(place).resolve().as_uri()
        server = urlsplit(url).netloc

        def note_request(request):
            if request.url != url and not (server and urlsplit(request.url).netloc == server):
                faults.append(f"request: {request.url}")

        def note_message(message):
            if message.type == "error" and f"a status of {refusal} " not in message.text:
                faults.append(f"console: {message.text}")

        page = chromium.new_page(**options)
        pages.append(page)
        page.on("request", note_request)
        page.on("console", note_message)
        page.on("pageerror", lambda error: faults.append(f"exception: {error}"))
        page.on("dialog", lambda dialog: (faults.append(f"dialog: {dialog.message}"), dialog.dismiss()))
        page.goto(url)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not faults
