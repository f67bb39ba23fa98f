import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import yaml
from studies import fitted, run_study, timeless, to_fit

import mlreduce as mr
from mlreduce.catalogue import DECLARED, VERSIONS
from mlreduce.datasets.dataset import load_dataset
from mlreduce.experiment.collect import publish
from mlreduce.experiment.folds import TEST
from mlreduce.experiment.plan import Plan
from mlreduce.paths import PROJECT, REFERENCE
from mlreduce.report.build import make
from mlreduce.report.study import load_study
from mlreduce.results.folder import Folder
from mlreduce.results.records import Record
from mlreduce.results.storage import load_arrays
from mlreduce.results.tables import REQUIRED

pytestmark = pytest.mark.usefixtures("in_scratch")
CONFIG = {"study": "demo", "datasets": "generated-binary", "methods": "ml-knn-paris,acc2-br"}
TABLES = ("scores", "ranking_scores", "curves", "fitness", "selections")


@pytest.fixture
def released(in_scratch):
    """The config of a study that commit 466a4cc ran in the working folder."""
    shutil.copytree(PROJECT / "tests" / "released" / "study", in_scratch, dirs_exist_ok=True)
    return yaml.safe_load(Path("config.yaml").read_text())


def released_columns(folder, name):
    rows = timeless(Path(folder, f"{name}.csv"))
    return [{key: row[key] for key in row if key in REQUIRED[name]} for row in rows]


def test_reused_scores_join_only_a_study_with_the_same_settings():
    run_study(CONFIG | {"repeats": 2})
    Path("results").rename("earlier")
    later = CONFIG | {"reuse": "earlier/demo", "repeats": 2}
    assert not run_study(later).jobs
    for name in (f"{name}.csv" for name in TABLES):
        assert Path("results/demo", name).read_text() == Path("earlier/demo", name).read_text()
    assert not run_study(later | {"repeats": 1}).jobs
    assert timeless("results/demo/scores.csv") == timeless("earlier/demo/scores.csv")[:3]
    assert {fold for job in Plan(later | {"repeats": 3}).jobs for _, fold in job.runs} == {6, 7, 8}
    for change in ({"seed": 1}, {"label_noise": 0.1}, {"drop_unlabelled": True}):
        plan = Plan(later | change)
        assert not any(plan.reused.row(entry, 0) for entry in plan.entries)
    with pytest.raises(mr.InputError, match="generated data"):
        publish("earlier/demo", "data/reference")


def test_scores_from_uncommitted_source_are_not_published(released, monkeypatch):
    def commit_is(name):
        for module in ("store", "collect", "facts"):
            monkeypatch.setattr(f"mlreduce.experiment.{module}.commit", lambda: name)

    config = released | {"datasets": ["table"], "methods": ["ml-knn"], "name": "dirty"}
    commit_is("abc-dirty")
    run_study(config)
    with pytest.raises(mr.InputError, match="uncommitted changes"):
        publish("results/dirty", "out")
    commit_is("def")
    for later in (config, config | {"name": "reusing", "reuse": "results/dirty"}):
        with pytest.raises(mr.InputError, match="fitted by uncommitted source"):
            publish(run_study(later).store.folder, "out")
    assert not Path("out").exists()
    publish(run_study(config | {"name": "clean"}).store.folder, "out")
    assert len(mr.reference(folder="out"))


def test_the_reference_is_reused_from_any_folder_but_for_raised_versions():
    facts = Folder(REFERENCE).facts
    config = {"reuse": "data/reference", "datasets": list(facts["provenance"]["checksums"])}
    plan = Plan(config)
    classes = {plan.methods[name].estimator["class"].partition(".")[2] for name in to_fit(plan)}
    assert classes <= set(VERSIONS)
    assert facts["unfinished"] == []
    assert sum(bool(plan.reused.row(entry, 0)) for entry in plan.entries) > 6000


def test_released_files_open(released):
    (converted,) = Path("data/converted").glob("table.*.npz")
    data, now = load_dataset(converted), mr.load("table.csv", labels=["x", "y"])
    np.testing.assert_array_equal(data.Y, now.Y)
    assert data.feature_names == now.feature_names
    roles = load_arrays(next(Path("results/old/folds").glob("table.cv.*")), "folds")[1]["roles"]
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
        assert released_columns("results/new", name) == timeless(f"results/old/{name}.csv") != []


def test_released_scores_are_reused_with_holes_that_can_be_filled(released):
    config = released | {"name": "new", "reuse": "results/old"}
    plan = run_study(config)
    assert not plan.jobs
    for name in TABLES:
        assert released_columns("results/new", name) == timeless(f"results/old/{name}.csv")
    assert {row["hamming_loss"] for row in timeless("results/new/scores.csv")} == {""}
    again = config | {"name": "newer", "reuse": "results/new"}
    assert not Plan(again).jobs
    assert to_fit(Plan(again | {"fill_holes": True})) == set(plan.chosen)


def test_a_released_folder_is_carried_on_without_a_refit(released):
    before = Path("results/old/scores.csv").read_text()
    records = fitted()
    for _ in range(2):
        plan = run_study(released)
        assert not plan.jobs
    assert Path("results/old/version-1/scores.csv").read_text() == before
    assert fitted() == records


def test_released_scores_of_changed_methods_or_data_are_not_reused(released, monkeypatch):
    def to_run(**changes):
        return to_fit(Plan(released | changes))

    assert to_run(settings={}) == {"ml-knn-paris"}
    with monkeypatch.context() as patch:
        patch.setitem(VERSIONS, "InstanceSelection", 99)
        assert to_run() == {"ml-knn-is", "ml-knn-random"}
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
    assert to_fit(Plan(released)) == {"logistic"}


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
    assert len(Folder(Path(folder)).rows(name.removesuffix(".csv"))) == len(lines) - 1
