"""Editing: deleting the rows that disagree with their neighbours."""

from typing import Any

import numpy as np
from scipy import sparse

from mlreduce.labelsets import imbalance_ratios
from mlreduce.neighbours.index import Index
from mlreduce.neighbours.space import Space
from mlreduce.reducers.rows.base import RowSelector
from mlreduce.validation import Features, Matrix, check_integer, check_number, usable_neighbours


class MLeNN(RowSelector):
    """Deletes a row if at least half of its k nearest rows disagree with its labels.

    A row with a rare label always stays. A label is rare if its imbalance ratio, the largest count
    of a label divided by its own, is above the mean ratio.

    Parameters
    ----------
    estimator : classifier, optional
        Trained on the kept rows, to predict. By default it is ML-kNN.
    k : int, default=3
        The number of neighbours.
    threshold : float, default=0.75
        Two rows disagree if the number of labels that only one of them has, divided by the sum of
        their numbers of labels, is above this.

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

    References
    ----------
    Charte, Rivera, del Jesus and Herrera, MLeNN: a first approach to heuristic multilabel
    undersampling, IDEAL 2014.

    Examples
    --------
    >>> import numpy as np
    >>> import mlreduce as mr
    >>> X = np.arange(40.0)[:, None]
    >>> Y = np.hstack([X < 20, X >= 20])
    >>> Y[5] = [False, True]  # unlike the rows around it
    >>> kept = mr.MLeNN().select(X, Y).sample_indices_
    >>> np.setdiff1d(range(40), kept).tolist()  # deleted: that row, and one at the border
    [5, 20]
    """

    def __init__(self, estimator: Any = None, k: int = 3, threshold: float = 0.75) -> None:
        self.estimator = estimator
        self.k = k
        self.threshold = threshold

    def check_settings(self) -> None:
        super().check_settings()
        check_integer("k", self.k, 1)
        check_number("threshold", self.threshold, 0, 1)

    def _select(self, X: Features, Y: np.ndarray) -> np.ndarray:
        ratios, mean_ratio = imbalance_ratios(Y)
        candidates = np.flatnonzero(~Y[:, ratios > mean_ratio].any(axis=1))
        k = usable_neighbours(self.k, len(Y))
        found, _ = Index(Space(X, "euclidean"), X).nearest(X[candidates], k, candidates)
        own, sizes = Y[candidates], Y.sum(axis=1)
        against = np.zeros(len(candidates))
        for others in found.T:
            both = np.maximum(1, sizes[candidates] + sizes[others])
            against += (others >= 0) & ((own ^ Y[others]).sum(axis=1) / both > self.threshold)
        kept = np.ones(len(Y), dtype=bool)
        kept[candidates] = 2 * against < self.k
        return kept


class EditedKNN(RowSelector):
    """Drops duplicates, and then repeatedly deletes the rows that their neighbours predict worst.

    Parameters
    ----------
    estimator : classifier, optional
        Trained on the kept rows, to predict. By default it is ML-kNN.
    k : int, default=10
        The number of neighbours, which predict each label by a majority vote.
    target : float, default=0.99
        It stops when the mean Hamming loss is below this share of the first, or when all rows have
        the same loss.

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

    References
    ----------
    Kanj, Abdallah, Denœux and Tout, Editing training data for multi-label classification with the
    k-nearest neighbor rule, Pattern Analysis and Applications 19, 2016.

    Examples
    --------
    >>> import numpy as np
    >>> import mlreduce as mr
    >>> X = np.arange(40.0)[:, None]
    >>> Y = np.hstack([X < 20, X >= 20])
    >>> Y[5] = [False, True]  # unlike the rows around it
    >>> kept = mr.EditedKNN(k=3).select(X, Y).sample_indices_
    >>> np.setdiff1d(range(40), kept).tolist()  # deleted: that row, and one at the border
    [5, 20]
    """

    def __init__(self, estimator: Any = None, k: int = 10, target: float = 0.99) -> None:
        self.estimator = estimator
        self.k = k
        self.target = target

    def check_settings(self) -> None:
        super().check_settings()
        check_integer("k", self.k, 1)
        check_number("target", self.target, 0, 1)

    def _select(self, X: Features, Y: np.ndarray) -> np.ndarray:
        kept, space = _first_copies(X, Y), Space(X, "euclidean")
        labels = sparse.csr_array(Y, dtype=np.int32)
        k = usable_neighbours(self.k, len(Y))
        neighbours, losses = np.full((len(Y), k), -1), np.zeros(len(Y))
        stale, enough = kept.copy(), None
        while True:
            rows = np.flatnonzero(kept)
            own = np.flatnonzero(stale[rows])
            found, _ = Index(space, X[rows]).nearest(X[stale], k, own)
            neighbours[stale] = np.where(found >= 0, rows[found], -1)
            losses[stale] = _vote_errors(neighbours[stale], labels, Y[stale])
            mean, worst = losses[kept].mean(), losses[kept].max()
            enough = self.target * mean if enough is None else enough
            if mean < enough or worst == losses[kept].min():
                return kept
            kept &= losses < worst
            # Only a row that lost a neighbour needs a new search.
            stale = kept & (~kept[neighbours] & (neighbours >= 0)).any(axis=1)


def _first_copies(X: Features, Y: np.ndarray) -> np.ndarray:
    first: dict[tuple[bytes, ...], int] = {}
    for row in range(len(Y)):
        if isinstance(X, np.ndarray):
            parts: tuple[np.ndarray, ...] = (X[row] + 0, Y[row])  # Adding 0 turns −0 into 0.
        else:
            cells = slice(X.indptr[row], X.indptr[row + 1])
            parts = (X.indices[cells], X.data[cells], Y[row])
        first.setdefault(tuple(part.tobytes() for part in parts), row)
    return np.isin(np.arange(len(Y)), list(first.values()))


def _vote_errors(neighbours: np.ndarray, labels: Matrix, truth: np.ndarray) -> np.ndarray:
    present = neighbours >= 0
    voters = sparse.csr_array(
        (np.ones(present.sum(), dtype=np.int32), (np.nonzero(present)[0], neighbours[present])),
        shape=(len(neighbours), labels.shape[0]),
    )
    predicted = 2 * (voters @ labels).toarray() > present.sum(axis=1, keepdims=True)
    return (predicted != truth).sum(axis=1)
