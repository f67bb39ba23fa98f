"""C4.5, information gain and ReliefF against the answers that Weka gave on generated data."""

import json

import numpy as np
import pytest
from weka_answers import FILE, KINDS, TRAINING_ROWS, ask_weka, checksum, problem

import mlreduce as mr
from mlreduce.kernels.bits import pack, unpack
from mlreduce.reducers.paris.tree_fitness import TreeFitness
from mlreduce.validation import canonical

ANSWERS = json.loads(FILE.read_text())
TRAIN, TEST = slice(TRAINING_ROWS), slice(TRAINING_ROWS, None)


def answered(task, kind):
    X, Y, labelsets = problem(kind)
    answer = ANSWERS[f"{task} {kind}"]
    assert checksum(X, Y) == answer["data"], "the generated data changed: run weka_answers.py"
    return X, Y, labelsets, np.array(answer["results"])


@pytest.mark.parametrize("kind", KINDS["j48"])
def test_trees_are_those_of_j48(kind):
    X, Y, labelsets, expected = answered("j48", kind)
    trees = [mr.C45().fit(X[TRAIN], y[TRAIN]) for y in [*Y.T, labelsets]]
    assert [tree.get_n_leaves() for tree in trees] == expected[:, 0].tolist()
    np.testing.assert_array_equal([tree.predict(X[TEST]) for tree in trees], expected[:, 1:])


@pytest.mark.parametrize("kind", KINDS["j48"])
def test_the_trees_of_a_search_predict_as_j48(kind):
    X, Y, _, expected = answered("j48", kind)
    fitness = TreeFitness(mr.BinaryRelevance(), canonical(X), Y, 0.5)
    fitness.of(pack(np.arange(len(Y))[:, None] < TRAINING_ROWS))
    np.testing.assert_array_equal(unpack(fitness.predicted, len(Y))[TEST].T, expected[:-1, 1:])


@pytest.mark.parametrize(
    ("measure", "kind"),
    [(measure, kind) for measure in ("ig", "relieff") for kind in KINDS[measure]],
)
def test_scores_are_those_of_weka(measure, kind):
    X, Y, _, expected = answered(measure, kind)
    X, Y = X[TRAIN], Y[TRAIN]
    assert expected.max() > 0
    scores = [mr.FeatureRanker(measure, "br").fit(X, Y[:, [i]]).scores_ for i in range(Y.shape[1])]
    scores.append(mr.FeatureRanker(measure, "lp", discretisation="mdl").fit(X, Y).scores_)
    np.testing.assert_allclose(scores, expected, rtol=0, atol=1e-9)


@pytest.mark.weka
@pytest.mark.parametrize("task", KINDS)
def test_weka_still_gives_the_stored_answers(task):
    assert ask_weka(task, "mixed") == ANSWERS[f"{task} mixed"]
