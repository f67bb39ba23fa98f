import csv
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse
from sklearn.datasets import load_svmlight_file
from weka_oracle import JAR

import mlreduce as mr
from mlreduce.cli import main
from mlreduce.datasets import writers
from mlreduce.results.storage import save_arrays

DATA = mr.Dataset(
    np.array([[0.1 + 0.2, 0, np.nan], [0, 0, 0], [-1e-300, 2, 3]]),
    np.array([[1, 0], [0, 0], [1, 1]], dtype=np.int32),
    ["=1+1", 'it\'s {a}, "b" 5%', "C:\\new\tcafé"],
    ["@home", "<é & ü>"],
)
FORMS = [
    ("x.arff", True),
    ("x.arff", False),
    *((f"x.{end}", None) for end in ("csv", "tsv", "svm", "npz")),
]
awkward = st.text("a1 ,;|'\"{}%\\?=-@#<&*\t\né\u0301\xa0😀", min_size=1, max_size=5)
printable = st.text(st.characters(exclude_categories=["C"]), min_size=1, max_size=5)


@pytest.mark.parametrize("name, sparse_rows", FORMS)
@given(
    st.lists(awkward | printable, min_size=5, max_size=5, unique=True),
    arrays(float, (3, 3), elements=st.floats(allow_infinity=False) | st.just(0.0)),
    arrays(np.int32, (3, 2), elements=st.integers(0, 1)),
)
def test_names_and_values_survive(tmp_path_factory, contents, name, sparse_rows, names, X, Y):
    path = tmp_path_factory.mktemp("saved") / name
    data = mr.Dataset(X, Y, names[:3], names[3:])
    mr.save(data, path, sparse=sparse_rows)
    labels = names[3:] if name.endswith("sv") else None
    assert contents(mr.load(path, labels)) == contents(data)


def test_arff_names_its_labels_for_meka_and_for_mulan(tmp_path, contents):
    mr.save(replace(DATA, X=sparse.csr_matrix(DATA.X)), path := tmp_path / "a: -C 1.arff")
    assert "\n{}\n" in path.read_text(encoding="utf-8")
    path.with_suffix(".xml").rename(tmp_path / "labels.xml")
    assert contents(mr.load(path)) == contents(mr.load(path, "labels.xml")) == contents(DATA)


def test_text_stays_text_in_a_spreadsheet(tmp_path):
    mr.save(DATA, path := tmp_path / "x.csv")
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    header = next(csv.reader(path.read_text(encoding="utf-8-sig").splitlines()))
    assert header == ["'=1+1'", *DATA.feature_names[1:], "'@home'", "<é & ü>"]


def test_scikit_learn_reads_our_svmlight(tmp_path):
    mr.save(DATA, tmp_path / "x.svm")
    X, labelsets = load_svmlight_file(tmp_path / "x.svm", multilabel=True)
    np.testing.assert_array_equal(X.toarray(), DATA.X)
    assert labelsets == [(0,), (), (0, 1)]


@pytest.mark.parametrize("column", [[1, 0, 1], [0, 0, 0], [1, 1, 1]])
def test_one_label_survives_svmlight(tmp_path, contents, column):
    data = replace(DATA, Y=np.array([column]).T, label_names=["a"])
    mr.save(data, tmp_path / "x.svm")
    assert contents(mr.load(tmp_path / "x.svm")) == contents(data)


@pytest.mark.skipif(not shutil.which("svm-train"), reason="needs Debian's libsvm-tools")
def test_libsvm_learns_from_our_file_of_one_label(tmp_path):
    mr.save(mr.Dataset(np.eye(2), np.eye(2, 1), ["t:a", "t:b"], ["y: 1"]), tmp_path / "x.svm")
    for command in ("svm-train x.svm model", "svm-predict x.svm model answers"):
        subprocess.run(command.split(), cwd=tmp_path, check=True)
    assert (tmp_path / "answers").read_text().split() == ["1", "-1"]


@pytest.mark.parametrize("name", ["x.arff", "x.csv", "x.npz"])
def test_unknown_labels_stay_unknown(tmp_path, name):
    mr.save(replace(DATA, Y=DATA.Y[:, :0]), tmp_path / name)
    assert not mr.load(tmp_path / name, like=DATA).labelled


@pytest.mark.parametrize(
    "name, change, cause",
    [
        ("x.xlsx", {}, "the suffix must be"),
        ("x.csv", {"label_names": ["a", "a"]}, "two columns would be named 'a'"),
        ("x.arff", {"label_names": ["a", "\0"]}, "cannot hold the name"),
        ("x.svm", {"label_names": ["a"]}, "do not fit"),
        ("x.npz", {"Y": DATA.Y * 2}, "only 0 and 1"),
        ("notes.arff", {}, "would overwrite"),
    ],
)
def test_refusals_write_nothing(tmp_path, write, name, change, cause):
    notes = write("notes.xml", "<notes/>")
    with pytest.raises(mr.InputError, match=cause):
        mr.save(replace(DATA, **change), tmp_path / name)
    assert list(tmp_path.iterdir()) == [notes] and notes.read_text() == "<notes/>"


@pytest.mark.parametrize("other", ["birds-train.arff", "birds_test.arff.gz", "birds.zip"])
def test_a_shared_xml_file_stays(tmp_path, write, other):
    mr.save(DATA, path := tmp_path / "birds.arff")
    write(other, "")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    fewer = replace(DATA, Y=DATA.Y[:, :1], label_names=["@home"])
    with pytest.raises(mr.InputError, match=f"would change those of .*{other}"):
        mr.save(fewer, path)
    mr.save(DATA, path)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before
    path.with_suffix(".xml").unlink()
    mr.save(fewer, path)
    assert mr.load(path).label_names == ["@home"] and not path.with_suffix(".xml").exists()


def test_only_an_xml_file_that_save_wrote_is_replaced(tmp_path, write):
    mr.save(DATA, path := tmp_path / "x.arff")
    mr.save(replace(DATA, label_names=["a", "b"]), path)
    assert mr.load(path).label_names == ["a", "b"]
    write("x.xml", '<labels><label name="a"><label name="b"/></label></labels>')
    with pytest.raises(mr.InputError, match="would overwrite"):
        mr.save(DATA, path)


@pytest.mark.parametrize("name", ["x.arff", "x.csv", "x.svm", "x.npz"])
def test_a_private_file_behind_a_link_stays_so(tmp_path, write, contents, name):
    (target := write(f"target-{name}", "old")).chmod(0o600)
    (link := tmp_path / name).symlink_to(target)
    mr.save(DATA, link)
    assert link.is_symlink() and target.stat().st_mode & 0o777 == 0o600
    assert contents(mr.load(target, like=DATA)) == contents(DATA)


def test_reduce_replaces_only_its_own_output(tmp_path):
    words = ["reduce", "generated-dense", "--method", "random", "--output", f"{tmp_path}/x.arff"]
    for keep in ("0.1", "0.2"):
        main([*words, "--keep", keep])
    assert len(mr.load(tmp_path / "x.arff").Y) == 30
    (tmp_path / "x.arff").write_text("mine")
    with pytest.raises(SystemExit, match="x.arff was not written by"):
        main(words)
    assert (tmp_path / "x.arff").read_text() == "mine"


def test_a_full_disk_leaves_the_old_files(tmp_path, monkeypatch):
    def fill_the_disk(stream, *_):
        stream.write("@relation")
        raise OSError(28, "No space left on device")

    mr.save(DATA, tmp_path / "x.arff")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    monkeypatch.setattr(writers, "write_arff", fill_the_disk)
    with pytest.raises(mr.InputError, match="x.arff: No space left"):
        mr.save(replace(DATA, label_names=["a", "b"]), tmp_path / "x.arff")
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_converted_file_without_a_layout_opens(tmp_path, write):
    header = {"feature_names": ["u", "v"], "label_names": ["a"]}
    save_arrays(tmp_path / "old.npz", "dataset", header, {"X": np.eye(2), "Y": np.eye(2, 1)})
    new = mr.load(write("new.csv", "v,u\n5,6\n"), like=mr.load(tmp_path / "old.npz"))
    assert new.X.tolist() == [[6, 5]] and new.word_columns is None


@pytest.mark.weka
@pytest.mark.parametrize("sparse_rows", [True, False])
def test_weka_reads_our_arff(tmp_path, contents, sparse_rows):
    """Weka parses the file and writes it anew, with its own quoting and six decimals."""
    data = replace(DATA, X=DATA.X.round(3))
    mr.save(data, tmp_path / "ours.arff", sparse=sparse_rows)
    java = ["java", "-Dfile.encoding=UTF-8", "-cp", JAR, "weka.filters.AllFilter"]
    subprocess.run([*java, "-i", "ours.arff", "-o", "wekas.arff"], cwd=tmp_path, check=True)
    assert contents(mr.load(tmp_path / "wekas.arff", -2)) == contents(data)
