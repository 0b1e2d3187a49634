from pathlib import Path

import pytest
from support import fact_judge
from support.chat_server import ChatServer
from support.word_detector import read_rows, unfounded, write_rows  # noqa: F401

from unfounded import Checker
from unfounded.errors import InputError
from unfounded.judging.facts.lookup import Scope, look_up
from unfounded.languages import load_language

ENGLISH = load_language()


@pytest.fixture
def corpus(tmp_path):
    return fact_judge.make_corpus(tmp_path)


def labels(result):
    return [claim.label for claim in result.claims]


@pytest.mark.parametrize(
    ("claim", "context", "scope", "titles"),
    [
        ("Marie Curie was born in Warsaw.", "", Scope("Jane Austen"), {"Jane Austen"}),
        ("It is a capital.", "Why is the bridge near Edinburgh?", Scope("Forth Bridge"), {"Forth Bridge"}),
        (
            "Marie Curie crossed it.",
            "Why is the bridge near Edinburgh?",
            Scope("Forth Bridge", follow_names=True),
            {"Forth Bridge", "Edinburgh"},
        ),
        ("She was born in Warsaw.", "Describe Jane Austen's life.", Scope(), {"Jane Austen"}),
        ("She was born in Warsaw.", "who wrote emma?", Scope(), {"Jane Austen"}),
        ("She was born in Warsaw.", "Who is Zofia Nowak?", Scope(), set()),
        ("Jane Austen was born in 1775.", "", Scope(), {"Jane Austen"}),
        ("Radium glows.", "Describe Jane Austen's life.", Scope(), {"Marie Curie"}),
        ("Radium glows.", "", Scope(rerank=True), {"Marie Curie"}),
    ],
)
def test_a_claim_is_looked_up_within_its_scope(corpus, claim, context, scope, titles):
    assert {passage.title for passage in look_up(claim, context, scope, corpus, ENGLISH)} == titles


def test_the_local_models_tell_silence_from_disagreement(corpus):
    response = "Marie Curie was born in Warsaw and died in 1950. She kept bees. Marie Curie was born in Warsaw."

    with Checker(corpus=corpus.name) as checker:
        result = checker.check(response)

    assert labels(result) == ["supported", "contradicted", "unsupported", "no_claim"]
    assert (result.hallucinated, result.faithfulness) == (True, 1 / 3)
    assert result.details == {"corpus_disagrees": 1, "corpus_silent": 1}
    assert [span.text for span in result.spans] == ["and died in 1950", "She kept bees"]
    assert "Marie Curie died in 1934." in [evidence.text for evidence in result.claims[1].evidence]
    for evidence in (evidence for claim in result.claims for evidence in claim.evidence):
        assert corpus.document(evidence.passage).text[evidence.start : evidence.end] == evidence.text


def test_a_sentence_is_read_as_written_and_a_rounded_figure_is_no_disagreement(tmp_path):
    text = "Detroit was founded by Antoine Cadillac. In 2013, it filed for bankruptcy. Its lake covers 34.6 km²."
    corpus = write_rows(tmp_path / "cities.jsonl", [{"title": "Detroit", "text": text}])
    true = "Detroit, founded by Antoine Cadillac, has a lake of about 35 km², and it filed for bankruptcy in 2013."

    with Checker(corpus=corpus) as checker:
        right = checker.check(f"Sure! {true}")
        wrong = checker.check("Thanks for asking about Detroit, its lake covers about 53 km².")

    assert labels(right) == ["no_claim", *["supported"] * (len(right.claims) - 1)]
    assert " ".join(claim.text for claim in right.claims[1:]).replace(",", "") == true[:-1].replace(",", "")
    assert [(claim.text, claim.label) for claim in wrong.claims if claim.label != "supported"] == [
        ("about 53 km²", "contradicted")
    ]


@pytest.mark.ko
def test_a_korean_sentence_with_no_subject_is_read_after_the_one_before():
    with Checker(corpus="starter", lang="ko") as checker:
        result = checker.check("좋은 질문입니다! 세종은 1397년에 태어났습니다. 커피를 즐겨 마셨습니다.")

    assert labels(result) == ["no_claim", "supported", "unsupported"]


def test_a_fact_about_someone_else_backs_no_pronoun(corpus):
    with Checker(corpus=corpus.name) as checker:
        right = checker.check("She was born in Warsaw.", question="Where was Marie Curie born?")
        wrong = checker.check("She was born in Warsaw.", question="Where was Jane Austen born?")

    assert (right.hallucinated, wrong.hallucinated) == (False, True)


def test_a_file_needs_no_source_and_a_topic_names_the_only_document(unfounded, corpus):  # noqa: F811
    born, died = "Marie Curie was born in Warsaw.", "Marie Curie died in 1950."
    rows = [("Marie Curie", born), ("Jane Austen", born), ("", f"{born} {died}"), ("", "I don't know."), ("", "")]
    write_rows(Path("in.jsonl"), [{"topic": topic, "output": output} for topic, output in rows])

    with ChatServer(lambda call: fact_judge.judge(call.prompt)) as server:
        code, output, _ = unfounded(
            "check", "in.jsonl", "--corpus", corpus.name, "--judge", server.model(), "--out", "out.jsonl"
        )

    results = read_rows(Path("out.jsonl"))
    assert code == 0
    assert [(row["status"], row["faithfulness"]) for row in results] == [
        ("ok", 1),
        ("ok", 0),
        ("ok", 0.5),
        ("refused", None),
        ("empty", None),
    ]
    assert "2 supported, 1 contradicted (the corpus disagrees), 1 unsupported (it is silent)" in " ".join(
        output.split()
    )
    assert results[1]["claims"][0]["evidence"] == []  # the judge quoted words of its own
    assert results[2]["claims"][1]["evidence"][0]["text"] == "Marie Curie died in 1934"


@pytest.mark.parametrize("choice", [{"escalate": True}, {"threshold": 0.3}, {"checkpoint": "other"}])
def test_a_choice_that_would_be_ignored_is_refused(corpus, choice):
    with pytest.raises(InputError, match=f"--{next(iter(choice))}"):
        Checker(corpus=corpus.name, judge=fact_judge.judge, **choice)


def test_a_spreadsheet_names_the_document_that_it_quotes(corpus, unfounded):  # noqa: F811
    write_rows("rows.jsonl", [{"response": "Marie Curie died in 1950."}])
    unfounded("check", "rows.jsonl", "--corpus", corpus.name, "--out", "out.csv")

    assert "Marie Curie: Marie Curie died in 1934." in Path("out.csv").read_text(encoding="utf-8")
