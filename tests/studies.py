"""Running a study in the test's own process."""

from pathlib import Path

from mlreduce.experiment.folds import load_folds
from mlreduce.experiment.plan import USUAL_TARGETS, Plan
from mlreduce.experiment.running import prepare, run
from mlreduce.results.tables import read_rows


def prepared(config):
    plan = Plan(config)
    prepare(plan)
    return plan


def run_study(config, targets=USUAL_TARGETS):
    plan = Plan(config, targets)
    run(plan, shown=False)
    return plan


def folds_of(plan, point):
    return load_folds(point.source, point.protocol, plan.store.folds(point))


def to_fit(plan):
    """The methods of the entries that are neither reused nor stored."""
    return {
        entry.method.id
        for entry in plan.wanted
        for fold in range(entry.folds)
        if not (plan.reused.row(entry, fold) or plan.store.has("predictions", entry.point, fold))
    }


def fitted(folder="results"):
    """When each fold's record was written."""
    return {path: path.stat().st_mtime_ns for path in Path(folder).rglob("fold-*.npz")}


def timeless(path):
    return [{k: v for k, v in row.items() if "seconds" not in k} for row in read_rows(Path(path))]
