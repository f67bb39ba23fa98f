"""The first step: reduce a training fold to rows, cells, features or prototypes, and save that."""

import io
import pickle
from collections.abc import Iterable
from typing import Any

import numpy as np

from mlreduce.methods import Method
from mlreduce.methods.specs import build
from mlreduce.reducers.reduction import reduce as run_reducer
from mlreduce.results.records import Record
from mlreduce.study.clock import clock
from mlreduce.study.job import Job
from mlreduce.study.training import Fold, Run, for_each_run


class _SteadyPickler(pickle.Pickler):
    """A kernel that came from the cache returns copies of dtypes, which a pickle would repeat."""

    def reducer_override(self, value: Any) -> Any:
        if type(value) is np.ndarray and value.dtype.kind in "biuf":
            return value.view(np.dtype(value.dtype.str)).__reduce_ex__(5)
        return NotImplemented


def pickled_bytes(model: Any) -> int | None:
    try:
        _SteadyPickler(stream := io.BytesIO(), protocol=5).dump(model)
    except (pickle.PicklingError, TypeError, AttributeError):
        return None
    return stream.tell()


def reduce_fold(method: Method, fold: Fold) -> Record:
    reducer, (X, Y, test) = build(method.estimator, fold.seed), fold.parts()
    start = clock()
    made = run_reducer(reducer, X, Y, ranks=method.kind == "ranker")
    facts = {**made.details, "seconds": clock() - start}
    if made.transformer is not None:
        made = made.with_test(test)
        # Predicting needs the transformer too.
        facts["predict_seconds"] = clock() - start - facts["seconds"]
        facts["model_bytes"] = pickled_bytes(reducer)
    return Record(facts, made.arrays())


def reduction(job: Job, point: int, fold: Fold) -> Record:
    """The saved reduction, which is made if need be."""

    def make() -> Record:
        method = job.points[point]
        if job.sized_like:
            removed = reduction(job.sized_like, point, fold).facts["row_reduction"]
            method = method.with_settings({"keep": min(1, 1 - removed)})
        return reduce_fold(method, fold)

    return fold.saved(job.reduction_path(point, fold.number), "reduction", make)


def reduce(job: Job, threads: int = 1, runs: Iterable[Run] | None = None) -> None:
    for_each_run(reduction, job, threads, runs)
