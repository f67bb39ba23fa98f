"""BR-ENN: edited nearest neighbours for each label, and a vote."""

from typing import Any

import numpy as np

from mlreduce.neighbours.index import Index
from mlreduce.neighbours.space import Space
from mlreduce.reducers.rows.label_votes import LabelVoteSelector
from mlreduce.validation import Features, check_integer

# The neighbour table that all labels share has so many times k columns.
_SPARE = 12


class BRENN(LabelVoteSelector):
    """Deletes the rows that their neighbours misclassify in many labels.

    Each label visits the rows from last to first, and votes to delete those that their k nearest
    remaining rows misclassify.

    The number of votes that deletes a row is chosen by ML-kNN's Hamming loss. The scaling of
    features is a reconstruction, not checked against the paper.

    Parameters
    ----------
    estimator : classifier, optional
        Trained on the kept rows, to predict. By default it is ML-kNN.
    k : int, default=3
        The neighbours that classify a row. An even vote is negative.
    alpha : float, default=0.95
        The weight of the Hamming loss against the share of rows kept.
    random_state : int or RandomState, optional
        Draws the rows on which that loss is measured.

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
    votes_ : ndarray
        For each row, the number of labels that would delete it.
    threshold_ : int
        Rows with so many votes or more are deleted.

    References
    ----------
    Arnaiz-González, Díez-Pastor, Rodríguez and García-Osorio, Study of data transformation
    techniques for adapting single-label prototype selection algorithms to multi-label learning,
    Expert Systems with Applications 109, 2018. doi:10.1016/j.eswa.2018.05.017

    Examples
    --------
    >>> import mlreduce as mr
    >>> X, Y = [[row] for row in range(30)], [[row == 5 or row > 14] for row in range(30)]
    >>> mr.BRENN(random_state=0).fit(X, Y).votes_.nonzero()[0].tolist()
    [5, 15]
    """

    def __init__(
        self, estimator: Any = None, k: int = 3, alpha: float = 0.95, random_state: Any = None
    ) -> None:
        self.estimator = estimator
        self.k = k
        self.alpha = alpha
        self.random_state = random_state

    def check_settings(self) -> None:
        super().check_settings()
        check_integer("k", self.k, 1)

    def _votes(self, space: Space, X: Features, Y: np.ndarray) -> np.ndarray:
        index, k, others = Index(space, X), int(self.k), len(Y) - 1
        remaining = np.ones_like(Y)
        table, _ = index.nearest(X, max(1, min(_SPARE * k, others)), np.arange(len(Y)))
        for row in range(others, -1, -1) if others else ():
            nearest, width = table[row], min(2 * k, others)
            while True:
                if width > len(nearest):
                    nearest = index.nearest(X[[row]], others, np.array([row]))[0][0]
                voting = remaining[nearest[:width]]
                voting &= voting.cumsum(axis=0, dtype=np.int32) <= k
                voters = voting.sum(axis=0)
                if width == others or voters.min() == k:
                    break
                width = min(2 * width, others)
            positive = 2 * (voting & Y[nearest[:width]]).sum(axis=0) > voters
            remaining[row] = (positive == Y[row]) | (voters == 0)
        return (~remaining).sum(axis=1)
