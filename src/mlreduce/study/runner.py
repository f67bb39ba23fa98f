"""Running a job's missing folds, and deriving its scores from the saved predictions."""

import hashlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from mlreduce.datasets.dataset import Dataset, load_dataset
from mlreduce.errors import InputError
from mlreduce.methods.specs import build, with_settings
from mlreduce.results.storage import load_json, save_json
from mlreduce.study.code import job_code
from mlreduce.study.fitting import Record, fit_method, fit_ranking
from mlreduce.study.folds import TRAIN, load_folds
from mlreduce.study.job import Job, derived_seed
from mlreduce.study.scoring import fitness_rows, score_rows, selection_rows


def _content_digest(data: Dataset, roles: np.ndarray) -> str:
    X: Any = data.X
    content = hashlib.sha256()
    for array in (*((X.indptr, X.indices, X.data) if sparse.issparse(X) else (X,)), data.Y, roles):
        content.update(np.ascontiguousarray(array).data)
    return content.hexdigest()[:12]


def _fit(job: Job, index: int, fold: int, data: Dataset, roles: np.ndarray) -> Record:
    estimator = job.estimators[index]
    if job.sized_like:
        other = load_json(Path(job.sized_like), "scores")["scores"][fold]
        estimator = with_settings(estimator, {"keep": 1 - other["row_reduction"]})
    made = build(estimator, derived_seed(job.seed, job.dataset, fold))
    if job.stage == "ranking":
        return fit_ranking(made, build(job.classifier), job.values, data, roles)
    return fit_method(made, data, roles)


def run_job(threads: int, **fields: Any) -> None:
    run_folds(Job(**fields), threads, partial(print, flush=True))


def run_folds(job: Job, threads: int, on_fold: Callable[[str], object]) -> None:
    if job_code(job.estimators[0], job.classifier) != job.code:
        raise InputError(f"The code of {job.method} changed during the run. Run the study again.")
    data, roles = load_dataset(Path(job.data)), load_folds(Path(job.folds))
    content = _content_digest(data, roles)
    for leftover in Path(job.output).parent.glob(".*.part.*"):
        leftover.unlink()

    def run(index: int, fold: int) -> dict[str, list[dict[str, Any]]]:
        path, record = job.record_path(index, fold), None
        with suppress(FileNotFoundError, InputError):
            record = Record.load(path)
        if record is None or record.facts["content"] != content:
            record = _fit(job, index, fold, data, roles[fold])
            record.facts["content"] = content
            record.save(path)
            on_fold(f"{path.stem} took {record.facts['seconds']:.1f} s")
        rows = {"scores": score_rows(job, index, fold, record, data.Y)}
        if job.stage == "method" and fold == 0:
            rows["fitness"] = fitness_rows(record)
            rows["selections"] = selection_rows(record, data.Y[roles[fold] == TRAIN])
        return rows

    # Imports are done, so the limit reaches every numerical library that a method may use.
    build(job.estimators[0])
    with threadpool_limits(1), ThreadPoolExecutor(threads) as pool:
        folds = list(pool.map(run, *zip(*job.runs(), strict=True)))
    scores = [row for fold in folds for row in fold["scores"]]
    save_json(Path(job.output), "scores", {**folds[0], "scores": scores})
