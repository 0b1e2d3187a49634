"""`--baseline` and `--max-new`."""

from itertools import product
from math import comb
from pathlib import Path

import numpy as np
import pytest
from support import toy_benchmarks
from support.app_runs import adder, app_rows, check_app

from unfounded import bench
from unfounded.stats.paired import Terms, chance_of_rise

BASELINE = ["--baseline", "main.jsonl"]


@pytest.mark.parametrize(("bad", "code", "words"), [(5, 1, "worse"), (4, 0, "cannot tell")])
def test_a_rise_from_0_to_5_in_10_fails(unfounded, bad, code, words):
    check_app(unfounded, "main", app_rows(10))
    ended, output, _ = check_app(unfounded, "branch", app_rows(10, bad=range(bad)), *BASELINE)

    assert ended == code
    assert (
        f"{words}: the change is +{bad}0.0 points, from 0.0% to {bad}0.0% (n=10, one-sided p={0.5**bad:.3f})" in output
    )


@pytest.mark.parametrize(("worse", "better"), [(5, 0), (9, 2), (3, 3), (0, 4), (620, 560)])
def test_for_yes_or_no_rows_the_chance_is_the_sign_tests(worse, better):
    now, before = (np.array([each] * worse + [1 - each] * better + [0, 1], float) for each in (1, 0))
    changed, ones = worse + better, np.ones(len(now))
    exact = sum(comb(changed, count) for count in range(worse, changed + 1)) / 2**changed

    assert chance_of_rise(Terms(now, ones), Terms(before, ones)) == pytest.approx(exact)


def test_for_scores_it_is_the_share_of_all_swaps():
    gaps = np.array([1, 0.5, -0.2, 0.8, 0.1, -0.6, 0.3, 0.9])
    sums = [np.dot(signs, gaps) for signs in product([1, -1], repeat=len(gaps))]
    share = np.mean(np.array(sums) >= gaps.sum() - 1e-9)

    assert chance_of_rise(Terms(gaps, np.ones(8)), Terms(np.zeros(8), np.ones(8))) == pytest.approx(share)


@pytest.mark.parametrize(("flags", "code"), [([], 0), (["--max-new", 2], 0), (["--max-new", 1], 1)])
def test_newly_flagged_rows_are_listed_and_can_be_limited_though_the_rate_is_level(unfounded, flags, code):
    check_app(unfounded, "main", app_rows(20, bad=[0, 1, 2]))
    ended, output, _ = check_app(unfounded, "branch", app_rows(20, bad=[2, 7, 9]), *BASELINE, *flags)
    count, *rows = output.partition("newly flagged row")[2].splitlines()[:3]

    assert (ended, count.endswith(": 2 of 20")) == (code, True)
    assert [row.strip() for row in rows] == [f"q{n}: Mill {n} was built in 1999" for n in (7, 9)]


def test_max_new_holds_for_a_benchmark_too(unfounded, monkeypatch, tmp_path):
    toy_benchmarks.install(monkeypatch, tmp_path)
    bench([adder("old", wrong=[0]), adder("new", wrong=[0, 3])], only="sums", out="runs", quiet=True)

    assert [unfounded("gate", "runs/new", "--baseline", "runs/old", "--max-new", n)[0] for n in (0, 1)] == [1, 0]


@pytest.mark.parametrize("flags", [["--max-new", 0], ["--max-new", -1, *BASELINE]])
def test_max_new_needs_a_baseline_and_a_count(unfounded, flags):
    code, _, errors = check_app(unfounded, "branch", app_rows(2), *flags)
    assert (code, "--max-new" in errors) == (2, True)


def test_the_rows_that_both_have_are_compared_and_the_others_named(unfounded):
    check_app(unfounded, "main", app_rows(40))
    code, output, _ = check_app(unfounded, "branch", app_rows(46, bad=range(40, 46))[1:], *BASELINE, "--max-new", 0)

    assert code == 0
    assert "39 of 40 judged in both, 6 rows added, 1 row dropped" in output
    assert "added: id q40 (When was mill 40 built?), id q41" in output
    assert "dropped: id q0 " in output


@pytest.mark.parametrize("count", [10, 90])
def test_too_few_shared_rows_fail(unfounded, count):
    check_app(unfounded, "main", app_rows(40))
    assert check_app(unfounded, "branch", app_rows(count), *BASELINE)[0] == 1


def test_rows_that_only_their_places_pair_are_not_paired_once_they_have_shifted(unfounded):
    rows = [{name: row[name] for name in ("source", "response")} for row in app_rows(40)]
    check_app(unfounded, "main", rows)
    code, output, _ = check_app(unfounded, "branch", rows[1:], *BASELINE)

    assert (code, "0 of 40 judged in both" in output) == (1, True)


def test_the_markdown_report_has_the_last_gates_result_and_no_earlier_runs(unfounded):
    def markdown():
        return unfounded("report", "branch.jsonl", "--markdown")[1]

    check_app(unfounded, "main", app_rows(10))
    check_app(unfounded, "branch", app_rows(10, bad=[3]), *BASELINE, "--max-new", 0)
    assert "### The gate failed: 1 of 6 checks" in markdown()
    assert "- **FAIL** check: at most 0 newly flagged rows: 1 of 10\n  - `q3: Mill 3 was built in 1999`" in markdown()
    unfounded("gate", "branch.jsonl", "--min-rows", 10)
    assert "### The gate passed" in markdown()
    check_app(unfounded, "branch", app_rows(10))
    assert "gate" not in markdown()
    assert not Path("branch.jsonl.run/unfounded-gate.json").exists()
