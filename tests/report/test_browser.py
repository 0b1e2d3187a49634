"""The report in real Chromium. `browse` fails a test on any console error, dialog or request."""

from pathlib import Path

import pytest
from support.reports import HOSTILE, bench_run, checked, estimate, write_page
from support.word_detector import write_rows

from unfounded import open_runs
from unfounded.records import Claim, Evidence
from unfounded.results.records import Audit, Result

ROWS = [
    {"id": "clean", "question": "When?", "source": "The mill opened in 1890.", "response": "The mill opened in 1890."},
    {
        "id": "late",
        "question": "When?",
        "source": "The mill opened in 1890.",
        "response": "😀 The mill opened in 1912.",
    },
    {"id": "한글", "question": "수도는?", "source": "수도는 서울이다", "response": "수도는 부산이다"},
    {"id": "broken", "source": "x", "response": "FAIL"},
]
PHONE = {"width": 390, "height": 720}


@pytest.fixture
def check(unfounded):
    def run(rows, *flags):
        file = write_rows(Path("rows.jsonl"), rows)
        code, *printed = unfounded("check", file, "--method", "words", "--lang", "en", "--run", "run", *flags)
        assert code == (3 if any(row["response"] == "FAIL" for row in rows) else 0)
        return Path("run/report.html"), "".join(printed)

    return run


def listed(page):
    return page.locator("#list .id").all_text_contents()


def highlighted(page):
    return page.evaluate("""[...CSS.highlights.get("found")].map((each) => {
        const range = new Range();
        range.setStart(each.startContainer, each.startOffset);
        range.setEnd(each.endContainer, each.endOffset);
        return range.getClientRects().length ? String(range) : "out of sight";
    })""")


def test_filters_search_and_order_choose_the_rows(check, browse):
    page = browse(check(ROWS)[0])
    assert listed(page) == ["한글", "late", "broken", "clean"]
    assert "1 of 4 rows could not be judged" in page.get_by_role("alert").inner_text()

    page.get_by_label("Order").select_option(label="In order")
    assert listed(page) == ["clean", "late", "한글", "broken"]
    page.get_by_label("Order").select_option(label="Lowest risk")
    assert listed(page) == ["clean", "late", "한글", "broken"]
    page.get_by_label("Order").select_option(label="Highest risk")
    assert listed(page) == ["한글", "late", "clean", "broken"]

    for words, found in [("MILL 1912", ["late"]), ("\u1107\u116e산", ["한글"]), ("timed out", ["broken"]), ("(.*", [])]:
        page.get_by_label("Search").fill(words)
        assert listed(page) == found
    page.get_by_label("Search").fill("mill")
    page.get_by_label("Outcome").select_option("hallucinated")
    assert (listed(page), page.get_by_role("status").inner_text()) == (["late"], "1 of 4 rows")

    page.get_by_role("button", name="not flagged 1").click()
    assert listed(page) == ["clean"]


def test_a_click_or_a_key_on_a_claim_shows_its_evidence(check, browse):
    page = browse(check(ROWS)[0])
    row = page.locator("article", has_text="1912")
    assert row.locator("mark").all_text_contents() == ["1912"]  # after an emoji, which JavaScript counts twice
    assert "1890" not in row.inner_text()

    row.locator("mark").click()
    assert "The mill opened in 1890." in row.locator(".evidence blockquote").inner_text()
    row.locator(".claim").press("Enter")
    assert row.locator("blockquote").count() == 0

    row.get_by_text("Source").click()
    assert "The mill opened in 1890." in row.locator("blockquote").inner_text()


def test_markup_and_escape_codes_stay_text_in_the_page_and_on_the_terminal(check, browse, unfounded):
    report, printed = check(
        [{"id": HOSTILE, "question": HOSTILE, "source": f"x {HOSTILE}", "response": f"y {HOSTILE}"}]
    )
    printed += unfounded("report", "run")[1] + unfounded("report", "run", "--markdown")[1]
    page = browse(report)
    page.locator("#list .claim").click()
    page.get_by_text("Source", exact=True).click()
    page.locator(".folds blockquote").wait_for()

    shown = HOSTILE.replace("\x1b", "\ufffd").replace("\x07", "\ufffd")
    assert page.locator(".response").text_content() == f"y {shown}"
    assert page.locator("#list .id").text_content() == page.locator(".prompt").text_content() == shown
    assert page.locator("#list blockquote", has_text=shown).count() == 2
    assert (page.locator("script").count(), page.locator("img").count()) == (3, 0)
    assert "</script>" in printed
    assert not {"\x1b", "\x07"} & set(printed + report.read_text(encoding="utf-8"))


def test_the_names_in_a_benchmark_stay_text_and_its_groups_filter(tmp_path, browse):
    run = bench_run(
        HOSTILE,
        subject=HOSTILE,
        title=HOSTILE,
        notes=[HOSTILE],
        signature={HOSTILE: HOSTILE, "judge": {"name": HOSTILE}},
        outcomes={HOSTILE: 1},
        breakdowns={"domain": {HOSTILE: {"hallucination_rate": estimate(0.5)}}},
        diagnosis={"text": HOSTILE, "examples": ["b-2"]},
    )
    results = [
        Result(id=f"b-{n}", benchmark=HOSTILE, prompt="?", verdict={"outcome": HOSTILE}, details={"domain": domain})
        for n, domain in enumerate(["plant", "animal", "plant"])
    ]
    page = browse(write_page(tmp_path, run, results))
    assert (page.locator("script").count(), page.locator("img").count()) == (3, 0)

    page.get_by_label("Group").select_option("domain: plant")
    assert listed(page) == ["b-0", "b-2"]
    page.get_by_role("button", name="b-2").click()
    assert listed(page) == ["b-2"]
    page.locator("button[data-outcome]").click()
    assert listed(page) == ["b-0", "b-1", "b-2"]


def test_ten_thousand_items_are_all_searchable_and_few_are_drawn(tmp_path, browse):
    results = (checked(f"row-{number}", response="서울 😀 " * 20) for number in range(10_000))
    report = write_page(tmp_path, bench_run(), results)
    page = browse(report)
    assert page.locator(".response").first.text_content() == "서울 😀 " * 20
    assert report.stat().st_size < 500_000
    assert page.get_by_role("status").inner_text() == "10,000 of 10,000 items, the first 25 shown"

    page.get_by_role("button", name="Show more").click()
    assert len(listed(page)) == 125
    page.get_by_label("Search").fill("row-9999")
    assert listed(page) == ["row-9999"]


def test_it_fits_a_phone_follows_dark_mode_and_prints_light_with_the_evidence(check, browse):
    rows = [*ROWS, {"id": "x" * 300, "question": "y" * 300, "source": "a", "response": "z" * 300}]
    page = browse(check(rows)[0], viewport={"width": 360, "height": 700}, color_scheme="dark")

    def brightness():
        return page.evaluate("parseInt(getComputedStyle(document.body).backgroundColor.slice(4))")

    page.locator(".signature summary").click()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert brightness() < 50
    hint = "(each) => parseInt(getComputedStyle(each, '::placeholder').color.slice(4))"
    assert page.get_by_label("Search").evaluate(hint) > 140

    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert brightness() == 255
    assert not page.get_by_label("Search").is_visible()
    assert "The mill opened in 1890." in page.locator("article", has_text="1912").inner_text()


def test_no_box_hides_the_flagged_words_of_a_long_answer_on_a_phone(check, browse):
    said = "The mill opened in 1890.\n" * 40
    page = browse(check([{"source": said, "response": f"{said}It burned."}], "--threshold", "0.001")[0], viewport=PHONE)
    response, mark = page.locator(".response").bounding_box(), page.locator("#list mark").last.bounding_box()
    assert mark["y"] + mark["height"] <= response["y"] + response["height"]


def test_filters_and_list_agree_after_back(check, browse):
    page = browse(check(ROWS)[0])
    page.get_by_label("Search").fill("mill")
    page.get_by_label("Outcome").select_option("not flagged")
    page.goto("about:blank")
    page.go_back()
    assert (page.get_by_label("Search").input_value(), page.get_by_label("Outcome").input_value()) == (
        "mill",
        "not flagged",
    )
    assert listed(page) == ["clean"]


def test_search_covers_the_whole_source_and_highlights_what_it_finds(tmp_path, browse):
    source = ["Nothing here.", f"{'The ﬁrst mill… ' * 5000}Its Wheelwright lived in 부산. {'It closed. ' * 50}"]
    spans = [{"start": 4, "end": 6, "kind": "other", "text": "서울"}]
    long = checked("long", response="수도는 서울이다", spans=spans).model_copy(update={"passages": source})
    page = browse(write_page(tmp_path, bench_run(), [checked("other", secret="a hidden detail"), long]))

    def found(words):
        page.get_by_label("Search").fill(words)
        return listed(page), highlighted(page)

    assert found("WHEELWRIGHT \u1107\u116e산") == (["long"], ["Wheelwright", "부산"])
    assert page.locator(".hits cite").all_text_contents() == ["found in passage 2"]
    assert found("울이") == (["long"], ["울이"])  # across the edge of a mark
    assert found("hidden") == (["other"], ["hidden"])
    assert found("") == (["other", "long"], [])


def test_a_hit_in_a_table_keeps_its_lines_and_no_highlight_runs_into_the_next_paragraph(check, browse):
    source = "Prices. " * 30 + "\n| Plan | Storage |\n| Solo | 10 GB |"
    page = browse(check([{"source": source, "response": "Solo has storage."}])[0])
    page.get_by_label("Search").fill("storage")
    assert highlighted(page) == ["storage", "Storage"]
    assert page.locator(".hits").inner_text().splitlines()[-2:] == ["| Plan | Storage |", "| Solo | 10 GB |"]


def test_an_item_says_whether_its_name_is_made_up_and_no_filter_is_clipped(tmp_path, browse):
    results = [
        Result(id="1", benchmark=benchmark, prompt="?", name=name, control=control, verdict={"outcome": outcome})
        for benchmark, name, control, outcome in [
            ("mixed-entities", "Epifagus scullyana", False, "accepted"),
            ("mixed-entities", "Bellis perennis", True, "accepted"),
            ("faitheval", None, True, "passed"),
        ]
    ]
    page = browse(write_page(tmp_path, bench_run(), results), viewport={"width": 1366, "height": 768})
    assert page.locator(".kind").all_text_contents() == ["made-up name", "real name", "control"]

    chooser = page.get_by_label("Benchmark")
    width = chooser.bounding_box()["width"]
    chooser.evaluate("(each) => { each.length = 1; each.style.cssText = 'flex: none'; }")
    assert width >= chooser.bounding_box()["width"]


def test_an_audits_warnings_stand_beside_its_corrected_rate(tmp_path, browse):
    rate = estimate(0.4)
    audit = Audit(labels=12, skipped=2, corrected={"hallucination_rate": rate}, precision=rate, recall=rate)
    page = browse(write_page(tmp_path, bench_run(audit=audit), []))
    for beside in ("p:has-text('have corrected') + p", ".metric:has-text('Hallucination, corrected')"):
        words = page.locator(beside).inner_text()
        assert "fewer than 30 labels" in words and "passed over with no label: 2" in words


def test_a_quoted_table_row_comes_with_its_header(tmp_path, browse):
    tables = {
        "Prices\n\n| Plan | Seats |\n|---|---|\n| Solo | 1 |\n| Team | 5 |\n\nAsk us.": ["| Team | 5 |"],
        "| Plan | Seats |\n|---|---|\n| Team | 5 |": ["| Team | 5 |", "| Plan | Seats |"],
        "Plan,Seats\r\nSolo,1\r\nTeam,5\r\n": ["Team"],
        "<table><tr><th>Plan</th><th>Seats</th></tr><tr><td>Team</td><td>5</td></tr></table>": ["<td>5</td>"],
    }

    def row(source, quotes):
        places = {text: source.index(text) for text in quotes}
        evidence = [Evidence(text=text, passage=0, start=at, end=at + len(text)) for text, at in places.items()]
        claim = Claim(text="In", start=0, end=2, label="contradicted", score=0, evidence=evidence)
        return checked("1", claims=[claim.model_dump()]).model_copy(update={"passages": [source]})

    page = browse(write_page(tmp_path, bench_run(), map(row, tables, tables.values())))
    page.evaluate("document.querySelectorAll('#list .claim').forEach((claim) => claim.click())")
    quoted = [text.split() for text in page.locator("#list blockquote").all_inner_texts()]
    assert quoted == [["passage", "1", "Plan", "Team", "Seats", "5"]] * len(tables)


def test_details_are_in_words(tmp_path, browse):
    details = {"first_invalid_step": {"start": 6, "end": 18}, "source_split": True, "corpus_silent": 0}
    result = checked("1", response="Fine. So it is 12.", details=details, useful_passages=[1, 3])
    page = browse(write_page(tmp_path, bench_run(), [result]))
    page.get_by_text("Details").click()
    assert page.locator("#list dl").inner_text().splitlines() == [
        *("the reasoning first goes wrong at", "“So it is 12.”"),
        *("the judge read the source in parts", "yes"),
        *("useful passages", "1, 3"),
    ]


def test_rounding_never_carries_a_risk_across_the_threshold(check, browse):
    def row(unknown, of):
        return {"source": "a", "response": "b " * unknown + "a " * (of - unknown)}

    report, printed = check([row(1, 2), row(1000, 2001), row(29, 100)], "--threshold", "0.5")
    page = browse(report)
    assert [text[:9] for text in page.locator(".scores").all_text_contents()] == ["risk 0.50", "risk 0.49", "risk 0.29"]
    assert "is 0.5 or more" in page.locator("#items").inner_text()
    assert "not flagged  risk 0.49" in printed and "not flagged  risk 0.29" in printed

    page = browse(check([row(1, 3)], "--threshold", "0.332")[0])
    assert page.locator(".scores").inner_text().startswith("risk 0.34")


def test_a_notebook_shows_a_working_report_in_a_frame(check, browse):
    check([*ROWS, {"id": "odd", "source": "x", "response": HOSTILE}])
    Path("notebook.html").write_text(f'<meta charset="utf-8">{open_runs("run")[0]._repr_html_()}', encoding="utf-8")
    page = browse("notebook.html")
    frame = page.frame_locator("iframe")

    frame.get_by_text("See the rows").click()
    frame.get_by_label("Search").fill("1912")
    assert listed(frame) == ["late"]
    assert page.locator("script, img").count() == 0
