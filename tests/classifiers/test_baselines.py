import numpy as np
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import LinearSVC

import mlreduce as mr
from mlreduce.datasets.generated import generate


def test_br_knn_is_scikit_learns_vote_on_range_scaled_rows():
    data = generate("generated-dense")
    X, Y, test = data.X[:100], data.Y[:100], data.X[100:]
    scaler = MinMaxScaler().fit(X)
    peer = KNeighborsClassifier(10).fit(scaler.transform(X), Y)
    ours = mr.BRkNN().fit(X, Y)
    np.testing.assert_array_equal(ours.predict(test), peer.predict(scaler.transform(test)))
    shares = np.array(peer.predict_proba(scaler.transform(test)))[:, :, 1].T
    np.testing.assert_allclose(ours.predict_proba(test), shares)


@pytest.mark.parametrize(
    ("variant", "expected"), [(None, [0, 0, 0, 0]), ("a", [0, 1, 0, 0]), ("b", [1, 1, 0, 0])]
)
def test_br_knns_variants_predict_without_a_majority(variant, expected):
    Y = [[1, 1, 0, 0], [1, 0, 0, 1], [0, 1, 0, 0], [0, 0, 1, 0]]
    model = mr.BRkNN(k=4, variant=variant).fit([[0], [1], [2], [3]], Y)
    assert model.predict([[1]]).tolist() == [expected]


@pytest.mark.parametrize("name", ["generated-dense", "generated-counts"])
def test_linear_is_a_support_vector_machine_on_scaled_features(name):
    data = generate(name)
    is_text = sparse.issparse(data.X)
    scaled = (
        TfidfTransformer().fit_transform(data.X.log1p())
        if is_text
        else StandardScaler().fit_transform(data.X) / np.sqrt(data.X.shape[1])
    )
    peer = LinearSVC(C=0.5).fit(scaled, data.Y[:, 1])
    ours = mr.LinearClassifier(C=0.5, random_state=0).fit(data.X, data.Y)
    margins = scaled @ ours.coef_[:, 1] + ours.intercept_[1]
    np.testing.assert_allclose(margins, peer.decision_function(scaled), atol=0.1)


def test_linears_confidences_are_calibrated():
    data = generate("generated-counts")
    half = len(data.Y) // 2
    model = mr.LinearClassifier(random_state=0).fit(data.X[:half], data.Y[:half])
    chances, truth = model.predict_proba(data.X[half:]), data.Y[half:]
    for part in (chances < 0.3, chances > 0.3):
        assert chances[part].mean() == pytest.approx(truth[part].mean(), abs=0.08)


def test_linear_learns_beside_labels_of_one_class_or_of_one_row():
    data = generate("generated-counts")
    rows = len(data.Y)
    Y = np.column_stack([data.Y, np.ones(rows), np.zeros(rows), np.eye(rows, 3)])
    predicted = mr.LinearClassifier(random_state=0).fit(data.X, Y).predict(data.X)
    assert predicted[:, -5].all()
    assert not predicted[:, -4].any()
    assert mr.metrics.f1_scores(data.Y, predicted[:, :-5])["f1_micro"] > 0.7


def test_linears_choices_help_on_rows_that_it_has_not_seen():
    data = generate("generated-binary-skewed")
    X, Y, test, truth = data.X[:200], data.Y[:200], data.X[200:], data.Y[200:]
    tuned = mr.LinearClassifier(random_state=0).fit(X, Y).predict(test)
    plain = mr.BinaryRelevance(LogisticRegression()).fit(X, Y).predict(test)
    quality = [sum(mr.metrics.f1_scores(truth, each).values()) for each in (tuned, plain)]
    assert quality[0] > quality[1]
