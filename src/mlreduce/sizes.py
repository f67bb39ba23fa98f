"""The size of a training set, by which reduced sets and models are measured."""

from typing import Any

import numpy as np
from scipy import sparse


def _non_zeros(matrix: Any) -> int:
    return int(matrix.count_nonzero() if sparse.issparse(matrix) else np.count_nonzero(matrix))


def training_bytes(X: Any, Y: Any) -> int:
    """4 bytes a value, or 8 a non-zero if that is less, plus 4 a positive label."""
    rows, columns = np.shape(X)
    return min(4 * rows * columns, 8 * _non_zeros(X)) + 4 * _non_zeros(Y)


def features_within(X: Any, Y: Any, ranking: np.ndarray, budget: float) -> np.ndarray:
    """The ascending numbers of as many first features as fit into the budget, and at least one."""
    counts = np.ravel((X != 0).sum(axis=0))[ranking]
    taken = np.minimum(4 * X.shape[0] * np.arange(1, len(counts) + 1), 8 * counts.cumsum())
    return np.sort(ranking[: max(1, np.sum(taken + 4 * _non_zeros(Y) <= budget))])
