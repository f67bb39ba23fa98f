import numpy as np
import plain
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.metrics import pairwise_distances

import mlreduce as mr
from mlreduce.neighbours.index import Index
from mlreduce.neighbours.space import RESOLUTION, Space
from mlreduce.validation import canonical


@pytest.mark.filterwarnings("ignore:k=")
@given(
    seed=st.integers(0, 10**6),
    density=st.sampled_from([0, 0.05, 0.5, 1]),
    k=st.sampled_from([1, 4, 10, 70]),
    local_k=st.booleans(),
    counts=st.sampled_from(["all", "selected"]),
)
def test_equals_plain_mlknn(seed, density, k, local_k, counts):
    X, Y = plain.problem(seed, 70)
    S = np.random.default_rng(seed).random((50, 4)) < density
    options = {"k": k, "local_k": local_k, "counts": counts}
    model = mr.MLkNN(**options).fit(X[:50], Y[:50], selection=S)
    expected = plain.mlknn(X[:50], Y[:50], S, X, **options)
    np.testing.assert_allclose(model.predict_proba(X), expected, atol=1e-11)
    np.testing.assert_array_equal(model.predict(X), expected > 0.5)


def test_scores_are_posteriors():
    model = mr.MLkNN(k=2).fit([[0], [1], [2], [10], [11], [12]], [[1, 0]] * 3 + [[0, 1]] * 3)
    np.testing.assert_allclose(model.predict_proba([[0.4]]), [[0.8, 0.2]])


def test_has_mulans_hamming_loss_on_emotions(mirror):
    data = mr.load(mirror / "emotions" / "emotions.arff")
    predicted = mr.MLkNN().fit(data.X[:391], data.Y[:391]).predict(data.X[391:])
    assert round(mr.metrics.hamming_loss(data.Y[391:], predicted), 4) == 0.2087


def test_including_self_gives_the_librarys_predictions():
    from skmultilearn.adapt import MLkNN

    X, Y = np.random.default_rng(0).random((90, 3)), plain.problem(0, 90)[1].astype(int)
    X[0], X[1] = 0, 1
    np.testing.assert_array_equal(
        mr.MLkNN(include_self=True).fit(X[:61], Y[:61]).predict(X[61:]),
        MLkNN().fit(X[:61], Y[:61]).predict(X[61:]).toarray(),
    )


def test_a_feature_far_from_zero_loses_no_precision():
    X, Y = plain.problem(2)
    np.testing.assert_array_equal(
        mr.MLkNN().fit(X + 1.7e9, Y).predict_proba(X + 1.7e9), mr.MLkNN().fit(X, Y).predict_proba(X)
    )


@pytest.mark.parametrize("metric", ["cosine", "tfidf"])
def test_angles_over_many_chunks_equal_scikit_learns(metric):
    X = canonical(sparse.random_array((1300, 40), density=0.05, rng=0) * 5).toarray()
    X[::2, 0] = 1
    weighted = np.log1p(X) * (1 + np.log(1301 / (1 + (X > 0).sum(0)))) if metric == "tfidf" else X
    expected = 2 * pairwise_distances(weighted, metric="cosine")
    np.fill_diagonal(expected, np.inf)
    stored = canonical(X)
    found, apart = Index(Space(stored, metric), stored).nearest(stored, 5, np.arange(1300))
    np.testing.assert_allclose(apart / RESOLUTION, np.sort(expected)[:, :5], atol=1e-6)
    np.testing.assert_allclose(
        apart / RESOLUTION, np.take_along_axis(expected, found, 1), atol=1e-6
    )


def test_the_tuned_threshold_is_the_best_on_left_out_training_rows():
    X, Y = plain.problem(5, 150)
    left_out = plain.mlknn(X, Y, np.ones_like(Y))
    model = mr.TunedMLkNN().fit(X, Y)

    def quality(level):
        return sum(mr.metrics.f1_scores(Y, left_out > level).values())

    assert quality(model.threshold_) >= max(map(quality, (0.1, 0.2, 0.3, 0.4, 0.5, 0.6)))
    assert model.threshold_ != 0.5
    np.testing.assert_array_equal(model.predict(X), model.predict_proba(X) > model.threshold_)


@pytest.mark.parametrize("option", [{"k": 0}, {"s": 0}, {"counts": "some"}, {"metric": "l1"}])
def test_a_bad_setting_is_named(option):
    with pytest.raises(ValueError, match=f"^{next(iter(option))} must be"):
        mr.MLkNN(**option).fit(*plain.problem(0))
