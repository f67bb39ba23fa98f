"""The binary relevance wrapper: each label votes on which rows to delete."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils import check_random_state

from mlreduce.neighbours.index import Index
from mlreduce.neighbours.space import Space
from mlreduce.reducers.rows.base import RowSelector
from mlreduce.validation import Features, Matrix, check_number

# The neighbours of the ML-kNN that judges a set of rows. A set must have more rows than this.
_K = 10


class LabelVoteSelector(RowSelector):
    """Keeps the rows with fewer than `threshold_` votes. Subclasses define `_votes`.

    The threshold has the least alpha × Hamming loss + (1 − alpha) × share of rows kept. The loss
    is ML-kNN's on a random tenth of the training rows, which is not held out.
    """

    alpha: float
    random_state: Any

    def _votes(self, space: Space, X: Features, Y: np.ndarray) -> np.ndarray:
        """For each row, the number of labels whose two-class selector deletes it."""
        raise NotImplementedError

    def check_settings(self) -> None:
        super().check_settings()
        check_number("alpha", self.alpha, 0, 1)

    def _select(self, X: Features, Y: np.ndarray) -> np.ndarray:
        space, labels = Space(X, "euclidean"), sparse.csr_array(Y, dtype=np.int32)
        self.votes_ = self._votes(space, X, Y)
        probe = check_random_state(self.random_state).permutation(len(Y))[: max(1, len(Y) // 10)]
        nearest = _GrowingSet(space, X)
        best, self.threshold_ = np.inf, int(self.votes_.max()) + 1
        for most in np.unique(self.votes_):
            kept = self.votes_ <= most
            size_cost = (1 - self.alpha) * kept.mean()
            if size_cost >= best:  # and so for all larger sets
                break
            if kept.sum() > _K:
                found = nearest.grown_to(kept)
                confidence = _ml_knn(found, labels, np.flatnonzero(kept), probe)
                loss = np.mean(_above_the_cut(confidence, Y[kept]) != Y[probe])
                if (cost := self.alpha * loss + size_cost) < best:
                    best, self.threshold_ = cost, int(most) + 1
        return self.votes_ < self.threshold_


class _GrowingSet:
    """Every row's nearest members, itself included. Each pair is measured once for all sizes."""

    def __init__(self, space: Space, X: Features) -> None:
        self.space, self.X, self.members = space, X, np.zeros(X.shape[0], dtype=bool)
        self.found = np.full((X.shape[0], _K + 1), -1)
        self.apart = np.full(self.found.shape, np.inf)

    def grown_to(self, members: np.ndarray) -> np.ndarray:
        new, self.members = np.flatnonzero(members & ~self.members), members
        found, apart = Index(self.space, self.X[new]).nearest(self.X, min(_K + 1, len(new)))
        rows = np.flatnonzero(apart[:, 0] <= self.apart[:, -1])
        found = np.hstack([self.found[rows], new[found[rows]]])
        apart = np.hstack([self.apart[rows], apart[rows]])
        order = np.lexsort((found, apart))[:, : _K + 1]
        self.found[rows] = np.take_along_axis(found, order, axis=1)
        self.apart[rows] = np.take_along_axis(apart, order, axis=1)
        return self.found


def neighbour_matrix(found: np.ndarray, rows: int) -> Matrix:
    """Neighbour lists of equal length as a 0/1 matrix of lists × rows."""
    starts = np.arange(len(found) + 1) * found.shape[1]
    ones = np.ones(found.size, dtype=np.int32)
    return sparse.csr_array((ones, found.flatten(), starts), shape=(len(found), rows))


def _ml_knn(found: np.ndarray, labels: Matrix, kept: np.ndarray, probe: np.ndarray) -> np.ndarray:
    """The probe's confidences under MLkNN() on the kept rows, from `_GrowingSet`'s lists."""
    (rows, width), lists, own = labels.shape, found[kept], labels[kept]
    others = lists != kept[:, None]
    others[others.all(axis=1), -1] = False
    counts = neighbour_matrix(lists[others].reshape(-1, _K), rows) @ labels

    def table(counts: Matrix, totals: Any) -> np.ndarray:
        """Rows by label and by number of positive neighbours."""
        cells = np.bincount(counts.indices * (_K + 1) + counts.data, minlength=width * (_K + 1))
        cells = cells.reshape(width, _K + 1)
        cells[:, 0] = totals - cells[:, 1:].sum(axis=1)
        return cells

    positive = table(counts.multiply(own), own.sum(axis=0))
    tables = np.array([table(counts, len(kept)) - positive, positive])
    totals = tables.sum(axis=2, keepdims=True)
    weights = (1 + tables) * (1 + totals) / (_K + 1 + totals)
    asked = (neighbour_matrix(found[probe, :_K], rows) @ labels).toarray()
    # Rounded, so that equal fractions stay on one side of the cut.
    return (weights[1] / weights.sum(axis=0)).round(12)[np.arange(width), asked]


def _above_the_cut(confidence: np.ndarray, trained_on: np.ndarray) -> np.ndarray:
    """MEKA's PCut1: one cut for all labels, by the number of labels a row that training saw.

    It lies midway between the last confidence that this number admits and the next higher one.
    """
    count = int(np.count_nonzero(trained_on) * len(confidence) / len(trained_on) + 0.5)
    highest = np.sort(confidence, axis=None)[::-1][:count]
    return confidence >= (highest[-2:].mean() if count else np.inf)
