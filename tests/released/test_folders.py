"""The results folder and the benchmark folder that commit 3a5cc04 stored."""

import os
import runpy
import shutil
from pathlib import Path

import pandas as pd
import pytest
import yaml
from studies import to_fit

import mlreduce as mr
from mlreduce.experiment import fitting
from mlreduce.experiment.plan import Plan
from mlreduce.experiment.running import run
from mlreduce.report.build import make
from mlreduce.report.study import load_study
from mlreduce.results.tables import COLUMNS, FILES

STORED = Path(__file__).with_name("version_2")
OLD = STORED / "study" / "results" / "old"
TARGETS = ("scores", "curves", "grid", "readings")
# These have a later version, because they now round the number of rows down.
ROUNDED = {"mlreduce.RandomSelection", "mlreduce.RUS"}
# In the grid, random rows round otherwise, and the ranker has since joined it.
NEWER = ["random", "acc2-br"]


@pytest.fixture
def config(tmp_path, monkeypatch):
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path / "study")
    return yaml.safe_load(Path("config.yaml").read_text())


@pytest.fixture
def fits(monkeypatch):
    """The points that are reduced or predicted from now on."""
    calls = []
    for name in ("reduce_fold", "predict_fold"):

        def counted(point, *further, name=name, step=getattr(fitting, name), **named):  # noqa: B008
            calls.append((name, point))
            return step(point, *further, **named)

        monkeypatch.setattr(fitting, name, counted)
    return calls


def assert_same_numbers(folder, but=()):
    for name in COLUMNS:
        then, now = pd.read_csv(OLD / FILES[name]), mr.reference(name, folder)
        assert list(now) == list(then) and len(then)
        if name == "grid":
            then, now = (each[~each["reducer"].isin(but)] for each in (then, now))
        # Of a point that was fitted twice, one time and one pickle are kept.
        same = [column for column in then if "seconds" not in column and column != "model_bytes"]
        then, now = (each[same].sort_values(same, ignore_index=True) for each in (then, now))
        pd.testing.assert_frame_equal(now, then, check_dtype=False)


def test_the_results_folder_opens_whole():
    assert_same_numbers(OLD)
    points, entries = mr.reference("points", OLD), mr.reference("entries", OLD)
    assert entries["point"].nunique() == points["point"].nunique() < len(entries)
    assert not make(load_study(OLD), "all_summary").caption.startswith("Not available")


@pytest.mark.parametrize("lost", [None, "study.json", "methods"])
def test_it_is_carried_on_without_a_refit(config, fits, lost):
    """Without study.json, as a killed run leaves it, or without some of its records."""
    if lost == "methods":
        shutil.rmtree("results/old/methods")
    elif lost:
        for file in Path("results/old").glob("*.*"):
            file.unlink()
    for _ in range(2):
        run(Plan(config, TARGETS), shown=False)
        assert_same_numbers("results/old", but=NEWER)
    assert {point.reducer.estimator["class"] for _, point in fits if not point.in_bytes} <= ROUNDED
    assert not to_fit(Plan(config, TARGETS))


def test_its_reductions_serve_a_new_classifier(config, fits):
    config["own_methods"]["is-cc"] = {"reducer": "ml-knn-is", "classifier": "cc"}
    run(Plan(config | {"methods": ["is-cc"]}), shown=False)
    assert [name for name, _ in fits] == ["predict_fold"] * 2


def test_its_config_gives_the_same_scores_anew(config):
    run(Plan(config | {"name": "new"}, TARGETS), shown=False)
    assert_same_numbers("results/new", but=NEWER)


def test_the_benchmark_folder_is_carried_on_with_its_rivals_scores(config, fits):
    os.chdir("../benchmark")
    Path("data/downloads").mkdir(parents=True, exist_ok=True)
    before = mr.reference(folder="results/benchmark").set_index(["method", "fold"])["f1"]
    script = runpy.run_path("first_rows.py")
    methods = {"first": script["FirstRows"](), "three": mr.MLkNN(k=3)}
    result = mr.benchmark(methods, **script["CALL"], quiet=True)
    after = result.scores.set_index(["method", "fold"])["f1"]
    pd.testing.assert_series_equal(after[before.index], before)
    # No record says which files the user's own code read then, so that alone is fitted again.
    assert {point.methods[0].id for _, point in fits} <= set(methods)
