import numpy as np
import plain
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.neighbors import KNeighborsClassifier
from skmultilearn import problem_transform as library

import mlreduce as mr

X, Y = plain.problem(4, 160, 6, 7)
TRAIN = X[:120], Y[:120].astype(int)


class GeneralC45(mr.C45):
    """Our tree, taken for any other classifier."""


@pytest.mark.parametrize("name", ["BinaryRelevance", "ClassifierChain", "LabelPowerset"])
@pytest.mark.parametrize("learner", [mr.C45(), GeneralC45()])
def test_equals_scikit_multilearn(name, learner):
    ours = getattr(mr, name)(learner).fit(*TRAIN)
    theirs = getattr(library, name)(classifier=mr.C45(), require_dense=[True, True]).fit(*TRAIN)
    np.testing.assert_array_equal(ours.predict(X), theirs.predict(X).toarray())
    if name != "ClassifierChain":  # the library's chain passes probabilities on
        np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X).toarray())


def test_rakeld_equals_scikit_multilearn_on_the_same_partition():
    from skmultilearn.cluster import FixedLabelSpaceClusterer
    from skmultilearn.ensemble import LabelSpacePartitioningClassifier

    ours = mr.RAkELd(random_state=1).fit(*TRAIN)
    assert sorted(map(len, ours.subsets_)) == [1, 3, 3]
    theirs = LabelSpacePartitioningClassifier(
        library.LabelPowerset(mr.C45(), [True, True]),
        FixedLabelSpaceClusterer([subset.tolist() for subset in ours.subsets_]),
        [False, False],
    )
    np.testing.assert_array_equal(ours.predict(X), theirs.fit(*TRAIN).predict(X).toarray())


def test_a_chain_answers_in_the_columns_order():
    order = [3, 0, 6, 1, 5, 2, 4]
    np.testing.assert_array_equal(
        mr.ClassifierChain(order=order).fit(X, Y).predict(X)[:, order],
        mr.ClassifierChain().fit(X, Y[:, order]).predict(X),
    )
    with pytest.raises(ValueError, match="order must hold"):
        mr.ClassifierChain(order=[0, 0]).fit(X, Y)


def test_each_label_trains_on_its_selected_rows_alone():
    S = np.random.default_rng(0).random(Y.shape) < 0.5
    S[:, 0] = False
    predicted = mr.BinaryRelevance(mr.C45(nominal=False)).fit(X, Y, selection=S).predict(X)
    assert not predicted[:, 0].any()
    for label, rows in enumerate(S.T[1:], 1):
        tree = mr.C45(nominal=False).fit(X[rows], Y[rows, label])
        np.testing.assert_array_equal(predicted[:, label], tree.predict(X))


def test_a_learner_that_refuses_a_labels_few_rows_predicts_their_majority():
    labels, S = (
        Y[:, :1],
        np.isin(np.arange(len(Y)), [*np.flatnonzero(Y[:, 0])[:2], Y[:, 0].argmin()]),
    )
    assert mr.BinaryRelevance(KNeighborsClassifier()).fit(X, labels, selection=S).predict(X).all()
    with pytest.raises(ValueError, match="n_neighbors"):
        mr.BinaryRelevance(KNeighborsClassifier(0)).fit(X, labels, selection=S)


@given(labels=st.integers(1, 7), seed=st.integers(0, 99))
def test_rakelo_takes_a_strict_majority_of_distinct_covering_subsets(labels, seed):
    model = mr.RAkELo(random_state=seed).fit(X, Y[:, :labels])
    assert len(set(map(tuple, model.subsets_))) == [1, 1, 1, 4, 10, 12, 14][labels - 1]
    margin = np.zeros((len(X), labels))
    for subset in model.subsets_:
        margin[:, subset] += 2 * mr.LabelPowerset().fit(X, Y[:, subset]).predict(X) - 1
    assert set(np.concatenate(model.subsets_)) == set(range(labels))
    np.testing.assert_array_equal(model.predict(X), margin > 0)


def test_rakelo_ends_when_more_models_are_asked_for_than_subsets_exist():
    assert len(mr.RAkELo(n_models=6).fit(X, Y[:, :3]).models_) == 1
