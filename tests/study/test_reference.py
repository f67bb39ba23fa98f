import pytest

from mlreduce.paths import PROJECT
from mlreduce.results.tables import read_rows
from mlreduce.study.collect import collect
from mlreduce.study.folds import write_folds
from mlreduce.study.plan import Plan
from mlreduce.study.runner import run_folds
from mlreduce.study.sources import convert


def scores_on(dataset, folder):
    rows = (row for row in read_rows(folder / "scores.csv") if row["dataset"] == dataset)
    return {(row["method"], row["fold"]): {**row, "seconds": None} for row in rows}


@pytest.mark.parametrize(
    "dataset",
    [
        "flags",
        *(pytest.param(name, marks=pytest.mark.slow) for name in ("genbase", "3s-inter3000")),
    ],
)
def test_a_rerun_gives_the_committed_scores(dataset, mirror, in_scratch):
    config = {"datasets": dataset, "mirror": str(mirror), "offline": True}
    plan = Plan(config)
    convert(vars(plan.sources[dataset]), "downloads", str(mirror))
    for arguments in plan.folds.values():
        write_folds(**arguments)
    for job in plan.jobs:
        if job.stage == "method":
            run_folds(job, 1, print)
    collect(config, ["method"])
    committed = scores_on(dataset, PROJECT / "data" / "reference")
    assert scores_on(dataset, in_scratch / plan.results) == committed != {}
