"""The linear and the distilled model on columns of several kinds, and on empty texts."""

import pickle
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.svm import LinearSVC

import mlreduce as mr
from mlreduce.classifiers.scaling import Scaling
from mlreduce.validation import as_dense, canonical

ROWS, TRAINED = 2000, 1000


@pytest.fixture(params=[mr.LinearClassifier, mr.DistilledClassifier])
def model(request):
    return request.param(random_state=0)


def accuracy(model, X, Y):
    """That of the worst label."""
    predicted = model.fit(X[:TRAINED], Y[:TRAINED]).predict(X[TRAINED:])
    return (predicted == Y[TRAINED:]).mean(axis=0).min()


def people(countries):
    random = np.random.default_rng(0)
    age, income = random.integers(18, 80, ROWS), random.normal(50_000, 15_000, ROWS)
    country = np.eye(countries)[random.integers(countries, size=ROWS)]
    return np.column_stack([age, income, country]), np.column_stack([age > 50, income > 55_000])


def word_counts(rows, words):
    shares = 1 / np.arange(1, words + 1)
    return np.random.default_rng(1).multinomial(14, shares / shares.sum(), rows)


@pytest.mark.parametrize("countries", [1, 10, 300])
def test_categories_do_not_turn_a_table_into_text(model, countries):
    assert accuracy(model, *people(countries)) > 0.975


@pytest.mark.parametrize("slip", [999_999, -1e30])
def test_a_slip_in_each_column_costs_next_to_nothing(model, slip):
    X, Y = people(10)
    clean = accuracy(model, X, Y)
    X[((slip > 0) != Y).argmax(axis=0), [0, 1]] = slip
    assert accuracy(model, X, Y) > clean - 0.015


def test_a_label_may_be_that_a_value_is_huge(model):
    X, Y = people(10)
    Y[:, 1] = np.arange(ROWS) % 100 == 0
    X[Y[:, 1], 1] = 999_999
    assert model.fit(X[:TRAINED], Y[:TRAINED]).predict(X)[:, 1].tolist() == Y[:, 1].tolist()


def test_a_year_and_a_rare_amount_count_beside_words(model):
    random, words = np.random.default_rng(0), word_counts(ROWS, 2000)
    year = random.integers(1990, 2025, ROWS)
    refund = (random.random(ROWS) < 0.2) * random.exponential(500, ROWS)
    X = sparse.csr_array(np.column_stack([year, refund, words]))
    assert accuracy(model, X, np.column_stack([year > 2010, refund > 400, words[:, 10] > 0])) > 0.96


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.integers(0, 999), st.sampled_from([3, 40, 200]), st.sampled_from([1e-6, 3, 1e9]))
def test_neither_storage_nor_a_measurements_unit_changes_the_points(seed, words, unit):
    random = np.random.default_rng(seed)
    X = np.column_stack([random.normal(5, 1, 50), random.poisson(0.1, (50, words))])
    other = canonical(X * np.append(unit, np.ones(words)))
    points = as_dense(Scaling.fitted(X).points(X))
    np.testing.assert_allclose(as_dense(Scaling.fitted(other).points(other)), points, atol=1e-9)
    assert 0.5 < (points**2).sum(axis=1).mean() < 2.1


def test_an_empty_text_gets_none_of_three_clear_tags(model):
    Y = np.repeat(np.eye(3), 10, axis=0)
    assert not model.fit(np.repeat(Y, 2, axis=1), Y).predict(np.zeros((1, 6))).any()


def test_an_empty_text_gets_at_most_one_of_many_likely_tags(model):
    X, Y = word_counts(100, 300), np.random.default_rng(0).random((100, 4)) < 0.7
    queries = np.vstack([np.zeros(300), X[0]])
    assert (model.fit(X, Y).predict_proba(queries)[0] > model.thresholds_).sum() > 1
    assert model.predict(queries).sum(axis=1).tolist() == [1, model.predict(X[:1]).sum()]


def test_empty_rows_keep_the_labels_that_training_shows_them_to_have(model):
    X = np.eye(6)[np.arange(120) % 6, :5]
    assert model.fit(X, X[:, :2] == 0).predict(np.zeros((1, 5))).tolist() == [[1, 1]]


def test_a_weak_penalty_converges():
    random = np.random.default_rng(0)
    X = random.normal(size=(300, 8))
    Y = X[:, :3] + random.normal(size=(300, 3)) > 0.5
    ours = mr.LinearClassifier(C=100, random_state=0).fit(X, Y)
    points = ours.scaling_.points(X)
    exact = [LinearSVC(C=100, dual=False, tol=1e-10).fit(points, y).coef_[0] for y in Y.T]
    np.testing.assert_allclose(ours.coef_.T, exact, atol=0.01)


def test_unused_words_and_labels_cost_no_memory(model):
    rows = np.arange(60)
    X = sparse.csr_array((np.ones(60), (rows, 9000 * (rows % 20))), shape=(60, 200_000))
    Y = rows[:, None] % 20 == np.arange(1500)
    model.fit(X, Y)  # Compiling takes memory too.
    tracemalloc.start()
    predicted = model.fit(X, Y).predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50e6
    assert len(pickle.dumps(model)) < 5e6
    np.testing.assert_array_equal(predicted, Y)
