"""The coreset and its adapted rivals."""

import tracemalloc

import numpy as np
import pandas as pd
import plain
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.spatial.distance import cdist

import mlreduce as mr
from mlreduce.reducers.composition import ReducedClassifier
from mlreduce.reducers.coreset import adapted
from mlreduce.reducers.coreset.models import scaled
from mlreduce.sizes import training_bytes
from mlreduce.validation import as_dense


def posts(rows, seed=0, words=600, labels=12):
    """Each label has three words, among many that mean nothing."""
    rng = np.random.default_rng(seed)
    Y = rng.random((rows, labels)) < 0.3 / np.arange(1, labels + 1)
    X = rng.random((rows, words)) < 12 / words
    X[:, : 3 * labels] = np.repeat(Y, 3, axis=1) & (rng.random((rows, 3 * labels)) < 0.5)
    return sparse.csr_matrix(X, dtype=float), Y.astype(int)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(0, 99), st.integers(2, 90), st.floats(0.01, 1), st.booleans())
def test_it_returns_real_cells_within_the_budget(seed, rows, size, is_sparse):
    X, Y = posts(rows, seed, 120, 4) if is_sparse else plain.problem(seed, rows, kind="real")
    core = mr.Coreset(size, random_state=0)
    small, labels = core.fit_resample(X, Y)
    kept, features = core.sample_indices_, core.feature_indices_
    assert (np.diff(kept) > 0).all() and (np.diff(features) > 0).all()
    assert sparse.issparse(small) == is_sparse and np.array_equal(labels, Y[kept])
    np.testing.assert_array_equal(as_dense(small), as_dense(X)[kept][:, features])
    np.testing.assert_array_equal(as_dense(core.transform(X)), as_dense(X)[:, features])
    assert training_bytes(small, labels) <= size * training_bytes(X, Y) or small.shape == (1, 1)


@pytest.mark.parametrize("share", [{"size": 0.1}, {"keep": 0.05}])
def test_it_beats_as_many_random_rows_and_keeps_every_label(share):
    (X, Y), (test, truth) = posts(1500), posts(1500, 1)
    Y[:, -1], Y[7, -1] = 0, 1

    def quality(reducer):
        model = ReducedClassifier(reducer, mr.LinearClassifier(random_state=0)).fit(X, Y)
        return mr.metrics.f1_scores(truth, model.predict(test))["f1_micro"], model.sample_indices_

    ours, rows = quality(mr.Coreset(**share, random_state=0))
    assert Y[rows].any(axis=0).all()
    assert ours > quality(mr.RandomSelection(keep=[*share.values()][0], random_state=0))[0] + 0.05


def test_bytes_go_to_the_features_that_tell():
    core = mr.Coreset(size=0.05, random_state=0).fit(*posts(1500))
    assert np.mean(core.feature_indices_ < 36) > 0.4 and len(core.sample_indices_) > 0.1 * 1500


def test_storage_changes_nothing_and_a_frame_stays_one():
    X, Y = posts(200)
    frame = pd.DataFrame(X.toarray(), index=range(500, 700)).add_prefix("w")
    first, second = mr.Coreset(random_state=0).fit(X, Y), mr.Coreset(random_state=0)
    small, _ = second.fit_resample(frame, Y)
    assert small.index.tolist() == (first.sample_indices_ + 500).tolist()
    assert small.columns.tolist() == [f"w{at}" for at in first.feature_indices_]
    assert second.transform(frame).columns.equals(small.columns)


def test_memory_does_not_grow_with_the_square_of_the_rows():
    X, Y = posts(12_000, words=200, labels=4)
    mr.Coreset(random_state=0).fit(X[:200], Y[:200])
    tracemalloc.start()
    mr.Coreset(random_state=0).fit(X, Y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(Y) ** 2 / 4


@pytest.mark.parametrize("given", [{"size": 0}, {"keep": 2}, {"size": 0.1, "keep": 0.1}])
def test_a_bad_size_is_refused(given):
    with pytest.raises(ValueError, match="size|keep"):
        mr.Coreset(**given).fit(*posts(30))


@pytest.mark.parametrize("method", adapted._METHODS)
@pytest.mark.parametrize("keep", [0.01, 0.3, 1])
def test_a_rival_keeps_its_share_even_of_equal_rows(method, keep):
    for X, Y in (posts(60), (np.ones((60, 2)), np.ones((60, 2)))):
        small, _ = mr.AdaptedCoreset(None, method, keep, 0).fit_resample(X, Y)
        assert small.shape[0] == max(1, int(60 * keep))


def greedy(rows, count, cost, first=()):
    kept = list(first)
    while len(kept) < count:
        kept.append(min({*range(rows)} - {*kept}, key=lambda row: cost([*kept, row])))
    return kept


def test_the_geometric_rivals_are_their_definitions():
    (X, Y), random = plain.problem(0, 50, kind="real"), np.random.RandomState(0)
    points, both = scaled(X)[0].toarray(), adapted._with_labels(X, Y).toarray()
    found = adapted.k_center(X, Y, 9, random)
    apart = cdist(points, points)
    assert found == greedy(50, 9, lambda rows: -apart[rows[-1], rows[:-1]].min(), found[:1])
    gap = lambda rows: np.linalg.norm(both[rows].mean(axis=0) - both.mean(axis=0))  # noqa: E731
    assert adapted.herding(X, Y, 9, random) == greedy(50, 9, gap)
    squares = cdist(both, both, "sqeuclidean")
    found = adapted.facility_location(X, Y, 9, random)
    assert found == greedy(50, 9, lambda rows: squares[rows].min(axis=0).sum())


def test_el2n_keeps_the_wrong_rows_that_ccs_drops():
    X = np.random.default_rng(0).normal(size=(200, 2))
    Y, wrong = X > 0, np.argsort(-abs(X).min(axis=1))[:5]
    Y[wrong] ^= True
    for method, count in (("el2n", 5), ("ccs", 0)):
        assert (
            np.isin(wrong, mr.AdaptedCoreset(None, method, 0.3, 0).reduce(X, Y).rows).sum() == count
        )


def test_a_stratified_sample_gives_each_label_its_share():
    X, Y = posts(1000)
    _, kept = mr.AdaptedCoreset(None, "stratified", 0.2, 0).fit_resample(X, Y)
    assert abs(kept.sum(axis=0) - 0.2 * Y.sum(axis=0)).max() <= 2


def test_swapped_labels_are_the_top_suspects():
    X, Y = posts(1200)
    swapped = np.flatnonzero(Y.sum(axis=1) > 1)[:30]
    Y[swapped] = Y[swapped, ::-1]
    found = mr.suspect_rows(X, pd.DataFrame(Y).add_prefix("tag"))
    assert sorted(found["row"]) == list(range(1200)) and found["doubt"].is_monotonic_decreasing
    assert found["row"][:30].isin(swapped).mean() > 0.6 and found["label"][0].startswith("tag")
