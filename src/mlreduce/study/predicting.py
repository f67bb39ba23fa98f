"""The second step: train a classifier on a reduction, and save its answers on the test fold."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from mlreduce.classifiers.foreign import from_matrices
from mlreduce.methods import Method
from mlreduce.methods.specs import build, is_ours
from mlreduce.reducers.classifying import Selector
from mlreduce.reducers.composition import ReducedClassifier
from mlreduce.reducers.reduction import Reduction, choices
from mlreduce.results.records import Record
from mlreduce.results.tables import COSTS
from mlreduce.sizes import training_bytes
from mlreduce.study.clock import clock
from mlreduce.study.folds import TEST
from mlreduce.study.identity import users_packages
from mlreduce.study.job import Job
from mlreduce.study.reducing import pickled_bytes, reduction
from mlreduce.study.training import Fold, Run, for_each_run
from mlreduce.validation import binary_matrix


def _confidences(model: Any, X: Any, labels: int) -> np.ndarray | None:
    """Rows × labels of margins or probabilities, if the model has any."""
    try:
        has_margins = hasattr(model, "decision_function")
        values = model.decision_function(X) if has_margins else model.predict_proba(X)
        if isinstance(values, list) and np.ndim(values[0]) == 2:
            values = from_matrices(values, getattr(model, "classes_", None))
    except (AttributeError, NotImplementedError) as error:
        print(f"No confidences: {error}")
        return None
    values = np.asarray(values.toarray() if sparse.issparse(values) else values, dtype=np.float64)
    values = values.reshape(X.shape[0], -1)[:, -1:] if labels == 1 else values
    return values if values.shape == (X.shape[0], labels) and not np.isnan(values).any() else None


def _own_reduction(method: Method, model: Any, rows: int) -> dict[str, Any]:
    """What a classifier dropped by itself. Of a user's, only what it tells is known."""
    nested = model.get_params(deep=True).values() if hasattr(model, "get_params") else []
    samplers = [
        each for each in nested if isinstance(each, Selector) or hasattr(each, "fit_resample")
    ]
    removed = None if samplers or users_packages(method.estimator) else 0.0
    if samplers and hasattr(model, "steps") and hasattr(samplers[-1], "sample_indices_"):
        removed = 1 - len(samplers[-1].sample_indices_) / rows
    facts = {name: getattr(model, f"{name}_", removed) for name in ("reduction", "row_reduction")}
    facts = {name: value and float(value) for name, value in facts.items()}
    evaluations = getattr(model, "n_evaluations_", 0 if removed == 0 else None)
    return facts | {"evaluations": evaluations and int(evaluations)}


def _joined(first: dict[str, Any], second: dict[str, Any]) -> dict[str, Any]:
    """The facts of a reduction and of the classifier after it, as those of one method."""
    facts = second | first
    for name in ("reduction", "row_reduction"):
        facts[name] = first[name] + (1 - first[name]) * (second[name] or 0)
    if second.get("evaluations"):
        facts["evaluations"] = (first["evaluations"] or 0) + second["evaluations"]
    facts["fit_seconds"] = first["seconds"] + second["fit_seconds"]
    facts["predict_seconds"] = first.get("predict_seconds", 0) + second["predict_seconds"]
    sizes = (first.get("model_bytes", 0), second["model_bytes"])
    return facts | {"model_bytes": None if None in sizes else sum(sizes)}


def predict_fold(method: Method, fold: Fold, reduced: Record | None = None) -> Record:
    last = method.classifier or method
    model, (X, Y, test) = build(last.estimator, fold.seed), fold.parts()
    sizes = {"training_rows": len(Y), "training_bytes": training_bytes(X, Y)}
    sizes |= {"kept_rows": len(Y), "kept_bytes": sizes["training_bytes"]}
    arrays, inner, columns = reduced.arrays if reduced else {}, model, None
    facts: dict[str, Any] = {"reduction": 0, "row_reduction": 0}
    start = clock()
    if reduced:
        made = Reduction.from_arrays(arrays)
        own = not method.classifier and method.kind != "ranker"
        keep = (method.percent or 100) / 100 if method.kind == "ranker" else None
        model = ReducedClassifier(model) if own else ReducedClassifier(None, model)
        inner, columns = model.fit_reduced(X, Y, made, keep).classifier_, model.feature_indices_
        test = test if made.test_X is None else made.test_X
        sizes |= {"kept_rows": model.kept_rows_, "kept_bytes": model.kept_bytes_}
    else:
        model.fit(X, Y)
    if not reduced or not own:
        facts = _own_reduction(last, inner, sizes["kept_rows"]) | choices(inner)
    fitted = clock()
    predictions = binary_matrix(model.predict(test), test.shape[0], "The prediction")
    facts |= {"fit_seconds": fitted - start, "predict_seconds": clock() - fitted}
    if predictions.shape[1] != Y.shape[1]:
        raise ValueError(f"The prediction has {predictions.shape[1]} labels, not {Y.shape[1]}.")
    needed = inner.estimator_ if isinstance(inner, Selector) and is_ours(inner) else inner
    facts["model_bytes"] = pickled_bytes(needed if columns is None else (columns, needed))
    facts = _joined(reduced.facts, facts) if reduced else facts
    facts["seconds"] = facts["fit_seconds"] + facts["predict_seconds"]
    answers = {"test_rows": np.flatnonzero(fold.roles == TEST), "predictions": predictions}
    if (confidences := _confidences(model, test, Y.shape[1])) is not None:
        answers["confidences"] = confidences
    copied = arrays.keys() & {"selection", "history", "feature_scores"}
    return Record(facts | sizes, answers | {name: arrays[name] for name in copied})


def _at_each_percent(job: Job, fold: Fold, ranked: Record) -> Record:
    """One record, whose answers and costs have an entry for each percentage."""
    each = [predict_fold(replace(job.points[0], percent=p), fold, ranked) for p in job.values]
    facts = {name: [one.facts[name] for one in each] for name in COSTS}
    seconds = sum(one.facts["seconds"] for one in each) - (len(each) - 1) * ranked.facts["seconds"]
    answers = {n: np.array([one.arrays[n] for one in each]) for n in ("predictions", "confidences")}
    return Record(facts | {"seconds": seconds, "percents": job.values}, each[0].arrays | answers)


def _prediction(job: Job, point: int, fold: Fold) -> None:
    def make() -> Record:
        reduced = reduction(job, point, fold) if job.reductions else None
        if reduced and job.stage == "ranking":
            return _at_each_percent(job, fold, reduced)
        return predict_fold(job.points[point], fold, reduced)

    fold.saved(job.record_path(point, fold.number), "predictions", make)


def predict(job: Job, threads: int = 1, runs: Iterable[Run] | None = None) -> None:
    for_each_run(_prediction, job, threads, runs)
