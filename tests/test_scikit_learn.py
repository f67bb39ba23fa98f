"""scikit-learn's contract, and life inside and around other people's estimators."""

import numpy as np
import pandas as pd
import plain
import pytest
from imblearn.pipeline import make_pipeline as sampling_pipeline
from scipy import sparse
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier, StackingClassifier
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.metrics import get_scorer, roc_auc_score
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.multiclass import OneVsRestClassifier
from sklearn.multioutput import MultiOutputClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from sklearn.utils.estimator_checks import parametrize_with_checks

import mlreduce as mr
from mlreduce.classifiers.base import MultiLabelClassifier
from mlreduce.reducers.composition import ReducedClassifier

pytestmark = pytest.mark.filterwarnings("ignore:k=.* is not below")
X, Y = plain.problem(3, 120, kind="real")
Y = Y.astype(int)


def quick(name):
    estimator = getattr(mr, name)()
    wanted = {"max_evaluations": 40, "random_state": 0}
    return estimator.set_params(**{k: v for k, v in wanted.items() if hasattr(estimator, k)})


# The tagger takes strings, which these checks do not give.
ESTIMATORS = [quick(n) for n in mr.HOMES if hasattr(getattr(mr, n), "fit") and n != "Tagger"]
CLASSIFIERS = [each for each in ESTIMATORS if isinstance(each, MultiLabelClassifier)]
NAMES = [type(each).__name__ for each in CLASSIFIERS]


def exemptions(estimator):
    reasons = {}
    certain = (mr.BinaryRelevance, mr.LabelPowerset, mr.MLARAM, mr.CompactMLkNN, mr.BRkNN)
    if isinstance(estimator, (*certain, mr.CalibratedLabelRanking)):
        reasons["check_classifiers_multilabel_output_format_predict_proba"] = (
            "A pure leaf or a unanimous vote gives exactly 0 or 1, which the check forbids."
        )
    if isinstance(estimator, (mr.CompactMLkNN, mr.LinearClassifier, mr.DistilledClassifier)):
        reasons["check_classifiers_train"] = (
            "The threshold is fitted, and the check wants the prediction to change at 0.5."
        )
    if isinstance(estimator, (mr.LinearClassifier, mr.DistilledClassifier)):
        reasons["check_classifier_multioutput"] = reasons["check_classifiers_train"]
    if isinstance(estimator, mr.ConstantLabels):
        reasons["check_classifiers_train"] = "It predicts at least one label, however rare."
    if isinstance(estimator, mr.CalibratedLabelRanking):
        reasons["check_classifier_multioutput"] = "The cut is the virtual label's votes, not 0.5."
    return reasons


@parametrize_with_checks(
    [*ESTIMATORS, ReducedClassifier(quick("MLUL"))], expected_failed_checks=exemptions
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.fixture(params=CLASSIFIERS, ids=NAMES)
def classifier(request):
    return clone(request.param)


@pytest.mark.parametrize("labels", [1, 2, 4])
def test_cross_val_predict_gives_each_folds_confidences(classifier, labels):
    confidence = cross_val_predict(
        classifier, X, Y[:, :labels], cv=KFold(2), method="predict_proba"
    )
    expected = classifier.fit(X[60:], Y[60:, :labels]).predict_proba(X[:60])
    assert confidence.shape == (120, labels)
    np.testing.assert_array_equal(confidence[:60], expected)


def test_the_labels_may_be_named_y_or_capital_y(classifier):
    expected = clone(classifier).fit(X, Y).predict(X)
    for named in ({"y": Y}, {"Y": Y}):
        np.testing.assert_array_equal(clone(classifier).fit(X, **named).predict(X), expected)
        assert mr.FeatureRanker().fit_transform(X, **named).shape == (120, 2)


def test_a_scorer_reads_both_of_two_labels():
    model = mr.MLkNN().fit(X, Y[:, :2])
    expected = roc_auc_score(Y[:, :2], model.predict_proba(X))
    assert get_scorer("roc_auc")(model, X, Y[:, :2]) == expected


def test_a_frame_of_labels_gives_tags(classifier):
    names = np.array(["a", "b, c", "é", "d"])
    classifier.fit(X, pd.DataFrame(Y, columns=names).astype("boolean"))
    assert classifier.label_names_ == names.tolist()
    assert classifier.predict_tags(X) == [names[row == 1].tolist() for row in classifier.predict(X)]
    with pytest.raises(ValueError, match="no names"):
        classifier.fit(X, Y).predict_tags(X)


def test_stacking_reads_our_confidences():
    members = [("knn", mr.MLkNN()), ("compact", quick("CompactMLkNN")), ("rus", quick("RUS"))]
    stack = StackingClassifier(members, KNeighborsClassifier(), cv=KFold(3)).fit(X, Y)
    np.testing.assert_array_equal(stack.transform(X)[:, :4], mr.MLkNN().fit(X, Y).predict_proba(X))
    assert mr.metrics.micro_f1(Y, stack.predict(X)) > 0.6


@pytest.mark.parametrize(
    "model",
    [
        OneVsRestClassifier(CalibratedClassifierCV(mr.MLkNN(), cv=3)),
        mr.BinaryRelevance(CalibratedClassifierCV(LinearSVC(), cv=3)),
        mr.BinaryRelevance(mr.MLkNN()),
        mr.LabelPowerset(LinearSVC()),
    ],
    ids=["calibrated", "calibrating", "nested", "margins of labelsets"],
)
def test_wrapped_either_way_it_ranks_well(model):
    confidence = clone(model).fit(X, Y).predict_proba(X)
    assert roc_auc_score(Y, confidence) > 0.8
    assert len(np.unique(confidence)) > 10


@pytest.mark.parametrize("name", ["RUS", "HDLSSm", "CompactMLkNN"])
def test_a_sampler_in_imbalanced_learns_pipeline(name):
    rows = quick(name).fit(X, Y).sample_indices_
    np.testing.assert_array_equal(
        sampling_pipeline(quick(name), KNeighborsClassifier()).fit(X, Y).predict(X),
        KNeighborsClassifier().fit(X[rows], Y[rows]).predict(X),
    )


def test_what_came_dense_or_as_a_frame_is_passed_on_so():
    frame = pd.DataFrame(X, columns=list("abcdef"))
    by_name = make_column_transformer((StandardScaler(), ["a", "c"]))
    for data, scaler in ((X, StandardScaler()), (frame, by_name)):
        inner = make_pipeline(scaler, mr.MLkNN())
        selector = mr.RUS(inner, random_state=0).fit(data, Y)
        kept = clone(selector).fit_resample(data, Y)
        np.testing.assert_array_equal(
            selector.predict_proba(data), inner.fit(*kept).predict_proba(data)
        )


@pytest.mark.parametrize("wrapper", [mr.BinaryRelevance, mr.ClassifierChain, mr.LabelPowerset])
@pytest.mark.parametrize("store", [np.asarray, sparse.csr_array])
def test_a_base_learner_meets_the_storage_that_the_user_gave(wrapper, store):
    met = set()

    class Watching(LogisticRegression):
        def decision_function(self, X):
            met.add(sparse.issparse(X))
            return super().decision_function(X)

    data = store(X * (X > 1))
    wrapper(Watching()).fit(data, Y).predict(data)
    assert met == {sparse.issparse(data)}


@pytest.mark.filterwarnings("ignore:A column-vector y", "ignore:Label .* is present in all")
@pytest.mark.parametrize(
    "inner",
    [
        RandomForestClassifier(5, random_state=0),
        KNeighborsClassifier(),
        MultiOutputClassifier(GaussianNB()),
        OneVsRestClassifier(LinearSVC()),
        RidgeClassifier(),
    ],
    ids=lambda each: type(each).__name__,
)
@pytest.mark.parametrize(
    "labels", [Y[:, :1], Y[:, :2], np.column_stack([Y[:, 0], [0] * 120, [1] * 120])], ids="123"
)
def test_any_inner_classifier_answers_rows_by_labels(inner, labels):
    selector = mr.RandomSelection(inner, 0.9, random_state=0).fit(sparse.csr_array(X), labels)
    confidence, predicted = selector.predict_proba(X), selector.predict(X)
    assert confidence.shape == predicted.shape == labels.shape
    np.testing.assert_array_equal(confidence > 0.5, predicted)
    assert (predicted == labels).mean() > 0.7


def test_margins_rank_as_in_one_versus_rest():
    ours, theirs = (
        kind(LinearSVC(random_state=0)).fit(X, Y)
        for kind in (mr.BinaryRelevance, OneVsRestClassifier)
    )
    np.testing.assert_allclose(ours.decision_function(X), theirs.decision_function(X))
    expected = get_scorer("roc_auc")(theirs, X, Y)
    assert get_scorer("roc_auc")(ours, X, Y) == roc_auc_score(Y, ours.predict_proba(X)) == expected
    assert not hasattr(mr.BinaryRelevance(), "decision_function")


def test_a_selector_shows_the_neighbours_of_an_inner_model_among_the_users_rows():
    for inner in (None, KNeighborsClassifier(), mr.TunedMLkNN(), mr.CompactMLkNN(0.5)):
        selector = mr.RandomSelection(inner, 0.5, random_state=0).fit(X, Y)
        distances, found = selector.kneighbors(X, 1)
        assert np.isin(found, selector.sample_indices_).all()
        stored = distances[:, 0] < 1e-4
        assert stored.sum() >= 30
        np.testing.assert_array_equal(X[found[stored, 0]], X[stored])
    assert not hasattr(mr.RUS(mr.BinaryRelevance()), "kneighbors")
