import pytest

from unfounded.claims.calibration import Calibration
from unfounded.claims.cases import open_cases
from unfounded.claims.evidence import SourceIndex
from unfounded.claims.overlap import mark_words
from unfounded.claims.split import Statement
from unfounded.encoders.nli import Inference
from unfounded.languages import load_language

CALIBRATION = Calibration({"claim": {"not_entailed": 1.0}, "conflict": {"contradicted": 1.0}, "word": {"unseen": 9.0}})


@pytest.fixture(scope="module")
def words():
    source = SourceIndex(["The mill closed."], load_language())
    (case,) = open_cases([Statement.standalone("The mill burned.")], source, None)
    return mark_words(case)


def test_weights_apply_to_the_inputs_of_their_names(words):
    doubt, conflict, blamed = CALIBRATION.score(words, Inference(0.2, 0.2, 0.6), claim_count=1)
    assert [doubt, conflict, *blamed] == pytest.approx([0.8, 0.75, 0.5, 0.5, 1.0], abs=0.001)


@pytest.mark.parametrize("count", [1, 3, 40])
def test_length_alone_does_not_raise_a_responses_risk(words, count):
    doubt = CALIBRATION.score(words, Inference(0.5, 0.25, 0.25), count).doubt
    assert CALIBRATION.risk([doubt] * count) == pytest.approx(0.5)
