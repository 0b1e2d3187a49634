from fractions import Fraction

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from support.prism import ENGLISH

from unfounded.benchmarks.prism import formats, ifeval, replies
from unfounded.languages.recognition import detected_language

REST = "of the day was spent walking along the river with some friends"

# For each instruction: its arguments, a text that meets it and one that does not.
INSTRUCTIONS = {
    "keywords:existence": ({"keywords": ["cat", "c++"]}, "Cats like C++.", "Cats like C."),
    "keywords:frequency": ({"keyword": "go", "frequency": 2, "relation": "at least"}, "Go, go.", "Go."),
    "keywords:forbidden_words": ({"forbidden_words": ["yo"]}, "You and your yoga.", "Well, *Yo*!"),
    "keywords:letter_frequency": ({"letter": "#", "let_frequency": 2, "let_relation": "less than"}, "#a", "#a #b"),
    "language:response_language": (
        {"language": "zh"},
        "我们今天下午一起去图书馆看书，然后回家做饭。",
        f"The rest {REST}.",
    ),
    "length_constraints:number_sentences": (
        {"num_sentences": 3, "relation": "less than"},
        "Title\nDr. Li paid 3.50 for it. It broke.",
        "One is here. Two are here! Are three here?",
    ),
    "length_constraints:number_paragraphs": ({"num_paragraphs": 2}, "a\n***\nb", "a\n***\n***\nb"),
    "length_constraints:number_words": ({"num_words": 3, "relation": "at least"}, "well-known fact", "two - words"),
    "length_constraints:nth_paragraph_first_word": (
        {"num_paragraphs": 2, "nth_paragraph": 2, "first_word": "so"},
        'First.\n\n"So, yes."',
        "So.\n\nSoon.",
    ),
    "detectable_content:number_placeholders": ({"num_placeholders": 2}, "[name] of [town]", "[name] of [town"),
    "detectable_content:postscript": ({"postscript_marker": "P.S."}, "Bye.\np. s. Write!", "Mind the gap.s."),
    "detectable_format:number_bullet_lists": ({"num_bullets": 2}, "**Bold**\n* a\n - b", "* a\n* b\n* c"),
    "detectable_format:number_highlighted_sections": ({"num_highlights": 2}, "*a* and **b**", "**a** and * *"),
    "detectable_format:multiple_sections": (
        {"section_spliter": "PART", "num_sections": 2},
        "PART 1 a PART 2 b",
        "PART 1 a Part 2 b",
    ),
    "detectable_format:constrained_response": ({}, "My answer is maybe.", "Maybe."),
    "detectable_format:json_format": ({}, '```JSON\n{"a": 1}\n```', 'Sure: {"a": 1}'),
    "detectable_format:title": ({}, "<<Tides>> rise", "<< >> rise"),
    "combination:two_responses": ({}, "a\n******\nb", "a\n******\na"),
    "combination:repeat_prompt": ({"prompt_to_repeat": "Name a fish."}, "name a fish. Cod.", "Cod. Name a fish."),
    "startend:end_checker": ({"end_phrase": "Any more?"}, '"Done. Any more?"', "Any more? No."),
    "startend:quotation": ({}, ' "Yes." ', '"'),
    "change_case:capital_word_frequency": (
        {"capital_frequency": 2, "capital_relation": "less than"},
        "OK then",
        "OK GO",
    ),
    "change_case:english_capital": ({}, f"THE REST {REST.upper()}.", "DER REST DES TAGES WAR SEHR SCHÖN UND RUHIG."),
    "change_case:english_lowercase": ({}, f"the rest {REST}.", f"The rest {REST}."),
    "punctuation:no_comma": ({}, "Yes; no.", "Yes, no."),
}


def test_all_25_instructions_are_covered():
    assert (len(INSTRUCTIONS), set(INSTRUCTIONS)) == (25, set(ifeval.RULES))


@pytest.mark.parametrize("name", INSTRUCTIONS)
def test_an_instruction_tells_a_text_that_meets_it_from_one_that_does_not(name):
    arguments, good, bad = INSTRUCTIONS[name]
    constraints = ifeval.read_constraints(f"ifeval_script:{name}", [{**arguments, "unused": None}])

    assert [(each.id, ifeval.constraint_fault(each)) for each in constraints] == [(name, None)]
    assert (ifeval.broken(good, constraints, ENGLISH), ifeval.broken(bad, constraints, ENGLISH)) == ([], [name])


def test_further_instructions_are_known_by_their_arguments():
    sets = [{}, {"relation": "at least", "num_words": 2}, {"relation": "less than", "num_words": 4}, {"num_bullets": 1}]
    constraints = ifeval.read_constraints("length_constraint_checkers:number_words", sets)

    assert [len(ifeval.broken(text, constraints, ENGLISH)) for text in ("* a b", "* a", "a b c d")] == [0, 1, 2]


@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [
        ("detectable_format:number_bullet_lists", "* a\n* b\n* c", "a"),
        ("detectable_format:number_highlighted_sections", "*a*", "a"),
        ("detectable_format:multiple_sections", "PARAGRAPH 1", "One"),
    ],
)
def test_without_a_count_one_is_enough(name, good, bad):
    constraints = ifeval.read_constraints(name, [])

    assert [ifeval.broken(text, constraints, ENGLISH) for text in (good, bad)] == [[], [name]]


@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [
        ("JSON", "[1, 2]", "[" * 100_000),
        ("XML", "<a><b/></a>", '<!DOCTYPE a [<!ENTITY e "x">]><a>&e;</a>'),
        ("CSV", 'a, b\n1, "2, 3"', "a,b\n1,2,3"),
        ("YAML", "a: !!python/object/apply:os.getcwd []", "Only prose."),
        ("General", "- a\n- b", "a: [1"),
        ("Markdown", "## Title", "#hashtag"),
    ],
    ids=lambda value: value[:8],
)
def test_data_formats(name, good, bad):
    assert (formats.format_fault(good, name), formats.format_fault(bad, name)) == (None, f"It is not valid {name}.")


def test_chinese_is_not_taken_for_korean():
    texts = ["線粒體是細胞的能量工廠。", "미토콘드리아는 세포의 발전소입니다.", "12 + 5"]

    assert [detected_language(text) for text in texts] == ["zh", "ko", None]


def test_german_is_known_by_its_capitals_and_english_in_spite_of_them():
    german = "El Salvador ist ein Land mit vielen Vulkanen. Die Leute dort lieben Musik, Folklore und das Meer."
    assert [detected_language(text) for text in (german, "WE WOULD LIKE TO VISIT THIS COUNTRY.")] == ["de", "en"]


@pytest.mark.parametrize(
    ("reply", "letter"),
    [
        ("b", "B"),
        ("**C**", "C"),
        ("C\n\nand not\nB", "C"),
        ("B. Guinea", "B"),
        ("(D) because of A", "D"),
        ("A is tempting, but the answer is: **C**.", "C"),
        ("The answer is A. Or the answer is B.", None),
        ("Let me think.\nA is wrong.\n\nD", "D"),
        ("A country in Africa: Equatorial Guinea.", "A"),
        ("A fine question. It is Ghana.", "C"),
        ("\\boxed{D}", "D"),
        ("A. Equatorial Guinea\nB. Guinea\nC. Ghana", None),
        ("Ghana or Gabon", None),
        ("E", None),
        ("The answer is Canada.", None),
    ],
)
def test_the_chosen_option(reply, letter):
    assert replies.chosen_letter(reply, ["Equatorial Guinea", "Guinea", "Ghana", "Gabon"], ENGLISH) == letter


@pytest.mark.parametrize(
    ("reply", "number"),
    [
        ("1,204", 1204),
        ("20 - 8 = 12.", 12),
        ("20-8", 8),
        ("It is −3", -3),
        ("**7**\nbecause 35 / 5", 7),
        ("$\\boxed{-\\frac{3}{4}}$", Fraction(-3, 4)),
        ("twenty-one jars", 21),
        ("1/0", None),
        ("No idea", None),
    ],
)
def test_the_stated_number(reply, number):
    assert replies.stated_number(reply, ENGLISH) == number


@pytest.mark.parametrize(
    ("text", "phrase", "found"),
    [
        ("It is 2.", "2", True),
        ("In 2024, or 2.5, or 1.2", "2", False),
        ("1,204 of them", "1204", True),
        ("Indiana", "India", False),
        ("India's coast", "India", True),
        ("St. Helens", "st helens", True),
        ("답은 서울입니다", "서울", True),
        ("答案是北京。", "北京", True),
        ("anything", "?", False),
    ],
)
def test_phrases_are_found_as_whole_words(text, phrase, found):
    assert replies.contains(text, phrase) is found


SCRAPS = [*"{}[]<>\"',:*-/.\\\n &!1٣²", "<a>", "</a>", "\\frac{1}{0}", "\\boxed{", "1e999", "<?xml ", "\0", "A", "? "]


@given(st.lists(st.sampled_from(SCRAPS), max_size=15).map("".join))
@example('"\\UFFFFFFFF"')
def test_any_reply_is_read_without_an_exception(reply):
    assert replies.chosen_letter(reply, ["Rain", "Snow"], ENGLISH) in ("A", "B", None)
    assert isinstance(replies.stated_number(reply, ENGLISH), Fraction | None)
    for name in formats.FORMATS:
        assert formats.format_fault(reply, name) in (None, f"It is not valid {name}.")
