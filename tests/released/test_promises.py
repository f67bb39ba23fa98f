"""The names that the manual of commit 466a4cc gives. Its stored files have their own tests."""

import json
import re
from pathlib import Path
from pkgutil import resolve_name

import pytest

from mlreduce.experiment.plan import Plan
from mlreduce.paths import PROJECT
from mlreduce.results.tables import COLUMNS

OLD = Path(__file__).with_name("study") / "results" / "old"
NAMES = """
:Dataset :load :InputError :metrics.f1_scores :stats.wilcoxon
.datasets.dataset:load_dataset .ranking.ranker:top_features .report.build:make
.report.names:CHARACTERISTICS .report.notebook:open_study .report.notebook:show
.report.study:load_study
"""
METHODS = """
ml-knn ml-knn-paris ml-knn-paris-lk ml-knn-is coop hdlsbo rus br br-paris cc cc-paris lp rakel-d
rakel-o mlaram hdlssm mlenn edited-knn acc2-br acc2-lp ig-br ig-lp relieff-br relieff-lp
ml-knn-tuned ml-knn-paris-initial ml-knn-random
ml-knn-paris-selected ml-knn-is-all ml-knn-skmultilearn all-features random-ranking compact-ml-knn
compact-random compact-euclidean compact-untuned compact-all-rows ml-knn-paris-auto
ml-knn-paris-lk-per-label br-paris-per-label
"""


@pytest.mark.parametrize("name", NAMES.split())
def test_a_documented_name_imports(name):
    assert callable(found := resolve_name(f"mlreduce{name}")) or len(found)


def test_every_method_id_and_config_key_gives_its_jobs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    config = json.loads((OLD / "study.json").read_text(encoding="utf-8"))["config"]
    config["own_datasets"]["table"]["path"] = str(OLD.parents[1] / "table.csv")
    config |= {"mirror": ".", "data_folder": "d", "finished_only": True, "threads": 2}
    config |= {"reuse": str(OLD), "base_learner": {"class": "sklearn.tree.DecisionTreeClassifier"}}
    plan = Plan(config | {"methods": METHODS.split()})
    assert {entry.method.id for entry in plan.wanted} == set(METHODS.split())
    reused = {entry.method.id for entry in plan.wanted if plan.reused.row(entry, 0)}
    assert "ml-knn" in reused
    assert "br" not in reused


def test_the_targets_remain():
    files = [PROJECT / "Snakefile", *PROJECT.glob("workflow/rules/*.smk")]
    rules = {name for file in files for name in re.findall(r"rule (\w+):", file.read_text("utf-8"))}
    assert rules >= {"all", "scores", "printed", "reference", "publish"}


@pytest.mark.parametrize("name", sorted(path.name for path in OLD.glob("*.csv")))
def test_the_columns_keep_their_places(name):
    released = (OLD / name).read_text(encoding="utf-8").partition("\n")[0].split(",")
    assert COLUMNS[Path(name).stem][: len(released)] == released
