"""The options by which the PARIS paper can be read in other ways."""

import numpy as np
import plain
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mlreduce as mr
from mlreduce.kernels.bits import pack
from mlreduce.reducers.paris.blocks import block_fitness
from mlreduce.reducers.paris.fitness import RefitFitness
from mlreduce.reducers.paris.knn_fitness import KnnFitness
from mlreduce.reducers.paris.tree_fitness import TreeFitness
from mlreduce.validation import canonical


@pytest.mark.parametrize(("negatives", "expected"), [(0, 0), (1, 80), (3, 240), (50, 900)])
def test_the_start_keeps_so_many_of_the_larger_class(negatives, expected):
    rare = np.arange(1000) < 100
    Y = np.column_stack([rare, ~rare, np.ones(1000), np.zeros(1000)])
    paris = mr.PARIS(negatives=negatives, max_evaluations=1, random_state=0)
    S = paris.select(np.arange(1000.0)[:, None], Y).selection_
    assert S[rare, :2].sum(axis=0) == pytest.approx(80, rel=0.15)
    assert S[~rare, :2].sum(axis=0) == pytest.approx(expected, rel=0.25 * (negatives < 50))
    assert S[:, 2:].sum(axis=0) == pytest.approx([800, 0], rel=0.05)


def test_a_chain_on_any_cell_is_the_chain_of_the_rows_that_have_one():
    X, Y = plain.problem(0, 150, 7, 4, "real")
    S = np.random.default_rng(0).random(Y.shape) < 0.2
    rows = S.any(axis=1)
    found = mr.ClassifierChain(rows="any").fit(X, Y, S).predict_proba(X)
    np.testing.assert_array_equal(
        found, mr.ClassifierChain().fit(X[rows], Y[rows]).predict_proba(X)
    )
    assert (found != mr.ClassifierChain().fit(X, Y, S).predict_proba(X)).any()


@pytest.mark.filterwarnings("ignore:k=3 is not below")
@pytest.mark.parametrize(
    ("classifier", "kind"),
    [
        (mr.ClassifierChain(order=[2, 0, 3, 1], rows="any"), TreeFitness),
        (mr.MLkNN(k=3, include_self=True), KnnFitness),
        (mr.MLkNN(k=3, include_self=True, local_k=True), KnnFitness),
    ],
)
@settings(max_examples=10)
@given(seed=st.integers(0, 10**6), values=st.sampled_from(["mixed", "binary", "real"]))
def test_the_fast_fitness_equals_refitting(classifier, kind, seed, values):
    X, Y = plain.problem(seed, 100, 7, 4, values)
    random, X = np.random.default_rng(seed), canonical(X)
    pool = np.array([pack(random.random(Y.shape) < p) for p in (0.2, 0, 0.03, 0.5, 1)])
    fast = block_fitness(classifier, X, Y, 0.5)(np.arange(len(Y)))
    assert type(fast) is kind
    if kind is TreeFitness:
        # The kernel returns to Python after every tree, and must keep the chromosome's rows.
        fast.block = fast.block._replace(stretch=1)
    slots = np.arange(len(pool))
    expected = RefitFitness(classifier, X, Y, 0.5).of_children(pool, slots, -np.inf)
    assert fast.of_children(pool, slots, -np.inf) == pytest.approx(expected)


@pytest.mark.parametrize(
    "classifier",
    [
        mr.MLkNN(),
        mr.MLkNN(local_k=True),
        mr.BinaryRelevance(),
        mr.ClassifierChain(),
        mr.ClassifierChain(rows="any"),
    ],
)
def test_the_search_by_label_reports_the_fitness_of_what_it_chose(classifier):
    X, Y = plain.problem(1, 100, 7, 4, "real")
    paris = mr.PARIS(classifier, search="per-label", max_evaluations=150, random_state=0).fit(X, Y)
    fitness = block_fitness(classifier, X, Y, 0.5)(np.arange(len(Y)))
    assert paris.fitness_ == pytest.approx(fitness.of(pack(paris.selection_)))
    assert paris.fitness_ > paris.history_[0]


@pytest.mark.parametrize(
    ("estimator", "message"),
    [(mr.PARIS(negatives=-1), "negatives must"), (mr.ClassifierChain(rows="all"), "rows must")],
)
def test_bad_readings_are_refused(estimator, message):
    with pytest.raises(ValueError, match=message):
        estimator.check_settings()
