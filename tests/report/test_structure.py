import ast
import re
import subprocess
import sys

from mlreduce.catalogue import DECLARED
from mlreduce.paths import PACKAGE

NEW_PAPER = """
from mlreduce.report.chapter import Chapter
CHAPTER = Chapter(__package__, place=30, sections={"third": "A third paper"})
CHAPTER.table("third_f1", "F1", "by_dataset:score_table", "f1", ["br"])
"""


def test_the_report_names_no_method_and_gathers_the_papers_in_one_place():
    naming_papers = []
    for path in (PACKAGE / "report").rglob("*.py"):
        source = path.read_text(encoding="utf-8")
        texts = {
            node.value for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Constant)
        }
        assert not texts & set(DECLARED), path
        assert not re.search(r"\bparis|acc2", source, re.IGNORECASE), path
        if re.search(r"mlreduce\.papers|import .*\bpapers\b", source):
            naming_papers.append(path.name)
    assert naming_papers == ["outputs.py"]


def test_a_new_folder_is_listed_without_loading_a_large_library(tmp_path):
    (tmp_path / "third").mkdir()
    (tmp_path / "third" / "__init__.py").touch()
    (tmp_path / "third" / "outputs.py").write_text(NEW_PAPER)
    code = (
        "import sys, mlreduce.papers; mlreduce.papers.__path__.append(sys.argv[1]);"
        "from mlreduce.report.outputs import FILES, SECTIONS;"
        "assert 'tables/third_f1.csv' in FILES and 'third.html' in FILES;"
        "assert list(SECTIONS).index('acc2') < list(SECTIONS).index('third');"
        "assert not {'pandas', 'scipy', 'matplotlib', 'numba'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code, tmp_path], check=True)
