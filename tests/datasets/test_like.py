"""A second file gets the first one's features, words and labels."""

import pickle
import warnings

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer

import mlreduce as mr
from mlreduce.datasets.readers.faults import DataWarning
from mlreduce.datasets.source_files import source_files

pytestmark = pytest.mark.filterwarnings("error::mlreduce.datasets.readers.faults.DataWarning")

POSTS = "title,n,tags\nRed red apple,1,fruit;red\nFast café car,2,car\n,4,\n"
ARFF = """@relation 'x: -C -2'
@attribute c {u,v,w}
@attribute a {0,1}
@attribute b {0,1}
@data
"""


@pytest.fixture
def posts(write):
    return mr.load(write("posts.csv", POSTS), tags="tags", text="title")


def test_text_becomes_plain_word_counts(posts):
    counts = CountVectorizer().fit_transform(["Red red apple", "Fast café car", ""])
    assert sparse.issparse(posts.X) and (posts.X[:, posts.word_columns] != counts).nnz == 0
    assert posts.feature_names[-3:] == ["title:fast", "title:red", "n"]
    assert posts.Y_frame.to_dict("list") == {"car": [0, 1, 0], "fruit": [1, 0, 0], "red": [1, 0, 0]}


@pytest.mark.parametrize("kept_as", ["pickle", "npz", "file"])
def test_new_texts_in_a_later_process(write, tmp_path, posts, kept_as):
    like = posts.take(rows=[0, 1, 0, 1]).take(rows=[])  # a word needs two texts to keep its name
    mr.save(like, tmp_path / "like.npz")
    options = {
        "pickle": {"like": pickle.loads(pickle.dumps(like))},
        "npz": {"like": tmp_path / "like.npz"},
        "file": {"like": "posts.csv", "tags": "tags", "text": "title"},
    }[kept_as]
    path = write("new.csv", "N;Title\n7;unheard-of RED cafe\u0301\n")
    new = mr.load(path, **options)
    assert new.X.toarray().tolist() == [[0, 1, 0, 0, 1, 7]]
    assert (new.labelled, new.label_names) == (False, posts.label_names)
    if kept_as != "pickle":
        assert source_files(path, options) == [path, tmp_path / options["like"]]


def test_a_file_of_texts_alone(write, posts):
    like = posts.take(features=posts.word_columns)
    with pytest.warns(DataWarning, match="in 1 of 3 rows"):
        new = mr.load(write("new.csv", 'title\nred; red\n""\n"car, fast; car"\n'), like=like)
    assert new.X.toarray().tolist() == [[0, 0, 0, 0, 2], [0] * 5, [0, 0, 2, 1, 0]]


@pytest.mark.parametrize(
    "name, text, header",
    [
        ("x.csv", ",title\n0,red; car\n1,fast\n", True),
        ("x.tsv", "title\nred, car\nfast\n", True),
        ("x.csv", "red car\nfast\n", False),
    ],
)
def test_one_column_as_people_save_it(write, posts, name, text, header):
    warnings.filterwarnings("ignore", ".*row names")
    new = mr.load(write(name, text), like=posts.take(features=range(5)), header=header)
    assert new.X.toarray().tolist() == [[0, 0, 1, 0, 1], [0, 0, 0, 1, 0]]


@pytest.mark.parametrize(
    "rows, words", [("red\n\ncar\n\n", [1, 0, 1]), ("\nred\n\ncar\n\nred\n", [1, 1, 1])]
)
def test_a_blank_line_in_one_column_is_a_row_unless_all_are_spaced(write, posts, rows, words):
    warnings.filterwarnings("ignore", ".*no known word")
    new = mr.load(write("x.csv", f"title\n{rows}"), like=posts.take(features=range(5)))
    assert new.X.getnnz(axis=1).tolist() == words


@pytest.mark.parametrize("name", ["x.csv", "x.tsv"])
@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("header", [True, False])
def test_a_saved_file_inherits_no_decimal_comma(write, tmp_path, name, separator, header):
    rows = ["n|y", '"1,125"|1', "2.000|0"][not header :]
    path = write("first.csv", "\n".join(rows).replace("|", separator))
    first = mr.load(path, -1, decimal=",", header=header)
    mr.save(first, tmp_path / name)
    for second in (path, tmp_path / name):
        assert mr.load(second, like=first).X.tolist() == [[1.125], [2000]]
        by_path = mr.load(second, -1, like=path, decimal=",", header=header)
        assert by_path.X.tolist() == [[1.125], [2000]]


@pytest.mark.parametrize("text", ["n,y\n1.125,1\n", "n;y\n1.125;1\n0.5;0\n", "n;y\n1,125;1\n"])
def test_a_second_files_own_numbers_show_its_decimal_mark(write, text):
    first = mr.load(write("first.csv", "n;y\n1,125;1\n"), "y", decimal=",")
    assert mr.load(write("x.csv", text), like=first).X[0, 0] == 1.125


def test_one_row_is_the_same_in_both_files(write):
    train = mr.load(write("a.csv", "colour,n,tags\nred,1,a\ngreen,2,b\n"), tags="tags")
    with pytest.warns(DataWarning) as notices:
        test = mr.load(write("b.csv", "n,colour,tags,x\n1,blue,c,0\n2,Green,B,0\n"), like=train)
    assert (test.X.tolist(), test.Y.tolist()) == ([[0, 1], [0, 2]], [[0, 0], [0, 1]])
    assert (test.X[1] == train.X[1]).all() and (test.Y[1] == train.Y[1]).all()
    assert [str(notice.message)[-4:] for notice in notices] == ["'x'.", "'c'.", "ue'."]


def test_categories_keep_their_meaning_in_another_format(write, contents):
    text = "zip,ok,size,y\n01,yes,s,1\n10,no,m,0\n20,no,l,1\n"
    train = mr.load(write("a.csv", text), "y", nominal="zip")
    frame = pd.DataFrame({"zip": [1, None], "ok": [True, False], "size": ["m", None]})
    assert contents(mr.load(frame, like=train))[1] == [
        [1, 0, 0, 1, 0, 1, 0],
        [None, None, None, 0, None, None, None],
    ]
    some = train.take(features=[1, 5])
    assert mr.load(write("b.csv", text), like=some).X.tolist() == [[0, 0], [1, 1], [0, 0]]


def test_arff_to_predict_on(write, refusal):
    train = mr.load(write("a.arff", ARFF + "u,1,0\nw,0,1\n"))
    path = write("b.arff", ARFF.replace("u,v,w", "w,u") + "w,?,?\nu,?,?\n")
    new = mr.load(path, like=train)
    assert (new.X.tolist(), new.Y.shape) == ([[0, 0, 1], [1, 0, 0]], (2, 0))
    with pytest.raises(mr.InputError, match="unknown"):
        _ = new.Y_frame
    assert "is missing" in refusal(write("c.arff", ARFF + "w,?,?\nu,1,0\n"), like=train)


@pytest.mark.parametrize(
    "text, options, cause",
    [
        ("title,tags\nred,car\n", {}, "no column for a feature of the first dataset"),
        ("title,n\nred,many\n", {}, "'many' in the column 'n' is not a number"),
        ("title,n\nred,1\n", {"tags": "topics"}, "no column for tags"),
        ("title,n\nred,1\n", {"text": "n"}, "'n' is not text"),
    ],
)
def test_a_file_that_is_not_alike(write, refusal, posts, text, options, cause):
    assert cause in refusal(write("new.csv", text), like=posts, **options)


def test_svmlight_keeps_its_numbering(write, refusal):
    train = mr.load(write("a.svm", "3 0:1 2:2\n7 1:3\n"))
    path = write("b.svm", "7,9 1:3 5:1\n")
    with pytest.warns(DataWarning, match="'5'|'9'"):
        test = mr.load(path, like=train)
    assert (test.X.toarray().tolist(), test.Y.tolist()) == ([[0, 3, 0]], [[0, 1]])
    assert not mr.load(write("c.svm", " 1:3\n"), like=train).labelled
    assert mr.load(path, zero_based=True).X.toarray().tolist() == [[0, 3, 0, 0, 0, 1]]
    assert "feature 0 occurs" in refusal(write("d.svm", "1 0:1\n"), zero_based=False)


def test_svmlight_like_a_table_must_show_its_numbering(write, refusal, posts):
    path = write("b.svm", "2 1:3\n")
    assert "Set zero_based" in refusal(path, like=posts)
    test = mr.load(path, like=posts, zero_based=False)
    assert (test.X[0, 0], test.Y.tolist()) == (3, [[0, 0, 1]])


def test_matrices_go_by_position_and_saved_files_by_name(tmp_path, contents, posts):
    assert contents(mr.load(posts.X.toarray(), posts.Y, like=posts)) == contents(posts)
    with pytest.raises(mr.InputError, match="has 5 features, but the first dataset has 6"):
        mr.load(np.ones((2, 5)), like=posts)
    some = posts.take(features=[1, 4])
    for name in ("x.csv", "x.arff", "x.svm", "x.npz"):
        mr.save(posts, tmp_path / name)
        assert contents(mr.load(tmp_path / name, like=posts)) == contents(posts)
    assert contents(mr.load(tmp_path / "x.svm", like=some)) == contents(some)
