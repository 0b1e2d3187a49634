"""`compare --out FILE.html`."""

from pathlib import Path

import pytest
from support import toy_benchmarks
from support.app_runs import app_rows, check_app
from support.toy_benchmarks import add

from unfounded import bench

MARKUP = "<script>alert(1)</script><img src=x>"


@pytest.fixture
def page(monkeypatch, tmp_path, unfounded):
    def twin(prompt):
        return add(prompt)

    def hostile(prompt):
        return MARKUP

    toy_benchmarks.install(monkeypatch, tmp_path)
    bench([hostile, add, twin], only="sums", n=60, out="runs", quiet=True)
    assert unfounded("compare", "runs", "--out", "board.html")[0] == 0
    return Path("board.html")


def test_the_page_replaces_itself_and_no_other_page(page, unfounded):
    assert unfounded("compare", "runs", "--out", page)[0] == 0
    assert MARKUP not in page.read_text()
    page.write_text("<p>Mine.</p>")
    assert (unfounded("compare", "runs", "--out", page)[0], page.read_text()) == (2, "<p>Mine.</p>")


def test_the_better_of_two_runs_that_share_a_rank_comes_first(unfounded):
    check_app(unfounded, "worse", app_rows(10, bad=[0]))
    check_app(unfounded, "better", app_rows(10))
    unfounded("compare", "worse.jsonl", "better.jsonl", "--out", "board.html")
    board = Path("board.html").read_text().partition("<tbody>")[2]
    assert board.index("better-rows") < board.index("worse-rows") and ">=1<" in board


def test_a_phone_shows_shared_ranks_and_the_differing_items(page, browse):
    shown = browse(page, viewport={"width": 360, "height": 740})

    rows = [" ".join(row.split()) for row in shown.locator("#board tbody tr").all_inner_texts()]
    assert [row.partition("%")[0].split()[-2:] for row in rows] == [["=1", "100.0"], ["=1", "100.0"], ["3", "0.0"]]
    assert "hostile" in rows[2] and "0.0 to 6.0, n=60" in rows[2]
    shown.get_by_text("The runs differ on 60 of 60 items").click()
    assert MARKUP in shown.locator("article").first.inner_text()
    assert shown.evaluate("document.documentElement.scrollWidth") <= 360
