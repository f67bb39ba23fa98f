"""The distances between rows, each as a mapping that keeps sparse data sparse."""

from typing import Any

import numpy as np
from scipy import sparse

from mlreduce.kernels.compiling import hot_kernel
from mlreduce.validation import Features, Matrix, as_dense, canonical, check_option

# "auto" chooses among these. "unscaled" depends on the features' units, so it is only on request.
CANDIDATES = ("euclidean", "cosine", "tfidf")
DISTANCES = (*CANDIDATES, "unscaled")
# Squared distances are whole multiples of 1 / RESOLUTION, so that rounding noise breaks no tie.
RESOLUTION = 2.0**30
# Coordinates are clipped here, so that no squared distance overflows.
FARTHEST = 2.0**470
# Rows that differ by less than this share of every range would be blurred by that rounding.
_CROWDED = 2.0**-8
# Two sequences of shares that pair rows evenly, whatever their order.
_PAIRS = np.arange(1, 101) * np.sqrt([[2], [3]]) % 1


class Space:
    """Maps rows to points whose Euclidean distance is `distance`. Fitted on training rows.

    `euclidean` divides each feature by its range, and `unscaled` all by one `unit`. `cosine`
    scales each row to length 1, and `tfidf` first weights log(1 + value) by the feature's inverse
    document frequency.

    Where outliers stretch all ranges, the points are magnified by `zoom`, a power of two.
    """

    zoom = unit = 1.0

    def __init__(self, X: Features, distance: str) -> None:
        check_option("distance", distance, DISTANCES)
        self.distance = distance
        self.offset: Matrix | None = None
        if self.is_euclidean:
            self._fit_ranges(X)
        elif distance == "tfidf":
            if isinstance(X, np.ndarray):
                frequency = np.count_nonzero(X, axis=0)
            else:
                frequency = np.bincount(X.indices, minlength=X.shape[1])
            self.idf = (1 + np.log((1 + X.shape[0]) / (1 + frequency))).astype(np.float32)

    @property
    def is_euclidean(self) -> bool:
        return self.distance in ("euclidean", "unscaled")

    def __setstate__(self, state: dict[str, Any]) -> None:
        from mlreduce.migrations.estimators import space_state

        vars(self).update(space_state(state))

    def _fit_ranges(self, X: Features) -> None:
        low, high = _ends(X)
        with np.errstate(over="ignore"):
            self.divisor = np.where(high > low, np.minimum(high - low, np.finfo(float).max), np.inf)
            if self.distance == "unscaled" and (varies := high > low).any():
                # Dividing by a power of two rounds nothing.
                self.unit = 2.0 ** np.floor(np.log2(self.divisor[varies].max()))
                self.divisor = np.full(len(low), self.unit)
            first, second = (X[rows].astype(float) for rows in (_PAIRS * X.shape[0]).astype(int))
            gaps = _largest_shares(abs(first - second), self.divisor)
        # A column without zeros is dense anyway, and far from zero it would cost precision.
        offset = np.clip(0, low, high)
        gaps = np.sort(gaps[gaps > 0])
        if len(gaps) and (gap := gaps[len(gaps) // 10]) < _CROWDED:
            self.zoom = 2.0 ** min(-2 - int(np.log2(gap)), 1023)
            self.divisor = np.maximum(self.divisor / self.zoom, np.finfo(float).tiny)
            offset = np.sort(as_dense(first[:31]), axis=0)[15]
        self.offset = canonical(offset[None]) if offset.any() else None

    def damped(self, values: np.ndarray) -> np.ndarray:
        """What the distance makes of single values, before it weighs them."""
        if self.distance != "tfidf":
            return values
        return np.copysign(np.log1p(np.abs(values, dtype=np.float64)), values)

    def weights(self, features: int) -> np.ndarray:
        if self.is_euclidean:
            return 1 / np.maximum(self.divisor, np.finfo(float).tiny)
        return self.idf.astype(np.float64) if self.distance == "tfidf" else np.ones(features)

    def embed(self, X: Matrix) -> tuple[Matrix, np.ndarray]:
        """The points and their squared lengths."""
        if self.offset is not None:
            X = canonical(X - self.offset[np.zeros(X.shape[0], dtype=np.int32)])
        row = np.repeat(np.arange(X.shape[0]), np.diff(X.indptr))
        values = self.damped(X.data)
        if self.is_euclidean:
            with np.errstate(over="ignore"):
                values = (values / self.divisor.take(X.indices)).clip(-FARTHEST, FARTHEST)
        elif self.distance == "tfidf":
            values = values * self.idf.take(X.indices)
        lengths = np.bincount(row, values * values, minlength=X.shape[0]).astype(np.float64)
        if not self.is_euclidean:
            values = values / np.sqrt(np.where(lengths > 0, lengths, 1))[row]
            # Length 1 puts an empty row at a right angle to all others.
            lengths = np.ones(X.shape[0])
        return sparse.csr_array((values, X.indices, X.indptr), shape=X.shape), lengths

    def in_own_units(self, apart: np.ndarray) -> np.ndarray:
        """An index's distances as Euclidean ones of the scaled rows, or as 1 − cosine."""
        squared = np.maximum(apart, 0) / RESOLUTION
        return np.sqrt(squared) * self.unit / self.zoom if self.is_euclidean else squared / 2


def _ends(X: Features) -> tuple[np.ndarray, np.ndarray]:
    """Each column's least and greatest value."""
    if isinstance(X, np.ndarray):
        return X.min(axis=0).astype(float), X.max(axis=0).astype(float)
    full = np.bincount(X.indices, minlength=X.shape[1]) == X.shape[0]
    low, high = np.where(full, np.inf, 0), np.where(full, -np.inf, 0)
    _widen(X.indices, X.data, low, high)
    return low, high


@hot_kernel
def _widen(columns: np.ndarray, values: np.ndarray, low: np.ndarray, high: np.ndarray) -> None:
    """Widen each column's range, `low` to `high`, to hold a sparse matrix's entries."""
    for at, column in enumerate(columns):
        low[column], high[column] = min(low[column], values[at]), max(high[column], values[at])


def _largest_shares(differences: Features, ranges: np.ndarray) -> np.ndarray:
    if isinstance(differences, np.ndarray):
        return (differences.clip(0, np.finfo(float).max) / ranges).max(axis=1)
    differences.data = differences.data.clip(0, np.finfo(float).max) / ranges[differences.indices]
    return differences.max(axis=1).toarray().ravel()
