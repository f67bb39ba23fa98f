"""Features cut into bins of equal width, for the measures that count mutual information."""

from typing import NamedTuple

import numpy as np
from scipy.special import xlogy

from mlreduce.validation import Matrix


class Binned(NamedTuple):
    """Bins are numbered on from the one nearest to 0, which is not stored and so stays sparse."""

    codes: Matrix
    sizes: np.ndarray  # features × bins

    def entropies(self) -> np.ndarray:
        """Each feature's, in bits, multiplied by the number of rows."""
        return c_log_c(self.codes.shape[0]) - c_log_c(self.sizes).sum(axis=1)


def c_log_c(counts: np.ndarray | int) -> np.ndarray:
    return xlogy(counts, counts) / np.log(2)


def counted(codes: Matrix, bins: int) -> Binned:
    rows, features = codes.shape
    cells = codes.indices.astype(np.intp) * bins + codes.data
    sizes = np.bincount(cells, minlength=features * bins).reshape(features, bins)
    sizes[:, 0] = rows - sizes.sum(axis=1)
    return Binned(codes, sizes)


def equal_width(X: Matrix, bins: int) -> Binned:
    """Cut each feature's range evenly. A value on an edge goes to the upper bin."""
    low, high = X.min(axis=0).toarray().ravel(), X.max(axis=0).toarray().ravel()
    # Scaling by a power of two is exact, and keeps the widest range from overflowing.
    powers = -np.frexp(np.maximum(-low, high))[1]
    low, high = np.ldexp(low, powers), np.ldexp(high, powers)
    widths = np.where(high > low, high - low, np.inf)

    def bin_of(values: np.ndarray, columns: np.ndarray | slice) -> np.ndarray:
        places = (values - low[columns]) * bins / widths[columns]
        return places.clip(0, bins - 1).astype(np.int8)

    of_zero = bin_of(np.zeros(X.shape[1]), slice(None))
    of_values = bin_of(np.ldexp(X.data, powers[X.indices]), X.indices)
    stored = (of_values - of_zero[X.indices]) % bins, X.indices, X.indptr
    codes = Matrix(stored, shape=X.shape, copy=True)
    codes.eliminate_zeros()
    return counted(codes, bins)
