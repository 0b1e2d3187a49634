import numpy as np
import pytest
from sklearn.calibration import calibration_curve
from sklearn.metrics import brier_score_loss

from unfounded.stats.calibration import accuracy_by_coverage, brier, reliability


def test_the_brier_score_and_the_reliability_curve_agree_with_scikit_learn():
    generator = np.random.default_rng(0)
    probabilities = np.append(generator.random(300) ** 2, [0.0, 1.0])
    truth = generator.random(302) < probabilities

    accuracies, confidences = calibration_curve(truth, probabilities, n_bins=10)
    points = reliability(truth, probabilities)

    assert brier(truth, probabilities)(np.ones(302)) == pytest.approx(brier_score_loss(truth, probabilities))
    assert [x for x, _ in points] == pytest.approx(confidences)
    assert [y.value for _, y in points] == pytest.approx(accuracies)
    assert sum(y.n for _, y in points) == 302


def test_coverage_never_cuts_between_equal_confidences():
    truth, confidences = np.array([True, True, False, False, True]), np.array([0.9, 0.6, 0.6, 0.2, 0.6])

    points = accuracy_by_coverage(truth, confidences)

    assert [(x, y.value, y.n) for x, y in points] == [(0.2, 1, 1), (0.8, 0.75, 4), (1, 0.6, 5)]


def test_no_rows_give_no_points():
    nothing = np.array([], np.bool_), np.array([])

    assert reliability(*nothing) == accuracy_by_coverage(*nothing) == []
