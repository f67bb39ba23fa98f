"""Every way to search against all distances, written out."""

import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

import mlreduce as mr
from mlreduce.neighbours.dense import DenseSearch
from mlreduce.neighbours.index import Index
from mlreduce.neighbours.inverted import InvertedSearch
from mlreduce.neighbours.space import DISTANCES, RESOLUTION, Space
from mlreduce.validation import canonical


def generated(kind, random, rows):
    shape = (rows, int(random.integers(1, 12)))
    if kind == "sparse":
        X = random.integers(1, 4, (rows, 20)) * (random.random((rows, 20)) < 0.1)
        X[:, 0] = random.integers(0, 5, rows)
        return X * 1.0
    if kind == "coarse":
        return random.integers(-1, 2, shape) * 1.0
    if kind == "tight":  # Two clusters that single precision cannot resolve.
        return random.normal(size=shape) / 1000 + random.integers(1, 3, (rows, 1)) * [
            random.normal(size=shape[1]) + 5
        ]
    return random.normal(size=shape).astype(np.float32)


def plain_distances(X, queries, metric, zoom):
    X, queries = X.astype(float), queries.astype(float)
    if metric == "unscaled":
        widest = np.ptp(X, axis=0).max()
        unit = 2 ** np.floor(np.log2(widest)) / zoom if widest else np.inf
        return np.array([(((X - query) / unit) ** 2).sum(axis=1) for query in queries])
    if metric == "euclidean":
        spread = np.where(np.ptp(X, axis=0) > 0, np.ptp(X, axis=0), np.inf) / zoom
        return np.array([(((X - query) / spread) ** 2).sum(axis=1) for query in queries])
    if metric == "tfidf":
        idf = (1 + np.log((1 + len(X)) / (1 + (X != 0).sum(axis=0)))).astype(np.float32)
        X, queries = (np.sign(each) * np.log1p(abs(each)) * idf for each in (X, queries))
    X, queries = (
        each / np.linalg.norm(each, axis=1)[:, None].clip(1e-300) for each in (X, queries)
    )
    return 2 - 2 * queries @ X.T


def all_distances(index, X, own):
    return np.vstack([apart.copy() for _, apart in index.distances(X, own)])


@settings(max_examples=60)
@given(
    seed=st.integers(0, 10**6),
    kind=st.sampled_from(["real", "coarse", "tight", "sparse"]),
    rows=st.sampled_from([1, 7, 64, 130, 600]),
    metric=st.sampled_from(DISTANCES),
    k=st.sampled_from([1, 10, 75, 250]),
    queries=st.sampled_from(["stored", "shuffled", "new"]),
    n_jobs=st.sampled_from([1, 1, 3]),
)
def test_lists_are_the_start_of_all_sorted_distances(seed, kind, rows, metric, k, queries, n_jobs):
    random = np.random.default_rng(seed)
    X, new = np.split(generated(kind, random, rows + 40), [rows])
    own = {"stored": np.arange(rows), "shuffled": random.permutation(rows), "new": None}[queries]
    asked = new if own is None else X[own]
    space = Space(X, metric)
    index = Index(space, X)
    expected = plain_distances(X, asked, metric, space.zoom) * RESOLUTION
    if own is not None:
        expected[np.arange(rows), own] = np.inf
    distances = all_distances(index, asked, own)
    small = expected < 2.0**51
    np.testing.assert_allclose(distances[small], expected[small], rtol=1e-12, atol=0.51)
    assert np.array_equal(distances == np.inf, expected == np.inf)

    order = np.argsort(distances, axis=1, kind="stable")[:, :k]
    nearest = np.take_along_axis(distances, order, axis=1)
    found, apart = index.nearest(asked, k, own, n_jobs)
    np.testing.assert_array_equal(found[:, :rows], np.where(nearest < np.inf, order, -1))
    np.testing.assert_array_equal(apart[:, :rows][nearest < 2**51], nearest[nearest < 2**51])
    assert (found[:, rows:] == -1).all()


@pytest.mark.parametrize("metric", DISTANCES)
@pytest.mark.parametrize(("kind", "search"), [("real", DenseSearch), ("sparse", InvertedSearch)])
def test_storage_and_batches_change_no_distance(kind, search, metric):
    X = generated(kind, np.random.default_rng(1), 700).astype(np.float32)
    answers = []
    for stored in (X, np.asfortranarray(X, dtype=float), canonical(X)):
        index = pickle.loads(pickle.dumps(Index(Space(stored, metric), stored)))
        assert type(index.search) is search
        answers.append(np.hstack(index.nearest(stored, 5)))
        np.testing.assert_array_equal(np.hstack(index.nearest(X[[3]], 5)), answers[0][[3]])
    assert np.array_equal(answers[0], answers[1]) and np.array_equal(answers[0], answers[2])


def test_a_model_of_single_precision_rows_is_about_their_size_and_owns_them():
    X = np.random.default_rng(0).normal(size=(1000, 96)).astype(np.float32)
    Y, queries = X[:, :3] > 0, X[:50].copy()
    model = mr.MLkNN().fit(X, Y)
    expected = model.predict_proba(queries)
    X[:] = 0
    saved = pickle.dumps(model)
    assert len(saved) < 1.1 * X.nbytes
    np.testing.assert_array_equal(pickle.loads(saved).predict_proba(queries), expected)


def with_outliers(outlier, count, shift=0.0, filled=1.0):
    random = np.random.default_rng(0)
    X = random.random((300, 24)) * (random.random((300, 24)) < filled)
    X[:, 0] = random.random(300) + shift
    Y = X[:, :3] > np.quantile(X[:, :3], 0.88, axis=0)
    X[:count] = outlier
    return X, Y


@pytest.mark.parametrize("filled", [1.0, 0.12])
@pytest.mark.parametrize(
    ("outlier", "count", "shift"),
    [(99999, 1, 0), (-99999, 1, 50), (99999, 20, 0), (1e30, 1, 0), (1.7e308, 1, 0)],
)
def test_outliers_leave_the_other_rows_their_neighbours(outlier, count, shift, filled):
    X, Y = with_outliers(outlier, count, shift, filled)
    weights = abs(outlier) / np.ptp(X, axis=0)
    squared = (((X[count:, None] - X[count:]) * weights) ** 2).sum(axis=2)
    distances, found = mr.MLkNN().fit(sparse.csr_array(X), Y).kneighbors(X[count:])
    np.testing.assert_array_equal(found - count, np.argsort(squared, axis=1)[:, :10])
    expected = np.sqrt(np.sort(squared, axis=1)[:, :10])
    np.testing.assert_allclose(distances * abs(outlier), expected, atol=1e-3)


@pytest.mark.parametrize(
    "model",
    [
        mr.MLkNN(local_k=True),
        mr.CompactMLkNN(0.5, metric="euclidean", random_state=0),
        mr.HDLSSm(),
        mr.PARIS(max_evaluations=200, random_state=0),
    ],
)
def test_no_neighbour_method_cares_how_far_an_outlier_is(model):
    def quality(outlier):
        X, _ = with_outliers(outlier, 1)
        X, Y = X[:, :4], X[:, :3] > 0.6
        return mr.metrics.macro_f1(Y[200:], model.fit(X[:200], Y[:200]).predict(X[200:]))

    assert quality(1e9) > quality(1) - 0.1 > 0.5


def test_relieff_ranks_alike_however_far_an_outlier_is():
    near, far = (
        mr.FeatureRanker("relieff", keep=3 / 24).fit(*with_outliers(outlier, 1)).get_support()
        for outlier in (1, 1e9)
    )
    assert np.flatnonzero(near).tolist() == np.flatnonzero(far).tolist() == [0, 1, 2]


def test_yeast_survives_one_wild_row(mirror):
    data = mr.load(next(path for path in (mirror / "yeast").iterdir() if path.suffix != ".xml"))
    X, Y = data.X.copy(), data.Y
    X[0] = 99999
    assert mr.metrics.macro_f1(Y[1500:], mr.MLkNN().fit(X[:1500], Y[:1500]).predict(X[1500:])) > 0.3
