import bz2
import gzip
import lzma
import zipfile

import arff
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from mlreduce.datasets.load import load
from mlreduce.datasets.readers.faults import DataWarning
from mlreduce.datasets.source_files import source_files

HEADER = """@relation 'toy: -C -2'
@attribute n numeric
@attribute c {0,1}
@attribute a {0,1}
@attribute b {0,1}
@data
"""
CLEAN = HEADER + "1.5,0,1,0\n?,1,0,1\n"
EXPECTED = ["n", "c"], [[1.5, 0], [None, 1]], ["a", "b"], [[1, 0], [0, 1]]


def mulan_xml(*names):
    labels = "".join(f'<label name="{name}"></label>' for name in names)
    return f'<labels xmlns="http://mulan.sourceforge.net/labels">{labels}</labels>'


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", " % it's a comment\n\n"),
        CLEAN.replace("@attribute ", "\t@ATTRIBUTE\t").replace("@data", "@Data"),
        CLEAN.replace("c {0,1}", "c{ 0 , 1 }").replace("numeric", "INTEGER [0,5]"),
        CLEAN.replace("'toy: -C -2'", "toy: -C -2"),
        CLEAN.replace("b {0,1}", "b numeric").replace("a {0,1}", "a {1,0}"),
        HEADER + "1.5\t0\t1\t0\n? , 1 , 0 , 1",
        HEADER + "'1.5',\"0\",1.0,0,{1}\n?,1,0,1,\n",
        HEADER + "{0 1.5,2 1}\n{ 3 1, 0 ?, 1 1 }, {1}\n",
        HEADER.replace("{0,1}", "{true,false}") + "1.5,false,TRUE,false\n?,true,false,true\n",
    ],
)
def test_forms_that_weka_accepts_read_as_the_clean_file(write, contents, text):
    data = load(write("toy.arff", text))
    assert contents(data) == EXPECTED
    assert (data.X.dtype, data.Y.dtype) == (np.float64, np.int32)


@pytest.mark.parametrize("packer, suffix", [(gzip, "gz"), (bz2, "bz2"), (lzma, "xz")])
def test_compressed_files(write, contents, refusal, packer, suffix):
    packed = packer.compress(CLEAN.encode())
    assert contents(load(write(f"toy.arff.{suffix}", packed))) == EXPECTED
    assert "truncated" in refusal(write(f"cut.arff.{suffix}", packed[:-12]))


def test_zip_holds_one_arff_and_perhaps_its_xml(tmp_path, refusal):
    path = tmp_path / "toy.zip"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("toy/toy.arff", CLEAN)
        archive.writestr("__MACOSX/toy/._toy.arff", "x")
        archive.writestr("toy/toy.xml", mulan_xml("b"))
    assert load(path).label_names == ["b"]
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("toy/toy-test.arff", CLEAN)
    assert "2 data files" in refusal(path)


def test_quoted_and_omitted_values_in_sparse_rows(write, contents):
    text = """@relation 'x: -C -1'
@attribute tone {'very low','hi, loud'}
@attribute n numeric
@attribute found {YES,NO}
@attribute size {s,m,l}
@attribute y {0,1}
@data
{0 'hi, loud',1 2,2 NO,3 ?}
{}
"""
    data = load(write("x.arff", text))
    assert sparse.issparse(data.X)
    assert contents(data)[:2] == (
        ["tone=hi, loud", "n", "found", "size=s", "size=m", "size=l"],
        [[1, 2, 0, None, None, None], [0, 0, 1, 1, 0, 0]],
    )


def test_xml_beats_the_relation_and_keeps_the_order_of_the_columns(write):
    path = write("toy-train.arff", HEADER + "1.5,0,1,0\n")
    assert source_files(path, {}) == [path]
    xml = write("toy.xml", mulan_xml("b", "c"))
    assert source_files(path, {}) == [path, xml]
    assert load(path).label_names == ["c", "b"]
    other = write("other.xml", mulan_xml("a"))
    assert source_files(path, {"labels": "other.xml"}) == [path, other]
    assert load(path, other).label_names == ["a"]
    assert source_files(path, {"labels": ["b", "a"]}) == [path]
    assert load(path, ["b", "a"]).Y.tolist() == [[0, 1]]


def test_faults_of_the_xml_file(write, refusal):
    path = write("toy.arff", CLEAN)
    write("toy.xml", mulan_xml("a", "bb"))
    assert "Unknown column 'bb'. Did you mean 'b'?" in refusal(path)
    write("toy.xml", mulan_xml("a")[:-4])
    assert "toy.xml: the label file is not valid XML" in refusal(path)


def test_an_identifier_is_left_out_with_a_notice(write):
    ids = [f"p{row}" for row in range(25)]
    header = HEADER.replace("c {0,1}", "id {" + ",".join(ids) + "}")
    path = write("toy.arff", header + "".join(f"1,{name},0,1\n" for name in ids))
    with pytest.warns(DataWarning, match="'id' differs in every row"):
        assert load(path).feature_names == ["n"]
    assert load(path, nominal="id").X.shape == (25, 26)


@pytest.mark.parametrize(
    "text, cause",
    [
        (CLEAN + "1,0,1", "line 9: 3 values where the header has 4"),
        (CLEAN + "1,5,0,1,0", "line 9: 5 values where the header has 4"),
        (CLEAN + "1,,1,0", "line 9: 3 values"),
        (CLEAN + "1,0,?,0", "line 9: the label 'a' is missing"),
        (CLEAN + "1,0,2,0", "line 9: '2' in the column 'a' is not among its declared"),
        (CLEAN.replace("a {0,1}", "a real") + "1,0,0.5,0", "line 9: the label 'a' is 0.5"),
        (CLEAN + "1_0,0,1,0", "line 9: '1_0' in the column 'n' is not a number"),
        (CLEAN + "inf,0,1,0", "line 9: the feature 'n' is infinite"),
        (CLEAN + "{4 1}", "line 9: the index 4 is out of range"),
        (CLEAN + "{-1 1}", "line 9: the index -1 is out of range"),
        (CLEAN + "{0 1,0 2}", "line 9: the row gives one index twice"),
        (CLEAN + "{0 1,2 1", "line 9: the sparse row does not end"),
        (CLEAN + "{0 1,1,1 2,1}", "line 9: an entry lacks its index"),
        (CLEAN + "1,0,1,0,{3}", "line 9: the row has a weight"),
        (CLEAN + "1,'0,1,0", "line 9: a quote is never closed"),
        (CLEAN.replace("n numeric", "my n numeric"), "line 2: 'my' has the type 'n'"),
        (CLEAN.replace("c {0,1}", "c {very low,high}"), "line 3: a value of 'c' holds a space"),
        (CLEAN.replace("c {", "n {"), "line 3: two columns are named 'n'"),
        (CLEAN.replace("-C -2", ""), "nothing says which columns are labels"),
        (CLEAN.replace("-C -2", "-C 9"), "cannot take 9 labels from 4 columns"),
        (HEADER, "no data rows"),
        (HEADER[:-6], "ends before @data"),
        ("<html>", "line 1: expected @relation"),
    ],
)
def test_faults_name_the_line_and_the_cause(write, refusal, text, cause):
    assert cause in refusal(write("bad.arff", text))


# The space makes liac-arff quote the value, which it fails to do for a brace alone.
words = st.text("ab ,%'\"{}\\é", min_size=1, max_size=5).map(lambda text: f"v {text}v")


@given(st.lists(words, min_size=3, max_size=4, unique=True), st.booleans(), st.data())
def test_reads_what_liac_arff_writes(tmp_path_factory, contents, values, as_sparse, draws):
    number = st.floats(-1e9, 1e9) | st.just(0.0)
    row = st.tuples(number, st.sampled_from(values), st.sampled_from("01"))
    rows = draws.draw(st.lists(row, min_size=1, max_size=6))
    attributes = [("n", "REAL"), ("v", values), ("y", ["0", "1"])]
    written = [dict(enumerate(row)) for row in rows] if as_sparse else rows
    path = tmp_path_factory.mktemp("arff") / "x.arff"
    text = arff.dumps({"relation": "x", "attributes": attributes, "data": written})
    path.write_text(text, encoding="utf-8")
    _, X, _, Y = contents(load(path, -1))
    assert [[n, *(value == v for value in values)] for n, v, _ in rows] == X
    assert [[int(y)] for *_, y in rows] == Y


@pytest.mark.parametrize(
    "relation, labels",
    [
        ("r: -c 1 -C -2", ["a", "b"]),
        ("r: -c -1", ["b"]),
        ("x -C -2", ["a", "b"]),
        ("x-SMO -C 1: -C -2", ["a", "b"]),
        ('r: -W "SMO -C 1" -C -2', ["a", "b"]),
    ],
)
def test_the_relation_is_read_as_meka_reads_it(write, relation, labels):
    assert load(write("x.arff", CLEAN.replace("toy: -C -2", relation))).label_names == labels


@pytest.mark.parametrize("relation", ["x-SMO -C 1.0", "r: -C -2e0", "r: -C -2-weka.Reorder-R3,1"])
def test_a_count_of_labels_is_a_whole_number(write, refusal, relation):
    path = write("x.arff", CLEAN.replace("toy: -C -2", relation))
    assert "line 1: -C in @relation is" in refusal(path)
    assert load(path, -1).label_names == ["b"]


def test_wekas_white_space_and_escapes(write, contents):
    text = HEADER.replace(" n ", " n\xa0m ").replace(
        "c {0,1}", r"'caf\351\b' {u" + "\xa0v,w\u2003x}"
    )
    data = load(write("x.arff", text + "1,u\xa0v,1,0\n2,w\u2003x,0,1\n\x1a"))
    assert contents(data)[:2] == (["n\xa0m", "café\b=w\u2003x"], [[1, 0], [2, 1]])


def test_a_date_is_no_number(write, refusal):
    path = write("x.arff", HEADER.replace("numeric", "date yyyyMMdd") + "20011231,0,1,0\n")
    assert "'n' holds dates" in refusal(path)
    assert load(path, nominal="n").feature_names == ["n=20011231", "c"]
