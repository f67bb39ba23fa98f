"""Running any reducer, storing what it made, and training a classifier on that."""

import threading

import numpy as np
import pandas as pd
import plain
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.feature_selection import VarianceThreshold
from sklearn.linear_model import RidgeClassifier
from sklearn.pipeline import make_pipeline

import mlreduce as mr
from mlreduce.reducers.composition import ReducedClassifier
from mlreduce.reducers.reduction import Reduction, reduce

X, Y = plain.problem(3, 120, kind="real")
Y = Y.astype(int)
OURS = [
    mr.RandomSelection(keep=0.5, random_state=0),
    mr.RUS(mr.MLkNN(), random_state=0),
    mr.PARIS(max_evaluations=60, random_state=0),
    mr.CompactMLkNN(random_state=0),
    mr.MChen(keep=0.3),
]


class Rows:
    def __init__(self, rows, shift=0):
        self.rows, self.shift = rows, shift

    def fit_resample(self, X, Y):
        self.sample_indices_ = self.rows
        X += self.shift
        return X[self.rows], Y[self.rows]


def stored(reduction):
    return Reduction.from_arrays(reduction.arrays())


@pytest.mark.parametrize("store", [np.array, sparse.csr_matrix])
@pytest.mark.parametrize("reducer", OURS, ids=lambda each: type(each).__name__)
def test_a_stored_reduction_trains_the_reducers_own_classifier(reducer, store):
    expected = clone(reducer).fit(store(X), Y)
    reduction = reduce(ran := clone(reducer), store(X), Y)
    assert reduction.details["reduction"] == pytest.approx(expected.reduction_)
    with pytest.raises(ValueError, match="call fit"):
        ran.predict(X)
    for model in (
        ReducedClassifier(reducer).fit(store(X), Y),
        ReducedClassifier(reducer).fit_reduced(store(X), Y, stored(reduction)),
    ):
        np.testing.assert_array_equal(model.predict_proba(X), expected.predict_proba(X))
        np.testing.assert_array_equal(model.predict(X), expected.predict(X))
    assert not hasattr(reducer, "n_features_in_")


def test_a_given_classifier_sees_the_kept_rows_scaled_like_all():
    rows = np.flatnonzero(X[:, 0] > np.median(X[:, 0]))
    model = ReducedClassifier(Rows(rows[::-1]), mr.MLkNN()).fit(X, Y)
    expected = mr.MLkNN().fit(X[rows], Y[rows], scaled_like=X)
    np.testing.assert_array_equal(model.predict_proba(X), expected.predict_proba(X))
    assert (model.kept_rows_, model.row_reduction_) == (60, 0.5)


@pytest.mark.parametrize("reducer", [Rows([0, 1, 1]), Rows([0, 1, 2], shift=1)])
def test_repeated_or_changed_rows_are_prototypes(reducer):
    given = X.copy()
    reduction = stored(reduce(reducer, given, Y))
    assert reduction.rows is None
    np.testing.assert_array_equal(reduction.X, X[reducer.rows] + reducer.shift)
    np.testing.assert_array_equal(given, X)


@pytest.mark.parametrize("labels", [Y, Y[:, :1]])
def test_cells_go_to_the_classifiers_selection(labels):
    reduction = stored(reduce(paris := clone(OURS[2]), X, labels))
    np.testing.assert_array_equal(reduction.history, paris.history_)
    model = ReducedClassifier(None, mr.MLkNN()).fit_reduced(X, labels, reduction)
    expected = mr.MLkNN().fit(X, labels, selection=paris.selection_)
    np.testing.assert_array_equal(model.predict_proba(X), expected.predict_proba(X))
    with pytest.raises(ValueError, match="takes no selection"):
        ReducedClassifier(None, RidgeClassifier()).fit_reduced(X, labels, reduction)


@pytest.mark.parametrize(("keep", "share"), [(None, 0.5), (0.2, 0.2), (1, 1)])
def test_keep_cuts_a_ranking(keep, share):
    frame = pd.DataFrame(X, columns=list("abcdef"))
    reduction = stored(reduce(mr.FeatureRanker(keep=0.5), frame, Y))
    model = ReducedClassifier(None, RidgeClassifier()).fit_reduced(frame, Y, reduction, keep)
    expected = make_pipeline(mr.FeatureRanker(keep=share), RidgeClassifier()).fit(frame, Y)
    np.testing.assert_allclose(model.decision_function(frame), expected.decision_function(frame))


def test_a_users_ranker_and_transformer():
    forest = ExtraTreesClassifier(3, random_state=0)
    np.testing.assert_array_equal(reduce(forest, X, Y).feature_scores, forest.feature_importances_)
    varied = VarianceThreshold(np.median(X.var(axis=0)))
    expected = make_pipeline(clone(varied), mr.MLkNN()).fit(X, Y).predict_proba(X[:9])
    np.testing.assert_array_equal(
        ReducedClassifier(varied).fit(X, Y).predict_proba(X[:9]), expected
    )
    reduction = stored(reduce(varied, X, Y).with_test(X[:9]))
    model = ReducedClassifier().fit_reduced(X, Y, reduction)
    np.testing.assert_array_equal(model.predict_proba(reduction.test_X), expected)


def test_a_plain_class_gets_sparse_rows_and_its_answers_are_checked():
    class Plain:
        def __init__(self):
            self.lock = threading.Lock()

        def fit(self, X, Y):
            self.met = type(X)

        def predict(self, X):
            return np.zeros((X.shape[0], 2))

    model = ReducedClassifier(OURS[0], Plain()).fit(sparse.csr_matrix(X), Y)
    assert model.classifier_.met is sparse.csr_matrix
    assert not hasattr(model, "predict_proba")
    with pytest.raises(ValueError, match="2 labels, not 4"):
        model.predict(X)


def test_what_does_not_fit_together_is_named():
    rows = reduce(clone(OURS[0]), X, Y)
    with pytest.raises(ValueError, match="selection has shape"):
        ReducedClassifier().fit_reduced(X[:50], Y[:50], rows)
    with pytest.raises(ValueError, match="keep cuts a ranking"):
        ReducedClassifier().fit_reduced(X, Y, rows, keep=0.5)
    with pytest.raises(ValueError, match="must set `scores_`"):
        reduce(RidgeClassifier(), X, Y)
    with pytest.raises(ValueError, match="no reducer"):
        ReducedClassifier().fit(X, Y)
