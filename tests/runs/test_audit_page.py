import shlex
from pathlib import Path

import pytest
from support.app_runs import app_rows, check_app
from support.server import wait_for

HOSTILE = "</div><script>document.title = 'run'</script>"
RUN = "Ann's <b>run"


@pytest.fixture
def sheet(unfounded):
    check_app(unfounded, "app", app_rows(25, **{HOSTILE: [0]}), "--run", RUN)
    assert unfounded("audit", RUN, "--out", "sheet.html")[0] == 0
    return Path("sheet.html").resolve()


def label(page, answers):
    """A character for each row: y, n, or a space to pass over it."""
    choices = [{"y": "yes", "n": "no"}.get(each) for each in answers]
    click = "(rows, choices) => choices.forEach((each, at) => rows[at].querySelector(`[value=${each}]`)?.click())"
    page.locator("fieldset").evaluate_all(click, choices)


def test_the_page_keeps_labels_and_its_command_reads_what_it_saves(unfounded, sheet, browse, monkeypatch):
    page = browse(sheet)
    assert (page.title(), page.get_by_text(HOSTILE).count()) == ("Label a sample: app-rows.jsonl", 1)
    assert page.get_by_role("heading", level=1).inner_text() == "app-rows.jsonl"

    label(page, "yyynnnnnnny")
    page.get_by_role("button", name="Clear").last.click()
    assert page.locator(":checked").count() == 10
    page.reload()
    assert page.locator("output").inner_text() == "10 of 25 labelled"
    with page.expect_download() as download:
        page.get_by_role("button", name="Save").click()
    download.value.save_as(Path("downloads", download.value.suggested_filename))

    monkeypatch.chdir("downloads")
    program, *arguments = shlex.split(page.locator("#command").inner_text())
    assert program == "unfounded" and "by your labels alone: 30.0%" in unfounded(*arguments)[1]


def test_a_phone_shows_the_whole_command(sheet, browse):
    page = browse(sheet, viewport={"width": 390, "height": 720})
    assert page.locator("#command").evaluate("(each) => each.scrollWidth <= each.clientWidth")
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_a_new_sheet_opens_blank_in_the_same_browser(unfounded, sheet, browse):
    page = browse(sheet)
    label(page, "yn")
    assert page.locator("output").inner_text() == "2 of 25 labelled"
    unfounded("audit", RUN, "--out", sheet, "--force")
    page.reload()
    assert (page.locator("output").inner_text(), page.locator(":checked").count()) == ("0 of 25 labelled", 0)


def test_the_page_warns_before_it_saves_labels_that_the_command_would_refuse(sheet, browse):
    page, saved = browse(sheet), []
    page.on("download", lambda download: saved.append(download))
    for answers, warning in [(" " * 15 + "n" * 9, "needs 10 labels, and you have given 9"), ("y", "passed over 14")]:
        label(page, answers)
        page.get_by_role("button", name="Save labels.csv").click()
        assert warning in page.get_by_role("alert").inner_text()
    with page.expect_download():
        page.get_by_role("button", name="Save anyway").click()
    assert len(saved) == 1


def test_the_page_works_from_a_file_in_firefox(unfounded, sheet, firefox):
    firefox.send("Navigate", url=sheet.as_uri())
    script = "[...document.querySelectorAll('[value=no]')].slice(0, 11).forEach((each) => each.click())"
    firefox.send("ExecuteScript", script=script, args=[])
    firefox.click("[value=yes]")
    firefox.click("section:nth-of-type(11) button")
    firefox.send("Refresh")
    assert firefox.text("output") == "10 of 25 labelled"

    firefox.click("#save")
    wait_for(lambda: Path("labels.csv").exists() and Path("labels.csv").stat().st_size)
    assert "by your labels alone: 10.0%" in unfounded("audit", RUN, "--labels", "labels.csv")[1]

    unfounded("audit", RUN, "--out", sheet, "--force")
    firefox.send("Refresh")  # on which Firefox fills a form in again by itself
    assert firefox.text("output") == "0 of 25 labelled"
