import numpy as np
import pandas as pd
import plain
import plain_prototypes as literal
import pytest
from hypothesis import given
from hypothesis import strategies as st
from imblearn.pipeline import make_pipeline
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.base import clone
from sklearn.cluster import KMeans
from sklearn.neighbors import KNeighborsClassifier

import mlreduce as mr
from mlreduce.cli import main
from mlreduce.reducers.prototypes import lloyd
from mlreduce.reducers.prototypes.merging import centres
from mlreduce.validation import as_dense, canonical

pytestmark = pytest.mark.filterwarnings("ignore:k=")
GENERATORS = [
    mr.MChen(keep=0.4),
    mr.MRSP1(centre="mean"),
    mr.MRSP3(),
    mr.MRHC(),
    mr.KMeansPrototypes(keep=0.4, random_state=0),
]
every_generator = pytest.mark.parametrize("generator", GENERATORS, ids=lambda g: type(g).__name__)


@st.composite
def tied_problems(draw):
    """Few distinct values, dense or mostly empty. Tenths and offsets turn ties into near-ties."""
    rows, features = draw(st.integers(2, 40)), draw(st.integers(1, 12))
    random = np.random.default_rng(draw(st.integers(0, 10**6)))
    X = random.integers(draw(st.sampled_from([-2, 1])), 3, (rows, features))
    X = X * (random.random(X.shape) < draw(st.sampled_from([0.15, 1])))
    X = X * draw(st.sampled_from([1.0, 0.1])) + draw(st.sampled_from([0, 0, 1e8]))
    return X, random.random((rows, 3)) < 0.4


def check(generator, X, Y, groups):
    expected_X, expected_Y = literal.merged(X, Y, groups, generator.centre)
    for store in (np.asarray, sparse.csr_array):
        made_X, made_Y = generator.fit_resample(store(X), Y)
        found = [np.flatnonzero(generator.groups_ == n).tolist() for n in range(len(made_Y))]
        assert found == [group.tolist() for group in groups]
        np.testing.assert_allclose(as_dense(made_X), expected_X, atol=1e-12)
        np.testing.assert_array_equal(made_Y, expected_Y)


@given(tied_problems(), st.sampled_from([0.01, 0.3, 1]), st.sampled_from(["median", "mean"]))
def test_the_splitting_methods_equal_their_literal_versions(problem, keep, centre):
    check(mr.MChen(keep=keep, centre=centre), *problem, literal.mchen(*problem, keep))
    check(mr.MRSP1(keep=keep, centre=centre), *problem, literal.mrsp1(*problem, keep))
    check(mr.MRSP3(centre=centre), *problem, literal.mrsp3(*problem))


@given(tied_problems(), st.sampled_from(["median", "mean"]))
def test_centres_of_overlapping_groups(problem, centre):
    X, Y = problem
    Y = np.column_stack([Y[:, Y.any(axis=0)], np.ones(len(Y), dtype=bool)])
    expected, _ = literal.merged(X, Y, [np.flatnonzero(label) for label in Y.T], centre)
    found = centres(sparse.csr_array(Y.T), canonical(X), centre)
    np.testing.assert_allclose(found.toarray(), expected, atol=1e-12)


def scikit_learns_clusters(rows, seeds):
    return KMeans(len(seeds), init=seeds, tol=0).fit(rows).labels_


@pytest.mark.parametrize("filled", [0.1, 1])
def test_k_means_equals_scikit_learns(filled):
    random = np.random.default_rng(0)
    X = random.normal(size=(120, 80)) * (random.random((120, 80)) < filled)
    Y = random.random((120, 3)) < 0.4
    numbers = scikit_learns_clusters(X, X[np.random.RandomState(0).permutation(120)[:36]])
    groups = [np.flatnonzero(numbers == number) for number in range(36)]
    check(mr.KMeansPrototypes(keep=0.3, random_state=0, rounds=300), X, Y, groups)


@pytest.mark.parametrize("kind", ["mixed", "binary", "real"])
def test_skipping_the_means_that_stayed_changes_nothing(kind, monkeypatch):
    X, Y = plain.problem(4, rows=600, features=12, kind=kind)
    generator = mr.KMeansPrototypes(keep=0.15, random_state=0)
    quick = generator.fit(X, Y).groups_
    monkeypatch.setattr(lloyd, "_MANY", np.inf)
    np.testing.assert_array_equal(generator.fit(X, Y).groups_, quick)


def test_mrhc_equals_its_literal_version_on_scikit_learns_k_means():
    random = np.random.default_rng(1)
    X = random.normal(size=(150, 4))
    Y = X[:, :3] + random.normal(size=(150, 3)) > -0.3
    groups = literal.mrhc(X, Y, scikit_learns_clusters)
    made = mr.MRHC(rounds=300).fit(X + 1e6, Y).groups_
    # Equal seeds leave clusters empty, which scikit-learn fills in another order.
    assert {tuple(np.flatnonzero(made == n)) for n in set(made)} == set(map(tuple, groups))


def test_identical_rows_neither_waste_steps_nor_loop():
    X = np.array([[0.1]] * 4 + [[5], [6], [7], [9]])
    Y = np.eye(2)[[0, 1, 0, 1, 0, 0, 0, 0]]
    assert len(mr.MChen(keep=0.5).fit(X, Y).prototypes_) == 4
    assert len(mr.MChen(keep=1).fit(X, Y).prototypes_) == 5
    for generator in (mr.MRHC(), mr.MRSP3()):
        assert len(generator.fit(X[:4], Y[:4]).prototypes_) == 4


@pytest.mark.parametrize(
    ("generator", "expected"),
    [
        (mr.MRSP3(), (252, 405, 49914.4303, 0.3292)),
        (mr.MChen(keep=0.1), (39, 46, 8081.8337, 0.3028)),
        (mr.MChen(keep=0.5), (195, 300, 39368.9269, 0.3094)),
        (mr.MRSP1(keep=0.1), (201, 379, 41160.8062, 0.3259)),
        (mr.MRSP1(keep=0.5), (334, 617, 67127.8911, 0.3317)),
        (mr.MRHC(), (277, 467, 55500.7289, 0.3317)),
    ],
)
def test_the_values_of_the_authors_code_on_emotions(mirror, generator, expected):
    data = mr.load(mirror / "emotions" / "emotions.arff")
    X, Y = generator.fit_resample(data.X[:391], data.Y[:391])
    loss = np.mean(Y[cdist(data.X[391:], X).argmin(axis=1)] != data.Y[391:])
    assert (len(Y), Y.sum(), round(X.sum(), 4), round(loss, 4)) == expected


X, Y = plain.problem(2)
Y = Y.astype(int)


@every_generator
def test_prototypes_come_in_the_storage_that_was_given(generator):
    expected_X, expected_Y = clone(generator).fit_resample(X, Y)
    for store in (sparse.csr_matrix, sparse.csc_array):
        made = clone(generator).fit_resample(store(X), store(Y))
        assert [type(part) for part in made] == [store, store]
        np.testing.assert_array_equal(made[0].toarray(), expected_X)
        np.testing.assert_array_equal(made[1].toarray(), expected_Y)
    frames = pd.DataFrame(X, columns=list("abcdef")), pd.DataFrame(Y, columns=list("wxyz"))
    assert ["".join(part) for part in clone(generator).fit_resample(*frames)] == ["abcdef", "wxyz"]
    names = np.array(["no", "yes"])[Y[:, 0]]
    assert set(clone(generator).fit_resample(X, names)[1]) == {"no", "yes"}


@every_generator
def test_as_a_classifier_and_in_imbalanced_learns_pipeline(generator):
    made = (lazy := clone(generator)).fit_resample(X, Y)
    expected = mr.BRkNN(1).fit(*made, scaled_like=X).predict(X)
    for fitted in (lazy, clone(generator).fit(X, Y)):
        np.testing.assert_array_equal(fitted.predict(X), expected)
        np.testing.assert_array_equal(fitted.predict_proba(X) > 0.5, expected)
    nearest = KNeighborsClassifier(1)
    expected = clone(nearest).fit(*made).predict(X)
    for model in (
        make_pipeline(generator, nearest),
        clone(generator).set_params(estimator=nearest),
    ):
        np.testing.assert_array_equal(clone(model).fit(X, Y).predict(X), expected)


@pytest.mark.parametrize(
    ("generator", "scale", "message"),
    [
        (mr.MChen(keep=0), 1, "keep must be"),
        (mr.MRSP3(centre="mode"), 1, "centre must be"),
        (mr.MRHC(rounds=0), 1, "rounds must be"),
        (mr.MChen(), 1e200, "Scale the features"),
    ],
)
def test_bad_input_is_named(generator, scale, message):
    with pytest.raises(ValueError, match=message):
        generator.fit_resample(X * scale, Y)


def test_the_command_writes_prototypes_that_raw_files_can_be_read_like(tmp_path, capsys):
    source, output = tmp_path / "table.csv", tmp_path / "small.npz"
    lines = (f"{i % 9},{'ab'[i % 2]},w{i % 7} w{i % 3},{i % 2},{i % 3 // 2}\n" for i in range(40))
    source.write_text("size,kind,text,x,y\n" + "".join(lines))
    options = ["--labels", "x,y", "--text", "text", "--output", str(output)]
    main(["reduce", str(source), "--method", "k-means", "--keep", "0.1", *options])
    printed = capsys.readouterr().out
    assert "Made 4 prototypes from 40 rows" in printed
    assert "fractions" in printed
    data, small = mr.load(source, labels=["x", "y"], text=["text"]), mr.load(output)
    expected, _ = mr.KMeansPrototypes(random_state=0).fit_resample(data.X, data.Y)
    np.testing.assert_array_equal(as_dense(small.X), as_dense(expected))
    assert mr.load(source, like=small).feature_names == small.feature_names
