import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_validate
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from mlreduce.ranking.ranker import FeatureRanker, top_features

every_ranker = pytest.mark.parametrize(
    "ranker",
    [FeatureRanker(m, t, 20) for m in ("acc2", "ig", "relieff", "chi2") for t in ("br", "lp")]
    + [FeatureRanker(m, percent=20) for m in ("ppt-mi", "scls")],
    ids=lambda ranker: f"{ranker.measure}-{ranker.transformation}",
)


@pytest.fixture
def data():
    """Ten features, of which 2 and 7 decide the labels."""
    X = np.random.default_rng(0).random((80, 10))
    X[:, 5:] = X[:, 5:] > 0.6
    return X, (X[:, [2, 7]] > 0.5).astype(int)


@every_ranker
def test_the_deciding_features_are_kept_by_name(ranker, data):
    X, Y = data
    frame = pd.DataFrame(X, columns=list("abcdefghij"))
    fitted = pickle.loads(pickle.dumps(clone(ranker).fit(frame, Y)))
    assert fitted.get_support(indices=True).tolist() == [2, 7]
    assert fitted.get_feature_names_out().tolist() == ["c", "h"]
    assert np.array_equal(fitted.transform(frame), X[:, [2, 7]])


@every_ranker
@pytest.mark.parametrize("storage", [sparse.csr_array, sparse.csc_matrix, sparse.lil_array])
def test_storage_changes_nothing(ranker, storage, data):
    X, Y = data
    stored = storage(X)
    fitted = clone(ranker).fit(stored, storage(Y))
    assert np.array_equal(fitted.scores_, clone(ranker).fit(X, Y).scores_)
    assert sparse.issparse(fitted.transform(stored))
    assert np.array_equal(stored.toarray(), X)


@every_ranker
def test_test_rows_cannot_influence_a_ranking(ranker, data):
    X, Y = data
    pipeline = make_pipeline(ranker, KNeighborsClassifier())
    split = [(np.arange(60), np.arange(60, 80))]

    def ranking(X, Y):
        result = cross_validate(pipeline, X, Y, cv=split, return_estimator=True)
        return result["estimator"][0][0].scores_

    def spoilt(rows):
        features, labels = X.copy(), Y.copy()
        features[rows], labels[rows] = 50 - 9 * X[rows], 1 - Y[rows]
        return features, labels

    assert np.array_equal(ranking(*spoilt(slice(60, 80))), ranking(X, Y))
    assert not np.array_equal(ranking(*spoilt(slice(40, 60))), ranking(X, Y))


def test_grid_search_finds_the_percentage_without_noise(data):
    pipeline = make_pipeline(FeatureRanker(), KNeighborsClassifier())
    search = GridSearchCV(pipeline, {"featureranker__percent": [10, 20, 100]}, cv=3).fit(*data)
    assert search.best_params_ == {"featureranker__percent": 20}


@every_ranker
@pytest.mark.parametrize(
    "Y", [np.zeros((4, 2)), np.ones((4, 1)), np.eye(4), [[0, 1], [0, 1], [0, 0], [0, 0]]]
)
def test_degenerate_labels_and_constant_features_have_scores(ranker, Y):
    X = np.array([[0, 1, 3.5, 0, 0.1], [0, 1, 3.5, 0, 0.2], [0, 1, 3.5, 1, 0.7], [0, 1, 3.5, 1, 1]])
    scores = clone(ranker).fit(X, Y).scores_
    assert np.isfinite(scores).all()
    assert not scores[:3].any()
    assert not clone(ranker).fit(0 * X, Y).scores_.any()


@every_ranker
def test_sparse_data_stays_sparse(ranker, data):
    rng = np.random.default_rng(0)
    # SCLS takes a step for each feature that varies, and tracing makes those slow.
    density = 2e-5 if ranker.measure == "scls" else 2e-4
    X = sparse.random_array((2000, 50_000), density=density, rng=rng)
    Y = rng.random((2000, 10)) < 0.4
    clone(ranker).fit(*data)  # Compiling takes memory too.
    tracemalloc.start()
    clone(ranker).fit(X, Y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    # Rows × features would take 100 MB even as bytes, and labelsets × features 300 MB.
    assert peak < 30e6


def test_the_random_control_depends_on_the_seed_alone(data):
    X, Y = data
    scores = FeatureRanker("random", random_state=1).fit(X, Y).scores_
    assert np.array_equal(scores, FeatureRanker("random", random_state=1).fit(-X, 0 * Y).scores_)
    assert not np.array_equal(scores, FeatureRanker("random", random_state=2).fit(X, Y).scores_)


@pytest.mark.parametrize(
    ("percent", "kept"),
    [(0.1, [3]), (40, [1, 3]), (49, [1, 3]), (50, [1, 2, 3]), (100, [0, 1, 2, 3, 4])],
)
def test_top_features_round_half_up_keep_one_and_prefer_low_indices(percent, kept):
    assert top_features([0, 2, 2, 5, 2], percent).tolist() == kept


@pytest.mark.parametrize("scores", [[], [[1, 2]], [1, np.nan]])
def test_top_features_need_a_vector_of_numbers(scores):
    with pytest.raises(ValueError, match="scores must"):
        top_features(scores, 50)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("measure", "chi"),
        ("measure", FeatureRanker),
        ("bins", 1),
        ("min_count", 0),
        ("transformation", "cc"),
        ("percent", 0),
        ("percent", 101),
        ("nominal", [True]),
        ("combination", "sum"),
        ("normalisation", "dm"),
        ("labelset_average", "min"),
        ("presence", 0.5),
        ("discretisation", "bins"),
        ("k", 0),
    ],
)
def test_a_bad_argument_is_named(name, value, data):
    with pytest.raises(ValueError, match=f"^{name} must"):
        FeatureRanker(**{name: value}).fit(*data)


def test_an_unfitted_ranker_says_so():
    with pytest.raises(NotFittedError):
        FeatureRanker().get_support()


def test_word_counts_are_ranked_where_mdl_accepts_no_cut():
    random = np.random.default_rng(0)
    labels = random.random((80, 7)) < 0.5
    counts = random.integers(1, 4, (80, 10)) * (random.random((80, 10)) < 0.05)
    counts[:, 9] = 2 * labels[:, :2].all(axis=1)
    assert not FeatureRanker("ig", "lp", discretisation="mdl").fit(counts, labels).scores_.any()
    assert FeatureRanker("ig", "lp", 10).fit(counts, labels).get_support(indices=True) == [9]
