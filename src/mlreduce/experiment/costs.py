"""Rough time and memory of a job, from the dataset's size. They order and size jobs, no more."""

from mlreduce.experiment.datasets import Source
from mlreduce.experiment.jobs import Job

_START_SECONDS = 0.2
# Python with its libraries, and on a cluster the two Snakemakes that start it.
PROCESS_MB = 1000


def _fold_seconds(cost: str, source: Source, evaluations: int | None) -> float:
    """Processor time of one fold, by formulas fitted loosely to the reference run."""
    thousands, labels = 0.9 * source.rows / 1000, source.labels
    neighbours = 0.01 + 0.012 * thousands**2
    trees = thousands * (0.0002 * labels + 0.0022 * source.inputs**0.5)
    evaluation = {
        "knn search": 6e-5 + 4e-7 * labels,
        "local_k search": 4e-4 + 8.5e-6 * labels,
        "trees search": 4.6e-3 + 9e-6 * labels,
    }
    if cost in evaluation:
        return neighbours + thousands * (evaluations or 0) * evaluation[cost]
    return {
        "knn": neighbours,
        "compact": 2 * neighbours + 0.1 * thousands,
        "trees": trees,
        "tree ensemble": 7 * trees,
        "ranking": 8 * neighbours,
        "foreign": 1 + 10 * trees,
    }[cost]


def job_seconds(job: Job) -> float:
    methods = (
        point.reducer if job.step == "reduction" else point.classifier for point, _ in job.runs
    )
    costs = ((method.cost, method.budget) if method else ("knn", 0) for method in methods)
    return _START_SECONDS + sum(_fold_seconds(cost, job.point.source, n) for cost, n in costs)


def memory_mb(source: Source, threads: int) -> int:
    one_fold = 200 + source.rows * (0.04 + 3e-5 * source.labels)
    return round(PROCESS_MB + threads * one_fold)


def duration(seconds: float) -> str:
    if seconds < 5400:
        return f"{max(1, round(seconds / 60))} min"
    return f"{seconds / 3600:.1f} h"
