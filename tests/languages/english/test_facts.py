import pytest
from hypothesis import given
from hypothesis import strategies as st

from unfounded.languages import load_language

ENGLISH = load_language()
RULES = ENGLISH.facts
SPLITS = [
    "The Forth Bridge, which opened near Edinburgh | in 1890, | carries two railway tracks.",
    "Ada Lovelace (1815–1852) | was an English mathematician | and writer.",
    "Marie Curie was born in Warsaw.",
    "She was born on November 7, 1867, | in Warsaw.",
    "In 1898, | she discovered radium.",
    'He wrote "War and Peace" | and other novels.',
    "It is a lake of about 35 km².",
]


@pytest.mark.parametrize("marked", SPLITS)
def test_a_sentence_is_cut_into_its_facts(marked):
    facts = ENGLISH.facts.split(
        sentence := marked.replace(" |", ""), [q[:2] for q in ENGLISH.quantities.find(sentence)]
    )
    assert [fact.text for fact in facts] == [each.strip(" ,.") for each in marked.split("|")]


@given(st.lists(st.sampled_from(" ".join(SPLITS).split()) | st.text(), min_size=1, max_size=25).map(" ".join))
def test_every_letter_and_digit_is_in_exactly_one_fact(text):
    facts = RULES.split(text, [])
    assert all(fact.text == text[fact.start : fact.end] for fact in facts)
    assert list(filter(str.isalnum, "".join(fact.text for fact in facts))) == list(filter(str.isalnum, text))


def test_names_are_found_whole():
    question = "How did the Duke of York's marriage to Anne Hyde change England?"
    assert RULES.names(question) == ["Duke of York", "Anne Hyde", "England"]
    assert RULES.names("Describe Marie Curie's work.") == ["Marie Curie"]


@pytest.mark.parametrize(
    ("title", "is_person"),
    [
        ("Alfred the Great", True),
        ("John Brown (abolitionist)", True),
        ("Battle of Hastings", False),
        ("The Raven", False),
    ],
)
def test_a_biography_has_a_persons_name(title, is_person):
    assert RULES.is_about_person(title, "He led his men, and he won.") is is_person
