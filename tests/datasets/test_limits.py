import gzip
import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import pytest
import rdata

from mlreduce.datasets.load import load
from mlreduce.datasets.readers.limits import LIMITS
from mlreduce.paths import PROJECT

LOAD_UNDER_A_CAP = """
import resource, sys
from mlreduce import InputError, load
in_use = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (in_use + 50 * 2**20,) * 2)
for path in sys.argv[1:]:
    try:
        load(path)
    except InputError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the memory cap needs Linux")
def test_oversized_files_are_refused_in_little_memory(write):
    huge = write("huge.arff", "")
    with huge.open("wb") as stream:
        stream.truncate(LIMITS["bytes"] + 1)
    paths = {
        "bytes.": huge,
        "bytes in a line.": write("line.csv.gz", gzip.compress(b"1," * 2**19) * 100),
        "lines.": write("lines.arff.gz", gzip.compress(b"1\n" * 2**19) * 100),
        "columns.": write("wide.svm", "2000000000 2000000000 2\n0 1999999999:1\n"),
    }
    command = [sys.executable, "-c", LOAD_UNDER_A_CAP, *paths.values()]
    messages = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    for message, unit in zip(messages.splitlines(), paths, strict=True):
        assert "too large: the limit is" in message and message.endswith(unit)


@pytest.mark.parametrize("limit", ["columns", "labels", "non-zero values"])
@pytest.mark.parametrize("name", ["x.csv", "x.arff", "x.svm", "x.rds"])
def test_every_reader_keeps_the_limits(tmp_path, write, refusal, monkeypatch, limit, name):
    attributes = "".join(f"@attribute {column} real\n" for column in "abcd")
    write("x.csv", "a,b,c,d\n1,1,2,3\n")
    write("x.arff", f"{attributes}@data\n1,1,2,3\n")
    write("x.svm", "0,1 1:2 2:3\n")
    rdata.write_rds(tmp_path / "x.rds", pd.DataFrame(np.ones((5, 4)), columns=list("abcd")))
    assert load(tmp_path / name, 2).Y.shape[1] == 2
    monkeypatch.setitem(LIMITS, limit, 1)
    assert f"the limit is 1 {limit}" in refusal(tmp_path / name, 2)


def peak_bytes(path, labels):
    load(path, labels)  # the first call also imports
    tracemalloc.start()
    try:
        load(path, labels)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_sparse_arff_is_never_dense(write):
    side = 3000
    attributes = "".join(f"@attribute w{index} {{no,yes}}\n" for index in range(side))
    rows = "".join(f"{{{index} yes}}\n" for index in range(side))
    assert peak_bytes(write("x.arff", f"{attributes}@data\n{rows}"), 2) < side * side


def test_a_dense_r_frame_of_zeros_is_never_in_memory(tmp_path):
    frame = pd.DataFrame(np.eye(20_000, 100)).add_prefix("w")
    rdata.write_rds(tmp_path / "x.rds", frame)
    assert peak_bytes(tmp_path / "x.rds", 2) < frame.to_numpy().nbytes / 4


def test_the_manual_states_every_limit():
    manual = (PROJECT / "docs" / "own-data.md").read_text(encoding="utf-8")
    for what, limit in LIMITS.items():
        assert f"| {what} | {limit:,} |" in manual


def test_blanks_among_many_categories_take_no_memory(write):
    rows = "".join(f"c{row // 2 % 2000},1\n" if row % 2 else ",0\n" for row in range(8000))
    path = write("x.csv", f"c,y\n{rows}")
    with pytest.warns(UserWarning, match="4000 missing values are 0"):
        assert peak_bytes(path, "y") < 100 * path.stat().st_size
