from hypothesis import given
from hypothesis import strategies as st

from unfounded.corpus import Document
from unfounded.corpus.cutting import cut_passages
from unfounded.languages import load_language

RULES = load_language().text


def prose(characters, subject="mill"):
    sentence = f"The {subject} sold flour to the town for many years. "
    return (sentence * (characters // len(sentence))).strip()


def sections(text, *limits):
    document = Document(0, "Title", text)
    return document.cut(*limits) if limits else document.sections


def test_a_short_document_stays_whole():
    text = "A mill.\n\n## History\n\nIt burned."
    assert [(section.heading, section.text) for section in sections(text)] == [("", text)]


def test_a_long_document_is_cut_at_its_headings():
    found = sections(f"{prose(1000)}\n\n## History\n\n{prose(1200, 'farm')}\n\n### Fire\n{prose(900, 'inn')}")
    assert [section.heading for section in found] == ["", "History", "Fire"]
    assert [section.text for section in found] == [prose(1000), prose(1200, "farm"), prose(900, "inn")]


def test_a_short_section_joins_the_one_before_and_keeps_its_heading():
    found = sections(f"{prose(1500)}\n\n## Sequel\n\nIt came in 2004.\n\n## Cast\n\n{prose(1500)}")
    assert [section.heading for section in found] == ["", "Cast"]
    assert found[0].text.endswith("## Sequel\n\nIt came in 2004.")


def test_many_short_sections_do_not_become_one():
    found = sections("".join(f"## Step {number}\n\n{prose(150)}\n\n" for number in range(100)))
    assert len(found) >= 6
    assert max(len(section.text) for section in found) <= 2800


def test_one_long_paragraph_is_divided_between_sentences():
    found = sections(prose(9000), 500, 750)
    assert len(found) == 3
    assert all(section.text.startswith("The mill") and section.text.endswith("years.") for section in found)


def test_numbered_lines_are_headings_and_comments_in_code_are_not():
    text = f"1. Purpose\n\n{prose(1200)}\n\n```\n# a comment\n```\n\n2.1 Scope\n\n{prose(1200)}"
    assert [section.heading for section in sections(text)] == ["1. Purpose", "2.1 Scope"]


def test_limits_count_tokens_so_that_korean_sections_have_fewer_letters():
    found = sections("수학은 수와 공간을 다루는 학문이다. " * 400)
    assert 500 < max(len(section.text) for section in found) < 1200


@given(
    st.lists(st.sampled_from(["Word", " ", "  ", ". ", "\n", "\n\n", "é", "x" * 700, "a b " * 200, "\t"]), max_size=30)
)
def test_passages_are_short_and_lose_nothing(pieces):
    text = "".join(pieces)
    passages = [text[cut.start : cut.end] for cut in cut_passages(text, RULES)]
    assert "".join("".join(passages).split()) == "".join(text.split())
    assert all(0 < len(passage) <= 1024 and passage == passage.strip() for passage in passages)
