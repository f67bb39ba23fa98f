"""Choosing features: by what each adds to the labels' margins, for each byte that it costs."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from mlreduce.classifiers.scaling import filled
from mlreduce.reducers.coreset.models import scaled, weights_of
from mlreduce.validation import Features, Matrix

# A label counts for its number of positives to this power.
_RARITY = -0.75
# The positives with a feature that it takes to learn most of its weight.
_TO_LEARN = 4


@dataclass
class Evidence:
    """What a model of all rows and features makes of each feature.

    points, columns : the scaled rows, and the feature behind each of their columns
    lifts : columns × labels; how much the column raises the margins of the label's positives
    """

    points: Matrix
    columns: np.ndarray
    labels: Matrix
    lifts: Matrix

    @classmethod
    def of(cls, X: Features, Y: np.ndarray) -> Self:
        (points, columns), labels = scaled(X), sparse.csr_array(Y, dtype=float)
        lifts = (weights_of(points, Y)[:-1] * (points.T @ labels)).maximum(0)
        return cls(points, columns, labels, lifts)

    def _shared(self, rows: np.ndarray | slice) -> Matrix:
        """Columns × labels: how many of these rows have both."""
        return sparse.csr_array((self.points[rows] != 0).T @ self.labels[rows])

    def ranking(self, X: Features, share: float, rows: np.ndarray | None = None) -> np.ndarray:
        """The features, best first, for this share of the rows: any such, or the given `rows`."""
        learnt = self._shared(slice(None))
        # What a single positive shows may be chance.
        learnt.data = -np.expm1(-share * (learnt.data - 1) / _TO_LEARN)
        if rows is not None:
            seen = self._shared(rows)
            seen.data = -np.expm1(-seen.data / _TO_LEARN)
            learnt = learnt * seen
        worth = np.zeros(X.shape[1])
        worth[self.columns] = (self.lifts * learnt) @ np.maximum(
            self.labels.sum(axis=0), 1
        ) ** _RARITY
        kept = X if rows is None else X[rows]
        counts = filled(kept, axis=0)
        costs = np.maximum(1, np.minimum(2 * counts, kept.shape[0]))
        # A feature that no kept row has comes last. It would teach nothing.
        return np.lexsort((-worth / costs, counts == 0))[: max(1, np.count_nonzero(counts))]
