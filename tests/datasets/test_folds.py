import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse

from mlreduce.datasets.folds import holdouts, random_folds, stratified_folds
from mlreduce.datasets.generated import generate
from mlreduce.errors import InputError

seeds = st.integers(0, 2**32)


@given(st.integers(10, 200), st.integers(2, 10), seeds)
def test_random_folds_are_of_equal_size(n_rows, n_folds, seed):
    sizes = np.bincount(random_folds(n_rows, n_folds, seed))
    assert len(sizes) == n_folds and sizes.sum() == n_rows and np.ptp(sizes) <= 1


@pytest.mark.parametrize(
    "split",
    [
        lambda seed: random_folds(40, 5, seed),
        lambda seed: stratified_folds(np.eye(4).repeat(10, axis=0), 5, seed),
        lambda seed: holdouts(40, 3, 0.3, seed),
    ],
)
def test_the_seed_alone_decides(split):
    assert (split(0) == split(0)).all() and (split(0) != split(1)).any()


def test_two_labels_are_dealt_evenly():
    Y = np.eye(2, dtype=int).repeat(10, axis=0)
    folds = stratified_folds(Y, 5, seed=0)
    assert [Y[folds == fold].sum(axis=0).tolist() for fold in range(5)] == [[2, 2]] * 5


@given(arrays(bool, st.tuples(st.integers(5, 40), st.integers(1, 5))), st.integers(2, 5), seeds)
def test_stratified_folds_are_never_empty_and_spread_the_rarest_label(Y, n_folds, seed):
    folds = stratified_folds(Y, n_folds, seed)
    assert set(folds) == set(range(n_folds))
    counts = Y.sum(axis=0)
    if counts.any():
        rarest = Y[:, counts == counts[counts > 0].min()].T
        assert min(np.ptp(np.bincount(folds[rows], minlength=n_folds)) for rows in rarest) <= 1


def test_stratification_spreads_labels_better_than_chance():
    Y = generate("generated-binary-skewed").Y

    def spread(folds):
        return np.std([Y[folds == fold].sum(axis=0) for fold in range(10)], axis=0).mean()

    assert spread(stratified_folds(Y, 10, 0)) < 0.6 * spread(random_folds(len(Y), 10, 0))


@pytest.mark.parametrize("n_rows, n_test", [(1702, 511), (978, 293)])
def test_holdouts_have_the_sizes_of_the_acc2_study(n_rows, n_test):
    tests = holdouts(n_rows, 5, 0.3, seed=0)
    assert tests.dtype == bool and tests.sum(axis=1).tolist() == [n_test] * 5
    assert len(np.unique(tests, axis=0)) == 5


def test_impossible_splits_are_refused():
    with pytest.raises(InputError, match="3 rows into 10 folds"):
        random_folds(3, 10, 0)
    with pytest.raises(InputError, match="no test or no training row"):
        holdouts(3, 1, 0.01, 0)


@pytest.mark.parametrize("storage", [sparse.csr_matrix, sparse.lil_matrix, sparse.coo_array])
def test_sparse_labels_give_the_folds_of_dense_ones(storage):
    Y = np.random.default_rng(0).integers(0, 2, (30, 4))
    np.testing.assert_array_equal(stratified_folds(storage(Y), 3, 1), stratified_folds(Y, 3, 1))


def test_signs_give_the_folds_of_zeros_and_ones():
    Y = np.random.default_rng(0).integers(0, 2, (30, 4))
    np.testing.assert_array_equal(stratified_folds(2 * Y - 1, 3, 1), stratified_folds(Y, 3, 1))


@pytest.mark.parametrize("cell", [-1, 2, 0.5, np.nan, "1"])
def test_other_labels_are_not_stratified(cell):
    with pytest.raises(InputError, match="only 0 and 1"):
        stratified_folds([[0, 1], [1, 0], [cell, 1]], 2, 0)
