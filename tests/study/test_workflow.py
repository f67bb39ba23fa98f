import json
import os
import random
import re
import shutil
import signal
import subprocess
import time

import pytest

from mlreduce.experiment.plan import Plan
from mlreduce.paths import PROJECT
from mlreduce.report import outputs
from mlreduce.report.study import load_study

ONE = {"datasets": "generated-binary"}
# Waits in the third fold for as long as the file `hold` exists.
HALTING = """
import itertools, time
from pathlib import Path
from mlreduce import RandomSelection

FITS = itertools.count()

class Halting(RandomSelection):
    def fit(self, X, Y):
        is_third = next(FITS) == 2
        while is_third and Path("hold").exists():
            time.sleep(0.1)
        return super().fit(X, Y)
"""


def test_the_whole_dag(workflow, in_scratch):
    config = {"study": "demo", **ONE, "curves": {}}
    for curve in ("p-undersampling", "p-uniform", "alpha", "k", "budget", "long-search", "keep"):
        config["curves"][curve] = {"datasets": "all"}
    (workflow.folder / "all.json").write_text(json.dumps(config))
    said = workflow.run("--configfile", "all.json")
    page = workflow.folder / "figures" / "demo" / "index.html"
    assert "Datasets (1): generated-binary" in said
    assert said.splitlines()[-1] == f"The report is {page}"
    assert "generated" in page.read_text(encoding="utf-8")
    rows = workflow.scores() + workflow.scores("ranking_scores.csv")
    assert {row["method"] for row in rows} == set(Plan(config).chosen)
    assert {row["curve"] for row in workflow.scores("curves.csv")} == set(config["curves"])
    assert all((page.parent / name).stat().st_size for name in outputs.FILES)
    kept = {
        method: [row["row_reduction"] for row in rows if row["method"] == method]
        for method in ("ml-knn-is", "ml-knn-random")
    }
    assert kept["ml-knn-is"] == kept["ml-knn-random"]
    assert "Nothing to be done" in workflow.run("--configfile", "all.json")
    workflow.run("--report", "report.html", "--configfile", "all.json")
    assert "Nemenyi" in (workflow.folder / "report.html").read_text(encoding="utf-8")


def test_only_a_rate_limit_that_the_user_sets_is_kept(new_workflow):
    def free_jobs(name, *options):
        said = new_workflow(name).run("scores", "--verbose", *options, finished_only=True)
        return max(map(int, re.findall(r"after job selection: .*'_job_count': (\d+)", said)))

    assert free_jobs("default") > 100
    assert free_jobs("limited", "--max-jobs-per-timespan", "7/1s") <= 7


def test_studies_in_one_folder_share_their_downloads_and_conversions(workflow, mirror):
    config = {"datasets": "flags", "methods": "ml-knn", "mirror": mirror}
    workflow.run("scores", "--until", "download", name="waiting", **config)
    (mark,) = workflow.folder.rglob("*.fetched")
    workflow.run("scores", **config)
    assert mark.is_file()
    (converted,) = workflow.folder.glob("data/converted/*.npz")
    written = converted.stat().st_mtime_ns
    workflow.run("scores", name="waiting", **config)
    assert converted.stat().st_mtime_ns == written


def test_only_what_changed_or_was_lost_runs_again(workflow):
    config = {**ONE, "methods": "ml-knn,rus"}
    workflow.run("scores", **config)
    scores, records = workflow.scores(), workflow.records()
    for path in workflow.folder.glob("data/**/*.npz"):
        path.touch()
    assert "Nothing to be done" in workflow.run("scores", **config)

    lost = {min(records), max(records)}
    for path in (*lost, *workflow.folder.glob("results/demo/folds/*")):
        path.unlink()
    (workflow.folder / "results/demo/scores.csv").unlink()
    files = set(workflow.folder.glob("results/**/*"))
    workflow.run("scores", "--list-rules", **config)
    assert set(workflow.folder.glob("results/**/*")) == files
    workflow.run("scores", **config)
    assert workflow.scores() == scores
    assert {path for path, _ in workflow.records().items() - records.items()} == lost
    assert load_study(workflow.folder / "results" / "demo").facts["unfinished"] == []

    records = workflow.records()
    workflow.run("results/demo/scores.csv", settings="{ml-knn: {k: 3}}", **config)
    assert len({path.parent for path, _ in workflow.records().items() - records.items()}) == 1
    assert workflow.scores()[:3] != scores[:3]
    assert workflow.scores()[3:] == scores[3:]
    shutil.rmtree(workflow.folder / ".snakemake")
    workflow.run("scores", **config)
    assert workflow.scores() == scores


def test_a_killed_study_resumes_and_equals_an_unbroken_one_on_one_core(new_workflow):
    config = {**ONE, "methods": "halting", "own_methods": "{halting: {class: halting.Halting}}"}
    unbroken = new_workflow("unbroken")
    (unbroken.folder / "halting.py").write_text(HALTING)
    unbroken.run("scores", cores=1, **config)
    for stop in (signal.SIGINT, signal.SIGKILL):
        broken = new_workflow(stop.name)
        (broken.folder / "halting.py").write_text(HALTING)
        (broken.folder / "hold").touch()
        with subprocess.Popen(
            broken.command("scores", **config),
            cwd=broken.folder,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
        ) as running:
            while len(broken.records()) < 2 and running.poll() is None:
                time.sleep(0.1)
            if stop == signal.SIGKILL:
                assert "Another run is working" in broken.run("scores", fails=True, **config)
            os.killpg(running.pid, stop)
        assert running.returncode != 0
        saved = broken.records()
        assert len(saved) == 2
        (broken.folder / "hold").unlink()
        broken.run("scores", **config)
        assert broken.scores() == unbroken.scores()
        assert saved.items() < broken.records().items()


@pytest.mark.slow
def test_twenty_random_kills_end_in_identical_scores(new_workflow):
    config = {"methods": "ml-knn-paris,ml-knn-random,br,acc2-br,rus", "folds": 10}
    unbroken, broken, chance = new_workflow("unbroken"), new_workflow("broken"), random.Random(0)
    unbroken.run("scores", **config)
    total = len(unbroken.records())
    for goal in sorted(chance.sample(range(total - 20), 20)):
        command = broken.command("scores", **config)
        with subprocess.Popen(command, cwd=broken.folder, start_new_session=True) as running:
            goal = max(goal, len(broken.records()) + 1)
            while len(broken.records()) < goal and running.poll() is None:
                time.sleep(chance.uniform(0, 0.05))
            os.killpg(running.pid, signal.SIGKILL)
        assert running.returncode == -signal.SIGKILL
    broken.run("scores", **config)
    for name in ("scores.csv", "ranking_scores.csv", "fitness.csv", "selections.csv"):
        assert broken.scores(name) == unbroken.scores(name) != []


def test_the_documented_examples_run_and_a_failed_job_leaves_a_marked_hole(workflow):
    page = (
        (PROJECT / "docs" / "benchmark.md").read_text("utf-8").partition("## In a whole study")[2]
    )
    (workflow.folder / "my_methods.py").write_text(
        re.findall(r"```python\n(.*?)```", page, re.S)[0]
    )
    (workflow.folder / "mine.yaml").write_text(re.findall(r"```yaml\n(.*?)```", page, re.S)[0])
    rows = [f"{i % 7};{i % 5 or ''};{i % 3},5;{int(i % 7 > 3)};{int(i % 3 > 0)}" for i in range(60)]
    (workflow.folder / "my data.csv").write_text("\n".join(["a;b;c;x;y", *rows]))
    name = "=1+1 {a&b} <i>'$(touch ran)"
    more = {
        "datasets": [name],
        "own_datasets": {name: {"path": "my data.csv", "labels": ["x", "y"]}},
        "methods": ["broken", "br", "forest", "logistic", "typical", "varied", "importance"],
        "own_methods": {
            "broken": {"class": "sklearn.decomposition.PCA", "args": {"n_components": 9}}
        },
    }
    (workflow.folder / "more.json").write_text(json.dumps(more))
    said = workflow.run("--configfile", "mine.yaml", "more.json", fails=True)
    assert "12 missing values" in said
    assert "holes are marked" in said.splitlines()[-1]
    (log,) = workflow.folder.glob("results/demo/logs/reduce_broken/*.log")
    assert "n_components=9" in log.read_text()
    scores = workflow.scores()
    assert {row["method"] for row in scores} == {"br", "forest", "logistic", "typical", "varied"}
    assert {row["dataset"] for row in scores} == {name}
    assert f"\n'{name}," in (workflow.folder / "results/demo/scores.csv").read_text()
    assert {row["row_reduction"] for row in scores if row["method"] == "typical"} == {"0.5"}
    assert {row["method"] for row in workflow.scores("ranking_scores.csv")} == {"importance"}
    html = (workflow.folder / "figures/demo/index.html").read_text(encoding="utf-8")
    assert "Random forest" in html
    assert "=1+1 {a&amp;b} &lt;i&gt;" in html
    assert ">&#39;=1+1" not in html
    assert not (workflow.folder / "ran").exists()


def test_the_workflow_passes_snakemakes_lint(workflow):
    assert "Congratulations" in workflow.run("--lint")


def test_a_study_replaces_no_file_of_the_users(workflow):
    for name in ("results/demo/labels.csv", "figures/demo/index.html"):
        (mine := workflow.folder / name).parent.mkdir(parents=True, exist_ok=True)
        mine.write_text("mine")
        said = workflow.run(fails=True, methods="ml-knn", curves="null", **ONE)
        assert f"{name} was not written by" in said
        assert mine.read_text() == "mine" and not workflow.records()
        mine.unlink()


def test_a_method_runs_again_when_a_file_that_it_read_changes(workflow):
    source = (
        "import json, mlreduce\ndef made(): return mlreduce.MLkNN(**json.load(open('c' + 'fg')))"
    )
    (workflow.folder / "reading.py").write_text(source)
    config = {**ONE, "methods": "mine", "own_methods": "{mine: {class: reading.made}}"}
    scores = []
    for k in (1, 9):
        (workflow.folder / "cfg").write_text(json.dumps({"k": k}))
        workflow.run("scores", **config)
        scores.append(workflow.scores())
    assert scores[0] != scores[1]
    assert "Nothing to be done" in workflow.run("scores", **config)


@pytest.mark.parametrize("config", [{"methods": "ml-kn"}, {"metods": "br"}])
def test_a_misspelling_gets_one_line(workflow, config):
    said = workflow.run(fails=True, **config)
    assert "Did you mean" in said.splitlines()[-1]
    assert "Traceback" not in said
