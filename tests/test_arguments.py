"""Odd arguments and labels end in a warning or a clear error, and never in a wrong answer."""

import warnings

import numpy as np
import pandas as pd
import plain
import pytest
from sklearn.base import clone

import mlreduce as mr
from mlreduce.classifiers import mlaram, mlaram_boxes
from mlreduce.neighbours import chunks

X, Y = plain.problem(0, 120, kind="real")


@pytest.mark.parametrize(
    "estimator",
    [
        mr.MLkNN(s=1e200),
        mr.MLkNN(s=1e-200),
        mr.MLkNN(k=True),
        mr.MLkNN(local_k="no"),
        mr.MLkNN(n_jobs=0),
        mr.MLkNN(neighbours="fast"),
        mr.MLkNN(local_k=True, neighbours="approximate"),
        mr.MLARAM(threshold=10**400),
        mr.RUS(keep=0),
        mr.RUS(mr.MLkNN(k=0)),
        mr.RUS(mr.MLkNN),
        mr.RAkELo(n_models=0),
        mr.ClassifierChain(order=[1, 1]),
        mr.BinaryRelevance(mr.C45(nominal="yes")),
        mr.HDLSBo(threshold="high"),
        mr.PARIS(metric="l1"),
        mr.InstanceSelection(population_size=1),
        mr.CompactMLkNN(k=0),
        mr.FeatureRanker(keep=30),
    ],
    ids=lambda each: repr(each)[:40],
)
def test_a_bad_setting_is_refused_without_data(estimator):
    with pytest.raises(ValueError, match="must|needs"):
        estimator.check_settings()
    with pytest.raises(ValueError, match="must|needs"):
        estimator.fit(X, Y)


@pytest.mark.parametrize(
    "model", [mr.MLkNN(), mr.TunedMLkNN(), mr.CompactMLkNN(1, k=10), mr.MLeNN(k=10), mr.RUS()]
)
def test_as_many_neighbours_as_rows_is_warned_of(model):
    with pytest.warns(UserWarning, match="k=10 is not below"):
        model.fit(X[:10], Y[:10])
    with warnings.catch_warnings(action="error"):
        model.fit(X[:30], Y[:30])


@pytest.mark.filterwarnings("ignore:k=")
def test_a_huge_k_costs_no_more_than_all_rows():
    model = mr.MLkNN(k=32767).fit(X, Y)
    assert model.posterior_.shape == (4, 121)
    expected = plain.mlknn(X, Y, np.ones_like(Y), X, k=32767)
    np.testing.assert_allclose(model.predict_proba(X), expected, atol=1e-11)
    for huge in (mr.CompactMLkNN(k=10**12), mr.MLeNN(k=10**12), mr.EditedKNN(k=10**12)):
        assert huge.fit(X, Y).predict(X).shape == Y.shape


@pytest.mark.parametrize(
    ("estimator", "change"),
    [
        (mr.MLkNN(), {"k": 3}),
        (mr.MLkNN(), {"local_k": True, "k": 4}),
        (mr.MLARAM(), {"threshold": 0.9}),
        (mr.CompactMLkNN(random_state=0), {"k": 1}),
        (mr.RUS(mr.MLkNN(), random_state=0), {"estimator__k": 3}),
        (mr.FeatureRanker(), {"percent": 100}),
    ],
)
def test_new_settings_wait_for_the_next_fit(estimator, change):
    answer = getattr(estimator, "predict_proba", None) or estimator.transform
    estimator.fit(X[:80], Y[:80])
    before = answer(X)
    estimator.set_params(**change)
    np.testing.assert_array_equal(answer(X), before)
    estimator.fit(X[:80], Y[:80])
    assert not np.array_equal(answer(X), before)


def test_the_compact_model_predicts_after_fit_resample():
    model = mr.CompactMLkNN(random_state=0)
    expected = clone(model).fit(X, Y).predict(X)
    model.fit(X[:40], Y[:40]).fit_resample(X, Y)
    np.testing.assert_array_equal(model.set_params(k=1).predict(X), expected)


@pytest.mark.parametrize("estimator", [mr.MLkNN(), mr.FeatureRanker()])
@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (pd.DataFrame([[0, 1], [1, pd.NA], [0, 0]], dtype="Int64"), "row 1, column 1 is missing"),
        (pd.Series([True, False, pd.NA], dtype="boolean"), "row 2, column 0 is missing"),
        ([[0, None], [1, 1], [0, 0]], "row 0, column 1 is missing"),
        (np.ma.masked_equal([[0, 1], [1, 1], [0, 0]], 1), "row 0, column 1 is missing"),
        (pd.Series(list(np.eye(3))), "whole ndarray in one cell.*np.stack"),
        (pd.DataFrame({"tags": [["a"], ["a", "b"], []]}), "whole list.*MultiLabelBinarizer"),
        ([["a"], ["a", "b"], []], "different lengths.*MultiLabelBinarizer"),
        (["a", "a,b", "b"], "3 class.*pass a matrix"),
    ],
)
def test_the_cause_of_bad_labels_is_named(estimator, labels, message):
    with pytest.raises(ValueError, match=message):
        estimator.fit(X[:3], labels)


@pytest.mark.parametrize("model", [mr.C45(), mr.BinaryRelevance(), mr.LabelPowerset()])
@pytest.mark.parametrize("fine", [np.linspace(0, 1, 120), np.arange(120) % 10 // 9 / 2])
def test_the_trees_split_a_feature_in_any_unit(model, fine):
    y, data = fine > 0.4, np.column_stack([X, fine * 1e-5])
    np.testing.assert_array_equal(model.fit(data, y).predict(data), y)


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_an_interrupt_leaves_the_remaining_parts_undone(n_jobs):
    done = []

    def work(part):
        if part.start == 3:
            raise KeyboardInterrupt
        done.append(np.sort(np.random.default_rng(0).random(20_000))[0])

    with pytest.raises(KeyboardInterrupt):
        chunks.run(work, chunks.slices(100_000, 1), n_jobs)
    assert 2 <= len(done) < 50_000


def test_mlaram_answers_the_same_in_short_stretches(monkeypatch):
    expected = mr.MLARAM(0.7).fit(X, Y).predict_proba(X)
    for module in (mlaram, mlaram_boxes):
        monkeypatch.setattr(module, "STEPS_A_CALL", 1)
    np.testing.assert_array_equal(mr.MLARAM(0.7).fit(X, Y).predict_proba(X), expected)
