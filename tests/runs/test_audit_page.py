from pathlib import Path

from support.app_runs import app_rows, check_app

HOSTILE = "</div><script>document.title = 'run'</script>"


def test_the_page_keeps_labels_and_saves_a_file_that_audit_reads(unfounded, browse):
    check_app(unfounded, "app", app_rows(10, **{HOSTILE: [0]}), "--run", "run")
    assert unfounded("audit", "run", "--out", "sheet.html")[0] == 0
    page = browse(Path("sheet.html").resolve())
    assert (page.title(), page.get_by_text(HOSTILE).count()) == ("Label a sample", 1)

    for number, question in enumerate(page.locator("fieldset").all()):
        question.get_by_label("Yes" if number < 3 else "No").check()
    page.reload()
    assert page.locator("output").inner_text() == "10 of 10 labelled"
    with page.expect_download() as download:
        page.get_by_role("button").click()
    download.value.save_as("labels.csv")

    assert "by your labels alone: 30.0%" in unfounded("audit", "run", "--labels", "labels.csv")[1]
