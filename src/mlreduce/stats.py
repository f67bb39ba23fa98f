"""Comparisons of methods over datasets: the tests of Demšar (2006), and effects with intervals.

Higher scores are better throughout; negate a loss first.
"""

from typing import NamedTuple

import baycomp
import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from mlreduce.errors import InputError

LEVEL = 0.05
# Rounding here lets 0.3 - 0.1 tie with 0.4 - 0.2.
_TIE_DECIMALS = 12
# As many as an exact signed-rank interval needs at level 0.05.
_FEWEST_RESAMPLED = 6


class Wilcoxon(NamedTuple):
    """Seen from the second method, b: `wins` and `r_plus` are of the datasets where b > a."""

    r_plus: float
    r_minus: float
    p: float
    wins: int
    losses: int


class Friedman(NamedTuple):
    """Mean ranks (1 is best), with Iman and Davenport's statistic and its p-value."""

    ranks: np.ndarray
    f: float
    p: float


class HolmStep(NamedTuple):
    """The comparison of one column with the best-ranked one."""

    column: int
    z: float
    p: float
    threshold: float
    rejected: bool


class Effect(NamedTuple):
    """An estimate from `n` datasets. Its interval is infinite when they are too few."""

    estimate: float
    low: float
    high: float
    p: float
    n: int

    @property
    def excludes_zero(self) -> bool:
        return self.low > 0 or self.high < 0


class Chances(NamedTuple):
    """The probabilities that the second method, b, is worse than a, equivalent, or better."""

    worse: float
    equivalent: float
    better: float


def _finite(values: ArrayLike, dimensions: int = 1) -> np.ndarray:
    array = np.asarray(values, dtype=float)
    if array.ndim != dimensions or array.size == 0:
        raise InputError(f"Expected a non-empty {dimensions}-D array, not shape {array.shape}.")
    if not np.isfinite(array).all():
        raise InputError("Scores must be finite: leave out the datasets that a method lacks.")
    return array


def _paired(a: ArrayLike, b: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    first, second = _finite(a), _finite(b)
    if len(first) != len(second):
        raise InputError(f"Paired values differ in length: {len(first)} and {len(second)}.")
    return first, second


def _differences(a: ArrayLike, b: ArrayLike) -> np.ndarray:
    first, second = _paired(a, b)
    return np.round(second - first, _TIE_DECIMALS)


def wilcoxon(a: ArrayLike, b: ArrayLike) -> Wilcoxon:
    """Two-sided signed-rank test. `wins` and `losses` are those of b, the second, against a.

    It uses the normal approximation, and splits the ranks of zeros evenly.
    """
    differences = _differences(a, b)
    n = len(differences)
    ranks = stats.rankdata(np.abs(differences))
    r_plus = float(ranks[differences > 0].sum() + ranks[differences == 0].sum() / 2)
    total = n * (n + 1) / 2
    z = (r_plus - total / 2) / np.sqrt(total * (2 * n + 1) / 12)
    wins, losses = int((differences > 0).sum()), int((differences < 0).sum())
    return Wilcoxon(r_plus, total - r_plus, float(2 * stats.norm.sf(abs(z))), wins, losses)


def _signed_rank_distribution(n: int) -> np.ndarray:
    chances = np.ones(1)
    for rank in range(1, n + 1):
        chances = (np.pad(chances, (0, rank)) + np.pad(chances, (rank, 0))) / 2
    return np.cumsum(chances)


def shift(a: ArrayLike, b: ArrayLike, level: float = LEVEL) -> Effect:
    """Hodges–Lehmann estimate of b − a, its exact signed-rank interval, and `wilcoxon`'s p."""
    differences = _differences(a, b)
    n = len(differences)
    averages = np.sort(np.add.outer(differences, differences)[np.triu_indices(n)] / 2)
    cut = int((_signed_rank_distribution(n) <= level / 2).sum())
    low, high = (averages[cut - 1], averages[-cut]) if cut else (-np.inf, np.inf)
    return Effect(float(np.median(averages)), float(low), float(high), wilcoxon(a, b).p, n)


def bayesian_signed_rank(
    a: ArrayLike, b: ArrayLike, rope: float, samples: int = 2500, seed: int = 0
) -> Chances:
    """The Bayesian signed-rank test of Benavoli and others (2014), from baycomp.

    Differences within ±`rope` count as equivalent. Each probability has a standard error of at
    most 0.5/√`samples`.
    """
    first, second = _paired(a, b)
    if not 0 <= rope < np.inf or samples < 1:
        raise InputError("The test needs a finite `rope` of at least 0, and at least one sample.")
    test = baycomp.SignedRankTest(first, second, rope, nsamples=samples, random_state=seed)
    return Chances(*map(float, test.probs()))


def _ranks(scores: ArrayLike) -> np.ndarray:
    return stats.rankdata(-np.round(_finite(scores, dimensions=2), _TIE_DECIMALS), axis=1)


def mean_ranks(scores: ArrayLike) -> np.ndarray:
    """Each column's mean rank over the rows of a datasets × methods matrix; ties share ranks."""
    return _ranks(scores).mean(axis=0)


def rank_margin(
    scores: ArrayLike,
    column: int,
    places: int,
    level: float = LEVEL,
    samples: int = 10_000,
    seed: int = 0,
) -> Effect:
    """By how much mean rank a column is within the best `places`, with a bootstrap over datasets.

    The margin is the `places`-th best mean rank of the others minus its own. `p` is the share of
    resamples in which that is not positive. The interval is two-sided, like the others here, so it
    is above zero when `p` is below half of `level`.
    """
    ranks = _ranks(scores)
    n, k = ranks.shape
    if not (0 <= column < k and 1 <= places < k):
        raise InputError(f"Of {k} methods, `column` is 0 to {k - 1} and `places` 1 to {k - 1}.")

    def margin(draws: np.ndarray) -> np.ndarray:
        sums = draws @ ranks
        return (np.sort(np.delete(sums, column, axis=1))[:, places - 1] - sums[:, column]) / n

    estimate = float(margin(np.ones((1, n)))[0])
    if n < _FEWEST_RESAMPLED:
        return Effect(estimate, -np.inf, np.inf, np.nan, n)
    margins = margin(np.random.default_rng(seed).multinomial(n, np.full(n, 1 / n), samples))
    low, high = np.quantile(margins, [level / 2, 1 - level / 2])
    return Effect(estimate, float(low), float(high), float(np.mean(margins <= 0)), n)


def friedman(scores: ArrayLike) -> Friedman:
    """Test whether the columns of a datasets × methods matrix rank alike."""
    ranks = mean_ranks(scores)
    n, k = np.shape(scores)
    if n < 2 or k < 2:
        raise InputError("Friedman's test needs at least two datasets and two methods.")
    chi_square = 12 * n / (k * (k + 1)) * np.sum((ranks - (k + 1) / 2) ** 2)
    disagreement = round(n * (k - 1) - chi_square, 9)
    if disagreement == 0:
        # F is infinite when all datasets agree; the chance of that is known exactly.
        return Friedman(ranks, np.inf, float(np.prod(1 / np.arange(1, k + 1)) ** (n - 1)))
    f = float((n - 1) * chi_square / disagreement)
    return Friedman(ranks, f, float(stats.f.sf(f, k - 1, (k - 1) * (n - 1))))


def _rank_error(n_methods: int, n_datasets: int) -> float:
    if n_methods < 2 or n_datasets < 1:
        raise InputError("Comparing ranks needs at least two methods and one dataset.")
    return float(np.sqrt(n_methods * (n_methods + 1) / (6 * n_datasets)))


def holm_adjust(p_values: ArrayLike) -> np.ndarray:
    """Holm's adjusted p-values, in the order given."""
    p = _finite(p_values)
    order = np.argsort(p, kind="stable")
    adjusted = np.empty_like(p)
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1)


def holm(ranks: ArrayLike, n_datasets: int, level: float = LEVEL) -> list[HolmStep]:
    """Holm's step-down against the best mean rank, from the smallest p-value to the largest."""
    means = _finite(ranks)
    others = np.argsort(means, kind="stable")[:0:-1]
    z = (means[others] - means.min()) / _rank_error(len(means), n_datasets)
    p = 2 * stats.norm.sf(z)
    rejected = holm_adjust(p) <= level
    return [
        HolmStep(int(column), float(z[i]), float(p[i]), level / (len(p) - i), bool(rejected[i]))
        for i, column in enumerate(others)
    ]


def critical_difference(n_methods: int, n_datasets: int, level: float = LEVEL) -> float:
    """Nemenyi's least significant difference between two mean ranks."""
    error = _rank_error(n_methods, n_datasets)
    return float(stats.studentized_range.ppf(1 - level, n_methods, np.inf) / np.sqrt(2) * error)


def cliques(ranks: ArrayLike, difference: float) -> list[tuple[float, float]]:
    """The maximal spans of two or more mean ranks that differ by less than `difference`."""
    ordered = np.sort(_finite(ranks))
    spans, reached = [], 0
    for first, rank in enumerate(ordered):
        last = int(np.searchsorted(ordered, rank + difference)) - 1
        if last > max(first, reached):
            spans.append((float(rank), float(ordered[last])))
            reached = last
    return spans


def slope(x: ArrayLike, y: ArrayLike, level: float = LEVEL) -> Effect:
    """The least-squares slope of y on x, with Student's interval."""
    xs, ys = _paired(x, y)
    n = len(xs)
    if n < 3 or np.ptp(xs) == 0:
        raise InputError("A regression needs three points, with at least two values of x.")
    if np.ptp(ys) == 0:
        return Effect(0.0, 0.0, 0.0, 1.0, n)
    line = stats.linregress(xs, ys)
    reach = float(stats.t.ppf(1 - level / 2, n - 2) * line.stderr)
    estimate = float(line.slope)
    return Effect(estimate, estimate - reach, estimate + reach, float(line.pvalue), n)


def share(wins: ArrayLike, contests: ArrayLike, level: float = LEVEL) -> Effect:
    """The mean share of contests won, from counts by dataset. It has no p-value.

    Contests on one dataset are dependent, so the interval is Student's over datasets. It is
    widened to the exact binomial one where that reaches further, as when all datasets agree.
    """
    won, held = _paired(wins, contests)
    if (held < 1).any() or (won < 0).any() or (won > held).any():
        raise InputError("Each dataset needs a contest, and between none and all of them won.")
    shares, n = won / held, len(won)
    mean = float(shares.mean())
    if n < 2:
        return Effect(mean, -np.inf, np.inf, np.nan, n)
    reach = float(stats.t.ppf(1 - level / 2, n - 1) * stats.sem(shares))
    pooled = stats.binomtest(int(won.sum()), int(held.sum())).proportion_ci(1 - level)
    low, high = min(mean - reach, pooled.low), max(mean + reach, pooled.high)
    return Effect(mean, max(float(low), 0.0), min(float(high), 1.0), np.nan, n)


def rank_correlation(a: ArrayLike, b: ArrayLike) -> float:
    """Spearman's coefficient; NaN for fewer than three pairs or a constant side."""
    first, second = np.round(_paired(a, b), _TIE_DECIMALS)
    if len(first) < 3 or np.ptp(first) == 0 or np.ptp(second) == 0:
        return np.nan
    return float(stats.spearmanr(first, second).statistic)
