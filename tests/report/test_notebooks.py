import re

import nbformat
import pytest
from report.synthetic import DATASETS, only, write_scores

from mlreduce.paths import PROJECT
from mlreduce.report import notes, outputs
from mlreduce.report.__main__ import main

NOTEBOOKS = PROJECT / "notebooks"


def test_the_notebooks_are_those_listed_and_show_outputs_that_exist():
    assert {path.stem for path in NOTEBOOKS.glob("*.ipynb")} == set(outputs.NOTEBOOKS)
    for path in NOTEBOOKS.glob("*.ipynb"):
        cells = nbformat.read(path, as_version=4).cells
        calls = " ".join(cell.source for cell in cells if cell.source.startswith("show("))
        shown = set(re.findall(r'"(\w+)"', calls))
        assert shown
        assert shown <= set(outputs.OUTPUTS)


def test_a_notebook_runs_on_the_given_scores(tmp_path):
    scores, out = tmp_path / "my scores", tmp_path / "out" / "tour.ipynb"
    write_scores(scores, DATASETS[:3], only("ml-knn", "ml-knn-paris"), generated=True)
    assert main(["notebook", str(NOTEBOOKS / "1_datasets.ipynb"), str(scores), str(out)]) == 0
    cells = nbformat.read(out, as_version=4).cells
    shown = [output for cell in cells for output in cell.get("outputs", [])]
    assert notes.GENERATED in shown[0].data["text/markdown"]
    assert sum("image/png" in output.data for output in shown) == 2
    assert str(tmp_path) not in out.read_text(encoding="utf-8")


@pytest.mark.parametrize("content", [None, "not json"])
def test_a_bad_notebook_is_refused_in_one_line(tmp_path, capsys, content):
    write_scores(tmp_path, [], {})
    source = tmp_path / "mine.ipynb"
    if content:
        source.write_text(content)
    assert main(["notebook", str(source), str(tmp_path), str(tmp_path / "out.ipynb")]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert "mine.ipynb" in line
