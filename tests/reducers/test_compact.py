import pickle

import numpy as np
import plain
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

import mlreduce as mr
from mlreduce.classifiers.thresholds import LEVELS, best_quality, fit_thresholds
from mlreduce.neighbours.index import Index
from mlreduce.neighbours.space import RESOLUTION, Space
from mlreduce.reducers.rows.elimination import _worth, nearest_kept
from mlreduce.validation import canonical

pytestmark = pytest.mark.filterwarnings("ignore:k=")
seeds = st.integers(0, 10**6)


def plain_weights(apart, candidates, k):
    """Each row's weight in one vote."""
    nearest = candidates[np.argsort(apart[candidates], kind="stable")[: k + 1]]
    first, last = apart[nearest[[0, -1]]]
    weights = np.zeros(len(apart))
    weights[nearest[:k]] = 0.05 + (last - apart[nearest[:k]]) / max(last - first, 1 / RESOLUTION)
    return weights


@given(seed=seeds, k=st.sampled_from([1, 5, 40]))
def test_confidences_equal_a_plain_weighted_vote(seed, k):
    X, Y = plain.problem(seed, kind="real")
    model = mr.CompactMLkNN(0.5, metric="euclidean", k=k, random_state=0).fit(X, Y)
    weights = np.array([plain_weights(d, model.sample_indices_, k) for d in plain.distances(X, X)])
    shares = weights @ Y / weights.sum(axis=1, keepdims=True)
    expected = shares / np.maximum(shares.max(axis=1, keepdims=True), 1e-9) ** 0.25
    np.testing.assert_allclose(model.predict_proba(X), expected, atol=1e-4)


@settings(max_examples=10)
@given(seed=seeds)
def test_a_rows_worth_is_the_error_that_its_votes_prevent(seed):
    X, Y = plain.problem(seed, 40, kind="real")
    random = np.random.default_rng(seed)
    kept, importance = random.random(40) < 0.7, random.random(4)
    D, rows = plain.distances(X, X), np.flatnonzero(kept)
    weights = np.array([plain_weights(D[i], rows[rows != i], 5) for i in range(40)])

    def error(weights):
        return (
            importance * (Y - weights @ Y / (2 + weights.sum(axis=1, keepdims=True))) ** 2
        ).sum()

    expected = [error(weights * (np.arange(40) != row)) - error(weights) for row in range(40)]
    stored, labels = canonical(X), sparse.csr_array(Y)
    lists = nearest_kept(
        Index(Space(stored, "euclidean"), stored), stored, np.ones(40, dtype=bool), 39
    )
    worth = _worth(*lists, kept, labels.indptr, labels.indices, importance, 5)
    np.testing.assert_allclose(worth, expected, atol=1e-4)


@given(seed=seeds)
def test_the_common_threshold_is_the_best_level(seed):
    Y = plain.problem(seed)[1]
    confidence = (0.3 * Y + 0.7 * np.random.default_rng(seed).random(Y.shape)).round(2)
    qualities = [sum(mr.metrics.f1_scores(Y, confidence > level).values()) for level in LEVELS]
    assert best_quality(confidence, Y) == pytest.approx(max(qualities))


def test_a_label_leaves_the_common_threshold_only_on_good_evidence():
    Y = np.random.default_rng(0).random((2000, 6)) < 0.3
    Y[:, 5] = False
    confidence = np.where(Y, 0.7, 0.45)
    confidence[:, 0] /= 2
    thresholds = fit_thresholds(confidence, Y)
    np.testing.assert_array_equal(confidence > thresholds, Y)
    assert thresholds[5] == thresholds[1] > thresholds[0]


def test_it_stores_a_quarter_and_beats_a_random_quarter_when_some_rows_mislead():
    random = np.random.default_rng(0)
    X = random.random((3000, 8))
    Y = X[:, :4] > 0.7
    noisy = np.where(random.random((1000, 1)) < 0.4, random.permutation(Y[:1000]), Y[:1000])

    def quality(rows):
        model = mr.CompactMLkNN(rows=rows, random_state=0).fit(X[:1000], noisy)
        assert model.row_reduction_ == 0.75
        return mr.metrics.micro_f1(Y[1000:], model.predict(X[1000:]))

    assert quality("useful") > quality("random") + 0.05
    sizes = [len(pickle.dumps(mr.CompactMLkNN(keep).fit(X, Y))) for keep in (0.25, 1)]
    assert sizes[0] < sizes[1] / 3


def test_the_distance_follows_the_data():
    random = np.random.default_rng(0)
    angle, length = random.uniform(0, 1.5, 300), np.exp(random.uniform(0, 6, 300))
    X = np.column_stack([np.cos(angle), np.sin(angle)]) * length[:, None]
    assert mr.CompactMLkNN().fit(X, np.sin(9 * angle) > 0).metric_ == "cosine"
    assert mr.MLkNN(metric="auto").fit(X, length > 50).metric_ == "euclidean"
