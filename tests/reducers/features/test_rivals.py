"""Chi-square, PPT-MI, SCLS and users' functions as measures."""

from functools import partial

import numpy as np
import plain
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reducers.features import plain_rankers
from scipy import sparse
from sklearn.feature_selection import chi2, f_classif, mutual_info_classif
from studies import run_study, timeless

from mlreduce.reducers.features.ranker import FeatureRanker


@st.composite
def problems(draw):
    """Whole numbers, with constant, repeated and zero-free columns; labels; labelsets' numbers."""
    rows, labels = draw(st.sampled_from([1, 5, 40])), draw(st.sampled_from([1, 3, 6]))
    X, Y = plain.problem(draw(st.integers(0, 10**6)), rows, 6, labels)
    X = np.column_stack([X, X[:, 1], X[:, 2] + 5, X[:, 4] - 9, np.full(rows, 2)])
    return X, Y, Y @ 2 ** np.arange(labels)


@settings(max_examples=25)
@given(problems())
def test_chi_square_is_pearsons_on_presence(problem):
    X, Y, classes = problem
    by_label = [[plain_rankers.chi_square(x != 0, y) for x in X.T] for y in Y.T]
    ranker = FeatureRanker("chi2", presence="nonzero", combination="max")
    assert ranker.fit(X, Y).scores_ == pytest.approx(np.max(by_label, axis=0), abs=1e-9)
    expected = [plain_rankers.chi_square(x != 0, classes) for x in X.T]
    ranker.set_params(transformation="lp")
    assert ranker.fit(X, Y).scores_ == pytest.approx(expected, abs=1e-9)


@settings(max_examples=25)
@given(problems(), st.sampled_from([2, 3, 5]), st.sampled_from([1, 6, 100]))
def test_ppt_mi_equals_the_plain_version(problem, bins, min_count):
    X, Y, classes = problem
    expected = plain_rankers.ppt_mi(plain_rankers.binned(X, bins), classes, min_count)
    found = FeatureRanker("ppt-mi", bins=bins, min_count=min_count).fit(X, Y).scores_
    assert found == pytest.approx(expected, abs=1e-9)


@settings(max_examples=25)
@given(problems(), st.sampled_from([2, 3, 5]))
def test_scls_chooses_in_the_plain_versions_order(problem, bins):
    X, Y, _ = problem
    expected = plain_rankers.scls(plain_rankers.binned(X, bins), Y)
    scores = FeatureRanker("scls", bins=bins).fit(X, Y).scores_
    assert np.argsort(-scores)[: np.count_nonzero(scores)].tolist() == expected


@pytest.mark.filterwarnings("ignore:invalid value encountered in reduce")  # scikit-learn sums X
@pytest.mark.parametrize("measure", ["ppt-mi", "scls"])
def test_bins_ignore_the_scale_and_may_give_way_to_presence(measure):
    X, Y = plain.problem(0)
    expected = FeatureRanker(measure).fit(X, Y).scores_
    for scale in (2.0**1022, 2.0**-1060):
        np.testing.assert_array_equal(FeatureRanker(measure).fit(X * scale, Y).scores_, expected)
    by_presence = FeatureRanker(measure, discretisation="presence", presence="nonzero").fit(X, Y)
    np.testing.assert_array_equal(
        by_presence.scores_, FeatureRanker(measure).fit(X != 0, Y).scores_
    )


@pytest.mark.parametrize("store", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("function", [chi2, f_classif])
def test_a_function_is_applied_under_the_transformation(function, store):
    X, Y = plain.problem(0)
    X = abs(X)
    by_label = np.mean([function(X, y)[0] for y in Y.T], axis=0)
    assert FeatureRanker(function).fit(store(X), Y).scores_ == pytest.approx(by_label)
    by_labelset = function(X, Y @ [1, 2, 4, 8])[0]
    assert FeatureRanker(function, "lp").fit(store(X), Y).scores_ == pytest.approx(by_labelset)


def test_a_function_gets_the_seed_unless_it_has_its_own():
    X, Y = plain.problem(0, labels=1)
    expected = mutual_info_classif(X, Y[:, 0], random_state=1)
    seeded = partial(mutual_info_classif, random_state=1)
    for function, seed in ((mutual_info_classif, 1), (seeded, 2)):
        scores = FeatureRanker(function, random_state=seed).fit(X, Y).scores_
        np.testing.assert_array_equal(scores, expected)


def test_odd_scores_keep_their_order_and_the_data_stays_unchanged():
    def measure(X, y):
        assert set(y) == {0, 1}
        X[:] = 0
        return [np.nan, np.inf, 1e-20, 2e-20, -1]

    X = np.ones((2, 5))
    scores = FeatureRanker(measure).fit(X, [[0, 1], [1, 1]]).scores_
    assert np.argsort(-scores, kind="stable").tolist() == [1, 3, 2, 0, 4]
    assert X.all()


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (None, "a NoneType"),
        (0.5, r"the shape \(\)"),
        ((), r"the shape \(0,\)"),
        (([1, 2], [1, 2]), r"the shape \(2,\)"),
        (np.eye(3), r"the shape \(3, 3\)"),
        (list("abc"), "a list of str"),
        ([[1], [1, 2], 3], "lists of different lengths"),
    ],
)
def test_a_bad_answer_is_named(answer, cause):
    with pytest.raises(ValueError, match=f"<lambda> must .* 3 features, but returned {cause}"):
        FeatureRanker(lambda X, y: answer).fit(np.eye(3), np.eye(3))


def test_a_config_names_a_function(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    measure = {"function": "sklearn.feature_selection.f_classif"}
    own = {"class": "mlreduce.FeatureRanker", "kind": "ranker", "args": {"measure": measure}}
    config = {"study": "demo", "datasets": ["generated-dense"], "folds": 2, "curves": None}
    ranking = {"percents": [20, 60], "holdout_datasets": []}
    plan = run_study(config | {"own_methods": {"f": own}, "methods": ["f"], "ranking": ranking})
    rows = timeless(tmp_path / plan.store.folder / "ranking_scores.csv")
    assert [row["method"] for row in rows] == ["f"] * 4
