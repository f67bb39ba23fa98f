import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse
from sklearn.datasets import dump_svmlight_file

from mlreduce.datasets.load import load


@pytest.mark.filterwarnings("ignore:.*a line of one space")
@given(
    arrays(float, (5, 4), elements=st.sampled_from([0, 0, 1, -2.5, 1e-7])),
    arrays(int, (5, 3), elements=st.integers(0, 1)),
    st.booleans(),
)
def test_reads_what_scikit_learn_writes(tmp_path_factory, X, Y, zero_based):
    X[0, 0] = Y[0, 0] = 1
    path = tmp_path_factory.mktemp("svm") / "x.svm"
    dump_svmlight_file(X, Y, str(path), zero_based=zero_based, multilabel=True, comment="x")
    data = load(path, labels=3, features=4)
    assert sparse.issparse(data.X)
    np.testing.assert_array_equal(data.X.toarray(), X)
    np.testing.assert_array_equal(data.Y, Y)


def test_without_counts_the_labels_are_those_that_occur(write, contents):
    path = write("x.svm", "7, 30 3:2 1:1 # note\r\n\r\n 2:5\r\n7 qid:1\r\n")
    assert contents(load(path)) == (
        ["x1", "x2", "x3"],
        [[1, 0, 2], [0, 5, 0], [0, 0, 0]],
        ["y7", "y30"],
        [[1, 1], [0, 0], [1, 0]],
    )


def test_a_first_line_of_counts_and_label_names(write, contents):
    path = write("x.txt", "2 3 3\n1 1:4\n1,2 1:1\n")
    data = load(path, ["a", "b", "c"], format="svmlight")
    assert contents(data)[1:] == ([[0, 4, 0], [0, 1, 0]], ["a", "b", "c"], [[0, 1, 0], [0, 1, 1]])


@pytest.mark.parametrize(
    "text, cause",
    [
        ("0 1:1\n1 2:", "line 2: '2:' is not index:value"),
        ("0 1:1\n1 2:0,5", "line 2: '2:0,5' is not index:value"),
        ("0 1:1\n-1 2:1", "line 2: '-1' is not a list of label numbers"),
        ("0 1:1 1:2", "line 1: the row gives one index twice"),
        ("0 1:inf", "line 1: the feature 'x1' is infinite"),
        ("2 2 2\n0 0:1\n1 2:1", "line 3: the feature 2 is out of range"),
        ("2 2 2\n0 0:1\n5 1:1", "line 3: the label 5 is out of range"),
        ("3 2 2\n0 0:1\n1 1:1", "2 rows where the first line announces 3"),
        ("0 99999999999:1", "line 1: too large"),
        ("1:1", "no row has a label"),
        ("1", "no row has a feature"),
        ("", "no data rows"),
    ],
)
def test_faults(write, refusal, text, cause):
    assert cause in refusal(write("bad.svm", text))


def test_signs_are_one_label(write):
    assert load(write("x.svm", "+1 1:1\n-1 2:1\n1 1:2\n")).Y.tolist() == [[1], [0], [1]]


def test_a_file_of_the_first_release_keeps_its_names(write, contents):
    names = '# Names: {"rows": 2, "features": ["u:v", "w"], "labels": ["a"]}\n'
    path = write("x.svm", f"{names}# Column indices are one-based\n0 1:2\n 1:0\n")
    assert contents(load(path)) == (["u:v", "w"], [[2, 0], [0, 0]], ["a"], [[1], [0]])
