import json

from hypothesis import given
from hypothesis import strategies as st

from unfounded.judging.source.index import SourceIndex
from unfounded.languages import load_language

ENGLISH = load_language("en")
FILLER = [f"Parcel {number} was sorted by the night shift and sent on." for number in range(200)]
TEXTS = st.text(max_size=12) | st.sampled_from(['She said "no".\nHe left 🙂. \\ ' * 12, "8:0-14:30", "]", ""])
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXTS,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(TEXTS, inner, max_size=4),
    max_leaves=12,
)


@given(st.dictionaries(TEXTS, JSON, max_size=4), st.booleans(), st.none() | st.just(2))
def test_the_units_of_any_record_lie_in_order_within_it(record, ensure_ascii, indent):
    passage = json.dumps(record, ensure_ascii=ensure_ascii, indent=indent)
    end = 0
    for unit in SourceIndex([passage], ENGLISH).units:
        assert end <= unit.start < unit.end <= len(passage)
        end = unit.end


def test_facts_are_gathered_from_several_passages():
    passages = [" ".join([*FILLER[:90], "Ada built the mill.", *FILLER[90:]]), "Rain fell.  The mill closed in 1988."]
    evidence = SourceIndex(passages, ENGLISH).choose("The mill that Ada built closed in 1988.")
    assert {(quote.passage, quote.text) for quote in evidence} == {
        (0, "Ada built the mill."),
        (1, "The mill closed in 1988."),
    }
    assert all(passages[quote.passage][quote.start : quote.end] == quote.text for quote in evidence)


def test_a_number_is_found_under_another_spelling():
    source = " ".join([*FILLER[:50], "Staff grew to 1,200.", *FILLER[50:]])
    assert SourceIndex([source], ENGLISH).choose("It has 1.2 thousand workers.")[0].text == "Staff grew to 1,200."


def test_a_pronoun_brings_the_sentence_before_it():
    source = " ".join([*FILLER[:50], "Ada Byron came later. She patented the turbine.", *FILLER[50:]])
    premise = SourceIndex([source], ENGLISH).select("Somebody patented the turbine.", 200).premise
    assert "Ada Byron came later. She patented the turbine." in premise


def test_a_record_reads_as_sentences_and_is_quoted_as_written():
    record = (
        '{"name": "Caf\\u00e9 Aber", "hours": {"Mon": "9:0-17:30", "Tue": "9:0-17:30"}, "TakeOut": false, "WiFi": null}'
    )
    source = SourceIndex([record], ENGLISH)
    assert [unit.reading for unit in source.units] == [
        "Name: Café Aber.",
        "Mon, Tue: 9:0-17:30.",
        "Take Out: no.",
        "WiFi: unknown.",
    ]
    assert source.units[1].lead == "Name: Café Aber: hours:"
    assert [quote.text for quote in source.choose("It offers takeout.")] == ['"TakeOut": false']


def test_a_table_row_is_read_with_its_headings():
    source = SourceIndex(["# Plans\n| Plan | Price |\n|---|---|\n| Team | $20 |"], ENGLISH)
    assert source.units[-1].reading == "Plan: Team; Price: $20."
