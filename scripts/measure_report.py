"""How long a large report takes to open and to search in Chromium. Needs the dev extra. Run it on a quiet machine.

Each row has a 3 kB source and five claims with evidence, from the starter corpus. The baseline is a report of one row.
"""

import argparse
import random
import shutil
import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

import unfounded.corpus
from unfounded.options import CheckOptions
from unfounded.records import CheckResult, Claim, Evidence, Row
from unfounded.report.page import Selection, render_page
from unfounded.results.records import Result, RunSummary
from unfounded.runs.rows.check import CheckTask
from unfounded.tables.layouts import CheckCase

REPEATS = 5


def results(count: int) -> Iterator[Result]:
    articles = sorted(Path(unfounded.corpus.__file__).with_name("starter").glob("en/*.md"))
    paragraphs = [text for path in articles for text in path.read_text("utf-8").split("\n\n") if len(text) > 300]
    chance, task = random.Random(0), CheckTask(CheckOptions())
    for number in range(count):
        passages, response, claims = chance.sample(paragraphs, 7), "", []
        for place, passage in enumerate(passages[:5]):
            text, label = passage[:120], chance.choices(["supported", "unsupported"], [19, 1])[0]
            quote = Evidence(text=passage[:240], passage=place, start=0, end=240)
            where = {"start": len(response), "end": len(response) + len(text)}
            claims.append(Claim(text=text, label=label, score=chance.random(), evidence=[quote], **where))
            response += f"{text} "
        flagged = any(claim.label == "unsupported" for claim in claims)
        case = CheckCase(f"row-{number}", Row(response=response, passages=tuple(passages), question="What happened?"))
        verdict = CheckResult(status="ok", hallucinated=flagged, risk=chance.random(), claims=claims)
        yield task.result(case, verdict.model_dump(mode="json"))


def measure(browser: Browser, count: int, folder: Path) -> float:
    path, selection = folder / f"{count}.html", Selection(results(count))
    run = RunSummary(kind="check", subject="rows", complete=True, benchmarks={})
    path.write_text("".join(render_page(run, selection)), encoding="utf-8")
    openings, searches = [], []
    for _ in range(REPEATS):
        page = browser.new_page()
        start = time.perf_counter()
        page.goto(path.as_uri())
        page.locator("article").first.wait_for()
        openings.append(time.perf_counter() - start)
        page.get_by_label("Search").fill("canal")
        searches.append(time.perf_counter() - start - openings[-1])
        page.close()
    opening, search = statistics.median(openings), statistics.median(searches)
    print(
        f"{len(selection):,} of {count:,} rows, {path.stat().st_size / 1e6:.1f} MB: opens in {opening:.2f} s "
        f"({min(openings):.2f} to {max(openings):.2f}), first search {search:.2f} s; medians of {REPEATS}"
    )
    return opening


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000)
    rows = parser.parse_args().rows
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        flags = ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        baseline, large = (measure(browser, count, Path(folder)) for count in (1, rows))
    print(f"Ratio to one row: {large / baseline:.1f}")


if __name__ == "__main__":
    main()
