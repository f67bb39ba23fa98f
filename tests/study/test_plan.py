import os
import shutil
import subprocess
import sys

import pytest

from mlreduce.errors import InputError
from mlreduce.fingerprint import file_digest
from mlreduce.methods.specs import build
from mlreduce.paths import PROJECT
from mlreduce.study.code import code_of
from mlreduce.study.plan import Plan
from mlreduce.study.scheduling import job_memory_mb, job_minutes, rule_groups

pytestmark = pytest.mark.usefixtures("in_scratch")


def outputs(**config):
    return {job.output: job.method for job in Plan({"study": "demo", **config}).jobs}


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
        ({"own_datasets": {"a": {"path": "absent.csv"}}, "datasets": "a"}, "absent.csv: No such"),
        ({"curves": {"alpha": {"parameter": "alhpa"}}}, "Did you mean 'alpha'"),
        ({"development_datasets": ["yaest"]}, "Did you mean 'yeast'"),
        ({"settings": {"coop": {"max_evaluations": "lots"}}}, "whole number"),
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


def test_own_methods_get_their_arguments_as_scikit_learn_needs_them():
    own = {
        "logistic": {"class": "sklearn.linear_model.LogisticRegression", "args": {"tol": "1e-3"}},
        "tenth": {"class": "mlreduce.CompactMLkNN", "args": {"keep": 0.1}},
    }
    settings = {"logistic": {"class_weight": {0: 1, 1: 5}}}
    methods = Plan({"study": "demo", "own_methods": own, "settings": settings}).registry
    logistic = build(methods["logistic"].estimator).estimator
    assert (logistic.tol, logistic.class_weight) == (0.001, {0: 1, 1: 5})
    assert build(methods["tenth"].estimator).keep == 0.1


def test_a_users_method_depends_on_what_it_imports(in_scratch):
    (in_scratch / "mine.py").write_text("import helper, mlreduce as mr\nThing = mr.MLkNN")
    digests = set()
    for text in ("K = 1", "K = 1  # a remark", "K = 2"):
        (in_scratch / "helper.py").write_text(text)
        file_digest.cache_clear()
        digests.add(code_of({"class": "mine.Thing"}))
    assert len(digests) == 2


def test_a_missing_dataset_is_named_and_the_others_run():
    plan = Plan({"datasets": "flags,generated-dense", "offline": True})
    assert list(plan.sources) == ["generated-dense"]
    assert "https://" in plan.missing["flags"]
    assert plan.missing["flags"] in plan.summary(2)


def test_the_standard_study_has_45_datasets_and_a_rule_for_each_method():
    plan = Plan({})
    assert len(plan.sources) == 45
    assert {name.replace("-", "_") for name in plan.registry} <= set(rule_groups(plan))
    assert {plan.registry[m].budget for m in ("ml-knn-paris", "coop", "ml-knn-is")} == {5000}
    assert Plan({"study": "full"}).registry["cc-paris"].budget == 10_000


def test_resources_grow_with_the_dataset_and_on_a_retry():
    plan = Plan({"datasets": "flags,delicious", "methods": "br-paris"})
    small, large = plan.jobs[:2]
    for size in (job_memory_mb, job_minutes):
        assert size(plan, small, 1, 1) < size(plan, large, 1, 1) < size(plan, large, 1, 2)


def test_more_datasets_or_methods_change_no_job():
    assert outputs(datasets="generated-binary", methods="br,coop").keys() < outputs().keys()


def test_a_setting_changes_its_method_and_what_follows():
    before, after = outputs(), outputs(settings={"ml-knn-is": {"p": 0.3}})
    assert {after[path] for path in after.keys() - before.keys()} == {"ml-knn-is", "ml-knn-random"}


def test_code_changes_the_methods_that_run_it_and_comments_change_none(in_scratch):
    for name in ("src", "config", "workflow"):
        shutil.copytree(PROJECT / name, in_scratch / name)
    script = """
from mlreduce.study.plan import Plan
for job in Plan({"study": "demo"}).jobs: print(job.method, job.output)"""

    def jobs_after(file, addition):
        with (in_scratch / "src" / "mlreduce" / file).open("a") as source:
            source.write(addition)
        environment = {**os.environ, "PYTHONPATH": str(in_scratch / "src")}
        listed = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
        return set(listed.splitlines())

    before = jobs_after("classifiers/mlknn.py", "")
    assert jobs_after("classifiers/mlknn.py", "# a remark\n") == before
    for file, methods in (
        ("selection/coop.py", "coop"),
        ("selection/tree_fitness.py", "br-paris cc-paris br-paris-per-label"),
        ("selection/per_label.py", "ml-knn-paris-lk-per-label br-paris-per-label"),
        ("classifiers/powerset.py", "lp rakel-d rakel-o"),
    ):
        after = jobs_after(file, "CHANGED = 1\n")
        assert {line.split()[0] for line in after - before} == set(methods.split())
        before = after
