import numpy as np
import pandas as pd
import plain
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import mlreduce as mr

pytestmark = pytest.mark.filterwarnings("ignore:k=")

seeds = st.integers(0, 10**6)


def kept(selector, X, Y):
    return selector.fit(X, Y).sample_indices_.tolist()


def nearest_others(D, rows, row, k):
    return sorted((other for other in rows if other != row), key=lambda other: D[row, other])[:k]


@given(seed=seeds, threshold=st.sampled_from([0, 0.25, 0.5, 0.8, 1]))
def test_local_sets_equal_the_plain_version(seed, threshold):
    X, Y = plain.problem(seed)
    assert kept(mr.HDLSSm(threshold=threshold), X, Y) == plain.hdlssm(X, Y, threshold)
    assert kept(mr.HDLSBo(threshold=threshold), X, Y) == plain.hdlsbo(X, Y, threshold)


def test_the_threshold_switches_to_the_density_when_enemies_are_scarce():
    X, Y = plain.problem(0)
    assert mr.HDLSSm().fit(X, Y).threshold_ == 0.15
    sparse_labels = np.pad(Y, ((0, 0), (0, 70)))
    switched = mr.HDLSSm().fit(X, sparse_labels)
    assert switched.switched_
    assert switched.sample_indices_.tolist() == plain.hdlssm(X, sparse_labels, sparse_labels.mean())


@given(seed=seeds)
def test_mlenn_equals_the_plain_version(seed):
    X, Y = plain.problem(seed)
    Y[0] = True
    D, ratios = plain.distances(X, X), Y.sum(axis=0).max() / Y.sum(axis=0)

    def stays(row):
        others = nearest_others(D, range(60), row, 3)
        against = sum((Y[row] ^ Y[o]).sum() > 0.75 * (Y[row].sum() + Y[o].sum()) for o in others)
        return Y[row, ratios > ratios.mean()].any() or against < 2

    assert kept(mr.MLeNN(), X, Y) == list(filter(stays, range(60)))


@given(seed=seeds, target=st.sampled_from([0.99, 0.6]))
def test_edited_knn_equals_the_plain_version(seed, target):
    X, Y = plain.problem(seed)
    D, losses = plain.distances(X, X), []
    rows = np.sort(np.unique(np.hstack([X, Y]) + 0.0, axis=0, return_index=True)[1])
    while True:
        votes = [Y[nearest_others(D, rows, row, 10)] for row in rows]
        predicted = [2 * vote.sum(axis=0) > len(vote) for vote in votes]
        losses.append((Y[rows] != predicted).sum(axis=1))
        if losses[-1].mean() < target * losses[0].mean() or np.ptp(losses[-1]) == 0:
            break
        rows = rows[losses[-1] < losses[-1].max()]
    assert kept(mr.EditedKNN(target=target), X, Y) == rows.tolist()


def test_undersampling_takes_from_the_majority_and_stops_when_it_is_one_no_more():
    Y = np.repeat(np.eye(3, dtype=int), [80, 10, 10], axis=0)
    X = np.arange(100)[:, None]
    for variant, share, left in (
        ("ml", 0.1, 70),
        ("lp", 0.1, 70),
        ("ml", 0.9, 14),
        ("lp", 0.9, 33),
    ):
        _, rest = mr.RUS(delete=share, variant=variant, random_state=0).fit_resample(X, Y)
        assert rest.sum(axis=0).tolist() == [left, 10, 10]


@pytest.mark.parametrize("store", [np.array, sparse.lil_matrix, pd.DataFrame])
@pytest.mark.parametrize("kind", [mr.RandomSelection, mr.CompactMLkNN])
def test_fit_resample_returns_the_kept_rows_as_they_were_stored(store, kind):
    X, Y = plain.problem(0)
    selector = kind(keep=0.25, random_state=0)
    rows, labels = selector.fit_resample(store(X), Y)
    assert type(rows) is type(store(X))
    assert len(labels) == 15
    np.testing.assert_array_equal(sparse.csr_array(rows).toarray(), X[selector.sample_indices_])
