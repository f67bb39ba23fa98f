"""Pearson's chi-square of a feature's presence against a class, without continuity correction.

For a feature in f of n rows, c of them in a class of s rows, the statistic is
Σ (n·c − f·s)²/s over the classes, divided by f·(n − f). A constant feature or class scores 0.
"""

import numpy as np

from mlreduce.reducers.features.counts import label_counts, labelset_counts
from mlreduce.validation import Matrix


def chi_square_by_label(present: Matrix, Y: np.ndarray) -> np.ndarray:
    """Labels × features."""
    inside, frequency = label_counts(present, Y)
    rows, sizes = float(len(Y)), Y.sum(axis=0)[:, None]
    margins = sizes * (rows - sizes) * frequency * (rows - frequency)
    return rows * (rows * inside - sizes * frequency) ** 2 / np.maximum(margins, 1)


def chi_square_by_labelset(present: Matrix, classes: np.ndarray) -> np.ndarray:
    """One statistic a feature. Visits only the labelsets in which the feature occurs."""
    counts = labelset_counts(present, classes).astype(np.float64)
    rows, frequency = len(classes), counts.sum(axis=1)
    shares = Matrix(counts, copy=True)
    shares.data /= np.bincount(classes)[counts.indices]
    excess = rows * (counts * shares).sum(axis=1) - frequency**2
    return rows * excess / np.maximum(frequency * (rows - frequency), 1)
