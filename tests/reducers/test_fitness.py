import numba
import numpy as np
import plain
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.naive_bayes import GaussianNB

import mlreduce as mr
from mlreduce.kernels.bits import load, pack, unpack
from mlreduce.reducers.paris.blocks import block_fitness
from mlreduce.reducers.paris.ceiling import best_quality, enter_errors, new_ceiling
from mlreduce.reducers.paris.fitness import BlockFitness, quality
from mlreduce.reducers.paris.reverse_neighbours import find_reverse_neighbours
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


@pytest.mark.parametrize(
    ("rows", "density", "options"),
    [
        (1024, 0.1, {}),
        (1024, 0.8, {}),
        (1001, 0.5, {"local_k": True, "k": 17}),
        (1001, 0.3, {"local_k": True, "k": 16}),
        (700, 0.7, {"local_k": True, "k": 450}),
        (700, 0.4, {"local_k": True, "k": 257, "counts": "selected"}),
    ],
)
def test_knn_kernel_on_a_large_block(rows, density, options):
    X, Y = plain.problem(0, rows, 3, 2, "real")
    S = np.random.default_rng(0).random(Y.shape) < density
    predicted = plain.mlknn(X, Y, S, **options) > 0.5
    fitness = fitness_for(mr.MLkNN(**options), X, Y)
    assert fitness.of(pack(S)) == pytest.approx(expected_fitness(Y, predicted, S))
    np.testing.assert_array_equal(unpack(fitness.predicted, rows), predicted)


@numba.njit
def reverse_neighbours_of(hood, sets, wanted):
    find_reverse_neighbours(hood, sets, len(sets) - 1, wanted)
    return hood.reverse


@given(
    seed=seeds,
    rows=st.sampled_from([3, 70, 530]),
    k=st.sampled_from([1, 10, 16, 17, 100]),
    include_self=st.booleans(),
)
def test_reverse_neighbours_have_a_candidate_among_their_nearest(seed, rows, k, include_self):
    random = np.random.default_rng(seed)
    points = random.integers(0, 65, rows)
    points[:2] = 0, 64
    hood = fitness_for(
        mr.MLkNN(k=k, include_self=include_self), points[:, None], np.ones((rows, 1), dtype=bool)
    ).hood
    for density in (0.9, 0.05, 0.5):
        candidates = random.random(rows) < density
        wanted = np.flatnonzero(candidates)
        expected = np.zeros((rows, rows), dtype=bool)
        for row in range(rows):
            others = wanted if include_self else wanted[wanted != row]
            apart = abs(points[others] - points[row])
            expected[row, others[np.argsort(apart, kind="stable")[:k]]] = True
        found = reverse_neighbours_of(hood, pack(candidates[:, None]), wanted.astype(np.uint32))
        np.testing.assert_array_equal(unpack(found, rows)[:, wanted], expected[:, wanted])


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


@pytest.mark.parametrize("classifier", [mr.BinaryRelevance(), mr.MLkNN(local_k=True)])
def test_remembered_predictions_are_those_of_their_own_column(classifier):
    """There are more columns than entries, so that they replace one another."""
    X, Y = plain.problem(3, 40, 5, 2, "real")
    columns = [pack(S) for S in np.random.default_rng(0).random((100, 40, 2)) < 0.8]
    fitness = fitness_for(classifier, X, Y)
    expected = []
    for chromosome in columns:
        (fitness.block if hasattr(fitness, "block") else fitness.model).memory.used[:] = False
        expected.append(fitness.of(chromosome))
    assert len(set(expected)) > 50
    assert [fitness.of(chromosome) for chromosome in columns * 2] == expected * 2


@given(seed=seeds, labels=st.sampled_from([1, 5, 40]), noise=st.sampled_from([0.02, 0.5, 1.0]))
def test_the_ceiling_is_the_quality_with_the_other_labels_right(seed, labels, noise):
    random = np.random.default_rng(seed)
    Y = random.random((int(random.integers(1, 1025)), labels)) < random.random(labels) ** 4
    entered = np.flatnonzero(random.random(labels) < 0.7)
    predicted = Y.copy()
    predicted[:, entered] ^= random.random((len(Y), len(entered))) < noise
    exact = sum(mr.metrics.f1_scores(Y, predicted).values())
    assert exact < ceiling_after(new_ceiling(Y), pack(predicted), pack(Y), entered) < exact + 1e-4
    assert quality(BlockFitness(Y, 0).card, pack(predicted)) == pytest.approx(exact)


@numba.njit
def ceiling_after(ceiling, predicted, truth, labels):
    for label in labels:
        enter_errors(ceiling, label, load(predicted, label), load(truth, label))
    return best_quality(ceiling)


@pytest.mark.parametrize("classifier", [mr.BinaryRelevance(), mr.ClassifierChain()])
def test_only_children_that_cannot_survive_are_given_up(classifier):
    X, Y = plain.problem(1, 150, 7, 12)
    random = np.random.default_rng(0)
    pool = np.array([pack(random.random(Y.shape) < p) for p in np.linspace(0.2, 0.95, 30)])
    exact = np.array([fitness_for(classifier, X, Y).of(chromosome) for chromosome in pool])
    floor, fitness = np.sort(exact)[-6], fitness_for(classifier, X, Y)
    # The kernel returns to Python after every tree, and must go on where it stopped.
    fitness.block = fitness.block._replace(stretch=1)
    values = fitness.of_children(pool, np.arange(len(pool)), floor)
    given_up = values != exact
    assert given_up.any()
    assert (values[given_up] == floor).all()
    assert (exact[given_up] < floor).all()


def test_any_base_learner_takes_the_general_path():
    X, Y = plain.problem(0, kind="real")
    S = np.random.default_rng(0).random(Y.shape) < 0.8
    predicted = np.column_stack(
        [GaussianNB().fit(X[s], y[s]).predict(X) for y, s in zip(Y.T, S.T, strict=True)]
    )
    value = fitness_for(mr.BinaryRelevance(GaussianNB()), X, Y).of(pack(S))
    assert value == pytest.approx(expected_fitness(Y, predicted, S))
