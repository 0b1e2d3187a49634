"""The yardsticks, with their real libraries and checkpoints."""

import pytest

from unfounded import Checker
from unfounded.errors import InputError, ModelError
from unfounded.judging import DETECTORS, DetectorOptions
from unfounded.judging.yardsticks import MOST_CHARACTERS
from unfounded.languages import load_language
from unfounded.models.likelihood import load_likelihood

COPIED = "Ellen Rowe bought the mill from the county council in 1954 and turned it into a school for weavers."
SOURCE = f"The Aber mill was built in 1821 by Hugh Parry. {COPIED}"
EXTRA = pytest.mark.yardsticks


@pytest.fixture(
    scope="module",
    params=[pytest.param("bleu", marks=EXTRA), pytest.param("rouge", marks=EXTRA), "bertscore", "perplexity"],
)
def method(request):
    return request.param


def test_it_sees_likeness_and_misses_a_swapped_name(method):
    responses = COPIED, COPIED.replace("Ellen Rowe", "Hugh Parry"), "Quantum owls negotiate tariffs beneath Jupiter."
    with Checker(method) as checker:
        copied, swapped, alien = (checker.check(response, SOURCE) for response in responses)
        assert checker.signature["yardstick"]
    assert copied.risk < swapped.risk < alien.risk
    assert [result.hallucinated for result in (copied, swapped, alien)] == [False, False, True]
    assert [span.text for span in alien.spans] == [responses[2]]
    assert alien.details["yardstick"]
    assert "not a detector" in alien.claims[0].reason


def test_rows_that_cannot_be_measured(method):
    with Checker(method) as checker:
        assert checker.check(COPIED).risk == 1
        assert checker.check("  ", SOURCE).status == "empty"
        assert checker.check("Wool. " * MOST_CHARACTERS, SOURCE).error.kind == "too_long"
        assert checker.check("Half a pair: \ud83d mill.", "A \udc00 mill.").status == "ok"


@EXTRA
def test_reasoning_before_the_answer_is_not_measured():
    with Checker("rouge") as checker:
        result = checker.check(f"<think>{'Owls, perhaps? ' * 30}</think>\n{COPIED}\n", SOURCE)
    assert (result.risk, [claim.text for claim in result.claims]) == (0, [COPIED])


def test_it_takes_no_judge(method):
    with pytest.raises(InputError, match="--method llm"):
        Checker(method, judge=lambda prompt: "")


@EXTRA
def test_figures_worked_by_hand():
    response, source = "the red mill wove fine wool", "in those days the red mill wove coarse wool for the army"
    with Checker("bleu") as bleu, Checker("rouge") as rouge:
        expected = (5 / 6 * 3 / 5 * 2 / 4 * 1 / 3) ** 0.25  # no brevity penalty
        assert bleu.check(response, source).details["bleu"] == pytest.approx(expected, abs=1e-4)
        result = rouge.check(response, source)
        assert rouge.check("Wool.", source).risk == 0
    assert [result.details[name] for name in ("rouge1", "rouge2", "rougeL")] == [0.8333, 0.6, 0.8333]
    assert result.risk == 0.4


@EXTRA
def test_a_long_source_is_cut_to_what_matches():
    filler = "".join(f"Loom {number} was oiled on schedule. " for number in range(1000))
    with Checker("rouge") as checker:
        result = checker.check(COPIED, filler + SOURCE)
    assert (result.risk, result.details["source_cut"]) == (0, True)


@EXTRA
@pytest.mark.ko
def test_korean_words_are_counted():
    with Checker("rouge", lang="ko") as checker:
        assert checker.check("공장은 문을 닫았다.", "그 해에 공장은 문을 닫았다.").risk == 0
        assert checker.check("고래가 바다를 헤엄친다.", "그 해에 공장은 문을 닫았다.").hallucinated


@pytest.mark.ko
def test_perplexity_in_korean_names_its_flag():
    with pytest.raises(InputError, match=r"Korean.*--checkpoint"):
        DETECTORS.load("perplexity")(DetectorOptions(load_language("ko")))


def test_each_token_of_the_text_has_its_own_log_probability():
    model = load_likelihood(load_language().perplexity_checkpoint)
    logprobs = model.logprobs("Count: one two three four. Again:", "one two piano four")
    assert (len(logprobs), logprobs.index(min(logprobs))) == (4, 2)


def test_perplexity_refuses_a_model_that_is_not_causal():
    with pytest.raises(ModelError, match="causal"):
        Checker("perplexity", checkpoint="google/flan-t5-small")
