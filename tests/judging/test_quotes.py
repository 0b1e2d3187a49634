import pytest

from unfounded.judging.steps.quotes import Quotable, locate, why_unfit
from unfounded.languages import load_language


@pytest.mark.parametrize(
    ("text", "quotation", "stretches"),
    [
        ("It cost $1.5 million, or 4%.", "“1.5  MILLION or 4”", ["$1.5 million, or 4%"]),
        ("It opened, after delays, in 1891.", "It opened ... in 1891", ["It opened", "in 1891"]),
        ('{"note": "Caf\\u00e9\\nit\\u2019s open"}', "Café\nit’s open", ["Caf\\u00e9\\nit\\u2019s open"]),
        ("Use <b>bold</b> text", "‹b>bold‹/b> text", ["b>bold</b> text"]),
        ("It opened in 1891.", "It opened ... in 1892", []),
        ("It opened in 1891.", "in 189", []),
        ("It cost 1.5 million.", "5 million", []),
        ("It did not open.", "It did open", []),
        ("It opened.", "...", []),
        ("다리는 1890년에 개통되었다.", "다리는 1890년에 개통", ["다리는 1890년에 개통되었다"]),
        ("다리는 1890년에 개통되었다.", "다리는 1890", ["다리는 1890년에"]),
        ("다리는 1890년에 개통되었다.", "다리는 189", []),
        ("It rose by 1.5 or by 1kg.", "by 1", ["by 1kg"]),
        ("The bridges and the bridge", "the bridge", ["the bridge"]),
        ("It is impossible.", "possible", []),
        ("这座桥于1890年开通。", "桥于1890年", ["桥于1890年"]),
    ],
)
def test_a_quotation_is_found_only_if_every_word_is_there(text, quotation, stretches):
    assert [text[start:end] for start, end in Quotable(text).find(quotation)] == stretches


def test_a_word_can_be_demanded_whole():
    assert Quotable("The heater is on.").find("heat", whole_words=True) == []


SOURCES = [
    Quotable("The bridge over the firth opened in 1890, after seven years of work. It is red."),
    Quotable('{"name": "Pier Cafe", "WiFi": "no", "takeaway": true, "stars": 4}'),
    Quotable('Dr. Amis met Mr. Okoro. A "marvel" it was, said the U.S. press.\n7. Tolls were dropped.'),
]
OPENED = "The bridge was opened to trains in 1890."


@pytest.mark.parametrize(
    ("claim", "quotations", "fault"),
    [
        (OPENED, ["bridge over the firth opened in 1890"], None),
        (OPENED, ["The bridge", "opened in 1890"], None),
        ("It was in 1890.", ["in 1890"], None),
        ("The bridge is painted in red.", ["It is red"], None),
        ("The cafe offers guests free WiFi.", ['"WiFi": "no"'], None),
        ("The cafe sells food to take away.", ['"takeaway": true'], None),
        ("The cafe offers guests free WiFi.", ["WiFi"], "too short"),
        (OPENED, [], "no quote"),
        (OPENED, [" "], "no quote"),
        (OPENED, ["The"], "too short"),
        (OPENED, ["The", "the", "in", "of"], "too short"),
        (OPENED, ["The bridge", "bridge", "The ... bridge"], "too short"),
        *((OPENED, [scrap], "too short") for scrap in ("Dr", "Okoro", "marvel", "S", "7")),
        ("It is so.", ["The"], "too short"),
        (OPENED, ["bridge over the firth opened in 1890", "The Queen came."], "not in the source"),
    ],
)
def test_a_verdict_rests_only_on_quotes_that_are_all_there_and_long_enough(claim, quotations, fault):
    found = why_unfit(quotations, claim, SOURCES, load_language("en"))
    assert found is None if fault is None else fault in found


def test_a_quotation_is_placed_in_the_source_that_has_its_very_words():
    assert locate(["the bridge", "no such words"], [Quotable("the bridges"), Quotable("On the bridge")]) == [(1, 3, 13)]
