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
