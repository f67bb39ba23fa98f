import numpy as np
import plain
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.utils.estimator_checks import check_estimator

import mlreduce as mr
from mlreduce.classifiers.trees.pruning import estimated_errors


@settings(max_examples=120)
@given(
    seed=st.integers(0, 10**6),
    rows=st.sampled_from([3, 6, 20, 70, 160]),
    labels=st.sampled_from([1, 1, 2, 5]),
    kind=st.sampled_from(["mixed", "binary", "real"]),
)
def test_equals_the_plain_tree(seed, rows, labels, kind):
    X, Y = plain.problem(seed, rows + 40, 9 if kind == "binary" else 4, labels, kind)
    assert_plain_tree(X, Y[:rows])


@settings(max_examples=40)
@given(
    seed=st.integers(0, 10**6),
    labels=st.sampled_from([1, 3]),
    share=st.sampled_from([0.07, 0.4]),
    signed=st.booleans(),
)
def test_equals_the_plain_tree_on_word_counts(seed, labels, share, signed):
    """Rare words are set aside unscanned, and the trees are chains that get raised."""
    random = np.random.default_rng(seed)
    X = random.poisson(2 / np.arange(1, 41), (160, 40)) * random.choice(
        [1, -1 if signed else 1], 40
    )
    X = X + (X != 0) * random.random(X.shape) * (np.arange(40) % 3 == 0)
    leaning = (X != 0) @ random.normal(size=(40, labels)) + random.normal(size=(160, labels))
    assert_plain_tree(X, (leaning > np.quantile(leaning, 1 - share, axis=0))[:120])


def assert_plain_tree(X, Y):
    rows, y = len(Y), np.unique(Y, axis=0, return_inverse=True)[1].ravel()
    expected = plain.C45(X[:rows], y)
    tree = mr.C45().fit(sparse.csr_array(X[:rows]), y)
    assert tree.get_n_leaves() == len(expected.leaves(expected.tree, expected.everything))
    np.testing.assert_allclose(tree.predict_proba(X), expected.predict_proba(X))
    np.testing.assert_array_equal(tree.predict(X), expected.predict_proba(X).argmax(axis=1))


def test_features_that_share_a_sketch_bit_stay_apart():
    X, Y = plain.problem(1, 120, 4, 1)
    wide = sparse.lil_array((120, 8000))
    wide[:, [5, 2053, 4101, 6149]] = X
    np.testing.assert_array_equal(
        mr.C45().fit(wide, Y[:, 0]).predict_proba(wide), mr.C45().fit(X, Y[:, 0]).predict_proba(X)
    )


@pytest.mark.parametrize("rows, errors, limit", [(6, 0, 1.2378), (16, 1, 2.4757), (14, 5, 6.7611)])
def test_estimated_errors(rows, errors, limit):
    assert estimated_errors(rows, errors, 0.25, 0.67449) == pytest.approx(limit, abs=1e-4)


def test_gives_the_trees_of_j48_on_emotions(mirror):
    data = mr.load(mirror / "emotions" / "emotions.arff")
    found = []
    for y in [*data.Y.T, np.unique(data.Y, axis=0, return_inverse=True)[1].ravel()]:
        tree = mr.C45().fit(data.X, y)
        found.append((tree.get_n_leaves(), (tree.predict(data.X) != y).sum()))
    assert found == [(46, 11), (56, 8), (31, 43), (25, 5), (37, 28), (38, 10), (154, 84)]


def test_is_a_scikit_learn_classifier():
    results = check_estimator(mr.C45(), on_skip=None, on_fail=None)
    assert [result["check_name"] for result in results if result["status"] == "failed"] == []


@pytest.mark.parametrize("rows, leaves", [(500, 1), (700, 2)])
def test_a_large_node_may_be_cut_at_25_rows_whatever_min_leaf(rows, leaves):
    y = np.arange(rows) < 27
    assert mr.C45(min_leaf=30).fit(2.5 * y[:, None], y).get_n_leaves() == leaves
