import asyncio
from pathlib import Path

import pytest
from support.word_detector import write_rows

from unfounded.corpus import Document, open_corpus
from unfounded.judging.steps.span_questions import Questioner
from unfounded.languages import load_language
from unfounded.writers import Question, Rejection, load_writer
from unfounded.writers.base import ClosedBook
from unfounded.writers.local import LocalWriter
from unfounded.writers.source import read_source

ENGLISH = load_language("en")
WRITER = LocalWriter(ENGLISH, Questioner(ENGLISH, generator="google/flan-t5-small"))
PAINTER = "Ada Quill (1850–1931) was a painter. She kept her studio to herself."


def documents(corpus):
    opened = open_corpus(corpus, ENGLISH)
    return [opened.document(number) for number in sorted(opened.document_ids(None))]


def painter(text):
    return Document(id=1, title="Ada Quill", text=f"{PAINTER}\n\n{text}")


async def short(document, seed=1):
    return await WRITER.short_question(document, document.sections[0], seed)


async def long(document):
    return await WRITER.long_question(document, document.sections[0], 1)


async def test_a_question_comes_with_its_kind_and_its_evidence():
    assert await short(painter("Quill was born in **Ulm**, Germany.")) == Question(
        text="Where was Ada Quill born?",
        gold=["Ulm"],
        kind="name",
        evidence="Quill was born in Ulm, Germany.",
        answer_type="place",
    )


async def test_a_question_with_two_answers_in_the_document_is_rejected():
    assert isinstance(await short(painter("Quill married Tom Reed.")), Question)
    assert await short(painter("Quill married Tom Reed. Her next marriage failed, though she married Jo Fox.")) == (
        Rejection(reason="no_single_answer")
    )


async def test_a_question_is_rejected_if_the_section_gives_another_answer_back():
    document = painter(
        "Ada Quill was born in Bonn, as all records say. Her niece lied: see below. Quill was born in Ulm."
    )
    assert await short(document) == Rejection(reason="answer_not_found")


@pytest.mark.parametrize(
    "text", ["Quill liked rain.", "```\nQuill was born in Ulm.\n```", "| Quill was born in Ulm. |"]
)
async def test_opinions_code_and_tables_give_nothing_to_ask(text):
    assert await short(painter(text)) == Rejection(reason="nothing_to_ask")


async def test_the_seed_decides_the_question_whatever_else_is_being_written():
    lives = [
        "Quill was born in Ulm. Quill married Tom Reed. Quill died in Lisbon.",
        "Quill was born in Bonn. Quill studied in Paris. Quill married Jo Fox.",
    ]
    calls = [(painter(life), seed) for life in lives for seed in (1, 2)]
    in_turn = [await short(*call) for call in calls]
    at_once = await asyncio.gather(*(short(*call) for call in reversed(calls)))

    assert in_turn == at_once[::-1]
    assert in_turn[::2] != in_turn[1::2]
    assert all(isinstance(outcome, Question) for outcome in in_turn)


@pytest.mark.parametrize(
    ("elsewhere", "expected"),
    [("Ada Quill was born in Bonn.", "disputed"), ("Ada Quill was born in Ulm.", "Where was Ada Quill born?")],
)
async def test_a_gold_that_the_corpus_disputes_is_not_asked_closed_book(tmp_path, monkeypatch, elsewhere, expected):
    document = painter("Quill was born in Ulm.")
    rows = [{"title": document.title, "text": document.text}, {"title": "Painters", "text": elsewhere}]
    with monkeypatch.context() as patch:  # the encoder stays in the usual cache
        patch.setenv("UNFOUNDED_CACHE", str(tmp_path / "cache"))
        corpus = open_corpus(write_rows(tmp_path / "corpus.jsonl", rows), ENGLISH)
    outcome = await WRITER.short_question(document, document.sections[0], 1, ClosedBook(corpus))

    assert (outcome.text if isinstance(outcome, Question) else outcome.reason) == expected


@pytest.mark.parametrize(
    ("text", "wanted"),
    [("Quill published two pamphlets.", ("number",)), ("Quill was born in Ulm.", ("place", "person"))],
)
async def test_closed_book_asks_for_no_loose_count_and_for_no_birth_once_dates_have_their_share(text, wanted):
    document, closed_book = (
        painter(text),
        ClosedBook(open_corpus(Path(__file__).with_name("handbook"), ENGLISH), wanted),
    )

    assert await WRITER.short_question(document, document.sections[0], 1, closed_book) == Rejection(
        reason="nothing_to_ask"
    )


async def test_a_handbook_gives_questions_that_name_their_document():
    handbook = documents(Path(__file__).with_name("handbook"))
    outcomes = await asyncio.gather(*map(short, handbook))
    written = [pair for pair in zip(handbook, outcomes, strict=True) if isinstance(pair[1], Question)]

    assert len(written) >= 4
    for document, question in written:
        assert document.title in question.text
        assert question.gold[0] in question.evidence
        assert question.gold[0] not in question.text


async def test_an_essay_question_needs_four_sentences_of_prose():
    written = await long(painter("She painted boats. She sold them in Ulm."))
    assert "Ada Quill" in written.text
    assert written.gold == [f"{PAINTER}\n\nShe painted boats. She sold them in Ulm."]
    assert await long(painter("- Boats\n- Harbours\n- Nets")) == Rejection(reason="answer_too_short")


async def test_a_document_with_neither_a_title_nor_a_name_gives_no_question():
    document = Document(id=1, title="17", text="It rained. The river rose. We left in 1990. It had two doors.")
    assert await short(document) == await long(document) == Rejection(reason="nothing_to_ask")


def test_wrapped_lines_and_markup_give_plain_paragraphs_under_their_headings():
    text = "## Work\r\n\r\nShe painted *boats* for [a dealer](http://x.example)\r\nin Ulm.\r\n\r\n- `Nets`\r\n- Sails"
    document = painter(text)
    source = read_source(document, document.sections[0], ENGLISH)

    assert source.section_paragraphs == (PAINTER, "She painted boats for a dealer in Ulm.", "Nets", "Sails")
    assert source.heading_over("She painted boats") == "Work"


def test_the_signature_tells_checkpoints_apart():
    assert load_writer("local", ENGLISH).signature == WRITER.signature | {"generator": "google/flan-t5-base"}
