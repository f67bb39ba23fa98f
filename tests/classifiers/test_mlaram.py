import pickle
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from skmultilearn.adapt import MLARAM as LibraryMLARAM

import mlreduce as mr
from mlreduce.classifiers.mlaram import MLARAM

pytestmark = pytest.mark.filterwarnings("ignore:numpy.core:DeprecationWarning")


def plain_mlaram(X, Y, queries, vigilance, threshold):
    """The published algorithm on complement-coded dense rows: confidences, and the prototypes."""
    low, high = (0, 1) if X.min() >= 0 and X.max() <= 1 else (X.min(), X.max())

    def coded(rows):
        rows = (rows.clip(low, high) - low) / (high - low or 1)
        return np.hstack([rows, 1 - rows])

    weights, labels, members = [], [], []
    for row, y in zip(coded(X), Y, strict=True):
        matches = [np.minimum(row, w).sum() for w in weights]
        candidates = [
            (match / weights[j].sum(), j)
            for j, match in enumerate(matches)
            if (labels[j] == y).all() and match / row.sum() > vigilance
        ]
        if candidates:
            _, j = max(candidates)
            weights[j] = np.minimum(row, weights[j])
            members[j] += 1
        else:
            weights, labels, members = [*weights, row], [*labels, y], [*members, 1]
    confidences = []
    for row in coded(queries):
        A = np.minimum(row, weights).sum(axis=1) / (np.sum(weights, axis=1) + 1e-13)
        A = A if A.any() else A + 1
        votes = A * members * ((A.max() - A) / A.max() <= threshold * np.ptp(A))
        confidences.append(votes @ np.array(labels) / votes.sum())
    return np.array(confidences), len(weights)


@settings(max_examples=150)
@given(
    seed=st.integers(0, 10**6),
    rows=st.sampled_from([1, 4, 40]),
    features=st.sampled_from([1, 3, 12]),
    span=st.sampled_from([(0, 1), (0, 4), (-2, 2), (3, 5), (-5, -1)]),
    steps=st.sampled_from([1, 4, 2**20]),
    density=st.sampled_from([0.2, 0.7, 1]),
    vigilance=st.sampled_from([0, 0.5, 0.75, 0.9, 1]),
    threshold=st.sampled_from([0.02, 0.47]),
)
def test_boxes_agree_with_complement_coding(
    seed, rows, features, span, steps, density, vigilance, threshold
):
    # Values and ranges are binary fractions, so that both versions see the same exact ties.
    rng = np.random.default_rng(seed)
    low, high = span
    X = low + (high - low) * rng.integers(0, steps + 1, (rows + 10, features)) / steps
    if low <= 0 <= high:
        X *= rng.random(X.shape) < density
    X[0, 0], X[rows - 1, -1] = low, high
    X, queries = X[:rows], np.vstack([X[rows:], 2 * X[rows:], 0 * X[:1]])
    Y = rng.random((rows, 3)) < 0.3
    model = MLARAM(vigilance, threshold).fit(sparse.csr_array(X), Y)
    confidences, prototypes = plain_mlaram(X, Y, queries, vigilance, threshold)
    assert model.n_prototypes_ == prototypes
    assert model.predict_proba(queries) == pytest.approx(confidences, abs=1e-9)


def assert_agrees_with_the_library(X, Y, queries):
    # The library adds to the label rows that it is given, and needs them as floats to predict.
    theirs = LibraryMLARAM().fit(X, Y.astype(float))
    ours = MLARAM().fit(X, Y)
    assert ours.n_prototypes_ == len(theirs.neurons) < len(X)
    mine, scores = ours.predict_proba(queries), theirs.predict_proba(queries)
    assert mine / mine.max(axis=1)[:, None] == pytest.approx(scores / scores.max(axis=1)[:, None])
    # Where the two largest gaps are tied, rounding errors decide in the library.
    gaps = np.sort(np.diff(np.sort(scores)))
    clear = gaps[:, -1] - gaps[:, -2] > 1e-9
    assert clear.mean() > 0.8
    assert np.array_equal(ours.predict(queries)[clear], theirs.predict(queries)[clear])


def test_agrees_with_scikit_multilearn():
    X = np.random.default_rng(0).random((300, 4))
    Y = np.column_stack([X[:, 0] > 0.5, X[:, 0] <= 0.5, X[:, 1] > 0.7, X[:, 2] > X[:, 3]])
    assert_agrees_with_the_library(X[:200], Y[:200], X[200:])


@pytest.mark.parametrize("name", ["emotions", "medical"])
def test_agrees_with_scikit_multilearn_on_real_data(mirror, name):
    data = mr.load(next((mirror / name).glob("*.arff")))
    X = sparse.csr_array(data.X).toarray()
    # The library would scale the queries by their own range.
    X = (X - X.min(axis=0)) / np.maximum(np.ptp(X, axis=0), 1e-9)
    assert_agrees_with_the_library(X[:400], data.Y[:400], X[400:500])


@pytest.mark.parametrize(
    "labelsets",
    [[[0], [1]], [[0, 0, 1], [1, 0, 1]], [[0, 0], [1, 0]], [[1, 1], [0, 1]], [[0, 0], [0, 0]]],
    ids=["one label", "constant labels", "unlabelled rows", "all labels", "no positives"],
)
def test_degenerate_labels_are_predicted_as_they_are(labelsets):
    model = MLARAM().fit(np.arange(6)[:, None], np.repeat(labelsets, 3, axis=0))
    assert model.predict([[0], [5]]).tolist() == labelsets


def test_the_first_of_tied_gaps_decides():
    model = MLARAM().fit(np.zeros((3, 1)), np.tril(np.ones((3, 4))))
    assert model.predict_proba([[0]])[0] == pytest.approx([1, 2 / 3, 1 / 3, 0])
    assert model.predict([[0]]).tolist() == [[1, 0, 0, 0]]


def test_a_refit_forgets_and_queries_are_independent():
    rng = np.random.default_rng(0)
    X, Y = 5 * rng.normal(size=(50, 3)), rng.integers(0, 2, (50, 3))
    labels = Y.copy()
    expected = MLARAM().fit(X, Y).predict_proba(2 * X)
    model = pickle.loads(pickle.dumps(MLARAM().fit(-X, 1 - Y).fit(X, Y)))
    assert np.array_equal(np.vstack([model.predict_proba([row]) for row in 2 * X]), expected)
    assert np.array_equal(Y, labels)


def test_sparse_data_with_negative_values_stays_sparse():
    rng = np.random.default_rng(0)
    X = sparse.random_array((2000, 50_000), density=2e-4, rng=rng, format="csr")
    X.data -= 0.5
    Y = rng.random((2000, 200)) < 0.05
    MLARAM().fit(X[:2], Y[:2]).predict(X[:2])  # Compiling takes memory too.
    tracemalloc.start()
    predictions = MLARAM().fit(X, Y).predict(X[:100])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert np.array_equal(predictions, Y[:100])
    assert peak < 20e6


@pytest.mark.parametrize(("name", "value"), [("vigilance", 1.5), ("threshold", -1)])
def test_a_bad_argument_is_named(name, value):
    with pytest.raises(ValueError, match=f"^{name} must"):
        MLARAM(**{name: value}).fit([[0]], [[1]])
