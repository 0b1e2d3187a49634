from unfounded.results.signatures import first_mismatch, joined


def test_only_the_languages_that_both_met_must_match():
    english = {"rag": {"model": "a"}}
    korean = {"rag": {"model": "a", "also": {"ko": {"model": "b"}}}}
    other = {"rag": {"model": "a", "also": {"other": {"model": "c"}}}}
    changed = {"rag": {"model": "a", "also": {"ko": {"model": "d"}}}}

    assert [first_mismatch(korean, each) for each in (english, other)] == [None, None]
    assert first_mismatch(joined(joined(english, korean), other), changed) == ("rag.also.ko.model", "b", "d")
    assert first_mismatch(english, {"rag": {}}) == ("rag.model", "a", None)
