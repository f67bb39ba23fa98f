import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reducers.features import plain_rankers as plain

from mlreduce.paths import PUBLISHED
from mlreduce.reducers.features.ranker import FeatureRanker

# From Weka (information gain, ReliefF) and from the definition (ACC2), on the paper's Table V.
WORKED_EXAMPLE = {
    "relieff br": ".0272 .2526 -.0348 .2910 .0294 -.0053 -.0389 .1370 .1370 -.0304",
    "relieff lp": ".0490 .2333 .0822 .3095 .0490 .0881 .1820 .2954 .2954 .0822",
    "ig br": "0 .1256 0 .1217 0 0 0 .1217 .1217 0",
    "ig lp": "0 0 0 0 0 0 0 0 0 0",
    "ig br nominal": ".0439 .2380 .0235 .2262 .0439 .0556 .0285 .1346 .1346 .0235",
    "acc2 br": ".2394 .5758 .1455 .5561 .2394 .2652 .1682 .3424 .3424 .1455",
    "acc2 lp": ".1982 .4575 .2282 .4780 .1982 .2361 .3518 .4716 .4716 .2282",
}


@st.composite
def problems(draw):
    """Every kind of column, with ties, and labels that follow the columns closely enough to cut."""
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    rows, labels = draw(st.sampled_from([1, 2, 5, 20, 45])), draw(st.integers(1, 4))
    X = np.column_stack(
        [
            rng.normal(size=rows),
            rng.integers(-3, 4, rows),
            rng.integers(-2, 5, rows) * (rng.random(rows) < 0.4),
            rng.integers(-4, 2, rows),
            1000 + rng.integers(0, 4, rows),
            rng.random((rows, 3)) < [0.1, 0.5, 0.9],
            np.zeros(rows),
            np.full(rows, 7),
        ]
    )[:, draw(st.sampled_from([0, 1, 5])) :]
    source = X[:, rng.integers(0, X.shape[1], labels)]
    Y = abs(source - source.mean(axis=0)) > source.std(axis=0) * rng.random(labels) * 1.5
    return X, Y ^ (rng.random(Y.shape) < draw(st.sampled_from([0, 0.05, 0.5])))


def scores(problem, *arguments, **options):
    return pytest.approx(FeatureRanker(*arguments, **options).fit(*problem).scores_, abs=1e-9)


def labelsets(Y):
    return np.unique(Y, axis=0, return_inverse=True)[1]


def present(X, presence):
    cells = X != 0
    for column, x in enumerate(X.T):
        if presence == "auto" and (x != 0).mean() > 0.5:
            above = x > np.median(x)
            cells[:, column] = above if above.any() else x == x.max()
    return cells


@pytest.mark.parametrize("name", WORKED_EXAMPLE)
def test_the_papers_worked_example(name):
    table = pd.read_csv(PUBLISHED / "acc2_table5_example.csv")
    measure, transformation, *nominal = name.split()
    ranker = FeatureRanker(measure, transformation, nominal="auto" if nominal else False)
    ranker.fit(table.filter(like="f"), table.filter(like="C"))
    expected = np.array(WORKED_EXAMPLE[name].split(), dtype=float)
    assert ranker.scores_ == pytest.approx(expected, abs=5.1e-5)


@given(problems(), st.sampled_from(["auto", "nonzero"]))
def test_acc2_follows_its_definition(problem, presence):
    X, Y = problem
    cells, classes = present(X, presence), labelsets(Y)
    by_label = [plain.acc2(cells, y) for y in Y.T]
    assert np.mean(by_label, axis=0) == scores(problem, "acc2", "br", presence=presence)
    by_labelset = np.array([plain.acc2(cells, classes == c) for c in np.unique(classes)])
    for average, expected in {
        "weighted": np.average(by_labelset, axis=0, weights=np.bincount(classes)),
        "mean": by_labelset.mean(axis=0),
        "max": by_labelset.max(axis=0),
    }.items():
        options = {"presence": presence, "labelset_average": average}
        assert expected == scores(problem, "acc2", "lp", **options)


@given(problems(), st.sampled_from(["auto", False]))
def test_information_gain_follows_its_definition(problem, nominal):
    X, Y = problem
    mask = np.isin(X, (0, 1)).all(axis=0) & bool(nominal)
    by_label = [plain.information_gain(X, y, mask) for y in Y.T]
    assert np.mean(by_label, axis=0) == scores(problem, "ig", "br", nominal=nominal)
    by_labelset = plain.information_gain(X, labelsets(Y), mask)
    assert by_labelset == scores(problem, "ig", "lp", nominal=nominal, discretisation="mdl")


@given(problems(), st.sampled_from(["auto", "nonzero"]), st.sampled_from(["br", "lp"]))
def test_information_gain_can_split_by_presence(problem, presence, transformation):
    X, Y = problem
    expected = FeatureRanker("ig", transformation).fit(present(X, presence), Y).scores_
    options = {"presence": presence, "discretisation": "presence"}
    assert expected == scores(problem, "ig", transformation, **options)


def test_discretisation_cuts_again_on_both_sides_of_zero():
    x = np.repeat([-2.0, -1, 0, 1, 2], 30)[:, None]
    y = x[:, 0] % 2
    assert [plain.entropy(y)] == scores((x, y), "ig", "br")


@given(problems(), st.sampled_from([1, 3, 10]))
def test_relieff_follows_its_definition(problem, k):
    X, Y = problem
    by_label = np.array([plain.relieff(X, y, k) for y in Y.T])
    assert by_label.mean(axis=0) == scores(problem, "relieff", "br", k=k)
    assert by_label.max(axis=0) == scores(problem, "relieff", "br", k=k, combination="max")
    assert plain.relieff(X, labelsets(Y), k) == scores(problem, "relieff", "lp", k=k)


@given(problems(), st.sampled_from(["acc2", "ig", "relieff"]), st.sampled_from(["max", "length"]))
def test_labels_are_normalised_and_then_combined(problem, measure, normalisation):
    X, Y = problem
    by_label = []
    for y in Y.T:
        raw = FeatureRanker(measure).fit(X, y).scores_
        scale = raw.max() if normalisation == "max" else np.sqrt(raw @ raw)
        by_label.append(raw / scale if scale > 0 else 0 * raw)
    for combination in (np.mean, np.max, np.min):
        ranker = FeatureRanker(
            measure, normalisation=normalisation, combination=combination.__name__
        )
        assert ranker.fit(X, Y).scores_ == pytest.approx(combination(by_label, axis=0), abs=1e-6)
