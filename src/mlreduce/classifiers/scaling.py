"""The one rule by which the linear and the distilled model scale a column for what it is.

- Many mostly empty columns are a vocabulary. Its words become tf-idf, of length 1 in each row.
- Any other column is measured. If it is well filled, it becomes standard scores. If not, as a
  category or a rare amount, its zeros stay and its other values become about 1. Together the
  measured columns have about length 1 too, however many words stand beside them.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np
from scipy import sparse

from mlreduce.validation import Features, Matrix, as_dense, as_sparse

_FEWEST_WORDS = 100
_MOSTLY_EMPTY = 0.25
# Among words, a column is an amount if so many values are typically this far from theirs.
_ENOUGH_VALUES, _OTHER_MAGNITUDE = 10, 16
# An outlier lies so many widths beyond the middle four fifths of its column.
_FENCE = 3
# Scaled values are cut off here, so that no outlier rules a weight or a distance.
_FARTHEST = 4.0
# A row with a value this far out is probably a slip, and counts for so little in training.
_ABSURD, _SLIP_WEIGHT = 20.0, 0.05


@dataclass
class Scaling:
    """Turns rows into points, whose columns are the `words` and then the `measured` ones.

    idf : for every column of X, and 0 unless it is a word. A word counts in its row's length even
        if it is not among `words`
    spreads, centres : a measured value becomes value / spread − centre
    energy : what the squares of those add up to in a usual row
    is_dense : whether points come as an array
    is_text : whether a row may be a text, be its vocabulary ever so small
    """

    words: np.ndarray
    idf: np.ndarray
    measured: np.ndarray
    spreads: np.ndarray
    centres: np.ndarray
    energy: float
    is_dense: bool
    is_text: bool

    @classmethod
    def fitted(cls, X: Features) -> Self:
        """Only X's values count, and not how they are stored."""
        rows, counts = X.shape[0], filled(X, axis=0)
        is_word = _vocabulary(X, counts)
        others = np.flatnonzero(~is_word & (counts > 0))
        found = [_measure(values, rows) for values in _non_zeros(X, others)]
        spreads, centres = np.reshape(found, (-1, 2)).T
        varies = spreads > 0
        measured, shares = others[varies], counts[others[varies]] / rows
        return cls(
            words=np.flatnonzero(is_word & (counts > 0)),
            idf=is_word * (1 + np.log((1 + rows) / (1 + counts))),
            measured=measured,
            spreads=spreads[varies],
            centres=centres[varies],
            energy=max(1.0, np.where(shares > _MOSTLY_EMPTY, 1, shares).sum()),
            is_dense=not is_word.any() and shares.sum() > _MOSTLY_EMPTY * len(shares),
            is_text=bool(is_word.any() or shares[shares <= 0.5].sum() >= 2 * (shares > 0.5).sum()),
        )

    @cached_property
    def columns(self) -> np.ndarray:
        return np.concatenate([self.words, self.measured])

    def points(self, X: Features) -> Features:
        if self.is_dense:
            return self._bounded(as_dense(self._scores(X)))
        X = as_sparse(X)
        if not len(self.measured):
            return self._tf_idf(X)
        scores = as_sparse(self._scores(X))
        scores.data = self._bounded(scores.data)
        return sparse.hstack([self._tf_idf(X), scores], format="csr")

    def row_weights(self, X: Features) -> np.ndarray:
        """How much each row counts in a loss."""
        return np.where((abs(self._scores(X)) > _ABSURD).sum(axis=1), _SLIP_WEIGHT, 1.0)

    def _scores(self, X: Features) -> Features:
        with np.errstate(over="ignore"):
            if self.is_dense:
                values = np.ascontiguousarray(as_dense(X[:, self.measured]), dtype=float)
                return values / self.spreads - self.centres
            scores = as_sparse(X[:, self.measured])
            scores.data /= self.spreads[scores.indices]
        return scores - sparse.csr_array(self.centres[None])[np.zeros(X.shape[0], dtype=np.int32)]

    def _bounded(self, scores: np.ndarray) -> np.ndarray:
        return scores.clip(-_FARTHEST, _FARTHEST) / np.sqrt(self.energy)

    @cached_property
    def _places(self) -> np.ndarray:
        places = np.full(len(self.idf), len(self.words), dtype=np.int32)
        places[self.words] = np.arange(len(self.words))
        return places

    def _tf_idf(self, X: Matrix) -> Matrix:
        values = np.copysign(np.log1p(abs(X.data)), X.data) * self.idf.take(X.indices)
        squares = sparse.csr_array((values * values, X.indices, X.indptr), shape=X.shape)
        lengths = np.sqrt(squares.sum(axis=1))
        values /= np.repeat(np.where(lengths > 0, lengths, 1), np.diff(X.indptr))
        places = self._places.take(X.indices)
        kept = np.flatnonzero(places < len(self.words))
        parts = values.take(kept), places.take(kept), kept.searchsorted(X.indptr).astype(np.int32)
        return sparse.csr_array(parts, shape=(X.shape[0], len(self.words)))


def filled(X: Features, axis: int) -> np.ndarray:
    """The number of non-zeros in each column (axis 0) or row (axis 1)."""
    if isinstance(X, np.ndarray):
        return np.count_nonzero(X, axis=axis)
    return np.diff(X.indptr) if axis else np.bincount(X.indices, minlength=X.shape[1])


def _non_zeros(X: Features, columns: np.ndarray) -> Iterator[np.ndarray]:
    if isinstance(X, np.ndarray):
        return (values[values != 0] for values in (X[:, at].astype(float) for at in columns))
    table = X[:, columns].tocsc()
    return (table.data[first:last] for first, last in pairwise(table.indptr))


def _vocabulary(X: Features, counts: np.ndarray) -> np.ndarray:
    """Which columns are words."""
    is_word = counts <= X.shape[0] / 2
    seen = is_word & (counts > 0)
    is_large = seen.any() and is_word.sum() >= _FEWEST_WORDS
    if not is_large or counts[is_word].mean() > _MOSTLY_EMPTY * X.shape[0]:
        return np.zeros_like(is_word)
    X = as_sparse(X)
    magnitudes = np.bincount(X.indices, np.log(abs(X.data)), len(counts)) / np.maximum(1, counts)
    is_apart = abs(magnitudes - np.median(magnitudes[seen])) > np.log(_OTHER_MAGNITUDE)
    return is_word & ~(is_apart & (counts >= _ENOUGH_VALUES))


def _measure(non_zeros: np.ndarray, rows: int) -> tuple[float, float]:
    """The spread and the centre of a column. A constant one has spread 0."""
    is_centred = len(non_zeros) > _MOSTLY_EMPTY * rows
    values = np.sort(np.append(non_zeros, np.zeros(rows - len(non_zeros) if is_centred else 0)))
    tail = min(-(-len(values) // 10), (len(values) - 1) // 2)
    low, high = values[tail].item(), values[-1 - tail].item()
    reach = _FENCE * (high - low or abs(high))
    usual = values[(low - reach <= values) & (values <= high + reach)]
    if is_centred and usual[0] == usual[-1]:
        # All that varies looks like an outlier, so none is.
        usual = values
    # Squares of the values themselves could overflow.
    unit = max(-usual[0], usual[-1])
    usual = usual / unit
    if not is_centred:
        return unit * np.sqrt(np.mean(usual**2)), 0.0
    deviation = usual.std()
    return (unit * deviation, usual.mean() / deviation) if deviation > 1e-12 else (0.0, 0.0)
