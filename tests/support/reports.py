"""Small runs, made by hand, for tests of what shows them."""

from unfounded.benchmarks.precise_wiki_qa import PreciseWikiQa
from unfounded.records import Estimate
from unfounded.report.page import Selection, render_page
from unfounded.results.records import BenchmarkSummary, Result, RunSummary

HOSTILE = (
    "</script><script>alert(1)</script><!--<script> <img src=x onerror=alert(2)> \"'`|[a](b) @all {{7}} "
    "\x1b[2J\x1b]0;title\x07"
)


def estimate(value, n=20):
    return Estimate(value=value, low=value - 0.1, high=value + 0.15, n=n)


def bench_run(benchmark="precise-wiki-qa", subject="my-model", **fields):
    defaults = {
        "title": "PreciseWikiQA",
        "items": "generated",
        "signature": {"items": "abc123", "judge": {"name": "local"}},
        "total": 20,
        "judged": 20,
        "errors": 0,
        "metrics": {"hallucination_rate": estimate(0.25, 16), "false_refusal_rate": estimate(0.2)},
        "measures": PreciseWikiQa.measures,
    }
    summary = BenchmarkSummary(**defaults | fields)
    return RunSummary(subject=subject, complete=not summary.errors, benchmarks={benchmark: summary})


def checked(item_id, outcome="correct", response="In 1890.", **verdict):
    verdict = {"outcome": outcome, **verdict}
    return Result(id=item_id, benchmark="precise-wiki-qa", prompt="When?", response=response, verdict=verdict)


def write_page(folder, run, results):
    path = folder / "report.html"
    path.write_text("".join(render_page(run, Selection(results))), encoding="utf-8")
    return path
