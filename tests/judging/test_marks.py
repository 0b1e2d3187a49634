"""What the rules compute about an answer, and how it is laid out for the encoder. Only its tokenizer runs here."""

import random
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from unfounded.encoders.deberta import MAX_TOKENS
from unfounded.encoders.runtime import load_tokenizer
from unfounded.hub import fetch
from unfounded.judging.source.index import SourceIndex
from unfounded.judging.steps.citations import false_citations
from unfounded.judging.verifier.answer import read_answer
from unfounded.judging.verifier.features import mark_sentences
from unfounded.judging.verifier.windows import Layout
from unfounded.languages import load_language

ENGLISH = load_language("en")
SALES = "Branch,Region,Orders,Returns\nKelso,North,190,12\nLydd,South,277,9\nRye,South,152,31"
TRAINS = "To    Departs   Arrives\nRye   08:10     09:25\nDeal  17:45     18:20"
HOURS = "Mon-Fri 08:00-18:00\nSat 10:00-14:00"


@pytest.fixture(scope="module")
def lay_out():
    tokenizer = load_tokenizer(fetch(ENGLISH.nli_checkpoint))
    return lambda source, response, question="": Layout(
        read_answer(response, ENGLISH), SourceIndex([source], ENGLISH), question, tokenizer
    )


@pytest.fixture(scope="module")
def evidence(lay_out):
    decode = load_tokenizer(fetch(ENGLISH.nli_checkpoint)).decode
    return lambda source, response: decode(lay_out(source, response).windows[0].evidence)


@pytest.mark.parametrize(
    ("source", "wording", "right", "wrong", "mark"),
    [
        (SALES, "Kelso took {} orders.", "190", "277", "row_best"),
        (SALES, "Lydd had {} returns.", "9", "277", "column_best"),
        (SALES, "{} is in the North.", "Kelso", "Lydd", "row_has_all"),
        (SALES, "{} took the most orders.", "Lydd", "Kelso", "rank_holds"),
        (SALES, "Rye had {} returns than Lydd.", "more", "fewer", "rank_holds"),
        (SALES, "{} branches are in the South.", "Two", "Three", "count_holds"),
        (SALES, "They took {} orders in all.", "619", "629", "derived"),
        (SALES, "Lydd is {} orders ahead of Kelso.", "87", "83", "derived"),
        ("Sales rose from 4,000 to 4,600.", "That is growth of {}.", "15%", "17%", "derived"),
        ("A seat is $35. The discount is 20%.", "You pay {}.", "$28", "$26", "derived"),
        (TRAINS, "The trip to Rye takes {}.", "1 hour 15 minutes", "1 hour 35 minutes", "derived"),
        (TRAINS, "The train to Deal leaves at {}.", "5:45 PM", "5:45 AM", "equal"),
        (HOURS, "On Wednesday we close at {}.", "6 pm", "2 pm", "row_best"),
        (HOURS, "You can come at {} on Saturday.", "1 pm", "3 pm", "in_range"),
        ("Ordered 2025-03-04. Returns take 30 days.", "Send it by {}.", "April 3", "April 6", "derived"),
        ("Ordered 2025-03-04.", "That was {}, March 4.", "Tuesday", "Monday", "weekday_holds"),
        ("The trail is 8 km long.", "It is about {} miles.", "5", "8", "converted"),
        ("Links last 48 hours.", "It works for {} days.", "two", "three", "converted"),
        ("A text costs 8 cents.", "Sending 45 texts costs {}.", "$3.60", "$3.90", "derived"),
        ("Doors open at 19:20.", "Come at {}.", "twenty past seven", "quarter to seven", "equal"),
        ("Open 10:00-18:00.", "We open at {}.", "10 in the morning", "10 pm", "equal"),
        ("Open 09:00-18:00.", "We close at {}.", "6", "7", "bare_hour"),
        ("Sales (£m)\n\nUnit,Sales\nTea,48\nJam,12", "Tea sold {}.", "£48 million", "£48 billion", "scaled"),
        ("Model,Weight (kg)\nAir,1.5\nPro,2.5", "The Air weighs {}.", "1,500 g", "150 g", "converted"),
        ("Plan,Pool,Sauna\nBasic,yes,no\nPlus,yes,yes", "{} has a sauna.", "Plus", "Basic", "tick_holds"),
        (SALES, "{} leads on orders.", "Lydd", "Kelso", "top"),
        ('{"amount": 25800}', "You paid {}.", "$258.00", "$285.00", "rescaled"),
    ],
)
def test_a_mark_tells_the_right_figure_from_the_wrong_one(lay_out, source, wording, right, wrong, mark):
    def weight(words):
        (marks,) = mark_sentences(lay_out(source, wording.format(words)))
        return max((each.value for each in marks if each.name == mark), default=0)

    assert weight(right) > 0.3 > weight(wrong)


@pytest.mark.parametrize(
    "response",
    [
        "## Free returns\n**Price:** high\n\nHere is more:\n1. First item\n> Quoted words?",
        '{"status": "shipped", "days": [3, 4]}',
        "```python\nThe mill closed early.\n```\n~~~ It wove flannel\n~~~",
        "| Plan | Seats |\n|---|---|\n| Team | ten |",
        "Thanks for asking about the kettle, it costs much. Best regards,\nAnn",
    ],
)
def test_every_word_of_an_answer_is_read(lay_out, response):
    layout = lay_out("A source.", response)
    read = {
        layout.sentences[token.sentence].start + offset
        for window in layout.windows
        for token in window.tokens
        for offset in range(token.start, token.end)
    }
    unread = "".join(letter for offset, letter in enumerate(response) if letter.isalpha() and offset not in read)
    assert unread == "python" * ("python" in response)


@pytest.mark.parametrize(
    "response",
    [
        "See https://shop.example/kettle에서.",
        '{"url":"https://shop.example/kettle","price":99}',
        "It is at https://shop.example/kettle—it's new.",
        "The sizes are [10, 20, 30].",
        "```python\nget('http://localhost:8000/api')[3]\n```",
    ],
)
def test_what_only_looks_like_a_false_citation_is_none(response):
    source = SourceIndex(["Sizes: 10,20,30.", "Buy at https://shop.example/kettle."], ENGLISH)
    assert [fault for each in read_answer(response, ENGLISH, 2) for fault in false_citations(each, source)] == []


@pytest.mark.parametrize(
    ("response", "first"),
    [("42. That is all.", "42"), ("- [x] Paid\n- [ ] Sent", "[x] Paid"), ("2. One\n3. Two", "One")],
)
def test_a_marker_that_says_something_is_read(response, first):
    assert read_answer(response, ENGLISH)[0].text.startswith(first)


@pytest.mark.parametrize(
    ("source", "wording", "right", "wrong"),
    [
        ("You ordered 3 teas at $4.20. Delivery is $3.15.", "{} is the total.", "$15.75", "$16.35"),
        ("3 teas at $4.20 and 2 cakes at $7.15.", "{}: $12.60 for tea and $14.30 for cake.", "$26.90", "$27.90"),
    ],
)
def test_a_result_may_take_several_steps_and_come_before_them(lay_out, source, wording, right, wrong):
    def strength(figure):
        (marks,) = mark_sentences(lay_out(source, wording.format(figure)))
        return max((each.value for each in marks if each.name == "derived" and each.start == 0), default=0)

    assert strength(right) > 0.5 > strength(wrong)


def test_a_result_may_build_on_an_earlier_replys_as_far_as_that_holds(lay_out):
    source = "You ordered 13 teas at $4.20 and 7 cakes at $7.15. Delivery is $3.85 and wrapping is $2.65."

    def marked(earlier, total):
        response = lay_out(source, f"{total} is your total with delivery and wrapping.")
        (marks,) = mark_sentences(response, earlier and lay_out(source, earlier))
        values = {each.name: each.value for each in marks if each.start == 0}
        return values.get("derived", 0) > 0.5, values.get("on_unexplained", 0) > 0.5

    assert marked("The teas are $54.60 and the cakes $50.05, so $104.65 in all.", "$111.15") == (True, False)
    assert marked(None, "$111.15") == (False, False)
    assert marked("That is $124.37 in all.", "$130.87") == (True, True)
    assert marked("That is $124.37 in all.", "$124.37") == (False, False)


def test_the_evidence_has_no_word_of_the_claim(evidence):
    assert evidence("Staff grew to 1,200.", "Staff is 1.2 thousand.") == "Staff grew to 1,200."


@pytest.mark.parametrize(
    ("source", "response", "shown"),
    [
        ("Open 10:00-18:30.", "Until 7 pm.", "Open 10 AM to 6:30 PM."),
        ("Open until 6 pm.", "Until 19:00.", "Open until 18:00."),
        ("Open until 18:00.", "All day.", "Open until 18:00."),
        ("Sent 2025-03-04.", "In May.", "Sent Tuesday 4 March 2025."),
    ],
)
def test_the_sources_own_times_are_shown_on_the_answers_clock(evidence, source, response, shown):
    assert evidence(source, response) == shown


def test_each_window_of_a_long_answer_has_the_evidence_for_its_sentences(lay_out):
    facts = [f"Lock {n} is {n + 200} metres long." for n in range(120)]
    layout = lay_out(" ".join(facts), " ".join(reversed(facts)))
    assert len(layout.windows) > 3
    for window in layout.windows:
        shown = {layout.source.units[unit].reading for unit in window.units}
        assert {layout.sentences[token.sentence].text for token in window.tokens} <= shown


PARTS = [
    "mill ",
    "1,3",
    "9:30 pm ",
    "|",
    "\n",
    "- ",
    "**",
    "`",
    "😀" * 90,
    "[1]",
    '"a":',
    "{",
    "}",
    "2025-02-31",
    "5% ",
    "0",
]
TEXTS = st.lists(st.sampled_from(PARTS), max_size=30).map("".join)


@given(TEXTS, TEXTS, TEXTS)
def test_any_row_fits_its_windows(lay_out, source, response, question):
    layout = lay_out(source, response, question)
    assert len(mark_sentences(layout)) == len(layout.sentences)
    assert all(len(window.premise) + len(window.hypothesis) + 3 <= MAX_TOKENS for window in layout.windows)
    assert {token.sentence for window in layout.windows for token in window.tokens} == set(range(len(layout.sentences)))


FRAGMENTS = [
    *PARTS[:8],
    "So the mill is older than the church. ",
    "```",
    "[",
    "(1\n",
    "a,b\n",
    "- a: 1\n  b: 2\n",
    "A: b. ",
]


@pytest.mark.parametrize("seed", range(12))
def test_ten_times_the_text_is_about_ten_times_the_work(lay_out, seed):
    chance = random.Random(seed)
    fragment = "".join(chance.sample(FRAGMENTS, chance.randint(1, 3)))

    def calls(characters):
        texts = ["The mill is older than the church.", f"{fragment * (characters // len(fragment))} x"]
        count = 0

        def counted(*_):
            nonlocal count
            count += 1

        sys.setprofile(counted)
        try:
            mark_sentences(lay_out(*texts[:: -1 if seed % 2 else 1]))
        finally:
            sys.setprofile(None)
        return count

    assert calls(5000) < 15 * calls(500)
