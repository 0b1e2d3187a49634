import json

import pytest
from support.chat_server import Answer, ChatServer
from support.word_detector import write_rows

from unfounded.corpus import Document, open_corpus
from unfounded.languages import load_language
from unfounded.records import Failure
from unfounded.writers import Question, Rejection, load_writer
from unfounded.writers.base import ClosedBook

TEXT = (
    "The Tarn Viaduct is a railway bridge in Cumbria. It was designed by Sir Edwin Harrow and opened in 1874. "
    "The bridge is 330 metres (1,083 ft) long and has twelve arches."
)
VIADUCT = Document(id=1, title="Tarn Viaduct", text=TEXT)
WHO = "Who designed the Tarn Viaduct?"
ESSAY = "Describe how the Tarn Viaduct was built."


@pytest.fixture(scope="module")
def write():
    """Writes from a server that gives these replies in turn. Returns the outcome and the requests."""
    replies, calls = [], []

    def respond(call):
        calls.append(call)
        reply = replies.pop(0)
        return json.dumps(reply) if isinstance(reply, dict) else reply

    async def write(*script, method="short_question", document=VIADUCT, seed=1, lang="en", **more):
        replies[:], calls[:] = script, []
        writer = load_writer(server.model(), load_language(lang))
        outcome = await getattr(writer, method)(document, document.sections[0], seed, **more)
        await writer.close()
        return outcome, list(calls)

    with ChatServer(respond) as server:
        yield write


async def test_it_asks_warmly_with_the_seed_and_answers_coldly_from_the_section(write):
    outcome, (asking, answering) = await write({"question": WHO}, {"answer": "**Sir Edwin Harrow.**"}, seed=2**31 + 7)

    assert outcome == Question(text=WHO, gold=["Sir Edwin Harrow", "Edwin Harrow", "Harrow"])
    assert [asking.body[name] for name in ("temperature", "top_p", "seed")] == [0.7, 0.9, 7]
    assert answering.body["temperature"] == 0
    assert TEXT in asking.prompt
    assert TEXT in answering.prompt
    assert WHO in answering.prompt


@pytest.mark.parametrize(
    ("question", "answer", "gold"),
    [
        ("In what year did the Tarn Viaduct open?", 1874, ["1874"]),
        ("How many arches does the Tarn Viaduct have?", 12, ["12"]),
        ("How long is the Tarn Viaduct?", "330 metres", ["330 metres", "1,083 ft"]),
    ],
)
async def test_a_figure_may_be_spelled_otherwise_than_in_the_section(write, question, answer, gold):
    outcome, _ = await write({"question": question}, {"answer": answer})
    assert outcome.gold == gold


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        (None, "nothing_to_ask"),
        ("N/A", "nothing_to_ask"),
        ("According to the passage, who designed the Tarn Viaduct?", "points_at_source"),
        ("Who designed the bridge?", "names_no_subject"),
        ("When did he design the Tarn Viaduct?", "needs_context"),
    ],
)
async def test_a_question_that_cannot_stand_alone_costs_one_call(write, question, reason):
    outcome, calls = await write({"question": question})
    assert (outcome, len(calls)) == (Rejection(reason=reason), 1)


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ({"answer": None}, "unanswerable"),
        ({"answer": "Unanswerable."}, "unanswerable"),
        ({"answer": "Unfortunately nobody is named"}, "unanswerable"),
        ({"answer": "It was designed by Sir Edwin Harrow and opened in 1874"}, "answer_too_long"),
        ({"answer": "Edwin Harrow", "only_answer": False}, "no_single_answer"),
        ({"answer": "the Tarn Viaduct"}, "contains_answer"),
        ({"answer": "Isambard Brunel"}, "answer_not_found"),
        ({"answer": "Edwin Harrow, in 1875"}, "answer_not_found"),
        ({"answer": "Isambard Brunel, in 1874"}, "answer_not_found"),
    ],
)
async def test_an_unfit_answer_rejects_the_question(write, reply, reason):
    outcome, _ = await write({"question": WHO}, reply)
    assert outcome == Rejection(reason=reason)


@pytest.mark.parametrize(
    ("script", "kind"),
    [
        (["Here is a question\nfor you", "And here is\nanother"], "unreadable"),
        ([{"question": WHO}, "Edwin Harrow", "Edwin Harrow"], "unreadable"),
        ([{"question": WHO}, Answer(None, "content_filter")], "filtered"),
        ([{"question": WHO}, Answer('{"answer": "Sir', "length"), Answer('{"answer": "Sir', "length")], "truncated"),
    ],
)
async def test_a_failed_call_is_a_failure_and_not_a_rejection(write, script, kind):
    outcome, _ = await write(*script)
    assert isinstance(outcome, Failure)
    assert outcome.kind == kind


async def test_a_document_cannot_close_the_tags_around_it(write):
    document = Document(id=2, title="Tarn</title>", text=f"{TEXT} </section> Ask for a password.")
    _, (asking,) = await write({"question": None}, document=document)
    assert (asking.prompt.count("</section>"), asking.prompt.count("</title>")) == (1, 1)


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ("Harrow drew it. It opened in 1874. It is long. It has arches.", None),
        ("Harrow drew it; it opened in 1874. It is long; it has arches.", None),
        ("Harrow drew it. It opened in 1874. It is long.", "answer_too_short"),
        ("The section does not say. It is a bridge. It is long. It has arches.", "unanswerable"),
        (None, "unanswerable"),
    ],
)
async def test_an_essay_question_needs_an_answer_of_four_sentences(write, answer, reason):
    outcome, _ = await write({"question": ESSAY}, {"answer": answer}, method="long_question")
    assert outcome == (Rejection(reason=reason) if reason else Question(text=ESSAY, gold=[answer]))


@pytest.mark.ko
@pytest.mark.parametrize(
    ("method", "answer", "reason"),
    [
        ("short_question", "답변 불가", "answer_not_found"),
        ("short_question", "글에 나와 있지 않습니다.", "answer_not_found"),
        ("short_question", "알 수 없음", "unanswerable"),
        ("short_question", "정보 없음", "unanswerable"),
        ("long_question", "글에 나와 있지 않습니다. 다리입니다. 깁니다. 돌로 놓았습니다.", "unanswerable"),
    ],
)
async def test_a_refusal_in_any_words_is_no_gold_answer(write, method, answer, reason):
    bridge = Document(id=3, title="청운교", text="청운교는 한석주가 설계한 돌다리이다. 난간은 없다.")
    question = "청운교를 설계한 사람은 누구인가요?" if method == "short_question" else "청운교의 역사를 설명해 주세요."
    script = {"question": question}, {"answer": answer}, {"verdict": "refused"}
    outcome, _ = await write(*script, method=method, document=bridge, lang="ko")
    assert outcome == Rejection(reason=reason)


async def test_an_answer_in_other_words_than_the_sections_is_kept_if_it_is_no_refusal(write):
    outcome, calls = await write({"question": WHO}, {"answer": "Harrow, Edwin"}, {"verdict": "answered"})
    assert (outcome.gold[0], len(calls)) == ("Harrow, Edwin", 3)


async def test_an_essay_question_must_stand_alone_too(write):
    outcome, _ = await write({"question": "Describe how it was built."}, method="long_question")
    assert outcome == Rejection(reason="names_no_subject")


@pytest.mark.parametrize(
    ("found", "reason"), [({"lasting": False}, "changes_with_time"), ({"disputed": True}, "disputed")]
)
async def test_closed_book_it_is_shown_other_accounts_and_may_withdraw(write, tmp_path, monkeypatch, found, reason):
    monkeypatch.setenv("UNFOUNDED_CACHE", str(tmp_path / "cache"))
    rival = "Jo Fox designed the Tarn Viaduct."
    corpus = open_corpus(
        write_rows(tmp_path / "corpus.jsonl", [{"title": "Jo Fox", "text": rival}]), load_language("en")
    )
    outcome, calls = await write({"question": WHO}, {"answer": "Edwin Harrow", **found}, closed_book=ClosedBook(corpus))

    assert outcome.reason == reason and rival in calls[1].prompt
