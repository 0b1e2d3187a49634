import pytest
from scipy import stats

from unfounded.stats.student import student


@pytest.mark.parametrize("degrees", [1, 2, 3, 4, 9, 30, 199, 998, 999, 1000, 10**6])
def test_it_agrees_with_scipy(degrees):
    for tail in (0.25, 0.025, 0.025 / 45, 1e-6):
        assert student(degrees, tail) == pytest.approx(stats.t.isf(tail, degrees), rel=1e-8)
