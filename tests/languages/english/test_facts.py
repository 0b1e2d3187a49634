from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from unfounded.languages import load_language

RULES = load_language().facts

SPLITS = {
    "The Forth Bridge, which opened near Edinburgh in 1890, carries two railway tracks.": [
        "The Forth Bridge opened near Edinburgh.",
        "The Forth Bridge opened in 1890.",
        "The Forth Bridge carries two railway tracks.",
    ],
    "Ada Lovelace (10 December 1815 – 27 November 1852) was an English mathematician and writer.": [
        "Ada Lovelace was born on 10 December 1815.",
        "Ada Lovelace died on 27 November 1852.",
        "Ada Lovelace was an English mathematician.",
        "Ada Lovelace was a writer.",
    ],
    "Lima, the capital of Peru, lies on the coast.": ["Lima is the capital of Peru.", "Lima lies on the coast."],
    "Born in Warsaw, Curie studied in Paris.": ["Curie was born in Warsaw.", "Curie studied in Paris."],
    "Curie was born in Warsaw and educated in Paris.": ["Curie was born in Warsaw.", "Curie was educated in Paris."],
    "Curie was born in Warsaw and died in Passy.": ["Curie was born in Warsaw.", "Curie died in Passy."],
    "Curie was a chemist who discovered radium.": ["Curie was a chemist.", "Curie discovered radium."],
    "Curie married Pierre Curie, who taught physics.": ["Curie married Pierre Curie.", "Pierre Curie taught physics."],
    "Curie moved to Paris, where she studied law.": ["Curie moved to Paris.", "In Paris, she studied law."],
    "The mill is old, but the wheel was replaced in 1990.": ["The mill is old.", "The wheel was replaced in 1990."],
    "Although the mill is old, the wheel is new.": ["The mill is old.", "The wheel is new."],
    "The mill is old; the wheel is new.": ["The mill is old.", "The wheel is new."],
    "Nepal exports tea, carpets and jute.": ["Nepal exports tea.", "Nepal exports carpets.", "Nepal exports jute."],
    "However, **the pump** has two valves [3] and weighs 4.5 kg.": [
        "The pump has two valves.",
        "The pump weighs 4.5 kg.",
    ],
    "The pump can lift 40 litres and fill a tank.": ["The pump can lift 40 litres.", "The pump can fill a tank."],
}

WHOLE = [
    "The border runs between France, Spain and Andorra.",
    "Bronze consists of copper, tin and zinc.",
    "She visited Trinidad and Tobago.",
    "Hamburg is a large and busy port.",
    "The law brought social, economic and political change.",
    "Eiffel designed and built the tower.",
    "The shop sells fresh and dried fruit.",
    "Critics claim that the mill is old and the wheel is new.",
    "Critics said the mill was sold in 1900 and closed in 1910.",
    "If the valve is open, the pump starts and fills the tank.",
    "The pump did not start and fill the tank.",
    "Gagarin was the first person who flew in space.",
    "The treaty was signed by Spain, which led to a war.",
    "The platypus is a mammal, which means it has fur.",
    "The pump takes petrol, diesel or gas.",
    'He wrote "The mill is old, and the wheel is new".',
    "The Seven Years' War (1756–1763) was a global conflict.",
    "The bridge built in 1890 is long.",
    "Curie moved to Paris in 1891.",
]


@pytest.mark.parametrize("sentence", SPLITS)
def test_a_sentence_gives_its_facts(sentence):
    assert [fact.text for fact in RULES.split(sentence)] == SPLITS[sentence]


@pytest.mark.parametrize("sentence", WHOLE)
def test_a_sentence_whose_parts_do_not_hold_alone_stays_whole(sentence):
    assert [fact.text for fact in RULES.split(sentence)] == [sentence]


def test_each_fact_points_at_its_own_words():
    sentence = "The Forth Bridge, which opened near Edinburgh in 1890, carries two railway tracks."
    assert [sentence[fact.start : fact.end] for fact in RULES.split(sentence)] == [
        "The Forth Bridge, which opened near Edinburgh",
        "in 1890",
        "carries two railway tracks",
    ]


def last_fact(text, topic=None):
    sentences = [piece.text for piece in load_language().text.sentences(text)]
    return RULES.standalone(sentences, topic)[-1][-1].text


@pytest.mark.parametrize(
    ("text", "topic", "expected"),
    [
        ("She won two prizes.", "Marie Curie", "Marie Curie won two prizes."),
        ("Her father was a teacher.", "Marie Curie", "Marie Curie's father was a teacher."),
        ("Curie was a chemist. In 1903, she won a prize.", "Marie Curie", "In 1903, Marie Curie won a prize."),
        ("The mill is old. It has a wheel.", None, "The mill has a wheel."),
        ("It is essential for life.", "Calcium", "Calcium is essential for life."),
        ("Otters live in rivers. They eat fish.", None, "Otters eat fish."),
        ("It is a planet.", "Mercury (planet)", "Mercury is a planet."),
        ("Mendeleev predicted the element. He named it.", "Technetium", "Mendeleev named it."),
    ],
)
def test_a_pronoun_gets_its_name(text, topic, expected):
    assert last_fact(text, topic) == expected


@pytest.mark.parametrize(
    ("text", "topic", "expected"),
    [
        ("The mill is old. It is hard to find.", None, "It is hard to find."),
        ("The mill is old. It is said that a king built the wheel.", None, "It is said that a king built the wheel."),
        ("Otters live in rivers. It has a wheel.", None, "It has a wheel."),
        ("She won a prize. Pierre Curie died in 1906. He taught physics.", None, "Pierre Curie taught physics."),
        ("He won a prize. Niels Bohr disagreed with him. He wrote a reply.", "Albert Einstein", "He wrote a reply."),
        ("He won a prize.", None, "He won a prize."),
    ],
)
def test_a_pronoun_never_gets_a_doubtful_name(text, topic, expected):
    assert last_fact(text, topic) == expected


@pytest.mark.parametrize(
    ("text", "verifiable"),
    [
        ("Here is a short biography of Marie Curie.", False),
        ("I hope this helps!", False),
        ("Would you like to know more?", False),
        ("In my opinion, the mill is lovely.", False),
        ("Iceland is an island.", True),
        ("I-95 runs along the coast.", True),
    ],
)
def test_only_statements_about_the_world_are_verifiable(text, verifiable):
    assert RULES.is_verifiable(text) is verifiable


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Size and Mass: Jupiter is the largest planet.", "Jupiter is the largest planet."),
        ("Myth: Jupiter is a star.", "Myth: Jupiter is a star."),
        ("1610: Jupiter was seen through a telescope.", "1610: Jupiter was seen through a telescope."),
        ("Europa: The moon has an ocean.", "Europa: The moon has an ocean."),
    ],
)
def test_a_label_goes_only_if_it_adds_nothing(text, expected):
    assert last_fact(text, "Jupiter") == expected


def test_names_are_found_whole():
    question = "How did the Duke of York's marriage to Anne Hyde change England?"
    assert RULES.names(question) == ["Duke of York", "Anne Hyde", "England"]
    assert RULES.names("Describe Marie Curie's work.") == ["Marie Curie"]


VOCABULARY = sorted({word for sentence in [*SPLITS, *WHOLE] for word in sentence.replace(",", " ,").split()})
COMMON = [",", "and", "the", "was", "It", "she", "who", "in", "a", "Paris", ";", "(x)"]


@given(st.lists(st.sampled_from(VOCABULARY) | st.sampled_from(COMMON), max_size=25).map(" ".join) | st.text())
def test_any_text_gives_facts_in_order(text):
    (facts,) = RULES.standalone([text], "Marie Curie")
    assert all(fact.text and 0 <= fact.start < fact.end <= len(text) for fact in facts)
    assert all(first.end < second.end for first, second in pairwise(facts))
