"""The same text, saved in other ways."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from unfounded import Checker
from unfounded.judging.steps.normalise import normalise

SOURCE = "# Café Zoë\nThe café's owner is Zoë Parry. It employed 120 people.\nIts well-known shop employed 80 people."
RESPONSE = (
    "<think>Hm.</think>## Staff\n- The café's owner is Zoë Parry.\n"
    '- Its "well-known" shop\nemployed 90 people.\n\nThey employed 120 + 80 = 210 people.\n\nI hope that\'s helpful!'
)
SAVED = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "BOM": lambda text: f"\ufeff{text}",
    "no-break spaces": lambda text: text.replace(" ", "\u00a0"),
    "no-break hyphens": lambda text: text.replace("-k", "\u2011k"),
    "soft hyphens": lambda text: text.replace("employed", "em\u00adployed"),
    "NFD": lambda text: unicodedata.normalize("NFD", text),
    "trailing blanks": lambda text: text.replace("\n", "   \n") + " \n\n",
}


@pytest.fixture(scope="module")
def checker():
    with Checker() as checker:
        yield checker


@pytest.fixture(scope="module")
def clean(checker):
    return checker.check(RESPONSE, SOURCE)


def verdicts(result):
    return result.risk, [(claim.label, claim.score) for claim in result.claims], [span.kind for span in result.spans]


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_a_row_saved_in_another_way_gets_the_same_verdicts_at_its_own_offsets(checker, clean, save):
    response, source = save(RESPONSE), save(SOURCE)
    result = checker.check(response, source)

    assert verdicts(result) == verdicts(clean)
    assert response[result.spans[-1].start : result.spans[-1].end] == save("120 + 80 = 210").strip("\ufeff \n")
    first = next(claim for claim in result.claims if claim.label in ("contradicted", "unsupported"))
    assert result.details["first_invalid_step"] == {"start": first.start, "end": first.end}


def test_curly_quotes_change_no_verdict(checker, clean):
    curled = RESPONSE.replace("'", "’").replace('"well-known"', "“well-known”")
    assert verdicts(checker.check(curled, SOURCE)) == verdicts(clean)


def test_a_copied_sentence_is_a_copy_in_either_kind_of_quotes(checker):
    straight, curly = "The mill's wheel is iron.", "The mill’s wheel is iron."
    for source in (straight, curly):
        assert checker.check(straight, source).risk == checker.check(curly, source).risk < 0.05


@pytest.mark.parametrize("space", ["\u00a0", "\u2009", "\u202f"])
def test_a_space_between_the_thousands_of_a_number_stays(space):
    assert normalise(f"In 1988{space}120 mills made 2{space}500{space}000{space}bolts.").text == (
        f"In 1988 120 mills made 2{space}500{space}000 bolts."
    )


def test_a_number_is_the_same_with_a_space_or_a_comma_between_its_thousands(checker):
    spaced, plain = "The mill made 2\u202f500\u202f000 bolts.", "The mill made 2,500,000 bolts."
    assert [checker.check(a, b).claims[0].label for a, b in ((spaced, plain), (plain, spaced))] == ["supported"] * 2


def test_a_record_after_a_byte_order_mark_is_still_a_record(checker):
    result = checker.check("It offers takeout.", '\ufeff{"Motto": "“Eat”", "TakeOut": false}')
    assert [evidence.text for evidence in result.claims[0].evidence] == ['"TakeOut": false']


@given(st.text("ae \t\r\n\u00a0\ufeff\u2011\u0301\u0344\u0958\u1112\u1161\u11ab하🙂\ud83d", max_size=20))
def test_each_plain_character_maps_to_a_stretch_of_its_own(text):
    plain, _, offsets = normalise(text)
    assert len(offsets) == len(plain) + 1
    assert list(offsets) == sorted(set(offsets))
    assert offsets[-1] == len(text)
    assert all(
        text[offset] == character for character, offset in zip(plain, offsets, strict=False) if character == "🙂"
    )
