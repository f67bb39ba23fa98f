import errno
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pytest

import mlreduce as mr
from mlreduce.datasets.generated import generate
from mlreduce.results import storage
from mlreduce.results.tables import read_rows
from mlreduce.study.collect import collect
from mlreduce.study.fitting import Record, fit_method, fit_ranking
from mlreduce.study.folds import TEST, TRAIN, UNUSED, split, write_folds
from mlreduce.study.plan import Plan
from mlreduce.study.publish import publish
from mlreduce.study.runner import run_folds
from mlreduce.study.score_files import STAGE_FILES
from mlreduce.study.sources import convert

pytestmark = pytest.mark.usefixtures("in_scratch")
CONFIG = {"study": "demo", "datasets": "generated-binary", "methods": "ml-knn-paris"}
PROTOCOL = {"kind": "cv", "folds": 4, "seed": 0, "stratified": False, "drop_unlabelled": False}


def prepared(**changes):
    plan = Plan(CONFIG | changes)
    for source in plan.sources.values():
        convert(asdict(source), ".", None)
    for arguments in plan.folds.values():
        write_folds(**arguments)
    return plan


def run(job, threads=1):
    fitted = []
    run_folds(job, threads, fitted.append)
    scores = storage.load_json(Path(job.output), "scores")["scores"]
    return [{**row, "seconds": None} for row in scores], len(fitted)


def test_scores_come_from_the_saved_predictions():
    job = prepared().jobs[0]
    scores, _ = run(job)
    with np.load(job.record_path(0, 1), allow_pickle=False) as stored:
        truth = generate("generated-binary").Y[stored["test_rows"]]
        predicted, selection = (
            np.unpackbits(stored[k], 1, 5) for k in ("predictions", "selection")
        )
    assert scores[1]["f1_micro"] == mr.metrics.micro_f1(truth, predicted)
    assert scores[1]["reduction"] == pytest.approx(1 - selection.mean())


def test_a_full_disk_or_a_damaged_record_costs_one_fold(monkeypatch):
    job = prepared().jobs[0]
    unbroken, _ = run(replace(job, output="elsewhere/scores.json"), threads=2)
    save = np.savez_compressed

    def fill_the_disk(path, **arrays):
        if len(list(path.parent.glob("fold-*"))) == 2:
            path.write_bytes(b"PK")
            raise OSError(errno.ENOSPC, "No space left on device")
        save(path, **arrays)

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(np, "savez_compressed", fill_the_disk)
        run(job)
    assert {path.name for path in Path(job.output).parent.iterdir()} == {"fold-0.npz", "fold-1.npz"}
    assert run(job) == (unbroken, 1)
    job.record_path(0, 0).write_bytes(b"PK")
    assert run(job) == (unbroken, 1)


def test_records_of_other_folds_are_not_resumed():
    plan = prepared()
    job = plan.jobs[0]
    run(job)
    write_folds(job.data, plan.folds[job.folds]["protocol"] | {"seed": 1}, job.folds)
    assert run(job)[1] == 3


def test_a_job_refuses_code_that_changed_since_it_was_planned():
    with pytest.raises(mr.InputError, match="changed during the run"):
        run(replace(prepared().jobs[0], code="earlier"))


def test_a_newer_format_is_refused(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(storage, "FORMAT_VERSION", storage.FORMAT_VERSION + 1)
        Record({"labels": 1}, {}).save(Path("fold.npz"))
    with pytest.raises(mr.InputError, match="needs a newer mlreduce"):
        Record.load(Path("fold.npz"))


def test_reused_scores_join_only_a_study_with_the_same_settings():
    methods = "ml-knn-paris,acc2-br"
    for job in prepared(methods=methods).jobs:
        run(job)
    collect(CONFIG | {"methods": methods}, list(STAGE_FILES))
    Path("results").rename("earlier")
    later = CONFIG | {"methods": f"{methods},br", "reuse": "earlier/demo"}
    collect(later, list(STAGE_FILES))
    for name in ("scores.csv", "ranking_scores.csv", "selections.csv"):
        assert read_rows(Path("results/demo", name)) == read_rows(Path("earlier/demo", name)) != []
    study = storage.load_json(Path("results/demo/study.json"), "study")
    assert [hole["method"] for hole in study["unfinished"]] == ["br"]
    collect(later | {"seed": 1}, ["method"])
    assert read_rows(Path("results/demo/scores.csv")) == []
    with pytest.raises(mr.InputError, match="generated data"):
        publish("earlier/demo", "data/reference")


@pytest.mark.parametrize("stratified", [False, True])
def test_sweeps_never_see_the_first_test_fold(stratified):
    Y, protocol = generate("generated-dense").Y, PROTOCOL | {"stratified": stratified}
    outer, (inner,) = split(Y, protocol), split(Y, protocol | {"kind": "inner"})
    assert ((outer == TEST).sum(axis=0) == 1).all()
    np.testing.assert_array_equal(inner == UNUSED, outer[0] == TEST)
    dropped = split(Y, protocol | {"drop_unlabelled": True})[0] == UNUSED
    np.testing.assert_array_equal(dropped, ~Y.any(axis=1))


@pytest.mark.parametrize("measure", ["acc2", "ig", "relieff", None])
def test_no_test_row_influences_a_ranking_a_selection_or_an_imputed_value(measure):
    data = generate("generated-dense")
    data.X[::7, 0] = np.nan
    roles = split(data.Y, PROTOCOL)[0]

    def learnt(changed):
        X, Y = data.X.copy(), data.Y.copy()
        X[changed], Y[changed] = 50 * X[changed] + 9, 1 - Y[changed]
        other = replace(data, X=X, Y=Y)
        if measure is None:
            paris = mr.PARIS(max_evaluations=200, random_state=0)
            return fit_method(paris, other, roles).arrays["history"]
        ranker = mr.FeatureRanker(measure)
        return fit_ranking(ranker, mr.MLkNN(), [50], other, roles).arrays["feature_scores"]

    np.testing.assert_array_equal(learnt(roles == TEST), learnt([]))
    assert not np.array_equal(learnt(np.flatnonzero(roles == TRAIN)[:9]), learnt([]))
