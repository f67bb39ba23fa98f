"""Comparisons of methods over datasets: the tests of Demšar (2006), and effects with intervals.

Higher scores are better throughout; negate a loss first. Two series are paired by name.
"""

from math import factorial, prod
from typing import NamedTuple

import baycomp
import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from mlreduce.errors import InputError
from mlreduce.pairing import in_order_of

LEVEL = 0.05
# Rounding here lets 0.3 - 0.1 tie with 0.4 - 0.2.
_TIE_DECIMALS = 12
# As many as an exact signed-rank interval needs at level 0.05.
_FEWEST_RESAMPLED = 6
# Demšar's tables end here, and his formula takes over.
_MOST_EXACT = 25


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
    first, second = _finite(a), in_order_of(a, b, _finite(b))
    if len(first) != len(second):
        raise InputError(f"Paired values differ in length: {len(first)} and {len(second)}.")
    return first, second


def _differences(a: ArrayLike, b: ArrayLike) -> np.ndarray:
    first, second = _paired(a, b)
    return np.round(second - first, _TIE_DECIMALS)


def wilcoxon(a: ArrayLike, b: ArrayLike) -> Wilcoxon:
    """Two-sided signed-rank test. It counts the wins of b, the second method, against a.

    The ranks of datasets where a = b are split evenly between the two. Up to 25 datasets, p is
    exact, also under ties. Above, it is Demšar's normal approximation.

    Parameters
    ----------
    a, b : sequences of numbers
        Two methods' scores, one for each dataset.

    Returns
    -------
    Wilcoxon
        `wins` is the number of datasets where b > a, and `losses` where b < a. `r_plus` and
        `r_minus` are the sums of their ranks, and `p` is the p-value.

    References
    ----------
    Demšar, Statistical comparisons of classifiers over multiple data sets, Journal of Machine
    Learning Research 7, 2006.

    Examples
    --------
    >>> from mlreduce.stats import wilcoxon
    >>> test = wilcoxon(a=[0.5, 0.6, 0.7, 0.8], b=[0.7, 0.9, 0.6, 0.8])
    >>> test.wins, test.losses  # b is ahead twice and behind once
    (2, 1)
    """
    differences = _differences(a, b)
    n = len(differences)
    ranks = stats.rankdata(np.abs(differences))
    r_plus = float(ranks[differences > 0].sum() + ranks[differences == 0].sum() / 2)
    total = n * (n + 1) / 2
    if n <= _MOST_EXACT:
        # Tied ranks are halves, so their doubles are whole.
        doubled = np.rint(2 * ranks).astype(int)
        lesser = min(doubled[differences > 0].sum(), doubled[differences < 0].sum())
        tail = _signed_rank_distribution(doubled[differences != 0])[lesser]
    else:
        tail = stats.norm.sf(abs(r_plus - total / 2) / np.sqrt(total * (2 * n + 1) / 12))
    wins, losses = int((differences > 0).sum()), int((differences < 0).sum())
    return Wilcoxon(r_plus, total - r_plus, min(1.0, float(2 * tail)), wins, losses)


def _signed_rank_distribution(ranks: np.ndarray) -> np.ndarray:
    """For 0, 1, 2, …: the chance that the ranks which a fair coin picks add up to no more."""
    chances = np.ones(1)
    for rank in ranks:
        chances = (np.pad(chances, (0, rank)) + np.pad(chances, (rank, 0))) / 2
    return np.cumsum(chances)


def shift(a: ArrayLike, b: ArrayLike, level: float = LEVEL) -> Effect:
    """By how much b typically exceeds a: the Hodges–Lehmann estimate of b − a.

    Parameters
    ----------
    a, b : sequences of numbers
        Two methods' scores, one for each dataset.
    level : float, default=0.05
        The interval's confidence is 1 − `level`.

    Returns
    -------
    Effect
        The estimate, its exact signed-rank interval, and the p-value of `wilcoxon`.

    Examples
    --------
    >>> from mlreduce.stats import shift
    >>> effect = shift([50, 50, 50, 50, 50, 50], [51, 52, 53, 54, 55, 56])
    >>> effect.estimate, effect.low, effect.high
    (3.5, 1.0, 6.0)
    """
    differences = _differences(a, b)
    n = len(differences)
    averages = np.sort(np.add.outer(differences, differences)[np.triu_indices(n)] / 2)
    cut = int((_signed_rank_distribution(np.arange(1, n + 1)) <= level / 2).sum())
    low, high = (averages[cut - 1], averages[-cut]) if cut else (-np.inf, np.inf)
    return Effect(float(np.median(averages)), float(low), float(high), wilcoxon(a, b).p, n)


def bayesian_signed_rank(
    a: ArrayLike, b: ArrayLike, rope: float, samples: int = 2500, seed: int = 0
) -> Chances:
    """The Bayesian signed-rank test, as baycomp computes it.

    Parameters
    ----------
    a, b : sequences of numbers
        Two methods' scores, one for each dataset.
    rope : float
        The region of practical equivalence: differences within ±`rope` count as none.
    samples : int, default=2500
        The number of draws. Each probability has a standard error of at most 0.5/√`samples`.
    seed : int, default=0
        Seeds the draws.

    Returns
    -------
    Chances
        The probabilities that b, the second method, is `worse` than a, `equivalent` or `better`.

    References
    ----------
    Benavoli, Corani, Demšar and Zaffalon, Time for a change: a tutorial for comparing multiple
    classifiers through Bayesian analysis, Journal of Machine Learning Research 18, 2017.

    Examples
    --------
    >>> from mlreduce.stats import bayesian_signed_rank
    >>> a, b = [0.5, 0.6, 0.7, 0.4, 0.3], [0.6, 0.7, 0.9, 0.6, 0.4]
    >>> bayesian_signed_rank(a, b, rope=0.01).better > 0.95
    True
    """
    differences = _differences(a, b)
    if not 0 <= rope < np.inf or samples < 1:
        raise InputError("The test needs a finite `rope` of at least 0, and at least one sample.")
    if not differences.any():
        # Without a rope every draw is a dead heat, which baycomp would settle by rounding noise.
        return Chances(0.0, 1.0, 0.0)
    zeros = np.zeros_like(differences)
    test = baycomp.SignedRankTest(zeros, differences, rope, nsamples=samples, random_state=seed)
    return Chances(*map(float, test.probs()))


def _ranks(scores: ArrayLike) -> np.ndarray:
    return stats.rankdata(-np.round(_finite(scores, dimensions=2), _TIE_DECIMALS), axis=1)


def mean_ranks(scores: ArrayLike) -> np.ndarray:
    """Each method's rank, averaged over the datasets. Tied methods share their ranks.

    Parameters
    ----------
    scores : matrix of datasets × methods
        Higher is better.

    Returns
    -------
    ndarray
        One mean rank for each column; 1 is best.

    Examples
    --------
    >>> from mlreduce.stats import mean_ranks
    >>> mean_ranks([[0.9, 0.8, 0.7], [0.6, 0.6, 0.1]]).tolist()
    [1.25, 1.75, 3.0]
    """
    return _ranks(scores).mean(axis=0)


def rank_margin(
    scores: ArrayLike,
    column: int,
    places: int,
    level: float = LEVEL,
    samples: int = 10_000,
    seed: int = 0,
) -> Effect:
    """By how much mean rank a method is within the best `places`, with a bootstrap over datasets.

    The margin is the `places`-th best mean rank of the others minus its own.

    Parameters
    ----------
    scores : matrix of datasets × methods
        Higher is better.
    column : int
        The method's column, counted from 0.
    places : int
        1 asks whether it is the best, 2 whether it is among the best two, and so on.
    level : float, default=0.05
        The interval's confidence is 1 − `level`.
    samples, seed : int, default=10000 and 0
        How often the datasets are resampled, and the seed of those draws.

    Returns
    -------
    Effect
        `p` is the share of resamples in which the margin is not positive. The interval is
        two-sided, so it is above zero when `p` is below half of `level`. Under six datasets it is
        infinite.

    Examples
    --------
    >>> from mlreduce.stats import rank_margin
    >>> margin = rank_margin([[0.9, 0.8, 0.7]] * 6, column=0, places=2)
    >>> margin.estimate, margin.excludes_zero
    (2.0, True)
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
    """Friedman's test of whether all methods rank alike, corrected for ties.

    Parameters
    ----------
    scores : matrix of datasets × methods
        At least two of each. Higher is better.

    Returns
    -------
    Friedman
        The mean `ranks`, Iman and Davenport's statistic `f`, and its p-value `p`.

    References
    ----------
    Demšar, Statistical comparisons of classifiers over multiple data sets, Journal of Machine
    Learning Research 7, 2006.

    Examples
    --------
    >>> from mlreduce.stats import friedman
    >>> test = friedman([[3, 2, 1], [3, 2, 1], [3, 2, 1], [2, 3, 1]])
    >>> test.ranks.tolist(), test.f, round(test.p, 3)
    ([1.25, 1.75, 3.0], 13.0, 0.007)
    """
    by_dataset = _ranks(scores)
    ranks, (n, k) = by_dataset.mean(axis=0), by_dataset.shape
    if n < 2 or k < 2:
        raise InputError("Friedman's test needs at least two datasets and two methods.")
    if not by_dataset.var():
        return Friedman(ranks, 0.0, 1.0)
    # Ties lessen the variance of the ranks, which is the whole of their correction.
    chi_square = n * (k - 1) * ranks.var() / by_dataset.var()
    disagreement = round(n * (k - 1) - chi_square, 9)
    if disagreement == 0:
        # F is infinite when all datasets agree; the chance of that is known exactly.
        tied = np.unique(ranks, return_counts=True)[1]
        orders = factorial(k) // prod(map(factorial, tied))
        return Friedman(ranks, np.inf, 1 / orders ** (n - 1))
    f = float((n - 1) * chi_square / disagreement)
    return Friedman(ranks, f, float(stats.f.sf(f, k - 1, (k - 1) * (n - 1))))


def _rank_error(n_methods: int, n_datasets: int) -> float:
    if n_methods < 2 or n_datasets < 1:
        raise InputError("Comparing ranks needs at least two methods and one dataset.")
    return float(np.sqrt(n_methods * (n_methods + 1) / (6 * n_datasets)))


def holm_adjust(p_values: ArrayLike) -> np.ndarray:
    """Adjust p-values for the number of tests, by Holm's method.

    Parameters
    ----------
    p_values : sequence of numbers
        One for each test.

    Returns
    -------
    ndarray
        The adjusted p-values, in the order given.

    References
    ----------
    Demšar, Statistical comparisons of classifiers over multiple data sets, Journal of Machine
    Learning Research 7, 2006.

    Examples
    --------
    >>> from mlreduce.stats import holm_adjust
    >>> holm_adjust([0.04, 0.01, 0.03]).round(2).tolist()
    [0.06, 0.03, 0.06]
    """
    p = _finite(p_values)
    order = np.argsort(p, kind="stable")
    adjusted = np.empty_like(p)
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1)


def can_pass_holm(n_datasets: int, n_tests: int) -> bool:
    """Whether even a win on every dataset would pass Wilcoxon's test with Holm's correction.

    Parameters
    ----------
    n_datasets, n_tests : int

    Returns
    -------
    bool

    Examples
    --------
    >>> from mlreduce import stats
    >>> stats.can_pass_holm(8, 6), stats.can_pass_holm(8, 7)
    (True, False)
    """
    return n_tests * wilcoxon(np.zeros(n_datasets), np.arange(1, n_datasets + 1)).p <= LEVEL


def holm(ranks: ArrayLike, n_datasets: int, level: float = LEVEL) -> list[HolmStep]:
    """Compare each method with the one of best mean rank, by Holm's step-down procedure.

    Parameters
    ----------
    ranks : sequence of numbers
        Each method's mean rank, as from `mean_ranks`.
    n_datasets : int
        The number of datasets behind those means.
    level : float, default=0.05
        The significance level.

    Returns
    -------
    list of HolmStep
        One for each other method, from the smallest p-value to the largest. `rejected` says that
        the method at position `column` ranks significantly worse than the best.

    References
    ----------
    Demšar, Statistical comparisons of classifiers over multiple data sets, Journal of Machine
    Learning Research 7, 2006.

    Examples
    --------
    >>> from mlreduce.stats import holm
    >>> [(step.column, step.rejected) for step in holm([1.3, 1.8, 2.9], n_datasets=10)]
    [(2, True), (1, False)]
    """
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
    """Nemenyi's least significant difference between two mean ranks.

    Parameters
    ----------
    n_methods, n_datasets : int
        How many methods are ranked, and on how many datasets.
    level : float, default=0.05
        The significance level.

    Returns
    -------
    float
        Mean ranks that are at least this far apart differ significantly.

    References
    ----------
    Demšar, Statistical comparisons of classifiers over multiple data sets, Journal of Machine
    Learning Research 7, 2006.

    Examples
    --------
    >>> from mlreduce.stats import critical_difference
    >>> round(critical_difference(n_methods=4, n_datasets=14), 2)
    1.25
    """
    error = _rank_error(n_methods, n_datasets)
    return float(stats.studentized_range.ppf(1 - level, n_methods, np.inf) / np.sqrt(2) * error)


def cliques(ranks: ArrayLike, difference: float) -> list[tuple[float, float]]:
    """The groups of methods that a critical-difference diagram joins by a bar.

    Parameters
    ----------
    ranks : sequence of numbers
        Each method's mean rank, as from `mean_ranks`.
    difference : float
        The ranks in a group are less than this apart, as from `critical_difference`.

    Returns
    -------
    list of (float, float)
        The best and worst rank of each group of two or more that lies within no other.

    References
    ----------
    Demšar, Statistical comparisons of classifiers over multiple data sets, Journal of Machine
    Learning Research 7, 2006.

    Examples
    --------
    >>> from mlreduce.stats import cliques
    >>> cliques([1.2, 1.9, 2.8, 4.1], difference=1.0)
    [(1.2, 1.9), (1.9, 2.8)]
    """
    ordered = np.sort(_finite(ranks))
    spans, reached = [], 0
    for first, rank in enumerate(ordered):
        last = int(np.searchsorted(ordered, rank + difference)) - 1
        if last > max(first, reached):
            spans.append((float(rank), float(ordered[last])))
            reached = last
    return spans


def slope(x: ArrayLike, y: ArrayLike, level: float = LEVEL) -> Effect:
    """The least-squares slope of y on x.

    Parameters
    ----------
    x, y : sequences of numbers
        At least three points, with at least two values of x.
    level : float, default=0.05
        The interval's confidence is 1 − `level`.

    Returns
    -------
    Effect
        The slope, Student's interval, and the two-sided p-value against a slope of 0.

    Examples
    --------
    >>> from mlreduce.stats import slope
    >>> effect = slope([1, 2, 3, 4], [2.1, 3.9, 6.1, 7.9])
    >>> round(effect.estimate, 2), effect.excludes_zero
    (1.96, True)
    """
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

    Parameters
    ----------
    wins, contests : sequences of int
        For each dataset, the comparisons that a method won, and all that it took part in.
    level : float, default=0.05
        The interval's confidence is 1 − `level`.

    Returns
    -------
    Effect
        The mean of the datasets' shares, and its interval. `p` is NaN.

    Examples
    --------
    >>> from mlreduce.stats import share
    >>> share(wins=[6, 4, 8], contests=[8, 8, 8]).estimate
    0.75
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
    """Spearman's coefficient: how alike two lists order their items.

    Parameters
    ----------
    a, b : sequences of numbers
        Two values for each item.

    Returns
    -------
    float
        From −1 to 1. NaN for fewer than three items, or if a or b is constant.

    Examples
    --------
    >>> from mlreduce.stats import rank_correlation
    >>> round(rank_correlation([1, 2, 3, 4], [10, 30, 20, 40]), 3)
    0.8
    """
    first, second = np.round(_paired(a, b), _TIE_DECIMALS)
    if len(first) < 3 or np.ptp(first) == 0 or np.ptp(second) == 0:
        return np.nan
    return float(stats.spearmanr(first, second).statistic)
