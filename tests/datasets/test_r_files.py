import numpy as np
import pandas as pd
import pytest
import rdata

from mlreduce.datasets.load import load

FRAME = pd.DataFrame(
    {
        "n": [0.0, 1.5, np.nan, 0.0, -2.0],
        "count": pd.array([1, None, 0, 0, 4], dtype="Int32"),
        "size": pd.Categorical(["s", "m", "l", None, "s"], categories=["s", "m", "l"]),
        "digit": pd.array(["0", "1", "1", None, "0"], dtype="string[python]"),
        "é": [True, False, True, False, False],
        "b": pd.Categorical(["0", "1", "1", "0", "0"]),
    }
)
EXPECTED = (
    ["n", "count", "size=s", "size=m", "size=l", "digit"],
    [
        [0, 1, 1, 0, 0, 0],
        [1.5, None, 0, 1, 0, 1],
        [None, 0, 0, 0, 1, 1],
        [0, 0, None, None, None, None],
        [-2, 4, 1, 0, 0, 0],
    ],
    ["é", "b"],
    [[1, 0], [0, 1], [1, 1], [0, 0], [0, 0]],
)


@pytest.fixture(autouse=True)
def plain_strings():
    """rdata cannot write the texts that pandas keeps in Arrow arrays."""
    with pd.option_context("mode.string_storage", "python"):
        yield


@pytest.mark.parametrize("compression", ["gzip", "bzip2", "xz", None])
@pytest.mark.parametrize("version", [2, 3])
def test_data_frames(tmp_path, contents, compression, version):
    settings = {"compression": compression, "format_version": version}
    rdata.write_rds(tmp_path / "x.rds", FRAME, **settings)
    rdata.write_rda(tmp_path / "x.RData", {"note": "text", "frame": FRAME}, **settings)
    assert contents(load(tmp_path / "x.rds", -2)) == EXPECTED
    assert contents(load(tmp_path / "x.RData", ["é", "b"])) == EXPECTED


def test_an_mldr_object_names_its_labels_and_inputs(tmp_path, contents):
    members = {
        "dataset": FRAME.assign(**{".labelcount": 1.0, ".SCUMBLE": 0.5}),
        "attributesIndexes": np.arange(1, 5),
        "labels": pd.DataFrame({"index": [5, 6]}),
    }
    stored = rdata.conversion.convert_python_to_r_data(members, file_type="rds")
    attributes = {"names": np.array(list(members)), "class": np.array(["mldr"])}
    as_pairlist = rdata.conversion.convert_python_to_r_data(attributes, file_type="rda")
    stored.object.attributes = as_pairlist.object
    rdata.unparser.unparse_file(tmp_path / "x.rds", stored, file_type="rds")
    assert contents(load(tmp_path / "x.rds")) == EXPECTED


def test_faults(tmp_path, write, refusal):
    path = tmp_path / "x.rda"
    rdata.write_rda(path, {"one": FRAME, "two": FRAME})
    assert "holds 2 mldr objects or data frames" in refusal(path, -2)
    rdata.write_rda(path, {"one": FRAME})
    assert "row 2: the label 'count' is missing" in refusal(path, ["count"])
    assert "not a file that R's save" in refusal(write("text.rda", "a,b\n"), -2)


@pytest.mark.parametrize("compression", ["gzip", None])
def test_a_file_cut_anywhere_is_refused(tmp_path, write, refusal, compression):
    rdata.write_rds(tmp_path / "x.rds", FRAME, compression=compression)
    whole = (tmp_path / "x.rds").read_bytes()
    for end in range(2, len(whole), 11):
        assert "truncated" in refusal(write("cut.rds", whole[:end]), -2)
