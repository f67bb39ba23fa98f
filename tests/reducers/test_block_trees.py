"""The trees that a search grows on bit sets, against the general C4.5 and the plain one."""

from unittest.mock import patch

import numpy as np
import plain
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mlreduce as mr
from mlreduce.classifiers.trees.block import growing
from mlreduce.kernels.bits import pack, unpack
from mlreduce.reducers.paris.tree_fitness import TreeFitness
from mlreduce.validation import canonical

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

KINDS = ["words", "rare words", "counts", "weights", "signed", "close", "dense", "mixed"]
# Shares of non-zeros that every block reaches, and that none does.
SORTED, COUNTED = 0, 2


def features(random, kind, rows):
    if kind == "mixed":
        parts = random.choice(KINDS[:-1], 3)
        X = np.hstack([features(random, part, rows) for part in parts])
        return X[:, random.permutation(X.shape[1])]
    if kind == "dense":
        return random.normal(size=(rows, random.choice([6, 16, 37]))).round(random.integers(1, 7))
    if kind == "rare words":
        return 1.0 * (random.random((rows, 600)) < 2.5 / max(rows, 400))
    width = random.choice([12, 50, 300])
    counts = random.poisson(3 / np.arange(1, width + 1) ** 0.7, (rows, width))
    if kind == "words":
        return 1.0 * (counts > 0)
    if kind == "weights":
        return counts * random.random(counts.shape)
    if kind == "signed":
        return 1.0 * counts * random.choice([1, -1], counts.shape)
    # Some neighbouring values are too close for a cut, and chains of them are not.
    return counts * (1 if kind == "counts" else 6e-6) * 1.0


def problem(seed, kind, rows):
    random = np.random.default_rng(seed)
    X = features(random, kind, rows)
    effects = random.normal(size=(X.shape[1], 4)) * (random.random((X.shape[1], 4)) < 0.4)
    leaning = X / np.maximum(abs(X).max(axis=0), 1e-9) @ effects
    leaning += random.normal(size=(rows, 4)) * leaning.std(axis=0) * random.choice([0.2, 1])
    Y = leaning.argsort(axis=0).argsort(axis=0) < rows * np.array([0.5, 0.08, 0.8, 0.3])
    return X, Y, random.random(Y.shape) < random.choice([0.1, 0.5, 1.0], 4)


def block_predictions(classifier, X, Y, S, share=growing.SORTED_SHARE):
    with patch.object(growing, "SORTED_SHARE", share):
        fitness = TreeFitness(classifier, canonical(X), Y, 0.5)
    # The second chromosome meets whatever the first has left in the counts and the lists.
    fitness.of(pack(~S))
    fitness.of(pack(S))
    return unpack(fitness.predicted, len(Y))


@settings(max_examples=200)
@given(
    seed=st.integers(0, 10**6),
    kind=st.sampled_from(KINDS),
    rows=st.sampled_from([2, 7, 12, 60, 60, 250, 250, 1024]),
    min_leaf=st.sampled_from([2, 2, 2, 3, 30]),
    confidence=st.sampled_from([0.25, 0.25, 0.02, 0.5]),
    chained=st.booleans(),
)
def test_equal_the_general_trees(seed, kind, rows, min_leaf, confidence, chained):
    X, Y, S = problem(seed, kind, rows)
    tree = mr.C45(min_leaf=min_leaf, confidence=confidence)
    classifier = mr.ClassifierChain(tree, [2, 0, 3, 1]) if chained else mr.BinaryRelevance(tree)
    expected = classifier.fit(X, Y, selection=S).predict(X)
    for share in (SORTED, COUNTED):
        np.testing.assert_array_equal(block_predictions(classifier, X, Y, S, share), expected)


@pytest.mark.parametrize("share", [SORTED, COUNTED])
@pytest.mark.parametrize("kind", ["words", "counts", "signed", "dense"])
def test_equal_the_plain_tree(kind, share):
    X, Y, _ = problem(1, kind, 90)
    X = X[:, :20]
    expected = [plain.C45(X, y).predict_proba(X).argmax(axis=1) for y in Y.T.astype(int)]
    found = block_predictions(mr.BinaryRelevance(), X, Y, np.ones_like(Y), share)
    np.testing.assert_array_equal(found.T, expected)


def test_a_full_block_of_distinct_values_is_cut_where_it_gains_most():
    # The greatest possible gain, and the highest cell: zero lies below all 1,024 values.
    X = np.random.default_rng(0).permutation(1024)[:, None] + 1.0
    Y = np.array([512, 25, 999]) < X
    found = block_predictions(mr.BinaryRelevance(), X, Y, np.ones_like(Y), SORTED)
    np.testing.assert_array_equal(found, Y)


def test_sparse_features_are_not_listed_for_every_row():
    random, Y = np.random.default_rng(0), np.arange(200)[:, None] < 50
    sparse, dense = random.poisson(0.1, (200, 40)) * 2.0, random.normal(size=(200, 40))
    growers = [
        TreeFitness(mr.BinaryRelevance(), canonical(X), Y, 0.5).grower for X in (sparse, dense)
    ]
    assert [grower.lists.n_features for grower in growers] == [0, 40]


def test_a_block_without_a_useful_feature_predicts_the_majority():
    Y = np.arange(30)[:, None] < np.array([10, 15, 20])
    found = block_predictions(mr.BinaryRelevance(), np.zeros((30, 2)), Y, np.ones_like(Y))
    assert (found == [False, False, True]).all()
