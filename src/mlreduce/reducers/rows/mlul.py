"""MLUL: undersampling by local label imbalance."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils import check_random_state

from mlreduce.neighbours.index import Index
from mlreduce.neighbours.space import Space
from mlreduce.reducers.base import kept_count
from mlreduce.reducers.rows.base import RowSelector
from mlreduce.reducers.rows.label_votes import neighbour_matrix
from mlreduce.validation import Features, check_integer, check_number, usable_neighbours


class MLUL(RowSelector):
    """Draws the rows to keep by their importance for the labels' rarer values.

    A row is important if it has a label's rarer value and few of its neighbours share it, or if it
    backs such values of the rows around it.

    Parameters
    ----------
    estimator : classifier, optional
        Trained on the kept rows, to predict. By default it is ML-kNN.
    keep : float, default=0.9
        The share of the rows to keep.
    k : int, default=5
        The neighbours of a row.
    random_state : int or RandomState, optional
        Draws the rows.

    Attributes
    ----------
    sample_indices_ : ndarray of int
        The numbers of the kept rows.
    reduction_, row_reduction_ : float
        Both are the share of the rows that were deleted.
    selection_ : ndarray of bool, rows × labels
        True throughout the kept rows.
    estimator_ : classifier
        The trained classifier.
    importances_ : ndarray
        Each row's weight in the draw. Rows of weight 0 are deleted first.

    References
    ----------
    Liu, Blekas and Tsoumakas, Multi-label sampling based on local label imbalance, Pattern
    Recognition 122, 2022. doi:10.1016/j.patcog.2021.108294

    Examples
    --------
    >>> import mlreduce as mr
    >>> X, Y = [[0], [1], [2], [3], [4], [5]], [[1], [1], [0], [0], [0], [0]]
    >>> mr.MLUL(keep=0.85, k=2, random_state=0).select(X, Y).sample_indices_.tolist()
    [0, 1, 3, 4, 5]
    """

    def __init__(
        self, estimator: Any = None, keep: float = 0.9, k: int = 5, random_state: Any = None
    ) -> None:
        self.estimator = estimator
        self.keep = keep
        self.k = k
        self.random_state = random_state

    def check_settings(self) -> None:
        super().check_settings()
        check_number("keep", self.keep, 0, 1, above=True)
        check_integer("k", self.k, 1)

    def _select(self, X: Features, Y: np.ndarray) -> np.ndarray:
        k = min(usable_neighbours(self.k, len(Y)), len(Y) - 1)
        self.importances_ = np.zeros(len(Y))
        if k:
            found, _ = Index(Space(X, "euclidean"), X).nearest(X, k, np.arange(len(Y)))
            self.importances_ = _importances(found, Y)
        # Sorting exponential waits by weight is a weighted draw without replacement.
        waits = check_random_state(self.random_state).exponential(size=len(Y))
        with np.errstate(divide="ignore"):
            order = np.lexsort((waits, waits / self.importances_))
        return np.argsort(order) < kept_count(self.keep, len(Y))


def _importances(found: np.ndarray, Y: np.ndarray) -> np.ndarray:
    rows, k = found.shape
    neighbours = neighbour_matrix(found, rows)
    minority = sparse.csr_array(Y ^ (2 * Y.sum(axis=0) > rows), dtype=np.int32)
    # A minority value that no neighbour shares is an outlier, and drops out here.
    agreeing = (neighbours @ minority).multiply(minority).tocoo()
    opposed = 1 - agreeing.data / k
    totals = np.bincount(agreeing.col, opposed, minlength=Y.shape[1])[agreeing.col]
    defined = totals > 0
    places = agreeing.row[defined], agreeing.col[defined]
    shares = sparse.csr_array((opposed[defined] / totals[defined], places), shape=Y.shape)
    backs = sparse.csr_array((np.ones(defined.sum()), places), shape=Y.shape)
    difficulty = shares.sum(axis=1)
    helped = (neighbours.T @ shares).multiply(backs).sum(axis=1)
    influence = (2 * helped - neighbours.T @ difficulty) / np.maximum(1, neighbours.sum(axis=0))
    importances = (difficulty + influence).round(12)
    return np.abs(importances - min(0, importances.min()))
