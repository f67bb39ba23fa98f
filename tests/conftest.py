import os
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def mirror():
    default = Path(__file__).resolve().parents[2] / "shared" / "data"
    folder = Path(os.environ.get("MLREDUCE_MIRROR", default)).resolve()
    if not folder.is_dir():
        pytest.skip("needs the dataset mirror: set MLREDUCE_MIRROR to its folder")
    return folder


@pytest.fixture(scope="session")
def texts_mirror(mirror):
    if not (folder := Path(os.environ.get("MLREDUCE_TEXTS", mirror.parent / "texts"))).is_dir():
        pytest.skip("needs the mirror of raw texts: set MLREDUCE_TEXTS to its folder")
    return folder


@pytest.fixture
def pdflatex(tmp_path):
    """Compiles a document's body, and gives the log. Skips where even a plain word fails."""
    start = r"\documentclass{article}\usepackage{booktabs,graphicx,lmodern}\usepackage[T1]{fontenc}"

    def run(body):
        lines = [start, r"\begin{document}", body, r"\end{document}"]
        (tmp_path / "main.tex").write_text("\n".join(lines), encoding="utf-8")
        command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "main.tex"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True)

    def log(body):
        done = run(body)
        assert done.returncode == 0, done.stdout[-1500:]
        return done.stdout

    if not shutil.which("pdflatex") or run("word").returncode:
        pytest.skip("needs pdflatex, with booktabs, graphicx and lmodern")
    return log
