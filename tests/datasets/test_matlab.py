import numpy as np
import pytest
from scipy import sparse
from scipy.io import savemat

from mlreduce.datasets.load import load

X = np.arange(15.0).reshape(5, 3)
Y = np.array([[1, 0], [0, 1], [1, 1], [0, 0], [1, 0]])


@pytest.fixture
def mat(tmp_path):
    def save(**variables):
        savemat(tmp_path / "x.mat", variables, do_compression=True)
        return tmp_path / "x.mat"

    return save


@pytest.mark.parametrize(
    "variables",
    [
        {"X": X, "Y": Y.astype(bool)},
        {"data": X, "target": 2 * Y.T - 1},
        {"features": X.T.astype(np.uint8), "labels": sparse.csc_matrix(Y.astype(float))},
        {"train_data": X[:4], "train_target": Y[:4].T, "test_data": X[4:], "test_target": Y[4:].T},
        {"X_test": X[4:], "Y_test": Y[4:], "X_train": X[:4], "Y_train": Y[:4]},
    ],
)
def test_the_usual_layouts(mat, contents, variables):
    assert contents(load(mat(**variables)))[1::2] == (X.tolist(), Y.tolist())


def test_named_variables_and_sparse_features(mat, refusal):
    path = mat(words=sparse.csc_matrix(X), topics=Y)
    assert "set features to the variable that holds them, among: words, topics" in refusal(path)
    assert "Did you mean 'topics'?" in refusal(path, "topic", features="words")
    np.testing.assert_array_equal(load(path, "topics", features="words").X.toarray(), X)


@pytest.mark.parametrize(
    "variables, cause",
    [
        ({"X": X, "Y": Y * [1, 3]}, "row 2: the label 'y2' is 3"),
        ({"X": X, "Y": Y[:4]}, "do not fit"),
        ({"X": X, "data": X, "Y": Y}, "may be X or data"),
        ({"X": X, "Y": "text"}, "not a matrix of real numbers"),
    ],
)
def test_faults(mat, refusal, variables, cause):
    assert cause in refusal(mat(**variables))


def test_a_file_cut_anywhere_is_refused(mat, write, refusal):
    whole = mat(X=X, Y=Y).read_bytes()
    for end in range(0, len(whole) - 8, 7):
        refusal(write("cut.mat", whole[:end]))


def test_version_7_3_says_how_to_save_again(write, refusal):
    assert "-v7" in refusal(write("new.mat", b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM"))
