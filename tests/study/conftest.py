import subprocess
import sys

import pytest
from studies import timeless

from mlreduce.paths import PROJECT


class Workflow:
    """Runs the real workflow in a folder of its own."""

    def __init__(self, folder):
        self.folder = folder

    def command(self, *words, cores=2, **config):
        entries = [f"{key}={value}" for key, value in {"study": "demo", **config}.items()]
        options = ["--snakefile", PROJECT / "Snakefile", "--cores", str(cores)]
        return [sys.executable, "-m", "snakemake", *words, *options, "--config", *entries]

    def run(self, *words, fails=False, **config):
        done = subprocess.run(
            self.command(*words, **config),
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert (done.returncode != 0) == fails, done.stdout[-6000:]
        return done.stdout

    def scores(self, name="scores.csv"):
        return timeless(self.folder / "results" / "demo" / name)

    def records(self):
        """When each fold's record was written."""
        return {path: path.stat().st_mtime_ns for path in self.folder.glob("results/**/fold-*.npz")}


@pytest.fixture
def new_workflow(tmp_path):
    def make(name="étude 1"):
        (tmp_path / name).mkdir()
        return Workflow(tmp_path / name)

    return make


@pytest.fixture
def workflow(new_workflow):
    return new_workflow()


@pytest.fixture
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    yield tmp_path
    # Another test may have a module of the same name.
    for name, module in list(sys.modules.items()):
        if str(tmp_path) in repr(vars(module).get("__spec__")):
            del sys.modules[name]
