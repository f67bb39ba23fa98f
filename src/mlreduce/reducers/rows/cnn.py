"""Condensed nearest neighbours: keep the rows that the rows kept so far misclassify."""

from typing import Any

import numpy as np

from mlreduce.classifiers.br_knn import NearestRow
from mlreduce.labelsets import number_labelsets
from mlreduce.neighbours.space import Space
from mlreduce.reducers.rows.base import RowSelector
from mlreduce.reducers.rows.condenser import Condenser
from mlreduce.reducers.rows.label_votes import LabelVoteSelector
from mlreduce.validation import Features

# The length of the neighbour lists that all labels share.
_LISTED = 100


class LPCNN(RowSelector):
    """Keeps enough rows for every row's nearest kept row to have the same set of labels.

    It keeps the first row of each labelset. Then it keeps the first row whose nearest kept row has
    another labelset, again and again, until there is none.

    The scaling of features is a reconstruction, not checked against the paper.

    Parameters
    ----------
    estimator : classifier, optional
        Trained on the kept rows. By default a row gets the labels of its nearest kept row.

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
    Arnaiz-González, Díez-Pastor, Rodríguez and García-Osorio, Study of data transformation
    techniques for adapting single-label prototype selection algorithms to multi-label learning,
    Expert Systems with Applications 109, 2018. doi:10.1016/j.eswa.2018.05.017

    Examples
    --------
    >>> import mlreduce as mr
    >>> X, Y = [[0], [1], [6], [9], [8]], [[1, 0], [1, 0], [1, 0], [1, 1], [1, 1]]
    >>> mr.LPCNN().select(X, Y).sample_indices_.tolist()
    [0, 2, 3]
    """

    def __init__(self, estimator: Any = None) -> None:
        self.estimator = estimator

    def _default_classifier(self) -> NearestRow:
        return NearestRow()

    def _select(self, X: Features, Y: np.ndarray) -> np.ndarray:
        return Condenser(Space(X, "euclidean"), X).kept(number_labelsets(Y)[0])


class BRCNN(LabelVoteSelector):
    """Each label condenses the rows as two classes, and votes to delete those that it leaves out.

    The number of votes that deletes a row is chosen by ML-kNN's Hamming loss. The scaling of
    features is a reconstruction, not checked against the paper.

    Parameters
    ----------
    estimator : classifier, optional
        Trained on the kept rows, to predict. By default it is ML-kNN.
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
    >>> X, Y = [[0], [1], [6], [9], [8]], [[1, 0], [1, 0], [1, 0], [1, 1], [1, 1]]
    >>> mr.BRCNN(random_state=0).select(X, Y).votes_.tolist()
    [0, 2, 1, 1, 2]
    """

    def __init__(
        self, estimator: Any = None, alpha: float = 0.95, random_state: Any = None
    ) -> None:
        self.estimator = estimator
        self.alpha = alpha
        self.random_state = random_state

    def _votes(self, space: Space, X: Features, Y: np.ndarray) -> np.ndarray:
        condenser, votes = Condenser(space, X, _LISTED), np.zeros(len(Y), dtype=int)
        for label in Y.T:
            votes += ~condenser.kept(label)
        return votes
