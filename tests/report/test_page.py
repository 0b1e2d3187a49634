from unfounded.benchmarks.base import Measure
from unfounded.records import Claim, Estimate, Evidence
from unfounded.report import figures
from unfounded.report.page import Selection, render_page
from unfounded.report.summary import BenchmarkSummary, Result, RunSummary

ESTIMATE = Estimate(value=0.25, low=0.112, high=0.469, n=20)


def test_a_figure_is_shown_in_its_unit():
    rate, score, number = (Measure(label="", better=None, unit=unit) for unit in ("rate", "score", "number"))
    points = Estimate(value=29.36, low=25.1, high=33.7, n=1200)

    assert (figures.value(ESTIMATE, rate), figures.interval(ESTIMATE, rate)) == ("25.0%", "11.2 to 46.9")
    assert (figures.value(points, score), figures.cell(points, score)) == ("29.4", "29 (25-34) n=1200")
    assert figures.cell(ESTIMATE, number) == "0.250 (0.112-0.469) n=20"
    assert figures.value(Estimate(value=None, low=None, high=None, n=0), rate) == "undefined"


def test_the_page_shows_claims_with_their_evidence_and_metrics_that_nobody_described():
    evidence = Evidence(text="It opened in <1890>.", passage=0, start=0, end=20)
    claim = Claim(text="It opened in 1912", start=0, end=17, label="contradicted", score=0.1, evidence=[evidence])
    results = [
        Result(id="1", benchmark="b", prompt="?", verdict={"outcome": "wrong", "claims": [claim.model_dump()]}),
        Result(id="2", benchmark="b", prompt="?", verdict={"outcome": "right", "claims": ["of another kind"]}),
    ]
    summary = BenchmarkSummary(
        title="B", items="official", signature={}, total=2, judged=2, errors=0, metrics={"novelty": ESTIMATE}
    )
    page = render_page(RunSummary(subject="s", complete=True, benchmarks={"b": summary}), Selection(results))

    assert "<dt>contradicted</dt><dd>It opened in 1912" in page
    assert "It opened in &lt;1890&gt;." in page
    assert "of another kind" in page
    assert "<th>novelty</th>" in page
