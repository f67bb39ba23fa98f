import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import yaml
from studies import run_study, timeless

import mlreduce as mr
from mlreduce.datasets.dataset import load_dataset
from mlreduce.methods import DECLARED
from mlreduce.paths import PROJECT
from mlreduce.report.build import make
from mlreduce.report.study import load_study
from mlreduce.results.folder import load_folder
from mlreduce.results.records import Record
from mlreduce.results.tables import REQUIRED, STAGE_TABLES
from mlreduce.study.collect import publish
from mlreduce.study.first_version import keep_first_version
from mlreduce.study.folds import TEST, load_folds
from mlreduce.study.plan import Plan

pytestmark = pytest.mark.usefixtures("in_scratch")
CONFIG = {"study": "demo", "datasets": "generated-binary", "methods": "ml-knn-paris,acc2-br"}
TABLES = (*STAGE_TABLES.values(), "fitness.csv", "selections.csv")


@pytest.fixture
def released(in_scratch):
    """The config of a study that commit 466a4cc ran in the working folder."""
    shutil.copytree(PROJECT / "tests" / "released" / "study", in_scratch, dirs_exist_ok=True)
    return yaml.safe_load(Path("config.yaml").read_text())


def released_columns(folder, name):
    return [{k: row[k] for k in row if k in REQUIRED[name]} for row in timeless(Path(folder, name))]


def test_reused_scores_join_only_a_study_with_the_same_settings():
    run_study(CONFIG | {"repeats": 2})
    Path("results").rename("earlier")
    later = CONFIG | {"reuse": "earlier/demo", "repeats": 2}
    assert len(run_study(later).reused) == 3
    for name in TABLES:
        assert Path("results/demo", name).read_text() == Path("earlier/demo", name).read_text()
    assert len(run_study(later | {"repeats": 1}).reused) == 3
    assert timeless("results/demo/scores.csv") == timeless("earlier/demo/scores.csv")[:3]
    assert len(Plan(later | {"repeats": 3}).reused) == 1
    for change in ({"seed": 1}, {"label_noise": 0.1}, {"drop_unlabelled": True}):
        assert not Plan(later | change).reused
    with pytest.raises(mr.InputError, match="generated data"):
        publish("earlier/demo", "data/reference")


def test_the_reference_is_reused_whole_from_any_folder():
    facts = load_folder(PROJECT / "data" / "reference")[0]
    plan = Plan({"reuse": "data/reference", "datasets": list(facts["provenance"]["checksums"])})
    assert [(job.dataset, job.method) for job in plan.jobs if not plan.is_reused(job)] == []
    assert facts["unfinished"] == facts["incomplete"] == []
    assert len(plan.jobs) > 1000
    assert sum(map(plan.is_reused, plan.of_stages(["grid"]))) > 1000


def test_released_files_open(released):
    (converted,) = Path("data/converted").glob("table.*.npz")
    data, now = load_dataset(converted), mr.load("table.csv", labels=["x", "y"])
    np.testing.assert_array_equal(data.Y, now.Y)
    assert data.feature_names == now.feature_names
    roles = load_folds(next(Path("results/old/folds").glob("table.cv.*")))
    record = Record.load(next(Path("results/old/methods/br").glob("table.*/fold-1.npz")))
    np.testing.assert_array_equal(record.arrays["test_rows"], np.flatnonzero(roles[1] == TEST))
    study = load_study(Path("results/old"))
    stored = study.scores.query("dataset == 'table' and method == 'br' and fold == 1")
    found = mr.metrics.macro_f1(data.Y[roles[1] == TEST], record.arrays["predictions"])
    assert found == pytest.approx(stored["f1_macro"].item(), abs=1e-6)
    assert not make(study, "all_summary").caption.startswith("Not available")


def test_a_released_config_gives_the_released_scores(released):
    run_study(released | {"name": "new"})
    for name in REQUIRED:
        assert released_columns("results/new", name) == timeless(f"results/old/{name}") != []


def test_released_scores_are_reused_with_holes_that_can_be_filled(released):
    config = released | {"name": "new", "reuse": "results/old"}
    plan = run_study(config)
    assert len(plan.reused) == len(plan.jobs)
    for name in TABLES:
        assert released_columns("results/new", name) == timeless(f"results/old/{name}")
    assert {row["hamming_loss"] for row in timeless("results/new/scores.csv")} == {""}
    seconds = [load_folder(Path("results", each))[0]["jobs"].values() for each in ("old", "new")]
    assert sorted(seconds[0]) == sorted(seconds[1])
    again = config | {"name": "newer", "reuse": "results/new"}
    assert len(Plan(again).reused) == len(plan.jobs)
    assert not Plan(again | {"fill_holes": True}).reused


def test_a_released_folder_is_carried_on_without_a_refit(released):
    before = Path("results/old/scores.csv").read_text()
    keep_first_version(Path("results/old"))
    for _ in range(2):
        plan = run_study(released)
        assert len(plan.reused) == len(plan.jobs)
    assert Path("results/old/version-1/scores.csv").read_text() == before


def test_released_scores_of_changed_methods_or_data_are_not_reused(released, monkeypatch):
    def to_run(**changes):
        plan = Plan(released | changes)
        return {job.method for job in plan.jobs if not plan.is_reused(job)}

    assert to_run(settings={}) == {"ml-knn-paris"}
    with monkeypatch.context() as patch:
        patch.setitem(DECLARED, "ml-knn-is", replace(DECLARED["ml-knn-is"], version=2))
        # A user's method that is built from our classes may depend on any version.
        assert to_run() == {"ml-knn-is", "ml-knn-random", "logistic"}
    for name, change in (("br", {"estimator__min_leaf": 3}), ("acc2-br", {"combination": "max"})):
        with monkeypatch.context() as patch:
            patch.setitem(DECLARED, name, DECLARED[name].with_settings(change))
            assert to_run() == {name}
    with Path("table.csv").open("a") as table:
        table.write("1,1,red,0,1\n")
    assert to_run(datasets=["generated-dense"]) == set()
    assert len(to_run(datasets=["table"])) == 7


def test_released_scores_of_a_users_module_are_not_trusted(released):
    Path("mine.py").write_text("from sklearn.linear_model import LogisticRegression as Mine")
    released["own_methods"]["logistic"]["class"] = "mine.Mine"
    facts = json.loads(Path("results/old/study.json").read_text())
    facts["config"]["own_methods"] = released["own_methods"]
    Path("results/old/study.json").write_text(json.dumps(facts))
    plan = Plan(released)
    assert {job.method for job in plan.jobs if not plan.is_reused(job)} == {"logistic"}


@pytest.mark.parametrize("folder", ["results/old", "results/new"])
@pytest.mark.parametrize("name", ["scores.csv", "ranking_scores.csv", "curves.csv", "labels.csv"])
def test_a_table_that_is_cut_short_is_refused(released, folder, name):
    run_study(released | {"name": "new", "reuse": "results/old"})
    whole = Path(folder, name).read_text()
    lines = whole.splitlines(keepends=True)
    for cut in (whole[:-2], "".join(lines[:-1]), "".join(lines[:-2]), lines[0]):
        Path(folder, name).write_text(cut)
        with pytest.raises(mr.InputError, match="cut short"):
            load_study(Path(folder))
    Path(folder, name).write_text("\ufeff" + whole, newline="\r\n")
    assert len(load_folder(Path(folder))[1][name]) == len(lines) - 1
