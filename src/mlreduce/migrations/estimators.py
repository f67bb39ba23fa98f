"""The states of pickled estimators, brought to today's form."""

from inspect import signature
from typing import Any

import numpy as np


def upgrade(estimator: Any) -> None:
    """Complete an unpickled estimator in place."""
    state = vars(estimator)
    # An argument that is younger than a pickle takes its default.
    for argument in signature(type(estimator)).parameters.values():
        if argument.default is not argument.empty:
            state.setdefault(argument.name, argument.default)
    if isinstance(state.get("classes_"), list):
        state["classes_"] = np.array(state["classes_"], dtype=np.int32)
    for kind in type(estimator).__mro__:
        if kind.__module__.startswith("mlreduce.") and kind.__name__ in _STEPS:
            _STEPS[kind.__name__](estimator, state)


def index_state(state: dict[str, Any]) -> dict[str, Any]:
    if "search" in state:
        return state
    from mlreduce.neighbours.inverted import InvertedSearch

    # In version 0.1 an index was an inverted search itself.
    search = InvertedSearch.__new__(InvertedSearch)
    search.__setstate__(state)
    return {"space": state["space"], "search": search}


def space_state(state: dict[str, Any]) -> dict[str, Any]:
    return {"distance" if name == "metric" else name: value for name, value in state.items()}


def _ml_knn(_: Any, state: dict[str, Any]) -> None:
    if "posterior_" in state and "k_" not in state:
        state["k_"] = state["posterior_"].shape[1] - 1
        state["members_"] = state.get("members_") if state["local_k"] else None


def _mlaram(_: Any, state: dict[str, Any]) -> None:
    if "boxes_" in state:
        state.setdefault("threshold_", float(state["threshold"]))


def _ranker(_: Any, state: dict[str, Any]) -> None:
    if "scores_" in state:
        state.setdefault("percent_", state["percent"])


def _compact(model: Any, state: dict[str, Any]) -> None:
    """After `fit_resample` it held all rows, to tune its vote on first use."""
    if "_uncalibrated" in state:
        *data, settings = state.pop("_uncalibrated")
        tuned = type(model)(**settings)
        tuned._calibrate(*data)
        state.update({name: value for name, value in vars(tuned).items() if name.endswith("_")})


def _row_selector(_: Any, state: dict[str, Any]) -> None:
    if "selection_" in state:
        state["_n_rows"] = len(state.pop("selection_"))


def _classifying_reducer(reducer: Any, state: dict[str, Any]) -> None:
    """It held its classifier itself; or after `fit_resample`, all rows to train one on."""
    from sklearn.utils.validation import has_fit_parameter

    from mlreduce.reducers.composition import ReducedClassifier

    if "_untrained" in state:
        _train(reducer, *state.pop("_untrained"))
    elif "estimator_" in state:
        classifier = state.pop("estimator_")
        rows = None if has_fit_parameter(classifier, "selection") else state.get("sample_indices_")
        storage = _storage(state, classifier, state.get("prototypes_"))
        state["_model"] = ReducedClassifier.around(
            classifier, reducer, rows, state.pop("_storage", storage)
        )


def _storage(state: dict[str, Any], classifier: Any, X: Any) -> str:
    from mlreduce.classifiers.foreign import takes_sparse

    if isinstance(X, np.ndarray):
        return "frame" if "feature_names_in_" in state else "dense"
    return "sparse" if X is None or takes_sparse(classifier) else "dense"


def _train(reducer: Any, classifier: Any, X: Any, Y: Any = None) -> None:
    from mlreduce.reducers.composition import ReducedClassifier
    from mlreduce.reducers.reduction import Reduction

    if Y is None:
        reduction = Reduction(X=reducer.prototypes_, Y=reducer.prototype_labels_)
        Y = reducer.prototype_labels_[reducer.groups_]
    else:
        reduction = Reduction(reducer.selection_, whole_rows=True)
    storage = _storage(vars(reducer), classifier, X)
    reducer._model = ReducedClassifier.around(classifier, reducer, None, storage)
    reducer._model._train(classifier, X, Y, reduction, own=True)


_STEPS = {
    "MLkNN": _ml_knn,
    "MLARAM": _mlaram,
    "FeatureRanker": _ranker,
    "CompactMLkNN": _compact,
    "RowSelector": _row_selector,
    "ClassifyingReducer": _classifying_reducer,
}
