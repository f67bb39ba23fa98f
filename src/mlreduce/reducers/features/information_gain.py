"""Information gain in bits, of nominal (0/1) features and of discretised numeric ones.

The entropy of counts c that sum to N is (N·log N − Σ c·log c)/N, so a table of c·log c serves all.
"""

import numpy as np

from mlreduce.kernels.compiling import kernel
from mlreduce.reducers.features.counts import label_counts, labelset_counts
from mlreduce.reducers.features.discretisation import discretised_gains
from mlreduce.validation import Matrix


def gain_by_label(X: Matrix, Y: np.ndarray, nominal: np.ndarray) -> np.ndarray:
    """Labels × features."""
    table = _c_log_c(len(Y))
    gains = np.zeros((Y.shape[1], X.shape[1]))
    if nominal.any():
        _two_class_gains(*label_counts(X, Y), Y.sum(axis=0), table, gains)
    if not nominal.all():
        gains[:, ~nominal] = discretised_gains(X[:, ~nominal], Y.T, table)
    return gains


def gain_by_labelset(X: Matrix, classes: np.ndarray, nominal: np.ndarray) -> np.ndarray:
    """One gain a feature. Visits only the labelsets in which the feature occurs."""
    rows, features = X.shape
    table = _c_log_c(rows)
    counts = labelset_counts(X, classes)
    frequency = counts.sum(axis=1)
    sizes = np.bincount(classes)[counts.indices]
    within = table[sizes] - table[counts.data] - table[sizes - counts.data]
    feature = np.repeat(np.arange(features), np.diff(counts.indptr))
    overall = table[rows] - table[frequency] - table[rows - frequency]
    gains = (overall - np.bincount(feature, within, minlength=features)) / rows
    if not nominal.all():
        gains[~nominal] = discretised_gains(X[:, ~nominal], classes[None], table)[0]
    return gains


def _c_log_c(rows: int) -> np.ndarray:
    counts = np.arange(rows + 1)
    return counts * np.log2(np.maximum(counts, 1))


@kernel
def _two_class_gains(
    inside: np.ndarray,
    frequency: np.ndarray,
    positives: np.ndarray,
    table: np.ndarray,
    gains: np.ndarray,
) -> None:
    """H(feature) − H(feature | label), which equals H(label) − H(label | feature)."""
    rows = len(table) - 1
    for label in range(len(positives)):
        size, rest = positives[label], rows - positives[label]
        for feature in range(len(frequency)):
            stored, hits = frequency[feature], inside[label, feature]
            overall = table[rows] - table[stored] - table[rows - stored]
            within = table[size] - table[hits] - table[size - hits]
            without = table[rest] - table[stored - hits] - table[rest - stored + hits]
            gains[label, feature] = (overall - within - without) / rows
