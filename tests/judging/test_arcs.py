"""`--method arcs` with its real parser and verifier."""

import sys

import pytest

from unfounded import Checker
from unfounded.encoders.parser import Parser, load_parser
from unfounded.errors import InputError, MissingExtraError
from unfounded.judging.arcs.parse import arcs_of
from unfounded.languages import load_language

MILL = "The Aber mill was built in 1821 by Hugh Parry. Ellen Rowe bought the mill in 1954. The mill closed in 1988."


@pytest.fixture(scope="module")
def checker():
    with Checker("arcs") as checker:
        yield checker


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("The old mill closed in 1988.", ["mill amod old", "closed nsubj mill", "closed in 1988"]),
        ("The mill was not sold.", ["sold nsubjpass mill", "sold neg not"]),
    ],
)
@pytest.mark.parse
def test_arcs_skip_grammar_and_keep_negation(sentence, expected):
    english = load_language()
    arcs = arcs_of(load_parser(english.parser_checkpoint).parse(sentence), english)
    assert [f"{arc.head.text} {arc.relation} {arc.dependent.text}" for arc in arcs] == expected


@pytest.mark.parse
class TestVerdicts:
    def test_a_paraphrase_passes(self, checker):
        result = checker.check("Hugh Parry built the Aber mill in 1821.", MILL)
        assert (result.hallucinated, result.claims[0].reason) == (False, None)
        assert all(arc["in_evidence"] and not arc["failed"] for arc in result.details["arcs"])

    def test_the_failing_arc_is_named_and_its_wrong_word_marked(self, checker):
        result = checker.check("Ellen Rowe bought the mill. **The mill** closed in 1978.", MILL)
        assert [claim.label for claim in result.claims] == ["supported", "contradicted"]
        assert result.claims[1].reason == "closed -in-> 1978"
        assert [(arc["claim"], arc["dependent"]) for arc in result.details["arcs"] if arc["failed"]] == [(1, "1978")]
        assert [(span.text, span.kind) for span in result.spans] == [("1978", "date")]

    def test_known_words_in_a_wrong_relation_fail(self, checker):
        result = checker.check("Hugh Parry bought the mill in 1954.", MILL)
        assert "bought -nsubj-> Parry" in result.claims[0].reason

    @pytest.mark.parametrize("response", ["1978.", "The mill \ud83d burned down."])
    def test_odd_statements_are_still_judged(self, checker, response):
        assert checker.check(response, MILL).spans

    def test_no_source_supports_nothing(self, checker):
        assert checker.check("The mill closed in 1988.").risk == 1


@pytest.mark.parse
def test_a_missing_model_names_its_download():
    with pytest.raises(MissingExtraError, match="python -m spacy download xx_absent"):
        Parser("xx_absent")


def test_a_missing_extra_names_its_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(MissingExtraError, match=r"'parse' extra.*pip install .*spacy"):
        Parser("en_core_web_sm")


@pytest.mark.ko
def test_a_language_without_a_parser_names_another_method():
    with pytest.raises(InputError, match=r"Korean.*--method nli"):
        Checker("arcs", lang="ko")
