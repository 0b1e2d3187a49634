import math

import pytest

from unfounded import self_check
from unfounded.errors import InputError


def model(*samples, answer=""):
    return lambda prompt, temperature, seed=None: samples[seed] if temperature else answer


def test_samples_that_mean_the_same_share_a_cluster():
    samples = "Mary Shelley.", "It was written by Mary Shelley.", "Bram Stoker.", "I don't know.", "I don't know."

    result = self_check(model(*samples, answer="Mary Shelley"), "Who wrote Frankenstein?", samples=5)

    assert (result.response, result.meanings, result.agreement) == ("Mary Shelley", [0, 0, 1, 2, 3], 0.4)
    assert result.entropy == pytest.approx(-0.4 * math.log(0.4) - 0.6 * math.log(0.2))


def test_the_sentence_that_varies_among_long_samples_is_flagged():
    response = "Ada Swan was a Welsh painter. She was born in Cardiff. She died in 1950."
    samples = (
        "Ada Swan was a painter from Wales. She was born in Swansea and died in 1950.",
        "The Welsh painter Ada Swan died in 1950. She was born in Bangor.",
        "Ada Swan, who was born in Newport, was a Welsh painter. She died in 1951.",
    )

    result = self_check(model(*samples), "Write a short biography of Ada Swan.", response, samples=3)

    assert [(response[claim.start : claim.end], claim.label, claim.score) for claim in result.claims] == [
        ("Ada Swan was a Welsh painter.", "supported", 1),
        ("She was born in Cardiff.", "unsupported", 0),
        ("She died in 1950.", "supported", 2 / 3),
    ]


def test_a_failed_sample_is_an_error_and_not_a_disagreement():
    result = self_check(model("1890", answer="1890"), "When did it open?", samples=2)

    assert (result.status, result.agreement, result.error.kind) == ("error", None, "transport")


@pytest.mark.parametrize(("answer", "status"), [("I don't know.", "refused"), (" ", "empty")])
def test_no_answer_draws_no_samples(answer, status):
    assert self_check(model(answer=answer), "When did it open?").status == status


@pytest.mark.ko
def test_a_korean_reply_is_read_in_korean_unasked():
    assert self_check(model(answer="잘 모르겠습니다."), "그 방앗간은 언제 문을 열었나요?").status == "refused"


@pytest.mark.parametrize("arguments", [{"samples": 1}, {"samples": 101}, {"prompt": " "}, {"response": 5}, {"rpm": 0}])
def test_a_bad_argument_is_named(arguments):
    with pytest.raises(InputError, match=next(iter(arguments))):
        self_check(model(), **{"prompt": "When?"} | arguments)
