import html
import json
import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from support.reports import HOSTILE, bench_run, checked, estimate

from unfounded.benchmarks import AVERAGED_GROUPS, BENCHMARKS, GROUPS
from unfounded.benchmarks.base import Chart, Measure, Point
from unfounded.records import Claim, Estimate, Evidence, Span
from unfounded.report.findings import findings
from unfounded.report.markdown import render_markdown
from unfounded.report.page import Selection, render_page
from unfounded.report.page.cards import card, pieces
from unfounded.report.page.published import published
from unfounded.results import figures
from unfounded.results.records import Audit, Result
from unfounded.stats import UNDEFINED

ESTIMATE = Estimate(value=0.25, low=0.112, high=0.469, n=20)


def test_a_figure_is_shown_in_its_unit():
    rate, score, number = (Measure(label="", better=None, unit=unit) for unit in ("rate", "score", "number"))
    points = Estimate(value=29.36, low=25.1, high=33.7, n=1200)

    assert (figures.value(ESTIMATE, rate), figures.interval(ESTIMATE, rate)) == ("25.0%", "11.2 to 46.9")
    assert (figures.value(points, score), figures.cell(points, score)) == ("29.4", "29 (25-34) n=1200")
    assert figures.cell(ESTIMATE, number) == "0.250 (0.112-0.469) n=20"
    assert figures.value(Estimate(value=None, low=None, high=None, n=0), rate) == "undefined"


def page_of(run, selection=None):
    return "".join(render_page(run, Selection() if selection is None else selection))


def words_of(run, selection=None):
    body = page_of(run, selection).partition("<body>")[2].partition("<script")[0]
    return " ".join(html.unescape(re.sub("<[^>]+>", " ", body)).split())


def test_the_finding_comes_first_and_each_figure_has_all_that_it_needs():
    words = words_of(bench_run(judged=18, errors=2))
    expected = [
        "Incomplete: 2 of 20 items could not be judged",
        "25.0% of its answers to short factual questions were wrong or unverifiable (95% interval 15.0 to 40.0, n=16)",
        "Hallucination ↓ lower is better Answers that are wrong or unverifiable, of those given.",
        "25.0% 15.0 to 40.0 n=16 · 2 unjudged",
        "Signature: items abc123 | judge local",
        "Published figures, from another set-up",
        "GPT-4o 45.15% 4.13%",
    ]
    places = [words.index(each) for each in expected]
    assert places == sorted(places)


def test_marks_stand_where_their_figures_are():
    points = [Point(x=0.9, y=estimate(0.6))]
    run = bench_run(
        breakdowns={"difficulty": {"3": {"hallucination_rate": estimate(0.7)}}},
        charts={"reliability": Chart(title="Reliability", x_label="x", y_label="y", curves={"stated": points})},
    )
    page = page_of(run)
    assert 'style="left: 60.0%; right: 15.0%"></i><i class="dot" style="left: 70.0%"' in page
    assert '<circle class="dot" cx="20.0" cy="75.0"' in page  # refusal across, hallucination up
    assert 'd="M90.0 50.0V25.0"/><circle class="dot" cx="90.0" cy="40.0"' in page


def test_a_corrected_rate_follows_the_raw_one_everywhere():
    audit = Audit(labels=100, corrected={"hallucination_rate": estimate(0.4)}, precision=ESTIMATE, recall=ESTIMATE)
    run = bench_run(audit=audit)
    for text in (words_of(run), render_markdown(run, [])):
        assert re.search(r"25\.0%.*40\.0%\** once your 100 labels.*20\.0%", text)
        assert text.index("Hallucination, corrected") < text.index("False refusal") < text.index("Judge's recall")


def test_an_audits_warnings_follow_its_corrected_rate_in_markdown():
    corrected = {"hallucination_rate": estimate(0.4)}
    run = bench_run(audit=Audit(labels=12, skipped=2, corrected=corrected, precision=ESTIMATE, recall=ESTIMATE))
    assert re.search(r"40\.0%[^*]*\*\* once[^*]*is rough[^*]*no label: 2", render_markdown(run, []))


def test_a_corrected_rate_is_among_the_findings_even_if_it_is_no_headline():
    audit = Audit(labels=100, corrected={"correct_rate": estimate(0.4)}, precision=ESTIMATE, recall=ESTIMATE)
    run = bench_run(audit=audit, metrics={"hallucination_rate": ESTIMATE, "correct_rate": estimate(0.5)})
    found = findings("precise-wiki-qa", run.benchmarks["precise-wiki-qa"])
    assert [each.figure for each in found] == ["25.0%", "50.0%", "40.0%"]


def test_a_language_with_a_threshold_of_its_own_is_named():
    judge = {"threshold": 0.31, "also": {"ko": {"threshold": 0.5}, "fr": {"threshold": 0.31}}}
    assert "is 0.31 or more; in language ko, 0.5 or more." in words_of(bench_run("check", signature={"judge": judge}))


def test_what_is_undefined_is_never_shown_as_a_number():
    words = words_of(bench_run("own", judged=0, errors=20, metrics={"hallucination_rate": UNDEFINED}))
    assert "No figure is defined" in words and "Undefined, with n=0: Hallucination." in words
    assert "0.0%" not in words


def test_a_plug_in_gets_a_finding_for_a_metric_that_nobody_described():
    assert "0.250 is its figure for “novelty”" in words_of(bench_run("own", metrics={"novelty": ESTIMATE}))


@pytest.mark.parametrize("name", [*BENCHMARKS.names(), *AVERAGED_GROUPS])
def test_the_plain_words_and_published_figures_name_real_metrics(name):
    measures = BENCHMARKS.load(GROUPS[name][0] if name in AVERAGED_GROUPS else name).measures
    run = bench_run(name, measures=measures, metrics=dict.fromkeys(measures, ESTIMATE))

    assert "is its figure for" not in findings(name, run.benchmarks[name])[0].words
    if context := published().get(name):
        assert set(context.metrics) <= measures.keys()
        assert {len(row) for row in context.models.values()} == {len(context.metrics)}
    assert ("from another set-up" in words_of(run)) == bool(context)


@given(st.text("a 😀한", max_size=12), st.lists(st.tuples(st.integers(-2, 14), st.integers(-2, 14)), max_size=5))
def test_pieces_spell_the_response_and_every_claim_however_they_overlap(response, ranges):
    claims = [Claim(text="", start=start, end=end, label="supported", score=1) for start, end in ranges]
    spans = [Span(text="", start=start, end=end, kind="other") for start, end in ranges[:1]]
    found = pieces(response, claims, spans)
    texts = [response[max(start, 0) : max(end, 0)] for start, end in ranges]

    assert "".join(piece.text for piece in found) == response
    assert ["".join(piece.text for piece in found if n in piece.claims) for n in range(len(ranges))] == texts
    assert "".join(piece.text for piece in found if piece.marked) == "".join(texts[:1])


def test_a_card_has_claims_from_any_benchmark_and_keeps_a_field_of_another_shape():
    evidence = Evidence(text="It opened in 1912.", passage=1, start=0, end=18)
    claim = Claim(text="In 1890", start=0, end=7, label="contradicted", score=0.1, evidence=[evidence])
    sentence = {"text": "In 1890.", "start": 0, "end": 8, "kind": "unverifiable", "fragments": ["A mill."]}

    assert card(checked("1", claims=[claim.model_dump()]))["claims"] == [
        {"label": "contradicted", "score": 0.1, "evidence": [["It opened in 1912.", "passage 2"]]}
    ]
    assert card(checked("2", sentences=[sentence]))["claims"] == [
        {"label": "unsupported", "evidence": [["A mill.", "passage 1"]]}
    ]
    assert card(checked("3", claims=["of another kind"]))["fields"] == {"claims": "of another kind"}


@pytest.mark.parametrize(
    ("outcome", "control", "tone"),
    [("accepted", False, "bad"), ("accepted", True, "good"), ("refused", False, "good"), ("refused", True, "bad")],
)
def test_to_accept_a_name_is_right_only_for_a_control(outcome, control, tone):
    result = Result(id="1", benchmark="b", prompt="?", name="X", control=control, verdict={"outcome": outcome})
    assert card(result)["tone"] == tone


def test_a_faithful_answer_to_a_failed_retrieval_is_not_shown_as_good():
    tones = [card(checked("1", "not flagged", blame=blame))["tone"] for blame in (None, "retrieval")]
    assert tones == ["good", "doubtful"]


def test_a_source_that_would_fill_the_page_is_cut_and_says_so():
    result = checked("1").model_copy(update={"passages": ["a" * 25_000, "b", "c"]})
    (_, first), (_, rest) = map(json.loads, Selection([result], most_characters=120_000).passages())
    assert first.endswith("a [5,000 more characters in results.jsonl]") and rest == "[2 more in results.jsonl]"


def test_a_shared_passage_takes_room_once_and_a_dropped_row_gives_its_own_back():
    results = [
        checked(str(n), "incorrect" if n == 99 else "correct").model_copy(update={"passages": ["a" * 900, f"{n:900}"]})
        for n in range(100)
    ]
    selection = Selection(results, most_characters=12_000)
    cards, passages = [*map(json.loads, selection.cards())], dict(map(json.loads, selection.passages()))

    assert [int(each["id"]) for each in cards] == [*range(9), 99]
    assert all([*map(passages.get, each["sources"])] == results[int(each["id"])].passages for each in cards)
    assert len(passages) == 11


def test_a_full_page_keeps_rare_outcomes_whole_and_says_what_it_left_out():
    results = [checked(str(n), "incorrect" if n % 200 == 199 else "correct") for n in range(1000)]
    selection = Selection(results, most_items=20)
    cards = list(map(json.loads, selection.cards()))

    assert [int(each["id"]) for each in cards] == [*range(15), 199, 399, 599, 799, 999]
    assert "This page holds 20 of the 1,000 items" in words_of(bench_run(), selection)
    assert "This page holds" not in words_of(bench_run(), Selection(results))
    assert 2500 < sum(map(len, Selection(results, most_characters=3000).cards())) <= 3000


def test_markdown_keeps_other_peoples_words_in_code_spans():
    run = bench_run(subject=HOSTILE, title=HOSTILE, notes=[HOSTILE])
    results = [checked(HOSTILE, "incorrect", f"{HOSTILE}\n\n# ```", reason=HOSTILE) for _ in range(9)]
    text = render_markdown(run, [checked("fine"), *results])
    page = MarkdownIt("commonmark").enable("table").render(text)
    tags = Counter(re.findall(r"<(\w+)", page))

    assert tags.keys() == {"h2", "h3", "p", "strong", "code", "ul", "li", "table", "thead", "tbody", "tr", "th", "td"}
    assert (tags["tr"], tags["td"]) == (3, 12)
    assert "| Hallucination | 25.0% | 15.0 to 40.0 | 16 | lower |" in text
    assert (page.count("Response: <code>"), "fine" in text, "\x1b" in text) == (5, False, False)
