import numpy as np
import pytest

from unfounded.encoders.nli import Inference, Reading
from unfounded.judging.steps.cases import build_cases
from unfounded.judging.steps.evidence import SourceIndex
from unfounded.judging.steps.split import Statement
from unfounded.judging.verifier.calibration import Calibration
from unfounded.judging.verifier.overlap import mark_words
from unfounded.languages import load_language

SOURCE = "The old water mill beside the stone bridge closed its doors in 1988."
CALIBRATION = Calibration({"paraphrase": [1, 0], "copy": [0, 0, 18, 0, -9]})


def scores(claim, inference, claim_count=1):
    (case,) = build_cases([Statement.standalone(claim)], SourceIndex([SOURCE], load_language()), None)
    return CALIBRATION.score(mark_words(case), Reading(inference, np.zeros(0), np.zeros(0), []), claim_count)


def test_a_paraphrase_goes_by_the_encoder():
    doubt, conflict, blamed = scores("The mill burned.", Inference(0.2, 0.2, 0.6))
    assert [doubt, conflict, *blamed] == pytest.approx([0.8, 0.75, 0, 0, 1], abs=0.001)


def test_a_near_copy_goes_by_what_was_changed():
    entailed = Inference(0.98, 0.01, 0.01)
    assert scores(SOURCE.replace("1988", "1989"), entailed)[:2] == pytest.approx([1, 1], abs=0.001)
    assert scores(SOURCE.replace("old ", ""), entailed).doubt < 0.001


@pytest.mark.parametrize("count", [1, 3, 40])
def test_length_alone_does_not_raise_a_responses_risk(count):
    doubt = scores("The mill burned.", Inference(0.5, 0.25, 0.25), count).doubt
    assert CALIBRATION.risk([doubt] * count) == pytest.approx(0.5)
