import numpy as np
import pytest
from scipy import stats as scipy_stats
from sklearn import metrics

from unfounded.stats import agreement


def sample(seed, sources=60, each=4, lift=1.0):
    """Rows of one source share their label and most of their noise."""
    random = np.random.default_rng(seed)
    clusters = np.repeat(np.arange(sources), each)
    truth = (random.random(sources) < 0.5)[clusters]
    scores = lift * truth + 0.9 * random.normal(size=sources)[clusters] + 0.19**0.5 * random.normal(size=len(truth))
    return truth, scores, clusters


def test_weights_mean_repeated_rows_as_scikit_learn_and_scipy_count_them():
    truth, scores, _ = sample(0)
    scores, other = scores.round(1), (scores + sample(1)[1]).round()
    said, weights = scores > 0.5, np.random.default_rng(2).integers(0, 4, len(truth))
    t, s, d, o = (np.repeat(each, weights) for each in (truth, scores, said, other))
    for ours, theirs in [
        (agreement.auc(truth, scores), metrics.roc_auc_score(t, s)),
        (agreement.balanced_accuracy(truth, said), metrics.balanced_accuracy_score(t, d)),
        (agreement.f1(truth, said), metrics.f1_score(t, d)),
        (agreement.precision(truth, said), metrics.precision_score(t, d)),
        (agreement.pearson(scores, other), scipy_stats.pearsonr(s, o).statistic),
        (agreement.spearman(scores, other), scipy_stats.spearmanr(s, o).statistic),
    ]:
        assert ours(weights.astype(float)) == pytest.approx(theirs)


def test_calibration_error_and_span_overlap_by_hand():
    error = agreement.calibration_error(np.array([True, False, True, False]), np.array([0.25, 0.25, 1.0, 0.0]))
    assert error(np.ones(4)) == pytest.approx(0.5 / 4)
    assert agreement.span_overlap([(0, 4), (2, 6)], [(4, 10)]) == (4, 12)


def test_clustered_intervals_cover_the_truth_where_plain_ones_do_not(monkeypatch):
    monkeypatch.setattr(agreement, "_RESAMPLES", 200)
    true_auc = scipy_stats.norm.cdf(1 / 2**0.5)
    covered = {"clustered": 0, "plain": 0}
    for seed in range(200):
        truth, scores, clusters = sample(seed, sources=40, each=6)
        for name, units in (("clustered", clusters), ("plain", np.arange(len(truth)))):
            found = agreement.estimate(agreement.auc(truth, scores), units, truth=truth)
            covered[name] += found.low <= true_auc <= found.high
    assert covered["clustered"] >= 0.9 * 200
    assert covered["plain"] <= 0.75 * 200


def test_a_few_perfect_rows_leave_doubt():
    truth = np.array([True, False] * 3)
    found = agreement.estimate(agreement.auc(truth, 1.0 * truth), np.arange(6), truth=truth)
    assert (found.value, found.high) == (1, 1)
    assert found.low < 0.8


def test_a_threshold_chosen_on_noise_is_not_flattered():
    chosen_here, held_out = [], []
    for seed in range(200):
        truth, scores, clusters = sample(seed, sources=30, lift=0)
        ones = np.ones(len(truth))
        chosen_here.append(agreement.balanced_accuracy(truth, scores >= agreement.best_threshold(truth, scores))(ones))
        held_out.append(agreement.balanced_accuracy(truth, agreement.held_out_verdicts(truth, scores, clusters))(ones))
    assert np.mean(chosen_here) > 0.56
    assert np.mean(held_out) == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize(
    ("scores", "threshold"), [([0.1, 0.2, 0.61, 0.9], 0.4), ([0.1, 0.3012, 0.3016, 0.9], 0.3014), ([0.5] * 4, None)]
)
def test_the_threshold_is_short_and_lies_between_scores(scores, threshold):
    assert agreement.best_threshold(np.array([False, False, True, True]), np.array(scores)) == threshold
