"""Whatever a user's method depends on, a change to it gives new scores, and nothing else does."""

import importlib
import runpy
import sys
from pathlib import Path

import pytest
from studies import fitted

SCRIPT = """
import importlib, json, os, subprocess
from pathlib import Path
import pyarrow as pa
import mlreduce as mr
{top}

class Mine:
    def fit(self, X, Y):
        with open("fits.log", "a") as log:
            log.write("fit")
        {inside}
        self.model = mr.MLkNN(k=int({k})).fit(X, Y)

    def predict(self, X):
        return self.model.predict(X)
"""
WAYS = {
    "a module's function": ("import helper", "", "helper.k()"),
    "an import in a method": ("", "import helper", "helper.k()"),
    "importlib": ("", "", "importlib.import_module('hel'.lower() + 'per').k()"),
    "a file": ("", "", "json.loads(Path('cfg.json').read_text())"),
    "a file of a computed name": ("", "", "open(''.join(['cf', 'g.js', 'on'])).read()"),
    "a file that compiled code reads": ("", "", "pa.OSFile('cfg.json').read()"),
    "a file read at the start": ("K = open('cfg.json').read()", "", "K"),
    "a folder": ("", "", "len(os.listdir('things'))"),
    "a variable": ("", "", "os.environ['MY_K']"),
    "another program": ("", "", "subprocess.check_output('cat cf*', shell=True)"),
}


@pytest.mark.parametrize("way", WAYS)
def test_scores_follow_what_the_method_reads(benchmark, here, monkeypatch, way):
    monkeypatch.syspath_prepend(here)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    top, inside, k = WAYS[way]
    Path("script.py").write_text(SCRIPT.format(top=top, inside=inside, k=k))
    Path("things").mkdir()

    def scores(k):
        Path("helper.py").write_text(f"def k():\n    return {k}\n")
        Path("cfg.json").write_text(str(k))
        monkeypatch.setenv("MY_K", str(k))
        for number in range(k):
            Path("things", str(number)).touch()
        importlib.invalidate_caches()
        try:
            mine = {"mine": runpy.run_path("script.py", run_name="__main__")["Mine"]()}
            result = benchmark(mine, datasets=["generated-dense"], against=["ml-knn"], quiet=True)
        finally:
            sys.modules.pop("helper", None)
        return result.scores.groupby("method")["hamming_loss"].agg(list)

    first, records = scores(1), fitted()
    assert first["mine"] != first["ml-knn"]
    assert scores(1)["mine"] == first["mine"]
    assert (fitted() == records) == (way != "another program")
    edited = scores(10)
    assert edited["mine"] == edited["ml-knn"]
