"""Running a study's steps in the test's own process."""

from pathlib import Path

from mlreduce.results.tables import read_rows
from mlreduce.study.collect import collect
from mlreduce.study.compare import prepare
from mlreduce.study.plan import Plan
from mlreduce.study.predicting import predict


def prepared(config):
    plan = Plan(config)
    prepare(plan)
    return plan


def run_study(config):
    plan = prepared(config)
    for job in plan.jobs:
        if not plan.is_reused(job):
            predict(job)
            Path(job.predicted).touch()
    collect(plan)
    return plan


def timeless(path):
    return [{k: v for k, v in row.items() if "seconds" not in k} for row in read_rows(Path(path))]
