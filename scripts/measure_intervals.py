"""How often the printed intervals hold the truth, and how often `compare` parts equal models. Seeded.

python scripts/measure_intervals.py [--draws N]
"""

import argparse
from functools import partial
from itertools import combinations

import numpy as np

from unfounded.stats import mean, mean_of, rate, ratio, stratified_mean
from unfounded.stats.paired import Terms, paired_gap

RATES = np.linspace(0.05, 0.95, 19)
SIZES = (10, 20, 50, 200)


def varied(generator, centre, correlation, size):
    """Chances with the mean `centre`, such that two draws at one of them have this correlation."""
    strength = 1 / correlation - 1
    return generator.beta(centre * strength, (1 - centre) * strength, size)


def claims(generator, truth, n, correlation):
    sizes = generator.integers(1, 21, n)
    return generator.binomial(sizes, varied(generator, truth, correlation, n)), sizes


def plain_rate(generator, truth, n):
    return rate(int(generator.binomial(n, truth)), n), truth


def pooled_claims(generator, truth, n, correlation):
    bad, sizes = claims(generator, truth, n, correlation)
    return ratio(bad.tolist(), sizes.tolist(), (0, 1)), truth


def mean_share(generator, truth, n, correlation):
    bad, sizes = claims(generator, truth, n, correlation)
    return mean((bad / sizes).tolist(), (0, 1)), truth


def two_rates(generator, truth, n):
    return mean_of([rate(int(count), n) for count in generator.binomial(n, truth, 2)]), truth


def tasks(generator, truth, n):
    """PRISM's shape at its quick size: up to 65 tasks of unequal difficulty, with one item or a few in each."""
    chances = varied(generator, truth, 0.1, min(n, 65))
    scores = generator.random((len(chances), n // len(chances))) < chances[:, None]
    return stratified_mean((1.0 * scores).tolist(), [1] * len(chances), (0, 1)), chances.mean()


def counts(generator, truth, n):
    return mean(generator.negative_binomial(5, 5 / (5 + 40 * truth), n).tolist()), 40 * truth


def models(generator, truths, n, refusing=0.0):
    """Each is wrong at its own rate. On half the items their luck is the same, as if the item decided."""
    luck = np.where(generator.random(n) < 0.5, generator.random(n), generator.random((len(truths), n)))
    answered = 1.0 * (generator.random(luck.shape) >= refusing * np.arange(len(truths))[:, None])
    return [Terms(own * (draws < truth), own) for draws, truth, own in zip(luck, truths, answered, strict=True)]


def difference(generator, truth, n):
    other = generator.choice(RATES)
    return paired_gap(*models(generator, [truth, other], n)), truth - other


def claim_models(generator, truth, n):
    chances, sizes = varied(generator, truth, 0.3, n), generator.integers(1, 21, (2, n))
    return [Terms(1.0 * generator.binomial(own, chances), 1.0 * own) for own in sizes]


def are_parted(terms):
    pairs = list(combinations(terms, 2))
    return any((gap := paired_gap(*pair, tests=len(pairs))) and gap.is_significant for pair in pairs)


INTERVALS = {
    "A plain rate": plain_rate,
    "Pooled claims, correlation 0.1": partial(pooled_claims, correlation=0.1),
    "Pooled claims, correlation 0.5": partial(pooled_claims, correlation=0.5),
    "A mean of shares, correlation 0.1": partial(mean_share, correlation=0.1),
    "A mean of shares, correlation 0.5": partial(mean_share, correlation=0.5),
    "The mean of two rates": two_rates,
    "A mean over tasks": tasks,
    "A mean count": counts,
    "A paired difference": difference,
}
EQUAL_MODELS = {
    "Two models": lambda generator, truth, n: models(generator, [truth] * 2, n),
    "Two, of which one refuses 80%": lambda generator, truth, n: models(generator, [truth] * 2, n, 0.8),
    "Two, by pooled claims": claim_models,
    "Any two of four": lambda generator, truth, n: models(generator, [truth] * 4, n),
}


def coverage(interval, n, draws):
    generator = np.random.default_rng(8)
    drawn = (interval(generator, truth, n) for truth in np.repeat(RATES, draws))
    return np.mean([estimate.low <= truth <= estimate.high for estimate, truth in drawn])


def false_alarms(equal_models, n, draws):
    generator = np.random.default_rng(8)
    return np.mean([are_parted(equal_models(generator, truth, n)) for truth in np.repeat(RATES, draws)])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=150, help="for each of the 19 rates")
    draws = parser.parse_args().draws
    for title, measure, cases in (("Covered", coverage, INTERVALS), ("Called different", false_alarms, EQUAL_MODELS)):
        print(f"\n| {title}, % of {len(RATES) * draws:,} | {' | '.join(f'n={n}' for n in SIZES)} |\n{'|---' * 5}|")
        for name, case in cases.items():
            print(f"| {name} | {' | '.join(f'{100 * measure(case, n, draws):.1f}' for n in SIZES)} |", flush=True)


if __name__ == "__main__":
    main()
