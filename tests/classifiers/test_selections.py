"""What a selected cell means to the classifiers that PARIS refits; IBLR-ML and CLR."""

from itertools import combinations

import numpy as np
import plain
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from studies import run_study, timeless

import mlreduce as mr

CLASSIFIERS = [
    mr.LabelPowerset(),
    mr.LabelPowerset(GaussianNB()),
    mr.RAkELd(labelset_size=2, random_state=0),
    mr.RAkELo(labelset_size=2, random_state=0),
    mr.MLARAM(),
    mr.IBLRML(k=5),
    mr.CalibratedLabelRanking(),
]
every_classifier = pytest.mark.parametrize("classifier", CLASSIFIERS, ids=repr)
seeds = st.integers(0, 10**6)
X, Y = plain.problem(0, kind="real")
S = np.random.default_rng(0).random(Y.shape) < 0.5


def assert_alike(first, second, X):
    np.testing.assert_array_equal(first.predict(X), second.predict(X))
    np.testing.assert_array_equal(first.predict_proba(X), second.predict_proba(X))


@every_classifier
@settings(max_examples=4)
@given(seed=seeds, store=st.sampled_from([np.asarray, sparse.csr_array]))
def test_all_cells_give_the_plain_method_and_whole_rows_a_fit_on_them(classifier, seed, store):
    X, Y = plain.problem(seed, 40, labels=3)
    # A row that is left out must set neither a range nor the kind of a column.
    X[0], rows = 100, np.random.default_rng(seed).random(40) < 0.7
    X, rows[0] = store(X), False
    all_cells = clone(classifier).fit(X, Y, selection=np.ones_like(Y))
    assert_alike(all_cells, clone(classifier).fit(X, Y), X)
    selector = mr.RandomSelection(classifier).fit_selected(X, Y, rows)
    assert_alike(selector, clone(classifier).fit(X[rows], Y[rows]), X)


@every_classifier
@pytest.mark.parametrize("empty", [[1], [0, 1, 2], [0, 1, 2, 3]])
def test_a_label_without_a_cell_is_never_predicted(classifier, empty):
    cells = np.ones_like(Y)
    cells[:, empty] = False
    predicted = clone(classifier).fit(X, Y, selection=cells).predict(X)
    assert np.flatnonzero(~predicted.any(axis=0)).tolist() == empty


@pytest.mark.parametrize("classifier", [mr.LabelPowerset(), mr.MLARAM()], ids=repr)
def test_a_row_is_learnt_with_its_selected_labels(classifier):
    rows = S.any(axis=1)
    assert_alike(clone(classifier).fit(X, Y, S), classifier.fit(X[rows], (Y & S)[rows]), X)


def test_rakel_on_single_labels_is_binary_relevance_under_the_selection():
    np.testing.assert_allclose(
        mr.RAkELd(GaussianNB(), labelset_size=1).fit(X, Y, S).predict_proba(X),
        mr.BinaryRelevance(GaussianNB()).fit(X, Y, S).predict_proba(X),
    )


@every_classifier
def test_paris_reports_the_fitness_of_its_model(classifier):
    paris = mr.PARIS(classifier, max_evaluations=6, population_size=2, random_state=0).fit(X, Y)
    quality = sum(mr.metrics.f1_scores(Y, paris.predict(X)).values())
    assert paris.fitness_ == pytest.approx(quality + 0.5 * paris.reduction_)


@pytest.mark.parametrize("cells", [np.ones_like(Y), S], ids=["all", "some"])
def test_iblr_equals_the_plain_version(cells):
    stored, queries = cells.any(axis=1), plain.problem(1, kind="real")[0]
    rows, labels, chosen = X[stored], (Y & cells)[stored], cells[stored]
    among = plain.distances(rows, rows) + np.diag(np.full(len(rows), np.inf))
    shares, theirs = (
        labels[np.argsort(apart, kind="stable")[:, :5]].mean(axis=1)
        for apart in (among, plain.distances(rows, queries))
    )
    spread = shares.std(axis=0)
    expected = [
        LogisticRegression(C=2, tol=1e-9)
        .fit(shares[s] / spread, y[s])
        .predict_proba(theirs / spread)
        for y, s in zip(labels.T, chosen.T, strict=True)
    ]
    found = mr.IBLRML(k=5, C=2).fit(X, Y, cells).predict_proba(queries)
    np.testing.assert_allclose(found, np.array(expected)[:, :, 1].T, atol=5e-3)


def test_iblr_on_fewer_rows_than_neighbours_is_not_inverted():
    points = np.array([[0], [1], [2], [3], [10], [11], [12], [13]])
    labels = np.hstack([points < 5, points > 5])
    np.testing.assert_array_equal(mr.IBLRML().fit(points, labels).predict(points), labels)


def test_iblr_takes_its_scale_from_other_rows():
    wider = X * [1, 1, 1, 50, 50, 50]
    found = mr.IBLRML().fit(X[:30], Y[:30], scaled_like=wider).kneighbors(X, return_distance=False)
    expected = mr.MLkNN().fit(X[:30], Y[:30], scaled_like=wider).kneighbors(X)[1]
    np.testing.assert_array_equal(found, expected)


@pytest.mark.parametrize("whole", [True, False])
@pytest.mark.parametrize("learner", [mr.C45(), LogisticRegression()], ids=repr)
def test_clr_equals_the_plain_version(learner, whole):
    # One label repeats another, and one is never present.
    labels = np.column_stack([Y[:, 0], Y, np.zeros(len(Y), dtype=bool)])
    cells = np.random.default_rng(0).random(labels.shape) < (1 if whole else 0.7)
    # C4.5 cuts at a value of the whole set, which a subset of 0s and 1s has too.
    features = 1.0 * (X > 0)

    def predicted(rows, y):
        if len(set(y[rows])) == 1:
            return np.full(len(y), y[rows][0])
        return clone(learner).fit(features[rows], y[rows]).predict(features)

    votes = 1 * np.column_stack([predicted(s, y) for y, s in zip(labels.T, cells.T, strict=True)])
    virtual = 6 - votes.sum(axis=1, keepdims=True)
    for low, high in combinations(range(6), 2):
        rows = (labels[:, low] != labels[:, high]) & (labels & cells)[:, [low, high]].any(axis=1)
        if rows.any():
            votes[np.arange(len(Y)), np.where(predicted(rows, labels[:, high]), high, low)] += 1
    model = mr.CalibratedLabelRanking(learner).fit(features, labels, cells)
    np.testing.assert_array_equal(model.predict_proba(features), votes / 6)
    np.testing.assert_array_equal(model.predict(features), votes >= virtual)


def test_a_study_runs_paris_around_each(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = ("lp", "rakel-d", "rakel-o", "mlaram", "iblr-ml", "clr")
    methods = [f"{name}-paris" for name in names]
    config = {"study": "demo", "datasets": ["generated-dense"], "folds": 2, "curves": None}
    plan = run_study(config | {"methods": methods, "evaluations": {"trees": 2}})
    rows = timeless(tmp_path / plan.store.folder / "scores.csv")
    assert {row["method"] for row in rows} == set(methods)
    assert all(0.1 < float(row["reduction"]) < 1 and float(row["f1"]) > 0.2 for row in rows)
