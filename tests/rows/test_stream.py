"""The guardrail, with a scripted judge that supports what the source says word for word."""

import re

import pytest
from support.chat_server import ChatServer
from support.claim_judge import claims_in, verbatim_judge

from unfounded import Checker, UnfoundedError

SOURCE = "The mill closed in 1988. Dr. Rowe paid $3.50 for it. It wove flannel, tweed, etc. and sold both."
PIECES = [
    ("The mill closed in 1988.", False),
    (" It burned down.", True),
    (" Dr. Rowe paid $3.50 for it.", False),
    ("\n\n- It is haunted.", True),
    ("\n- The mill closed in 1988.", False),
]
REPLY = "".join(text for text, _ in PIECES) + "\n"


@pytest.fixture(scope="module")
def server():
    with ChatServer(lambda call: "?" if "GARBLE" in call.prompt else verbatim_judge(call)) as running:
        yield running


@pytest.fixture(scope="module")
def checker(server):
    with Checker(judge=server.model()) as own:
        yield own


def verdicts(sentences):
    return [(each.text, each.hallucinated) for each in sentences]


@pytest.mark.parametrize("size", [1, 7, 40, 1000])
def test_the_sentences_do_not_depend_on_the_chunks(checker, size):
    stream = checker.stream([None, *(REPLY[at : at + size] for at in range(0, len(REPLY), size))], SOURCE)
    sentences = list(stream)
    assert verdicts(sentences) == PIECES
    assert all(REPLY[part.start : part.end] == part.text for each in sentences for part in (each, *each.claims))
    assert (stream.response, stream.result) == (REPLY, checker.check(REPLY, SOURCE))


def test_a_verdict_comes_before_more_of_the_reply_is_asked_for(checker):
    chunks = iter(["It burned down. ", "It wove flannel, tweed, etc. ", "and sold both. ", "Bye."])
    sentences = iter(checker.stream(chunks, SOURCE))
    assert verdicts([next(sentences), next(sentences)]) == [
        ("It burned down.", True),
        (" It wove flannel, tweed, etc. and sold both.", False),
    ]
    assert list(chunks) == ["Bye."]


@pytest.mark.usefixtures("unfounded")
@pytest.mark.parametrize(("eager", "unread"), [(False, []), (True, ["The mill closed."])])
def test_a_close_call_waits_for_the_whole_reply(eager, unread):
    chunks = iter(["The mill sank. ", "The mill closed."])
    with Checker("words", threshold=0.3) as checker:
        assert next(iter(checker.stream(chunks, SOURCE, eager=eager))).text == "The mill sank."
    assert list(chunks) == unread


async def test_an_async_reply(checker):
    async def chunks():
        for word in re.findall(r"\s*\S+", REPLY):
            yield word

    assert verdicts([each async for each in checker.stream(chunks(), SOURCE)]) == PIECES


@pytest.mark.parametrize(
    "reply",
    [
        "<think>It burned. Or not.</think>\nThe mill closed in 1988. It burned.",
        'Rowe said "It burned. It fell." and left.[1] It sank. [2] The end',
        "# Mill\n\n| Year | Event |\n|---|---|\n| 1988 | Closed. Sold. |\n\n```py\nx = 1\n```\n",
        "it goes on " * 100,
    ],
)
def test_all_of_the_reply_is_given_and_nothing_flagged_passes(checker, reply):
    stream = checker.stream(reply, SOURCE)
    sentences = list(stream)
    assert "".join(each.text for each in sentences) == reply.rstrip()
    flagged = {at for claim in stream.result.claims if claim.is_unfounded for at in range(claim.start, claim.end)}
    assert flagged
    assert not any(flagged.intersection(range(each.start, each.end)) for each in sentences if each.passed)


def test_a_check_does_not_grow_with_the_reply(checker, server):
    earlier = len(server.calls)
    assert len(list(checker.stream(["The mill closed in 1988. "] * 25, SOURCE))) == 25
    assert max(len(claims_in(call.prompt)) for call in server.calls[earlier : earlier + 25]) <= 10


def test_only_the_new_reply_of_a_conversation_is_checked(checker):
    said = [("system", SOURCE), ("user", "Well?"), ("assistant", "It burned down."), ("user", "And?")]
    messages = [{"role": role, "content": text} for role, text in said]
    stream = checker.stream("The mill closed in 1988. It burned down.", messages=messages)
    assert verdicts(stream) == PIECES[:2]
    assert [turn.message for turn in stream.result.turns] == [4]
    silent = checker.stream([], messages=messages)
    assert (list(silent), silent.result.status) == ([], "empty")


def test_a_sentence_with_no_verdict_does_not_pass(checker):
    (sentence,) = stream = checker.stream("GARBLE it.", SOURCE)
    assert (sentence.passed, sentence.hallucinated, sentence.error.kind) == (False, None, "unreadable")
    with pytest.raises(ValueError, match="could not be judged"):
        stream.result.without_unfounded(stream.response)


def test_misuse_is_named(checker):
    stream = checker.stream([b"bytes"], SOURCE)
    for misuse, message in [(lambda: stream.result, "to the end"), (lambda: list(stream), "must be text")]:
        with pytest.raises(UnfoundedError, match=message):
            misuse()
    with pytest.raises(UnfoundedError, match="only once"):
        list(stream)
    with pytest.raises(ValueError, match="another response"):
        checker.check("It burned down.", SOURCE).without_unfounded("It sank.")


@pytest.mark.parametrize(
    ("reply", "kept"),
    [
        ("Bad. Good. Bad. Bad. Good. Bad.", "Good. Good."),
        ("Good. Bad.\r\nBad. Good.", "Good.\r\nGood."),
        ("Good.\n\nBad. Bad.\n\nGood.\n\nBad.", "Good.\n\nGood."),
        ("# Bad\n- Good.\n- Bad.\n  - Bad. Good.\n12. Bad.\n> Bad.", "- Good.\n  - Good."),
        ("Good.\n\n- Bad.\n- Good.", "Good.\n\n- Good."),
        ("Bad. Bad.", ""),
        ("Good. \n", "Good. \n"),
    ],
)
def test_a_response_without_its_unfounded_sentences(checker, reply, kept):
    good, bad = "The mill closed", "The mill burned"
    reply = reply.replace("Good", good).replace("Bad", bad)
    assert checker.check(reply, f"{good}.").without_unfounded(reply) == kept.replace("Good", good)
