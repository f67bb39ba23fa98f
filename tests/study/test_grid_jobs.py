"""Experiments: the grid, the readings and a user's own, and the points that they share."""

import pytest
from studies import fitted, run_study

import mlreduce as mr
from mlreduce.experiment import fitting
from mlreduce.experiment.plan import Plan
from mlreduce.results.folder import Folder

ONE = {"study": "demo", "datasets": ["generated-dense"], "folds": 2, "curves": None}


def test_the_grid_reduces_once_and_sizes_its_controls(in_scratch):
    config = ONE | {"methods": ["ml-knn", "k-means", "mrhc"]}
    config["grid"] = {"keep": [0.2, 0.5], "classifiers": ["ml-knn", "linear"]}
    results = run_study(config, ("scores", "grid")).store.folder
    grid, scores = mr.reference("grid", results), mr.reference(folder=results)
    kept = grid.fillna({"keep": 0}).groupby(["reducer", "keep"])["kept_rows"].mean()
    assert kept["mrhc", 0] == kept["random-like-mrhc", 0] < kept["none", 1] == 75
    assert kept["random", 0.2] == 15
    assert kept["k-means", 0.2] == pytest.approx(15, abs=1)
    # k-means at its own size and the grid's two, random rows at those two, MRHC and its control.
    assert len(list(in_scratch.glob("results/demo/reductions/*"))) == 3 + 2 + 2
    before_knn = grid[grid["classifier"] == "ml-knn"]
    for reducer, method in (("none", "ml-knn"), ("mrhc", "mrhc")):
        alone = scores[scores["method"] == method]["f1"].tolist()
        assert before_knn[before_knn["reducer"] == reducer]["f1"].tolist() == alone


def test_a_share_of_the_bytes_is_another_point_than_that_share_of_the_rows(in_scratch):
    config = ONE | {"datasets": ["generated-counts"], "methods": ["coreset", "coreset-rows"]}
    results = run_study(config).store.folder
    kept = mr.reference("points", results).astype({"in_bytes": int}).groupby("in_bytes")
    assert list(kept["kept_rows"].mean())[0] == 9 < list(kept["kept_rows"].mean())[1]


def test_the_targets_run_only_their_jobs_and_record_what_they_cost(workflow):
    config = {"datasets": "generated-dense", "methods": "ml-knn,rus", "folds": 2}
    config["grid"] = "{keep: [0.5], classifiers: [ml-knn]}"
    said = workflow.run("grid", "readings", "--until", "score", **config)
    assert len(said.splitlines()) < 25
    results = workflow.folder / "results" / "demo"
    assert not (results / "scores.csv").exists()
    workflow.run("scores", finished_only=True, **config)
    assert set(mr.reference("grid", results)["reducer"]) == {
        "none",
        "random",
        "rus",
        "random-like-rus",
    }
    f1 = mr.reference("readings", results).pivot_table("f1", "reading", "method")
    assert list(f1.index) == ["default", "own-neighbour"]
    assert f1["ml-knn"].nunique() == 2
    usage = Folder(results).facts["provenance"]["usage"]
    assert usage["jobs"] == len(list(results.glob("jobs/*/*.0"))) > 0
    assert usage["wall_seconds"] > 0


TWO = ONE | {
    "methods": ["ml-knn"],
    "experiments": {
        "sizes": {"method": "random", "classifier": "br", "axes": {"keep": [0.3, 0.6]}},
        "learners": {
            "method": "random",
            "first_folds": 1,
            "axes": {"half": {"more": {"keep": 0.6}}, "classifier": ["br", "ml-knn"]},
        },
    },
}


def test_two_experiments_that_share_a_point_fit_it_once(in_scratch, monkeypatch):
    calls = []

    def counted(step):
        def call(point, fold, *further, **named):
            calls.append((step.__name__, point.size, point.classifier.id, fold.number))
            return step(point, fold, *further, **named)

        return call

    for name in ("reduce_fold", "predict_fold"):
        monkeypatch.setattr(fitting, name, counted(getattr(fitting, name)))
    run_study(TWO, ["learners"])
    assert len(calls) == 1 + 2
    results = run_study(TWO, ["sizes", "learners"]).store.folder
    assert len(calls) == len(set(calls)) == 4 + 5
    sizes, learners = (mr.reference(name, results) for name in ("sizes", "learners"))
    assert list(learners)[:4] == ["dataset", "half", "classifier", "fold"]
    shared = sizes.query("keep == 0.6 and fold == 0"), learners.query("classifier == 'br'")
    assert shared[0]["seconds"].item() == shared[1]["seconds"].item()
    points = mr.reference("points", results)
    assert (
        len(points) == 5 == len(points[["reducer", "size", "classifier", "fold"]].drop_duplicates())
    )


def test_the_workflow_gives_each_fold_of_a_point_to_one_job(in_scratch):
    plan = Plan({"study": "demo", "experiments": TWO["experiments"]})
    predicting = (job for job in plan.all_jobs if job.step == "predictions")
    runs = [(point.key, fold) for job in predicting for point, fold in job.runs]
    asked = [(entry.point.key, fold) for entry in plan.entries for fold in range(entry.folds)]
    assert len(runs) == len(set(runs)) == len(set(asked)) < len(asked)


def test_a_point_has_no_name(in_scratch):
    own = {"mine": {"class": "mlreduce.MLkNN"}, "paired": {"reducer": "rus", "classifier": "mine"}}
    methods = ["ml-knn", "mine", "rus", "paired", "vote", "compact-all-rows"]
    keys = {
        entry.method.id: entry.point.key
        for entry in Plan(ONE | {"own_methods": own, "methods": methods}).wanted
    }
    assert [keys[name] for name in methods[::2]] == [keys[name] for name in methods[1::2]]
    assert len(set(keys.values())) == 3


def test_the_protocol_and_any_argument_are_axes(in_scratch):
    axes = {"label_noise": [0, 0.5], "seed": [0, 1], "k": [3, 5]}
    results = run_study(ONE | {"experiments": {"x": {"method": "ml-knn", "axes": axes}}}, ["x"])
    scores = mr.reference("x", results.store.folder)
    assert scores.groupby(list(axes))["auc_micro"].mean().nunique() == 8 == len(fitted()) / 2
    by_noise = scores.groupby("label_noise")["auc_micro"].mean()
    assert by_noise[0.5] < by_noise[0]


def test_an_experiment_that_has_not_begun_has_no_rows_from_shared_points(in_scratch):
    results = run_study(ONE | {"methods": ["ml-knn", "rus"]}).store.folder
    assert mr.reference("grid", results).empty
    assert mr.reference("readings", results).empty
