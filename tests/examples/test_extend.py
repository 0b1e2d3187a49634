"""`unfounded.extend` is all that a plug-in needs. The example benchmark and the word detector use it too."""

import pytest
from support.entry_points import install_package
from support.word_detector import plug_in

import unfounded
from unfounded import extend

PROMISED = """
    Benchmark Context Estimate Item Judged Judgement Measure Request Settings Sizes Skipped mean rate ratio
    CheckResult Claim Detector DetectorOptions Evidence Row Span
    ModelError ModelOptions Provider ProviderRequest TransientError
    Language OtherLanguage
    Failure InputError Message Reply Sampling
"""

PLUG_IN = """
from unfounded.extend import OtherLanguage, Provider, Reply, TransientError


class Parrot(Provider):
    def __init__(self, name, options):
        self.name = f"parrot:{name}"
        self.is_awake = False

    async def complete(self, request):
        if not self.is_awake:
            self.is_awake = True
            raise TransientError("rate_limit", "Asleep.", wait=0)
        return Reply('{"reason": "Squawk.", "verdict": "incorrect"}')


class Dutch(OtherLanguage):
    code = "nl"
    name = "Dutch"
"""


@pytest.fixture
def _plugged_in(tmp_path, monkeypatch):
    (tmp_path / "parrot.py").write_text(PLUG_IN)
    entry_points = {"unfounded.providers": {"parrot": "parrot:Parrot"}, "unfounded.languages": {"nl": "parrot:Dutch"}}
    install_package(tmp_path, monkeypatch, "parrot", entry_points)
    plug_in(tmp_path, monkeypatch)


def test_the_promised_names():
    assert sorted(extend.__all__) == sorted(PROMISED.split())


@pytest.mark.usefixtures("_plugged_in")
def test_a_provider_of_ones_own_is_retried_and_judges():
    graded = unfounded.grade("When did the mill close?", "1988", "In 1971.", judge="parrot:polly")
    assert (graded.verdict, graded.reason) == ("incorrect", "Squawk.")


@pytest.mark.usefixtures("_plugged_in")
def test_a_language_of_ones_own_is_known_by_its_code():
    assert unfounded.check("De molen sloot", "De molen sloot", method="words", lang="nl").hallucinated is False
