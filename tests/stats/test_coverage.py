"""A smaller run of scripts/measure_intervals.py, and what else a paired gap and a corrected rate must do."""

import runpy
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from unfounded.stats import rate
from unfounded.stats.paired import Terms, paired_gap
from unfounded.stats.ppi import corrected_rate

SCRIPT = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "measure_intervals.py"))


def wrong_on(items, n):
    return Terms(1.0 * np.isin(np.arange(n), items), np.ones(n))


@pytest.mark.parametrize("name", SCRIPT["INTERVALS"])
def test_an_interval_covers_the_truth_93_to_97_times_in_100(name):
    assert 0.93 <= SCRIPT["coverage"](SCRIPT["INTERVALS"][name], 50, 100) <= 0.97


@pytest.mark.parametrize("name", SCRIPT["EQUAL_MODELS"])
def test_equal_models_are_seldom_called_different(name):
    assert SCRIPT["false_alarms"](SCRIPT["EQUAL_MODELS"][name], 200, 40) <= 0.06


def test_a_gap_between_rates_has_the_interval_of_agresti_and_min_with_students_t():
    gap = paired_gap(wrong_on(range(20), 100), wrong_on(range(15, 23), 100))
    ours, theirs = (15 + 0.5) / 101, (3 + 0.5) / 101
    margin = stats.t.ppf(0.975, 101) * np.sqrt((ours + theirs - (ours - theirs) ** 2) / 101)

    assert gap[:3] == pytest.approx((0.12, ours - theirs - margin, ours - theirs + margin))


def test_the_forecast_number_of_items_mostly_shows_the_gap():
    n = round(200 * paired_gap(wrong_on(range(20), 200), wrong_on(range(20, 32), 200)).growth)
    draws = np.random.default_rng(0).random((300, n))
    gaps = [
        paired_gap(wrong_on(np.flatnonzero(each < 0.1), n), wrong_on(np.flatnonzero(each > 0.94), n)) for each in draws
    ]

    assert 0.72 <= np.mean([gap.is_significant for gap in gaps]) <= 0.9


def test_two_right_answers_do_not_beat_a_model_that_answers_everything():
    shy = Terms(np.zeros(200), 1.0 * (np.arange(200) < 2))
    assert not paired_gap(shy, wrong_on(range(100, 160), 200)).is_significant
    assert paired_gap(Terms(np.zeros(200), np.zeros(200)), shy) is None


@pytest.mark.parametrize(
    ("truth", "recall", "false_flags"), [(0.3, 0.7, 0.2), (0.05, 0.8, 0.01), (0.3, 0.97, 0), (0.3, 0.2, 0.9)]
)
def test_a_corrected_rate_holds_for_any_judge_and_gains_from_a_good_one(truth, recall, false_flags):
    generator, covered, widths = np.random.default_rng(0), [], []
    for _ in range(600):
        labels = generator.random(2000) < truth
        flags = generator.random(2000) < np.where(labels, recall, false_flags)
        corrected, alone = corrected_rate(labels[:100], 1.0 * flags, np.arange(100)), rate(labels[:100].sum(), 100)
        covered.append(corrected.low <= truth <= corrected.high)
        widths.append((corrected.high - corrected.low) / (alone.high - alone.low))

    assert np.mean(covered) >= 0.93
    assert np.mean(widths) < (0.95 if recall > false_flags else 1.0001)
