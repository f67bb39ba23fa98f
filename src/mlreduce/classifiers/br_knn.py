"""BRkNN: each label goes by the vote of the nearest rows."""

from typing import Any, Self

import numpy as np
from scipy import sparse

from mlreduce.classifiers.base import MultiLabelClassifier
from mlreduce.classifiers.distance_choice import space_for
from mlreduce.estimator import takes_y
from mlreduce.neighbours.index import Index
from mlreduce.neighbours.lookup import NeighbourLookup
from mlreduce.neighbours.space import DISTANCES
from mlreduce.validation import (
    Features,
    Matrix,
    check_integer,
    check_option,
    usable_neighbours,
)


def label_votes(found: np.ndarray, labels: Matrix) -> Matrix:
    """Queries × labels: how many of the rows found for a query have the label."""
    lists = np.ones(found.size), found.ravel(), np.arange(0, found.size + 1, found.shape[1])
    return sparse.csr_array(lists, shape=(len(found), labels.shape[0])) @ labels


class BRkNN(NeighbourLookup, MultiLabelClassifier):
    """Predicts the labels that more than half of the k nearest rows have.

    Mulan smooths the votes by labels / rows, which silences every label on a small reduced set.
    This does not, and its confidence is the plain share of the votes.

    Parameters
    ----------
    k : the number of neighbours
    variant : None; "a", which gives a row without a prediction its best label; or "b", which
        predicts as many labels as the neighbours have on average. Ties go to the later label
    metric : one of MLkNN's

    Attributes
    ----------
    k_, metric_ : the number of neighbours and the distance in use

    References
    ----------
    Spyromitros, Tsoumakas and Vlahavas, SETN 2008.

    Examples
    --------
    >>> X, Y = [[0], [1], [2], [3]], [[1, 0], [1, 0], [0, 1], [0, 1]]
    >>> BRkNN(k=3).fit(X, Y).predict([[0], [3]]).tolist()
    [[1, 0], [0, 1]]
    """

    def __init__(self, k: int = 10, variant: str | None = None, metric: str = "euclidean") -> None:
        self.k = k
        self.variant = variant
        self.metric = metric

    def check_settings(self) -> None:
        check_integer("k", self.k, 1)
        check_option("variant", self.variant, (None, "a", "b"))
        check_option("metric", self.metric, (*DISTANCES, "auto"))

    @takes_y
    def fit(self, X: Any, Y: Any, *, scaled_like: Any = None) -> Self:
        X, Y = self._training_data(X, Y)
        space = space_for(self, X, Y, scaled_like)
        self.metric_, self.variant_ = space.distance, self.variant
        self.index_, self.labels_ = Index(space, X.copy()), sparse.csr_array(Y)
        self.sample_indices_ = np.arange(len(Y), dtype=np.int32)
        self.k_ = min(usable_neighbours(self.k, len(Y)), len(Y))
        return self

    def _votes(self, X: Features) -> np.ndarray:
        found, _ = self.index_.nearest(X, self.k_)
        return label_votes(found, self.labels_).toarray()

    def _confidence(self, X: Features) -> np.ndarray:
        return self._votes(X) / self.k_

    def _decide(self, X: Features) -> np.ndarray:
        votes = self._votes(X)
        majority = 2 * votes > self.k_
        if self.variant_ is None:
            return majority
        labels_above = np.argsort(np.argsort(votes, axis=1, kind="stable")[:, ::-1], axis=1)
        if self.variant_ == "a":
            return majority | (labels_above == 0)
        return labels_above < np.floor(votes.sum(axis=1, keepdims=True) / self.k_ + 0.5)


class NearestRow(BRkNN):
    """Copies the nearest row's labels, for rows that were reduced until each stands for a region.

    The vote of the ten nearest orders the labels on either side of a confidence of 0.5.
    """

    def __init__(self, metric: str = "euclidean") -> None:
        super().__init__(1, None, metric)

    def _confidence(self, X: Features) -> np.ndarray:
        voters = min(10, len(self.index_))
        found, _ = self.index_.nearest(X, voters)
        smoothed = (label_votes(found, self.labels_).toarray() + 1) / (voters + 2)
        return (self.labels_[found[:, 0]].toarray() + smoothed) / 2
