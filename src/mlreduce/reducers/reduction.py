"""What a reducer makes of a training set, and running any reducer to get it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from scipy import sparse

from mlreduce.estimator import is_ours
from mlreduce.validation import binary_matrix, check_number

_SPARSE_PARTS = ("data", "indices", "indptr")


@dataclass(frozen=True, eq=False)
class Reduction:
    """One of: a `selection`; prototypes `X` and `Y`; `feature_scores`; transformed features `X`.

    Attributes
    ----------
    selection : rows × labels; the cells that take part in training
    whole_rows : whether it keeps `rows`, and was not chosen label by label
    features : the numbers of the kept features, if it names them; also beside kept rows
    X, Y : new rows and their labels; or, without Y, the training rows as a transformer made them
    transformer, test_X : that fitted transformer; or in its place, the test rows that it made
    feature_scores : higher is better
    feature_share : how much of that ranking the ranker itself would keep
    history : a search's best fitness after each evaluation
    details : plain values for JSON. `reduce` gives "reduction", "row_reduction", "evaluations"
        and the reducer's `choices`
    """

    selection: np.ndarray | None = None
    whole_rows: bool = False
    features: np.ndarray | None = None
    X: Any = None
    Y: np.ndarray | None = None
    transformer: Any = None
    test_X: Any = None
    feature_scores: np.ndarray | None = None
    feature_share: float = 1.0
    history: np.ndarray | None = None
    details: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def of_rows(cls, kept: np.ndarray, labels: int, features: np.ndarray | None = None) -> Self:
        """From a mask of the rows."""
        return cls(np.broadcast_to(kept[:, None], (len(kept), labels)), True, features)

    @property
    def rows(self) -> np.ndarray | None:
        """The ascending numbers of the kept rows, if whole rows are kept."""
        if self.selection is None or not self.whole_rows:
            return None
        return np.flatnonzero(self.selection[:, 0])

    def removed(self, rows: int) -> tuple[float, float]:
        """The shares of the cells, and of the `rows` training rows, that are gone."""
        if (cells := self.selection) is not None:
            return 1 - np.count_nonzero(cells) / cells.size, 1 - float(cells.any(axis=1).mean())
        share = 0.0 if self.Y is None else 1 - len(self.Y) / rows
        return share, share

    def with_test(self, X: Any) -> Self:
        """A transformer cannot be stored, so these test rows, transformed, take its place."""
        if self.transformer is None:
            return self
        return replace(self, transformer=None, test_X=self.transformer.transform(X))

    def arrays(self) -> dict[str, np.ndarray]:
        """All but `details` and `transformer`. A sparse matrix becomes four arrays."""
        arrays = {}
        for name in ("selection", "features", "X", "Y", "test_X", "feature_scores", "history"):
            if sparse.issparse(value := getattr(self, name)):
                matrix = sparse.csr_matrix(value)
                for part in (*_SPARSE_PARTS, "shape"):
                    arrays[f"{name}_{part}"] = np.asarray(getattr(matrix, part))
            elif value is not None:
                arrays[name] = np.asarray(value)
        if self.feature_share != 1:
            arrays["feature_share"] = np.array(self.feature_share)
        # Cells that happen to fill whole rows are still trained on as cells.
        if self.selection is not None and not self.whole_rows and has_whole_rows(self.selection):
            arrays["by_label"] = np.array(True)
        return arrays

    @classmethod
    def from_arrays(
        cls, arrays: Mapping[str, np.ndarray], details: Mapping[str, Any] | None = None
    ) -> Self:
        """The reduction whose `arrays()` these are. Other entries are ignored."""
        cells = arrays["selection"].astype(bool, copy=False) if "selection" in arrays else None
        return cls(
            selection=cells,
            whole_rows=cells is not None and "by_label" not in arrays and has_whole_rows(cells),
            features=arrays.get("features"),
            X=_matrix(arrays, "X"),
            Y=arrays.get("Y"),
            test_X=_matrix(arrays, "test_X"),
            feature_scores=arrays.get("feature_scores"),
            feature_share=float(arrays.get("feature_share", 1)),
            history=arrays.get("history"),
            details=dict(details or {}),
        )


def _matrix(arrays: Mapping[str, np.ndarray], name: str) -> Any:
    if f"{name}_data" not in arrays:
        return arrays[name].copy() if name in arrays else None
    parts = tuple(arrays[f"{name}_{part}"] for part in _SPARSE_PARTS)
    return sparse.csr_matrix(parts, shape=tuple(arrays[f"{name}_shape"]), copy=True)


def has_whole_rows(selection: np.ndarray) -> bool:
    return bool((selection == selection[:, :1]).all())


def top_features(scores: Any, percent: float) -> np.ndarray:
    """The ascending indices of the best-scoring features. Ties go to the lower index.

    Parameters
    ----------
    scores : one number a feature; higher is better
    percent : of the features to keep. Their number is rounded half up, and at least one

    Returns
    -------
    indices : of the kept features

    Examples
    --------
    >>> top_features([0.1, 0.9, 0.5, 0.5], percent=50).tolist()
    [1, 2]
    """
    check_number("percent", percent, 0, 100, above=True)
    scores = np.asarray(scores, dtype=np.float64)
    if scores.ndim != 1 or not len(scores) or np.isnan(scores).any():
        raise ValueError("scores must be a vector with a number for each feature.")
    count = max(1, int(len(scores) * percent / 100 + 0.5))
    return np.sort(np.argsort(-scores, kind="stable")[:count])


def choices(estimator: Any) -> dict[str, Any]:
    """What a fitted estimator of ours chose for itself."""
    names = ("metric", "k", "threshold", "switched") if is_ours(estimator) else ()
    found = {name: getattr(estimator, f"{name}_", None) for name in names}
    return {name: np.asarray(value).tolist() for name, value in found.items() if value is not None}


def reduce(reducer: Any, X: Any, Y: Any, *, ranks: bool = False) -> Reduction:
    """Run a reducer, which is left fitted, and fit no classifier. X and Y stay unchanged.

    A user's reducer has `fit_resample`; or `fit` and `transform`; or a `fit` that sets `scores_`
    or `feature_importances_`. The first that it has counts, unless `ranks` says it is the last.
    """
    if is_ours(reducer) and hasattr(reducer, "reduce"):
        reduction = replace(reducer.reduce(X, Y), history=getattr(reducer, "history_", None))
    elif hasattr(reducer, "fit_resample") and not ranks:
        reduction = _resampled(reducer, X, Y)
    elif not hasattr(reducer, "fit"):
        raise ValueError(f"{reducer!r} is no reducer: it needs `fit_resample` or `fit`.")
    elif hasattr(reducer, "transform") and not ranks:
        reducer.fit(X := _copy(X), _copy(Y))
        reduction = Reduction(X=reducer.transform(X), transformer=reducer)
    else:
        reduction = _ranked(reducer, X, Y)
    cells, rows = reduction.removed(np.shape(Y)[0])
    evaluations = getattr(reducer, "n_evaluations_", 0 if is_ours(reducer) else None)
    details = {"reduction": cells, "row_reduction": rows}
    details |= {"evaluations": evaluations and int(evaluations)} | choices(reducer)
    return replace(reduction, details=details)


def _copy(data: Any) -> Any:
    return data.copy() if hasattr(data, "shape") else np.array(data)


def _ranked(ranker: Any, X: Any, Y: Any) -> Reduction:
    ranker.fit(_copy(X), _copy(Y))
    name = "scores_" if hasattr(ranker, "scores_") else "feature_importances_"
    scores = np.asarray(getattr(ranker, name, ()), dtype=float)
    if scores.shape != np.shape(X)[1:]:
        raise ValueError(
            f"{type(ranker).__name__}.fit must set `scores_` or `feature_importances_` to a number "
            f"for each of the {np.shape(X)[1]} features."
        )
    return Reduction(feature_scores=np.nan_to_num(scores, nan=-np.inf))


def _resampled(reducer: Any, X: Any, Y: Any) -> Reduction:
    """A selection, if it returns rows of X, unchanged and each once; or else prototypes."""
    new_X, new_Y = reducer.fit_resample(_copy(X), _copy(Y))
    X, new_X = (sparse.csr_matrix(x) if sparse.issparse(x) else np.asarray(x) for x in (X, new_X))
    Y = binary_matrix(Y, X.shape[0])
    new_Y = binary_matrix(new_Y, new_X.shape[0], "The Y of fit_resample")
    rows = np.asarray(getattr(reducer, "sample_indices_", []), dtype=int)
    kept = np.isin(np.arange(len(Y)), rows)
    features = getattr(reducer, "feature_indices_", None)
    X = X if features is None else X[:, (features := np.asarray(features))]
    if kept.sum() == len(rows) and _are_equal(Y[rows], new_Y) and _are_equal(X[rows], new_X):
        return Reduction.of_rows(kept, Y.shape[1], features)
    return Reduction(X=new_X, Y=new_Y.astype(np.int32))


def _are_equal(first: Any, second: Any) -> bool:
    same_shape = first.shape == second.shape
    return same_shape and not (sparse.csr_array(first) != sparse.csr_array(second)).nnz
