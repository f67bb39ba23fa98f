"""The two steps that fit: reduce a training fold; train on that, and predict the test fold."""

import io
import pickle
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.model_selection import ParameterGrid

from mlreduce.catalogue.specs import build, with_settings
from mlreduce.classifiers.foreign import from_matrices
from mlreduce.estimator import is_ours
from mlreduce.experiment.clock import clock
from mlreduce.experiment.folds import TEST, Fold
from mlreduce.experiment.identity import is_users_code
from mlreduce.experiment.point import Point
from mlreduce.experiment.store import Store
from mlreduce.metrics import f1_scores
from mlreduce.reducers.base import Reducer
from mlreduce.reducers.classifying import Selector
from mlreduce.reducers.composition import ReducedClassifier
from mlreduce.reducers.reduction import Reduction, choices, reduce
from mlreduce.results.records import Record
from mlreduce.sizes import features_within, training_bytes
from mlreduce.validation import binary_matrix

_INNER_FOLDS = 3
_COPIED = {"selection", "features", "history", "feature_scores"}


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


def _reducer(point: Point, size: Any, seed: int) -> Any:
    assert point.reducer
    name = point.reducer.size
    is_sized = name and size is not None and point.reducer.kind != "ranker"
    return build(with_settings(point.reducer.estimator, {name: size} if is_sized else {}), seed)  # type: ignore[dict-item]


def reduce_fold(point: Point, fold: Fold, like: Record | None = None) -> Record:
    assert point.reducer
    size = min(1, 1 - like.facts["row_reduction"]) if like else point.size
    reducer, (X, Y, test), start = _reducer(point, size, fold.seed), fold.parts(), clock()
    made = reduce(reducer, X, Y, ranks=point.reducer.kind == "ranker")
    facts = {**made.details, "seconds": clock() - start}
    if made.transformer is not None:
        # Predicting needs the transformer too.
        made = made.with_test(test)
        facts["predict_seconds"] = clock() - start - facts["seconds"]
        facts["model_bytes"] = pickled_bytes(reducer)
    return Record(facts | {"reads": like.facts.get("reads", {}) if like else {}}, made.arrays())


def _tuned(point: Point, fold: Fold, step: Callable[[Point], Record]) -> Record:
    """The step's record under the settings that score best on folds of the training rows."""
    if not (grid := point.methods[0].tune):
        return step(point)
    inner, start = fold.inner(_INNER_FOLDS), clock()

    def quality(settings: dict[str, Any]) -> float:
        tried, total = point.with_settings(settings), 0.0
        for each in inner:
            reduced = reduce_fold(tried, each) if tried.reducer else None
            answers = predict_fold(tried, each, reduced).arrays
            truth = each.data.Y[answers["test_rows"]]
            total += sum(f1_scores(truth, answers["predictions"]).values())
        return total

    chosen, spent = max(ParameterGrid(dict(grid)), key=quality), clock() - start
    record = step(point.with_settings(chosen))
    for name in record.facts.keys() & {"seconds", "fit_seconds"}:
        record.facts[name] += spent
    record.facts["tuned"] = chosen
    return record


def reduction(store: Store, point: Point, fold: Fold) -> Record:
    like = reduction(store, point.size, fold) if isinstance(point.size, Point) else None
    step = partial(reduce_fold, fold=fold, like=like)
    return store.saved("reduction", point, fold, lambda: _tuned(point, fold, step))


def _confidences(model: Any, X: Any, labels: int) -> np.ndarray | None:
    """Rows × labels of margins or probabilities, if the model has any."""
    try:
        has_margins = hasattr(model, "decision_function")
        values = model.decision_function(X) if has_margins else model.predict_proba(X)
        if isinstance(values, list) and np.ndim(values[0]) == 2:
            values = from_matrices(values, getattr(model, "classes_", None))
    except (AttributeError, NotImplementedError):
        return None
    values = np.asarray(values.toarray() if sparse.issparse(values) else values, dtype=np.float64)
    values = values.reshape(X.shape[0], -1)[:, -1:] if labels == 1 else values
    return values if values.shape == (X.shape[0], labels) and not np.isnan(values).any() else None


def _own_reduction(model: Any, rows: int, is_foreign: bool) -> dict[str, Any]:
    """What a classifier dropped by itself. Of a user's, only what it tells is known."""
    nested = model.get_params(deep=True).values() if hasattr(model, "get_params") else []
    samplers = [one for one in nested if isinstance(one, Reducer) or hasattr(one, "fit_resample")]
    removed = None if samplers or is_foreign else 0.0
    if samplers and hasattr(model, "steps") and hasattr(samplers[-1], "sample_indices_"):
        removed = 1 - len(samplers[-1].sample_indices_) / rows
    facts = {name: getattr(model, f"{name}_", removed) for name in ("reduction", "row_reduction")}
    facts = {name: value and float(value) for name, value in facts.items()}
    evaluations = getattr(model, "n_evaluations_", 0 if removed == 0 else None)
    return facts | {"evaluations": evaluations and int(evaluations)} | choices(model)


def _joined(first: dict[str, Any], second: dict[str, Any]) -> dict[str, Any]:
    """The facts of a reduction and of the classifier after it, as those of one method."""
    facts = second | first
    for name in ("reduction", "row_reduction"):
        facts[name] = first[name] + (1 - first[name]) * (second.get(name) or 0)
    if second.get("evaluations"):
        facts["evaluations"] = (first["evaluations"] or 0) + second["evaluations"]
    facts["fit_seconds"] = first["seconds"] + second["fit_seconds"]
    facts["predict_seconds"] = first.get("predict_seconds", 0) + second["predict_seconds"]
    sizes = (first.get("model_bytes", 0), second["model_bytes"])
    return facts | {"model_bytes": None if None in sizes else sum(sizes)}


def predict_fold(point: Point, fold: Fold, reduced: Record | None = None) -> Record:
    X, Y, test = fold.parts()
    last: Any = point.classifier and build(point.classifier.estimator, fold.seed)
    facts: dict[str, Any] = {"training_rows": len(Y), "training_bytes": training_bytes(X, Y)}
    facts |= {"kept_rows": len(Y), "kept_bytes": facts["training_bytes"]}
    model, columns, start = last, None, clock()
    if reduced:
        made = Reduction.from_arrays(reduced.arrays)
        if point.in_bytes and made.feature_scores is not None:
            ranking, budget = np.argsort(-made.feature_scores, kind="stable"), facts["kept_bytes"]
            made = Reduction(features=features_within(X, Y, ranking, point.size * budget))
        model = ReducedClassifier(
            None if point.classifier else _reducer(point, None, fold.seed), last
        )
        model.fit_reduced(X, Y, made, point.size if made.feature_scores is not None else None)  # type: ignore[arg-type]
        last, columns = model.classifier_, model.feature_indices_
        test = test if made.test_X is None else made.test_X
        facts |= {"kept_rows": model.kept_rows_, "kept_bytes": model.kept_bytes_}
    else:
        last.fit(X, Y)
    fitted = clock()
    # Each call gets its own rows, as a method may change them.
    predictions = binary_matrix(model.predict(test.copy()), test.shape[0], "The prediction")
    facts |= {"fit_seconds": fitted - start, "predict_seconds": clock() - fitted}
    if predictions.shape[1] != Y.shape[1]:
        raise ValueError(f"The prediction has {predictions.shape[1]} labels, not {Y.shape[1]}.")
    if point.classifier:
        facts |= _own_reduction(last, facts["kept_rows"], is_users_code(point.classifier))
    last = last.estimator_ if is_ours(last) and isinstance(last, Selector) else last
    facts["model_bytes"] = pickled_bytes(last if columns is None else (columns, last))
    facts = _joined(reduced.facts, facts) if reduced else facts
    facts["seconds"] = facts["fit_seconds"] + facts["predict_seconds"]
    answers = {"test_rows": np.flatnonzero(fold.roles == TEST), "predictions": predictions}
    if (confidences := _confidences(model, test, Y.shape[1])) is not None:
        answers["confidences"] = confidences
    copied = reduced.arrays.keys() & _COPIED if reduced else ()
    return Record(facts, answers | {name: reduced.arrays[name] for name in copied if reduced})


def prediction(store: Store, point: Point, fold: Fold) -> Record:
    def make() -> Record:
        if not point.reducer:
            return _tuned(point, fold, partial(predict_fold, fold=fold))
        reduced = reduction(store, point, fold)
        return predict_fold(point.with_settings(reduced.facts.get("tuned", {})), fold, reduced)

    return store.saved("predictions", point, fold, make)
