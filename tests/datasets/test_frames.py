"""DataFrames, Parquet, Excel, JSON lines, and features and labels in two files."""

import datetime

import numpy as np
import openpyxl
import pandas as pd
import psutil
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from scipy import sparse

import mlreduce as mr
from mlreduce.datasets.readers.faults import DataWarning
from mlreduce.datasets.source_files import source_files
from mlreduce.errors import InputError

FRAME = pd.DataFrame(
    {
        "size": [0.1234567891, None, -2.0],
        "colour": ["red", "blue", None],
        "ok": [True, False, True],
        "zip": [20, 100, 20],
        "note": ["one two", "007", "two"],
        "tags": ["a;b", None, "b"],
    }
)
OPTIONS = {"tags": "tags", "nominal": "zip", "text": "note"}
EXPECTED = (
    ["size", "colour=red", "ok", "zip=20", "note:007", "note:one", "note:two"],
    [[0.1234567891, 1, 1, 1, 0, 1, 1], [None, 0, 0, 0, 1, 0, 0], [-2, None, 1, 1, 0, 0, 1]],
    ["a", "b"],
    [[1, 1], [0, 0], [0, 1]],
)
WRITERS = {
    "x.csv": lambda frame, path: frame.to_csv(path, index=False),
    "x.parquet": lambda frame, path: frame.to_parquet(path),
    "x.xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "x.json.gz": lambda frame, path: frame.to_json(path, orient="records"),
    "x.json.xz": lambda frame, path: frame.to_json(path, orient="records", indent=2),
    "x.jsonl.gz": lambda frame, path: frame.to_json(path, orient="records", lines=True),
}
X, Y = [[1.5, 0], [0, 2], [3, 4]], [[1, 0], [0, 1], [1, 1]]


@pytest.mark.parametrize("name", WRITERS)
def test_every_table_reads_alike(tmp_path, contents, refusal, name):
    WRITERS[name](FRAME, path := tmp_path / name)
    assert contents(mr.load(path, **OPTIONS)) == EXPECTED
    if name != "x.csv":
        path.write_bytes(path.read_bytes()[:-20])
        assert "damaged" in refusal(path, **OPTIONS)


@pytest.mark.parametrize(
    "frame",
    [
        FRAME,
        FRAME.astype(object),
        FRAME.convert_dtypes(),
        FRAME.convert_dtypes(dtype_backend="pyarrow"),
        FRAME.astype({"colour": "category", "tags": "category", "note": "category"}),
        FRAME.assign(tags=[["a", "b"], (), np.array(["b"])]).set_axis([7, 7, 1]),
    ],
)
def test_frames_of_any_types(contents, frame):
    assert contents(mr.load(frame, **OPTIONS)) == EXPECTED


@pytest.mark.parametrize(
    "change, cause",
    [
        ({"y": pd.array([1, None, 0], dtype="Int64")}, "row 2: the label 'y' is missing"),
        ({"y": [True, pd.NA, False]}, "row 2: the label 'y' is missing"),
        ({"y": [[0, 1], [1, 0], [1, 1]]}, "holds a list in one cell.*set tags"),
        ({"n": [{"a": 1}] * 3}, "holds a dict"),
        ({"n": pd.date_range("2020", periods=3)}, "holds dates"),
        ({"n": [datetime.date(2020, 1, 1)] * 3}, "not a number"),
        ({"n": [1, "1,5", 2]}, "row 2: '1,5' in the column 'n' is not a number"),
        ({"n": [1, np.inf, 2]}, "row 2: the feature 'n' is infinite"),
    ],
)
def test_faults_of_a_frame(change, cause):
    with pytest.raises(mr.InputError, match=f"DataFrame.*{cause}"):
        mr.load(pd.DataFrame({"n": 0.5, "y": [1, 0, 1]}).assign(**change), "y")


@pytest.mark.parametrize(
    "line, cause",
    [('{"n": 1', "not JSON"), ("[1, 0]", "not an object"), ('{"n": 1, "n": 2}', "two columns")],
)
def test_faults_of_json_lines(write, refusal, line, cause):
    assert f"line 3: {cause}" in refusal(write("x.jsonl", f'{{"n": 1, "y": 0}}\n\n{line}\n'), "y")


@pytest.mark.parametrize("name", ["x.parquet", "x.jsonl.gz", "x.csv"])
def test_big_integers_stay_apart_as_categories(tmp_path, contents, name):
    frame = pd.DataFrame({"id": pd.array([2**60 + 1, 2**60 + 2, None]), "y": 1})
    if name == "x.parquet":  # without pandas' notes on its types
        pq.write_table(pa.table(frame).replace_schema_metadata(), tmp_path / name)
    elif name == "x.csv":
        frame.to_csv(tmp_path / name, index=False)
    else:
        WRITERS[name](frame.astype(object), tmp_path / name)
    data = mr.load(tmp_path / name, "y", nominal="id")
    assert contents(data)[:2] == ([f"id={2**60 + 2}"], [[0], [1], [None]])
    assert contents(mr.load(tmp_path / name, like=data)) == contents(data)
    for options in ({"labels": "y", "nominal": "id"}, {"like": data}):
        with pytest.raises(InputError, match="too large to tell categories apart"):
            mr.load(frame.astype(float), **options)


def test_an_absent_key_moves_no_column(write, contents):
    path = write("x.jsonl", '{"b": 2, "y": 0}\n{"a": 1, "b": 3, "y": 1}\n')
    assert contents(mr.load(path, -1)) == (["a", "b"], [[None, 2], [1, 3]], ["y"], [[0], [1]])


def test_workbooks(tmp_path, refusal):
    book, path = openpyxl.Workbook(), tmp_path / "x.xlsx"
    sheet = book.create_sheet("data")
    for row in (["Survey"], [], [None, "n", "y"], [None, 1.5, "yes"], [], [None, "2", False]):
        sheet.append(row)
    book.save(path)
    data = mr.load(path, -1)
    assert (data.X.tolist(), data.Y.tolist()) == ([[1.5], [2]], [[1], [0]])
    book.active["A1"] = "notes"
    for value, cause in (("=1+1", "the formula in B4"), ("#DIV/0!", "'#DIV/0!' in the column 'n'")):
        sheet["B4"] = value
        book.save(path)
        assert f"row 4: {cause}" in refusal(path, -1, sheet="data")
    assert "row 4" in refusal(path, "y")  # only one sheet has that column
    assert "Set sheet to one of 'Sheet', 'data'" in refusal(path, -1)


@pytest.mark.parametrize("error", ["#REF!", "#N/A"])
@pytest.mark.parametrize("cell", ["A3", "B3", "C3"])
def test_an_error_cell_is_named(tmp_path, refusal, cell, error):
    book, path = openpyxl.Workbook(), tmp_path / "x.xlsx"
    for row in (
        ["note", "zip", "tags", "n", "spare"],
        ["hi", "x", "a", "#N/A", "#REF!"],
        ["ho", "y", "b", 1],
    ):
        book.active.append(row)
    book.save(path)
    assert np.isnan(mr.load(path, drop="spare", **OPTIONS).X[0, -1])
    book.active[cell] = error
    book.save(path)
    assert f"Correct {cell}" in refusal(path, drop="spare", **OPTIONS)


def test_a_merged_range_has_its_value_in_every_row(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "x.xlsx"
    for row in (["Survey"], ["n", "tags"], [0.5, "a"], [1.5], [2.5, "b"]):
        book.active.append(row)
    for cells in ("A1:B1", "B3:B4"):
        book.active.merge_cells(cells)
    book.save(path)
    assert mr.load(path, tags="tags").Y.tolist() == [[1, 0], [1, 0], [0, 1]]


def test_a_refused_workbook_is_closed(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "x.xlsx"
    for row in (["n", "y"], ["=1+1", 1], [2, 0]):
        book.active.append(row)
    book.save(path)
    with pytest.raises(InputError) as kept:  # as a notebook keeps its last error
        mr.load(path, -1)
    assert "save it again" in str(kept.value)
    assert str(path) not in [file.path for file in psutil.Process().open_files()]


@pytest.fixture
def parts(tmp_path, write):
    np.save(tmp_path / "X.npy", X)
    np.save(tmp_path / "Y.npy", np.array(Y, dtype=bool))
    sparse.save_npz(tmp_path / "X.npz", sparse.coo_array(X))
    sparse.save_npz(tmp_path / "Y.npz", sparse.csr_matrix(Y))
    np.savez(tmp_path / "both.npz", X=X, Y=Y)
    write("X.csv", "u,v\n1.5,0\n0,2\n3,4\n")
    write("Y.csv", "a,b\n1,0\n0,1\n1,1\n")
    return tmp_path


@pytest.mark.parametrize("features", ["X.csv", "X.npy", "X.npz", "both.npz"])
@pytest.mark.parametrize("labels", ["Y.csv", "Y.npy", "Y.npz"])
def test_two_files(parts, contents, features, labels):
    data = mr.load(parts / features, labels)
    assert contents(data)[1::2] == (X, Y) and sparse.issparse(data.X) == (features == "X.npz")
    assert contents(mr.load(parts / features, labels, like=data)) == contents(data)
    assert source_files(parts / features, {"labels": labels}) == [parts / features, parts / labels]


def test_other_pairs(parts, write, contents):
    write("tags.csv", "tags\na\nb\na;b\n")
    np.savetxt(parts / "bare_X.csv", X, delimiter=",")
    np.savetxt(parts / "bare_Y.csv", Y, delimiter=",")
    for data in (
        mr.load(parts / "both.npz"),
        mr.load(parts / "X.csv", "tags.csv", tags="tags"),
        mr.load(parts / "bare_X.csv", "bare_Y.csv", header=False),
        mr.load(pd.DataFrame(X), pd.DataFrame(Y)),
        mr.load(np.array(X), sparse.csr_array(Y)),
    ):
        assert contents(data)[1::2] == (X, Y)
        assert not {*data.feature_names} & {*data.label_names}


@pytest.mark.parametrize("kind", [pd.DataFrame, np.array])
def test_a_missing_label_is_named(kind):
    with pytest.raises(mr.InputError, match="row 1: the label .* is missing"):
        mr.load(np.eye(2), kind([[0, pd.NA], [1, 0]]))


def test_labels_among_the_features_are_left_out(parts, write, refusal):
    with pytest.warns(DataWarning, match="are labels, so they are no features: 'a'"):
        data = mr.load(write("X.csv", "b,a\n1.5,1\n0,0\n3,1\n"), "Y.csv")
    assert data.feature_names == ["b"]
    assert "is a file, but its suffix" in refusal(parts / "X.csv", write("Y.txt", ""))


def test_two_files_must_have_the_same_rows(write, refusal, contents):
    path = write("X.csv", "id,n\n7,1.5\n9,0\n8,3\n")
    write("Y.csv", "id,a,b\n7,1,0\n9,0,1\n8,1,1\n")
    with pytest.warns(DataWarning, match="'id' names the rows of both files"):
        assert contents(mr.load(path, "Y.csv")) == (["n"], [[1.5], [0], [3]], ["a", "b"], Y)
    write("Y.csv", "id,a,b\n7,1,0\n8,1,1\n9,0,1\n")
    assert "line 3: 'id' is '9', but '8' in" in refusal(path, "Y.csv", drop="id")
    write("Y.csv", "a,b\n1,0\n1,1\n")
    assert "has 3 rows, but" in refusal(path, "Y.csv")
    with pytest.raises(mr.InputError, match="absent.csv: No such file"):
        mr.load(path, "absent.csv")
    with pytest.raises(mr.InputError, match="another order"):
        mr.load(pd.DataFrame(X), pd.DataFrame(Y)[::-1])


def test_numpy_files_that_are_refused(parts, refusal):
    np.save(parts / "objects.npy", np.array([{"a": 1}]), allow_pickle=True)
    assert "pickles are never loaded" in refusal(parts / "objects.npy", "Y.npy")
    assert "Set labels to the file" in refusal(parts / "X.npy")
    (parts / "cut.npy").write_bytes((parts / "X.npy").read_bytes()[:-8])
    assert "truncated" in refusal(parts / "cut.npy", "Y.npy")
