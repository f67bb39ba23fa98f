import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pytest

from mlreduce.catalogue import VERSIONS
from mlreduce.catalogue.specs import build
from mlreduce.datasets.catalogue import catalogue
from mlreduce.errors import InputError
from mlreduce.experiment.converting import convert
from mlreduce.experiment.plan import Plan
from mlreduce.paths import PROJECT
from mlreduce.workflow.graph import Graph

pytestmark = pytest.mark.usefixtures("in_scratch")


def outputs(**config):
    return {one.point.key: one.method.id for one in Plan({"study": "demo", **config}).wanted}


@pytest.mark.parametrize(
    "config, message",
    [
        ({"dataset": "flags"}, "Did you mean 'datasets'"),
        ({"study": "standrad"}, "Did you mean 'standard'"),
        ({"datasets": "flags,emotion"}, "Did you mean 'emotions'"),
        ({"methods": "ml-knn-parsi"}, "Did you mean 'ml-knn-paris'"),
        ({"ranking": {"percent": [10]}}, "Did you mean 'percents'"),
        ({"ranking": {"datasets": ["medicl"]}}, "Did you mean 'medical'"),
        ({"settings": {"ml-knn-paris": {"alfa": 1}}}, "Did you mean 'alpha'"),
        ({"settings": {"mlknn": {"k": 1}}}, "Did you mean 'ml-knn'"),
        ({"own_methods": {"a": {"class": "sklearn.svm.SVCC"}}}, "Did you mean 'SVC'"),
        ({"own_methods": {"a": {"class": "absent.Thing"}}}, "Cannot import absent"),
        ({"own_methods": {"br": {"class": "sklearn.svm.SVC"}}}, "built-in name"),
        ({"own_methods": {"linear": {"class": "sklearn.svm.SVC"}}}, "built-in name"),
        ({"experiments": {"grid": {"method": "br"}}}, "Config key experiments"),
        ({"experiments": {"x": {"axis": {}}}}, "Did you mean 'axes'"),
        ({"own_datasets": {"a": {"path": "absent.csv"}}, "datasets": "a"}, "absent.csv: No such"),
        ({"curves": {"alpha": {"parameter": "alhpa"}}}, "Did you mean 'alpha'"),
        ({"development_datasets": ["yaest"]}, "Did you mean 'yeast'"),
        ({"settings": {"coop": {"max_evaluations": "lots"}}}, "whole number"),
        ({"settings": {"ml-knn": {"k": 0}}}, "ml-knn: k must be"),
        ({"settings": {"br-paris": {"estimator__estimator__confidence": -1}}}, "br-paris: |C45"),
        ({"curves": {"k": {"values": [0]}}}, "k must be"),
        ({"own_methods": {"a": {"class": "sklearn.svm.SVC", "args": {"C": -1}}}}, "a: The 'C'"),
        ({"own_methods": {"a": {"label": "A"}}}, "either `class` or `reducer`"),
        ({"own_methods": {"a": {"reducer": "br"}}}, "reduces nothing"),
        ({"own_methods": {"a": {"reducer": "mlenn", "keep": 0.5}}}, "finds its own size"),
        ({"own_methods": {"a": {"reducer": "acc2-br"}}}, "needs `keep`"),
        ({"own_methods": {"a": {"reducer": "rus", "classifier": "bbr"}}}, "Did you mean 'br'"),
        ({"own_methods": {"a": {"reducer": "rus", "classifier": "ig-br"}}}, "is a reducer"),
        ({"own_methods": {"a": {"reducer": "br-paris", "classifier": "br-knn"}}}, "takes no sel"),
        ({"large_folds": {"cc-pari": 2}}, "Did you mean 'cc-paris'"),
        ({"label_noise": 20}, "Config key label_noise"),
        ({"reuse": "nowhere"}, "no study.json"),
        ({"name": "reference"}, "cannot be called"),
        ({"reuse": "results/standard"}, "own folder"),
        ({"folds": 1}, "Config key folds"),
        ({"offline": "perhaps"}, "Config key offline"),
        ({"mirror": "nowhere"}, "not a folder"),
        ({"datasets": "flags", "offline": "true"}, r"flags.arff as data/downloads/flags/"),
    ],
)
def test_a_bad_config_is_refused_with_its_cause(config, message):
    with pytest.raises(InputError, match=message):
        Plan(config)


@pytest.mark.parametrize(
    "experiment, message",
    [
        ({"axes": {"keep": [0.5]}}, "names no `method`"),
        ({"axes": {"method": ["bbr"]}}, "Did you mean 'br'"),
        ({"method": "ml-knn", "axes": {"kk": [1]}}, "argument of MLkNN"),
        ({"method": "rus", "axes": {"keep": [5]}}, "experiments.x.keep"),
        ({"method": "br", "axes": {"folds": [1]}}, "folds"),
        ({"method": "br", "axes": {"split": ["half"]}}, "split"),
        ({"method": "acc2-br"}, "needs `keep`"),
    ],
)
def test_a_bad_experiment_is_refused_with_its_cause(experiment, message):
    with pytest.raises(InputError, match=message):
        Plan({"study": "demo", "experiments": {"x": experiment}}, ["x"])


def test_text_from_the_command_line_means_the_same_as_yaml():
    assert outputs(
        offline="True",
        methods="br, rus",
        evaluations={"knn": "7"},
        settings={"rus": {"delete": ".2"}},
    ) == outputs(
        offline=True,
        methods=["br", "rus"],
        evaluations={"knn": 7},
        settings={"rus": {"delete": 0.2}},
    )


def test_nested_text_from_the_command_line_means_the_same_too():
    Path("a.csv").write_text("x,y,a\n0,1,5\n")

    def config(labels, header, k, curves):
        nested = {"class": "mlreduce.MLkNN", "args": {"k": k, "local_k": header}}
        return outputs(
            datasets="a,generated-dense",
            own_datasets={"a": {"path": "a.csv", "labels": labels, "header": header}},
            settings={"rus": {"estimator": nested}},
            curves=curves,
        )

    assert config("2", "true", "3", "null") == config(2, True, 3, None) != config(2, True, 3, {})


def test_own_methods_get_their_arguments_as_scikit_learn_needs_them():
    own = {
        "logistic": {"class": "sklearn.linear_model.LogisticRegression", "args": {"tol": "1e-3"}},
        "tenth": {"class": "mlreduce.CompactMLkNN", "args": {"keep": 0.1}},
    }
    settings = {"logistic": {"class_weight": {0: 1, 1: 5}}}
    methods = Plan({"study": "demo", "own_methods": own, "settings": settings}).methods
    logistic = build(methods["logistic"].estimator).estimator
    assert (logistic.tol, logistic.class_weight) == (0.001, {0: 1, 1: 5})
    assert build(methods["tenth"].estimator).keep == 0.1


@pytest.mark.parametrize(
    ("place", "helper", "statement"),
    [
        (".", "helper.py", "import helper"),
        (".", "utils/helper.py", "from utils import helper"),
        ("elsewhere", "utils/helper.py", "import utils.helper"),
        ("site-packages", "tools/__init__.py", "def later():\n    import tools"),
    ],
)
def test_a_users_method_depends_on_what_it_imports(place, helper, statement, monkeypatch):
    Path(place, helper).parent.mkdir(parents=True, exist_ok=True)
    Path(place, "mine.py").write_text(f"{statement}\nfrom mlreduce import MLkNN as Mine")
    keys = []
    for text in ("K = 1", "K = 2", "K = 1"):
        Path(place, helper).write_text(text)
        monkeypatch.syspath_prepend(Path(place).resolve())
        keys.append(outputs(own_methods={"a": {"class": "mine.Mine"}}, methods="a"))
    assert keys[0] == keys[2] != keys[1]


def test_a_file_that_is_replaced_after_planning_is_not_converted():
    Path("a.csv").write_text("a,x\n1,0\n2,1\n")
    plan = Plan({"datasets": "a", "own_datasets": {"a": {"path": "a.csv", "labels": ["x"]}}})
    Path("a.csv").write_text("a,x\n1,1\n2,0\n")
    with pytest.raises(InputError, match="not the file that this run was planned with"):
        convert(plan.sources["a"], plan.config)
    assert not Path(plan.sources["a"].converted).exists()


def test_a_second_source_has_its_own_identity():
    keys = {Plan({"datasets": "flags"}).sources["flags"].key}
    copy = Path("data/downloads/flags", catalogue()["flags"].second_source.name)
    copy.parent.mkdir(parents=True)
    for content in ("one", "another"):
        with zipfile.ZipFile(copy, "w") as archive:
            archive.writestr("flags.arff", content)
        keys.add(Plan({"datasets": "flags"}).sources["flags"].key)
    assert len(keys) == 3


def test_a_missing_dataset_is_named_and_the_others_run():
    plan = Plan({"datasets": "flags,generated-dense", "offline": True})
    assert list(plan.sources) == ["generated-dense"]
    assert "https://" in plan.missing["flags"]
    assert plan.missing["flags"] in plan.summary()


@pytest.fixture
def graph_of(monkeypatch):
    monkeypatch.setenv("MLREDUCE_RUN", "test")
    return lambda **config: Graph(config, lambda: ["all"])


def test_the_standard_study_has_45_datasets_and_a_rule_for_each_method(graph_of):
    graph = graph_of()
    plan = graph.plan
    assert (len(plan.sources), list(plan.missing)) == (44, ["IMDB-ECC-F"])
    assert {name.replace("-", "_") for name in plan.chosen} <= set(graph.rules)
    assert {"reduce_rus", "reduce_acc2_br"} <= set(graph.rules)
    searches = ("ml-knn-paris", "ml-knn-paris-lk", "coop", "ml-knn-is", "cc-paris")
    assert {plan.methods[m].budget for m in searches} == {10_000}


def test_resources_grow_with_the_dataset_and_on_a_retry(graph_of):
    graph = graph_of(datasets="flags,delicious", methods="br-paris", curves=None)
    jobs = {job.point.source.name: job for job in graph.plan.jobs if job.step == "reduction"}
    small, large = (SimpleNamespace(job=j.key, key=j.point.source.key) for j in jobs.values())
    for size in (graph.memory_mb, graph.minutes):
        assert size(small, 1, 1) < size(large, 1, 1) < size(large, 1, 2)
    # Measured: converting flags takes 278 MB, and each of two Snakemakes about 130 MB.
    assert graph.convert_mb(small, 1) > 278 + 2 * 130


def test_only_our_own_code_runs_on_threads(graph_of):
    own = {"svm": {"class": "sklearn.svm.LinearSVC"}}
    graph = graph_of(datasets="delicious", methods="svm,ml-knn-paris", own_methods=own, curves=None)
    threads = {job.rule: graph.threads(SimpleNamespace(job=job.key)) for job in graph.plan.jobs}
    assert threads["own_svm"] == 1 < threads["reduce_ml_knn_paris"]


def test_more_datasets_or_methods_change_no_job():
    assert outputs(datasets="generated-binary", methods="br,coop").keys() < outputs().keys()


def test_a_setting_changes_its_method_and_what_follows():
    before, after = outputs(), outputs(settings={"ml-knn-is": {"p": 0.3}})
    assert {after[path] for path in after.keys() - before.keys()} == {"ml-knn-is", "ml-knn-random"}


def test_a_raised_version_changes_its_method_and_those_built_from_it(monkeypatch):
    own = {
        "pair": {"reducer": "rus", "classifier": "cc"},
        "mine": {"class": "mlreduce.ClassifierChain"},
    }
    before = outputs(own_methods=own)
    monkeypatch.setitem(VERSIONS, "ClassifierChain", 99)
    after = outputs(own_methods=own)
    assert {after[path] for path in after.keys() - before.keys()} == {"cc", "cc-paris", *own}


def test_a_users_version_reaches_the_methods_that_use_their_classifier():
    def with_version(version):
        bayes = {"class": "sklearn.naive_bayes.BernoulliNB", "version": version}
        own = {
            name: {"reducer": name[4:], "classifier": "b"} for name in ("own-rus", "own-br-paris")
        }
        return outputs(own_methods={"b": bayes, **own}, methods=["b", *own])

    assert not with_version(1).keys() & with_version(2).keys()


def test_our_source_text_and_its_place_change_no_job(in_scratch):
    for name in ("src", "config", "workflow"):
        shutil.copytree(PROJECT / name, in_scratch / name)
    for file in (in_scratch / "src").rglob("*.py"):
        file.write_text(f"{file.read_text()}\n\ndef unused():\n    return 1\n")
    script = """
from mlreduce.experiment.plan import Plan
print(*dict.fromkeys(entry.point.key for entry in Plan({"study": "demo"}).wanted))"""
    environment = {**os.environ, "PYTHONPATH": str(in_scratch / "src")}
    listed = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert listed.split() == list(outputs())
