from collections import Counter

import pytest

from unfounded.stats import ratio, tallied_ratio


@pytest.mark.parametrize("scale", [1, 600])
def test_counts_give_the_figure_that_the_rows_give(scale):
    pairs = Counter({(3, 3): 5 * scale, (0, 8): scale, (1, 2): 4 * scale, (0, 0): 7})
    tallied, direct = tallied_ratio(pairs), ratio(*zip(*pairs.elements(), strict=True), (0, 1))

    assert (tallied.value, tallied.n) == (pytest.approx(19 / 31), 10 * scale)
    assert (tallied.low, tallied.high) == pytest.approx((direct.low, direct.high), abs=0.002)


def test_many_rows_that_agree_still_leave_some_doubt():
    estimate = tallied_ratio(Counter({(2, 2): 10_000}))
    assert 0.999 < estimate.low < estimate.value == estimate.high == 1
