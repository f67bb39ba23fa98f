"""The distilled classifier, as a user meets it."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from threadpoolctl import threadpool_limits

import mlreduce as mr
from mlreduce.catalogue import reducer
from mlreduce.sizes import training_bytes


def texts(rows=500, words=400, labels=5, seed=0):
    """Word j makes label j, among words that mean nothing."""
    random = np.random.default_rng(seed)
    X = random.poisson(0.03, (rows, words)).astype(float)
    X[:, :labels] = random.random((rows, labels)) < 0.2
    return X, X[:, :labels] > 0


def rings(rows=400, seed=0):
    """No line separates these labels."""
    X = np.random.default_rng(seed).normal(size=(rows, 2))
    return X, np.column_stack([np.hypot(*X.T) < 1, X[:, 0] * X[:, 1] > 0])


def fitted(X, Y, **settings):
    return mr.DistilledClassifier(random_state=0, **settings).fit(X, Y)


def largest_pickle(model):
    return max(len(pickle.dumps(model, protocol)) for protocol in (None, 4, 5))


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    shape=st.tuples(st.integers(1, 90), st.integers(1, 300), st.integers(1, 60)),
    filled=st.sampled_from([0, 0.05, 1]),
    scale=st.sampled_from([1e-200, 1, 1e200]),
    spare=st.integers(0, 2500),
    parts=st.sampled_from(["both", "weights", "rows"]),
)
def test_any_data_fits_any_possible_size(shape, filled, scale, spare, parts):
    (rows, features, labels), random = shape, np.random.default_rng(spare)
    X = random.normal(size=(rows, features)) * (random.random((rows, features)) < filled) * scale
    Y = random.random((rows, labels)) < random.random(labels)
    limit = 705 + 4 * labels + spare
    model = fitted(X, Y, max_bytes=limit, parts=parts)
    confidence, predicted = model.predict_proba(X), model.predict(X)
    loaded = pickle.loads(pickle.dumps(model))
    assert max(largest_pickle(model), largest_pickle(loaded)) <= limit
    assert ((confidence > 0) & (confidence < 1)).all()
    filled = X.any(axis=1)
    np.testing.assert_array_equal(predicted[filled], (confidence > model.thresholds_)[filled])
    np.testing.assert_array_equal(loaded.predict_proba(X), confidence)
    assert loaded.predict(X).dtype == predicted.dtype


@pytest.mark.parametrize("size", [0.001, 0.03])
def test_size_is_a_share_of_the_training_set_and_is_used(size):
    random = np.random.default_rng(0)
    X, Y = random.normal(size=(500, 300)), random.random((500, 30)) < 0.3
    limit = max(8000, size * training_bytes(X, Y))
    assert 0.85 * limit < largest_pickle(fitted(X, Y, size=size, parts="rows")) <= limit


def test_an_impossible_size_is_refused_with_the_least_that_works():
    X, Y = texts(60, 30)
    model = mr.DistilledClassifier(max_bytes=300, random_state=np.random.RandomState(0))
    with pytest.raises(ValueError, match=r"cannot be as small as 300 bytes") as refusal:
        model.fit(X, Y)
    least = int(str(refusal.value).split("need ")[1].split(".")[0].replace(",", ""))
    assert largest_pickle(model.set_params(max_bytes=least).fit(X, Y)) <= least


@pytest.mark.parametrize(
    "bad", [{"size": 0}, {"size": 10}, {"max_bytes": 0}, {"max_bytes": 9e3}, {"parts": "all"}]
)
def test_bad_settings_are_named(bad):
    with pytest.raises(ValueError, match=f"{next(iter(bad))} must be"):
        fitted(*rings(20), **bad)


@pytest.mark.parametrize(("words", "has_names"), [(40, True), (900, False)])
def test_names_count_and_columns_are_checked_even_if_they_do_not_fit(words, has_names):
    X, Y = texts(150, words)
    random = np.random.default_rng(0)
    frame = pd.DataFrame(X, columns=[random.bytes(6).hex() for _ in range(words)])
    model = fitted(frame, pd.DataFrame(Y, columns=list("abcde")), max_bytes=3000)
    tags = model.predict_tags(frame)
    assert largest_pickle(model) <= 3000
    loaded = pickle.loads(pickle.dumps(model))
    assert loaded.predict_tags(frame) == tags
    assert loaded.explain("c").weights.index[0] == (frame.columns[2] if has_names else 2)
    with pytest.raises(ValueError, match="feature names"):
        loaded.predict(frame.iloc[:, ::-1])


@pytest.mark.parametrize("parts", ["both", "rows"])
@pytest.mark.parametrize(("rows", "has_year"), [(300, False), (300, True), (24, False), (24, True)])
def test_nothing_of_a_single_text_is_kept(rows, has_year, parts):
    topics = np.eye(3)[np.arange(rows) % 3]
    shared = np.column_stack([topics, topics, *[2000 + np.arange(rows)] * has_year])
    X, common = np.hstack([shared, np.eye(rows)]), shared.shape[1]

    def saved(secret):
        names = [f"word {n}" if n < common else f"{secret}{n}" for n in range(X.shape[1])]
        frame = pd.DataFrame(X, columns=names)
        model = pickle.loads(pickle.dumps(fitted(frame, topics, parts=parts)))
        assert not len(model.kept_rows_)
        assert model.kept_features_.max() < common
        assert model.explain(0).weights.index[0] in ("word 0", "word 3")
        np.testing.assert_array_equal(model.predict(frame), topics)
        return pickle.dumps(model)

    assert saved("id") == saved("password")


def test_a_tables_names_are_scikit_learns():
    X, Y = rings(60)
    loaded = pickle.loads(pickle.dumps(fitted(pd.DataFrame(X, columns=["x", "y"]), Y)))
    assert loaded.feature_names_in_.tolist() == ["x", "y"]


def test_a_tiny_model_keeps_the_words_that_matter():
    model, (X, Y) = fitted(*texts(), max_bytes=1200), texts(seed=1)
    assert mr.metrics.micro_f1(Y, model.predict(X)) > 0.95
    assert set(range(5)) <= set(model.kept_features_)
    assert len(model.kept_features_) < 200
    words = [f"word {number}" for number in range(400)]
    for label in range(5):
        assert model.explain(label, feature_names=words).weights.index[0] == words[label]
    with pytest.raises(ValueError, match="from 0 to 4"):
        model.explain(5)
    with pytest.raises(ValueError, match="400 names"):
        model.explain(0, words[1:])


def test_rows_are_bought_where_weights_cannot_do():
    (X, Y), (new_X, new_Y) = rings(), rings(seed=1)
    both, weights = fitted(X, Y, max_bytes=1050), fitted(X, Y, parts="weights")
    assert (both.predict(new_X) == new_Y).mean() > 0.88
    assert (weights.predict(new_X) == new_Y).mean() < 0.7
    assert (len(weights.kept_rows_), weights.row_share_, weights.row_reduction_) == (0, 0, 1)
    assert both.row_reduction_ == 1 - len(both.kept_rows_) / 400
    rows = both.explain(0).rows
    assert set(rows.index) <= set(both.kept_rows_)
    assert Y[rows.index[0], 0]
    assert not Y[rows.index[-1], 0]


def test_confidences_are_calibrated_on_new_rows():
    random = np.random.default_rng(0)
    X = random.normal(size=(3000, 4))
    chances = 1 / (1 + np.exp(-1.5 * X[:, :3] + [0, 1, 2]))
    model = fitted(X[:1000], (random.random(chances.shape) < chances)[:1000], parts="weights")
    assert abs(model.predict_proba(X[1000:]) - chances[1000:]).mean() < 0.05


def test_constant_labels_stay_constant():
    X, Y = rings(60)
    model = fitted(X, np.column_stack([Y, np.zeros(60), np.ones(60)]))
    assert (model.predict(10 * X)[:, 2:] == [0, 1]).all()


@pytest.mark.parametrize("data", [texts(200), rings(200)], ids=["texts", "measurements"])
def test_neither_storage_nor_threads_change_the_model(data):
    X, Y = data
    with threadpool_limits(1):
        expected = pickle.dumps(fitted(X, Y))
    with threadpool_limits(2):
        assert pickle.dumps(fitted(sparse.csc_array(X), Y)) == expected


def test_it_is_no_reducer_of_datasets():
    with pytest.raises(mr.InputError, match="leaves no smaller dataset"):
        reducer("distilled", 0.1)
