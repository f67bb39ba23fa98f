import numpy as np
import plain
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.naive_bayes import GaussianNB

import mlreduce as mr
from mlreduce.kernels.bits import pack, unpack
from mlreduce.selection.evolution.blocks import block_fitness
from mlreduce.validation import canonical

seeds = st.integers(0, 10**6)
densities = st.sampled_from([0.0, 0.03, 0.3, 0.9, 1.0])


def expected_fitness(Y, predicted, S):
    return sum(mr.metrics.f1_scores(Y, predicted).values()) + 0.5 * (1 - S.mean())


def fitness_for(classifier, X, Y):
    return block_fitness(classifier, canonical(X), Y, 0.5)(np.arange(len(Y)))


@settings(max_examples=100)
@given(
    seed=seeds,
    rows=st.sampled_from([2, 9, 65, 280]),
    density=densities,
    whole_rows=st.booleans(),
    options=st.fixed_dictionaries(
        {
            "k": st.sampled_from([1, 3, 10, 40]),
            "s": st.sampled_from([1.0, 0.5]),
            "local_k": st.booleans(),
            "counts": st.sampled_from(["all", "selected"]),
        }
    ),
)
def test_knn_kernel_equals_plain_mlknn(seed, rows, density, whole_rows, options):
    X, Y = plain.problem(seed, rows, 4, 3)
    Y[:, 0] &= seed % 3 > 0
    random = np.random.default_rng(seed)
    fitness = fitness_for(mr.MLkNN(**options), X, Y)
    for share in (0.5, density):
        S = random.random((rows, 1 if whole_rows else 3)) < share
        value = fitness.of(pack(S))
    predicted = plain.mlknn(X, Y, np.broadcast_to(S, Y.shape), **options) > 0.5
    np.testing.assert_array_equal(unpack(fitness.predicted, rows), predicted)
    assert value == pytest.approx(expected_fitness(Y, predicted, S))


@pytest.mark.parametrize("density", [0.1, 0.8])
def test_knn_kernel_on_a_full_block(density):
    X, Y = plain.problem(0, 1024, 3, 2, "real")
    S = np.random.default_rng(0).random(Y.shape) < density
    predicted = plain.mlknn(X, Y, S) > 0.5
    value = fitness_for(mr.MLkNN(), X, Y).of(pack(S))
    assert value == pytest.approx(expected_fitness(Y, predicted, S))


@given(
    seed=seeds,
    density=densities,
    kind=st.sampled_from(["mixed", "binary", "real"]),
    classifier=st.sampled_from(
        [mr.BinaryRelevance(), mr.ClassifierChain(), mr.ClassifierChain(order=[2, 0, 3, 1])]
    ),
)
def test_tree_kernel_equals_a_refit(seed, density, kind, classifier):
    X, Y = plain.problem(seed, 150, 7, 4, kind)
    random = np.random.default_rng(seed)
    fitness = fitness_for(classifier, X, Y)
    S = random.random(Y.shape) < density
    for label in range(4):
        # The other labels' trees come from the cache.
        S[:, label] = random.random(len(Y)) < 0.7
        predicted = classifier.fit(X, Y, selection=S).predict(X)
        assert fitness.of(pack(S)) == pytest.approx(expected_fitness(Y, predicted, S))


def test_a_cached_tree_is_grown_again_once_it_is_overwritten():
    X, Y = plain.problem(3, 40, 5, 4, "real")
    random = np.random.default_rng(0)
    fitness = fitness_for(mr.BinaryRelevance(), X, Y)
    S = np.ones_like(Y)
    while fitness.block.ring_end[0] < 3 * len(fitness.block.ring):
        S[:, 1:] = random.random((40, 3)) < 0.8
        fitness.of(pack(S))
        np.testing.assert_array_equal(
            unpack(fitness.predicted, 40)[:, 0], mr.C45().fit(X, Y[:, 0]).predict(X)
        )


def test_any_base_learner_takes_the_general_path():
    X, Y = plain.problem(0, kind="real")
    S = np.random.default_rng(0).random(Y.shape) < 0.8
    predicted = np.column_stack(
        [GaussianNB().fit(X[s], y[s]).predict(X) for y, s in zip(Y.T, S.T, strict=True)]
    )
    value = fitness_for(mr.BinaryRelevance(GaussianNB()), X, Y).of(pack(S))
    assert value == pytest.approx(expected_fitness(Y, predicted, S))
