"""ACC2: the gap between a feature's true-positive rate and its false-positive rate."""

import numpy as np

from mlreduce.reducers.features.counts import label_counts, labelset_counts
from mlreduce.validation import Matrix, canonical, nominal_columns


def present_cells(X: Matrix, presence: str) -> Matrix:
    """A matrix that stores exactly the cells where the feature counts as present."""
    if presence == "nonzero":
        return X
    mostly_stored = 2 * np.bincount(X.indices, minlength=X.shape[1]) > X.shape[0]
    dense = np.flatnonzero(mostly_stored & ~nominal_columns(X, "auto"))
    if not len(dense):
        return X
    values = X[:, dense].toarray()
    median = np.median(values, axis=0)
    # Nothing lies above a median that is also the maximum, so those cells count instead.
    above = np.where(median < values.max(axis=0), values > median, values == median)
    # Cells are added as well as removed, because a 0 lies above a negative median.
    changes = above.astype(np.int8) - (values != 0)
    rows, columns = np.nonzero(changes)
    changed = Matrix((changes[rows, columns], (rows, dense[columns])), shape=X.shape)
    return canonical((X != 0) + changed)


def _acc2(inside: np.ndarray, frequency: np.ndarray, size: np.ndarray, rows: int) -> np.ndarray:
    """For a feature in `frequency` rows, `inside` of them in a class of `size` rows."""
    pairs = size * (rows - size)
    # tp/size − fp/(rows − size) over a common denominator, where an empty side gives 0/1.
    return np.abs(inside * float(rows) - frequency * size.astype(float)) / np.maximum(pairs, 1)


def acc2_by_label(present: Matrix, Y: np.ndarray) -> np.ndarray:
    """Labels × features."""
    inside, frequency = label_counts(present, Y)
    return _acc2(inside, frequency, Y.sum(axis=0)[:, None], len(Y))


def acc2_by_labelset(present: Matrix, classes: np.ndarray, average: str) -> np.ndarray:
    """The average over labelsets, each against the rest. Visits only pairs that occur."""
    rows, features = present.shape
    sizes = np.bincount(classes)
    counts = labelset_counts(present, classes)
    frequency = counts.sum(axis=1)
    feature = np.repeat(np.arange(features), np.diff(counts.indptr))
    scores = _acc2(counts.data, frequency[feature], sizes[counts.indices], rows)
    # In a labelset that never holds a feature, its score is its frequency times this.
    absent = _acc2(np.zeros(1), np.ones(1), sizes, rows)
    if average == "max":
        # Labelsets come largest first, so the first that lacks a feature scores best of those.
        unbroken = counts.indices == np.arange(counts.nnz) - counts.indptr[feature]
        first_lacking = np.bincount(feature[unbroken], minlength=features)
        best = frequency * np.append(absent, 0)[first_lacking]
        np.maximum.at(best, feature, scores)
        return best
    weights = sizes / rows if average == "weighted" else np.full(len(sizes), 1 / len(sizes))
    change = (scores - frequency[feature] * absent[counts.indices]) * weights[counts.indices]
    return frequency * (absent * weights).sum() + np.bincount(feature, change, minlength=features)
