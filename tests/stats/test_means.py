from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from unfounded.records import Estimate
from unfounded.stats import UNDEFINED, mean, mean_of, rate, ratio, rescaled, tallied_ratio


def ends(estimate):
    return estimate.low, estimate.high


@pytest.mark.parametrize(("count", "n"), [(0, 20), (7, 20), (20, 20), (1, 5000)])
def test_a_rate_has_the_wilson_interval(count, n):
    assert ends(rate(count, n)) == pytest.approx(tuple(stats.binomtest(count, n).proportion_ci(method="wilson")))


def test_nothing_is_undefined_and_not_zero():
    assert rate(0, 0) == mean([]) == ratio([0], [0]) == UNDEFINED
    assert mean([3.0]) == Estimate(value=3, low=None, high=None, n=1)


def test_a_mean_of_many_values_has_about_the_t_interval():
    values = np.random.default_rng(1).normal(10, 2, 400).tolist()

    assert ends(mean(values)) == pytest.approx(tuple(stats.ttest_1samp(values, 0).confidence_interval()), abs=0.02)


@given(st.lists(st.floats(0, 1), min_size=1, max_size=20))
def test_a_bounded_mean_lies_in_its_interval_in_any_order(values):
    estimate = mean(values, (0, 1))

    assert 0 <= estimate.low <= estimate.value <= estimate.high <= 1
    assert estimate == mean(values[::-1], (0, 1))


def test_a_few_values_that_agree_still_leave_doubt():
    assert ends(mean([1.0] * 5, (0, 1))) == pytest.approx(ends(rate(5, 5)))


def test_a_ratio_pools_its_clusters_and_is_no_surer_than_their_number():
    assert ratio([1, 0, 0], [1, 9, 0]).value == 0.1
    all_or_nothing = ratio([20, 0] * 20, [20] * 40)

    assert all_or_nothing.n == 40
    assert ends(all_or_nothing) == pytest.approx(ends(rate(20, 40)), abs=0.02)


def test_clusters_that_happen_to_agree_are_no_surer_than_their_members():
    assert ends(ratio([2] * 5, [4] * 5)) == pytest.approx(ends(rate(10, 20)))


def test_clustered_intervals_cover_the_truth_about_95_times_in_100():
    generator, covered = np.random.default_rng(0), 0
    for _ in range(400):
        sizes = generator.integers(1, 12, 60)
        estimate = ratio(generator.binomial(sizes, generator.beta(1, 3, 60)).tolist(), sizes.tolist(), (0, 1))
        covered += estimate.low <= 0.25 <= estimate.high

    assert 0.92 <= covered / 400 <= 0.98


def test_a_mean_of_estimates_is_unweighted():
    few, many = Estimate(value=0.2, low=0.1, high=0.5, n=10), Estimate(value=0.6, low=0.6, high=1.0, n=990)

    assert dict(mean_of([few, many])) == pytest.approx({"value": 0.4, "low": 0.35, "high": 0.65, "n": 1000})
    assert mean_of([few, UNDEFINED]).value is None


def test_rescaling_by_a_negative_factor_swaps_the_ends():
    accuracy = Estimate(value=0.75, low=0.5, high=0.875, n=8)

    assert rescaled(accuracy, -100, 100) == Estimate(value=25, low=12.5, high=50, n=8)


def test_a_tally_counts_each_pair_as_often_as_it_was_seen():
    estimate = tallied_ratio({(3, 3): 5, (0, 8): 1, (1, 2): 4, (0, 0): 7})
    assert (estimate.value, estimate.n) == (pytest.approx(19 / 31), 10)


def test_many_rows_that_agree_still_leave_some_doubt():
    estimate = tallied_ratio(Counter({(2, 2): 10_000}))
    assert 0.999 < estimate.low < estimate.value == estimate.high == 1
