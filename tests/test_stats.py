from itertools import product

import numpy as np
import pandas as pd
import pytest
import scipy.stats
from hypothesis import given
from hypothesis import strategies as st

from mlreduce import stats
from mlreduce.errors import InputError
from mlreduce.paths import PUBLISHED

TABLES = {"f1": "table2_f1", "f1_macro": "table3_f1_macro", "f1_micro": "table4_f1_micro"}
PRINTED = {
    metric: pd.read_csv(PUBLISHED / f"paris_{name}.csv", index_col="dataset")
    for metric, name in TABLES.items()
}
score = st.integers(0, 20).map(lambda twentieths: twentieths / 20)
pairs = st.lists(st.tuples(score, score), min_size=1, max_size=30).map(lambda p: np.array(p).T)


def test_the_33_printed_ranks():
    ranks = pd.read_csv(PUBLISHED / "paris_tables6-8_ranks.csv", index_col="metric")
    assert ranks.size == 33
    for metric, printed in ranks.iterrows():
        result = stats.friedman(PRINTED[metric][printed.index])
        assert result.ranks == pytest.approx(printed.to_numpy(), abs=5e-5)
        assert result.p < 1e-4


def test_the_165_printed_wilcoxon_cells():
    cells = pd.read_csv(PUBLISHED / "paris_tables6-8_wilcoxon.csv")
    assert len(cells) == 165
    for cell in cells.itertuples():
        result = stats.wilcoxon(PRINTED[cell.metric][cell.row], PRINTED[cell.metric][cell.column])
        assert (result.wins, result.losses) == (cell.wins, cell.losses), cell
        # The paper tested unrounded scores and printed four decimals.
        assert result.r_plus == pytest.approx(cell.r_plus, abs=1), cell
        assert result.r_minus == pytest.approx(cell.r_minus, abs=1), cell
        assert result.p == pytest.approx(cell.p, abs=0.009), cell


def test_wilcoxon_and_friedman_agree_with_scipy_without_ties():
    scores = np.random.default_rng(0).random((26, 4))
    a, b = scores.T[:2]
    assert stats.wilcoxon(a, b).p == pytest.approx(scipy.stats.wilcoxon(a, b, method="approx")[1])
    chi_square = scipy.stats.friedmanchisquare(*scores.T).statistic
    assert stats.friedman(scores).f == pytest.approx(25 * chi_square / (78 - chi_square))


def test_wilcoxon_is_exact_up_to_25_datasets():
    assert stats.wilcoxon(np.zeros(8), np.arange(1, 9)).p == 2 / 2**8
    a, b = np.random.default_rng(0).random((2, 25))
    assert stats.wilcoxon(a, b).p == pytest.approx(scipy.stats.wilcoxon(a, b, method="exact")[1])


@given(st.lists(st.integers(-3, 3), min_size=1, max_size=8))
def test_wilcoxon_counts_every_change_of_signs_under_ties(differences):
    signed = np.sign(differences) * scipy.stats.rankdata(np.abs(differences))
    sums = np.array(list(product([-1, 1], repeat=len(signed)))) @ signed
    expected = np.mean(abs(sums) >= abs(signed.sum()))
    assert stats.wilcoxon(np.zeros(len(signed)), differences).p == pytest.approx(expected)


def test_friedman_corrects_ties_as_scipy_does():
    drawn = np.random.default_rng(0).integers(3, size=(10, 3))
    for scores in (np.array([[2, 1, 1]] * 4 + [[1, 1, 1]] * 6), drawn):
        chi_square = scipy.stats.friedmanchisquare(*scores.T).statistic
        assert stats.friedman(scores).f == pytest.approx(9 * chi_square / (20 - chi_square))
    assert stats.friedman([[1, 1, 1]] * 4).p == 1
    assert stats.friedman([[2, 1, 1]] * 3).p == pytest.approx(1 / 9)


@pytest.mark.parametrize("test", [stats.wilcoxon, stats.shift, stats.slope, stats.rank_correlation])
def test_series_are_paired_by_name(test):
    a, b = PRINTED["f1"]["CC"], PRINTED["f1"]["LP"]
    assert test(a, b[::-1]) == test(a.to_numpy(), b.to_numpy())
    with pytest.raises(InputError, match="only one input has"):
        test(a[1:], b[:-1])


def test_equal_methods_are_equivalent_even_without_a_rope():
    a = np.linspace(0.2, 0.8, 9)
    assert stats.bayesian_signed_rank(a, a + 0.1 - 0.1, rope=0) == (0, 1, 0)


def test_rounding_noise_does_not_break_a_tie():
    assert stats.wilcoxon([0.1, 0.4, 0.3], [0.3, 0.2, 0.1 + 0.2]) == (3, 3, 1, 1, 1)


@given(pairs)
def test_swapping_the_methods_mirrors_the_results(pair):
    forward, backward = stats.wilcoxon(*pair), stats.wilcoxon(*pair[::-1])
    assert (forward.r_plus, forward.wins) == (backward.r_minus, backward.losses)
    assert forward.p == pytest.approx(backward.p)
    effect, mirrored = stats.shift(*pair), stats.shift(*pair[::-1])
    assert effect.low <= effect.estimate <= effect.high
    assert (effect.low, effect.estimate) == pytest.approx((-mirrored.high, -mirrored.estimate))


@pytest.mark.parametrize("n", [6, 9, 25])
def test_the_interval_ends_where_the_exact_test_rejects(n):
    differences = np.random.default_rng(n).normal(size=n)
    effect = stats.shift(np.zeros(n), differences)
    for end, outwards in ((effect.low, -1e-7), (effect.high, 1e-7)):
        assert scipy.stats.wilcoxon(differences - end - outwards, method="exact").pvalue <= 0.05
        assert scipy.stats.wilcoxon(differences - end + outwards, method="exact").pvalue > 0.05


def test_five_datasets_give_no_interval():
    assert stats.shift(np.zeros(5), np.arange(1, 6))[:3] == (3, -np.inf, np.inf)


def test_unanimous_datasets_get_their_exact_chance():
    assert stats.friedman([[1, 0], [1, 0]]).p == pytest.approx(1 / 2)
    assert stats.friedman([[3, 2, 1]] * 3).p == pytest.approx(1 / 36)


def test_holm_stops_at_the_first_acceptance():
    assert stats.holm_adjust([0.04, 0.001, 0.03]) == pytest.approx([0.06, 0.003, 0.06])
    # The standard error is 0.5; the second step alone would pass its threshold.
    steps = stats.holm([2.35, 1.3, 2.4], n_datasets=8)
    assert [(step.column, step.threshold) for step in steps] == [(2, 0.025), (0, 0.05)]
    assert [step.z for step in steps] == pytest.approx([2.2, 2.1])
    assert steps[1].p < steps[1].threshold
    assert not any(step.rejected for step in steps)
    assert all(step.rejected for step in stats.holm([2.35, 1.3, 2.4], n_datasets=30))


def test_the_critical_difference_of_two_methods_is_the_normal_one():
    assert stats.critical_difference(2, 16) == pytest.approx(1.95996 / 4, abs=1e-5)
    assert stats.critical_difference(4, 14) == pytest.approx(1.25, abs=0.005)


@given(st.lists(st.integers(1, 15), min_size=2, max_size=10), st.integers(0, 6))
def test_cliques_join_exactly_the_close_ranks(ranks, whole):
    spans = stats.cliques(ranks, whole + 0.5)
    for i, a in enumerate(ranks):
        for b in ranks[:i]:
            joined = any(low <= min(a, b) and max(a, b) <= high for low, high in spans)
            assert joined == (abs(a - b) <= whole)
    assert len({high for _, high in spans}) == len(spans)


def test_the_slope_interval_covers_the_truth_at_its_level():
    rng, x = np.random.default_rng(1), np.arange(5.0)
    effects = [stats.slope(x, 2 * x + rng.normal(size=5)) for _ in range(400)]
    assert np.mean([e.low < 2 < e.high for e in effects]) == pytest.approx(0.95, abs=0.03)


def test_a_share_is_uncertain_even_when_datasets_agree():
    assert stats.share([5, 5], [5, 5])[:3] == pytest.approx((1, 0.025**0.1, 1))
    assert stats.share([0, 80], [80, 80])[:3] == (0.5, 0, 1)


@pytest.mark.parametrize(
    "call",
    [
        lambda: stats.wilcoxon([], []),
        lambda: stats.wilcoxon([1, 2], [1]),
        lambda: stats.wilcoxon([1, np.nan], [1, 2]),
        lambda: stats.friedman([[1, 2]]),
        lambda: stats.holm([1], 5),
        lambda: stats.slope([1, 1, 1], [1, 2, 3]),
        lambda: stats.share([3], [2]),
    ],
)
def test_bad_input_is_refused(call):
    with pytest.raises(InputError):
        call()


def test_wilcoxon_counts_the_wins_of_the_second():
    assert stats.wilcoxon([0, 0, 1], [1, 1, 0])[3:] == (2, 1)


@pytest.mark.parametrize(
    ("lead", "likely"), [(0.05, "better"), (0.004, "equivalent"), (-0.05, "worse")]
)
def test_the_bayesian_test_places_the_second_method_against_the_rope(lead, likely):
    a = np.linspace(0.2, 0.8, 20)
    b = a + lead + np.tile([0.003, -0.003], 10)
    assert getattr(stats.bayesian_signed_rank(a, b, rope=0.01, samples=200), likely) > 0.99


def test_the_bayesian_test_is_seeded():
    a, b = PRINTED["f1"]["CC"], PRINTED["f1"]["LP"]
    first, again, other = (stats.bayesian_signed_rank(a, b, 0.01, 300, seed) for seed in (0, 0, 1))
    assert first == again != other
    assert sum(first) == pytest.approx(1)
    with pytest.raises(InputError, match="rope"):
        stats.bayesian_signed_rank(a, b, -1)


def test_the_bootstrap_of_two_methods_is_binomial():
    scores = [[1, 0]] * 13 + [[0, 1]] * 7
    margin = stats.rank_margin(scores, column=0, places=1)
    assert margin.estimate == pytest.approx(6 / 20)
    assert margin.p == pytest.approx(scipy.stats.binom.cdf(10, 20, 13 / 20), abs=0.01)
    wins = scipy.stats.binom.ppf([0.025, 0.975], 20, 13 / 20)
    assert [margin.low, margin.high] == pytest.approx((2 * wins - 20) / 20, abs=0.11)


def test_a_rank_margin_is_to_the_first_method_outside_the_places():
    scores = [[4, 3, 2, 1]] * 6
    margins = [stats.rank_margin(scores, column, places=2) for column in range(4)]
    assert [(one.low, one.p) for one in margins] == [(2, 0), (1, 0), (-1, 1), (-2, 1)]
    assert np.isinf(stats.rank_margin(scores[:5], 0, 2).low)
