"""MRSP3: split until the rows of each group share a label."""

from typing import Any

import numpy as np

from mlreduce.reducers.prototypes.base import CommonLabel, PrototypeGenerator, numbered
from mlreduce.reducers.prototypes.splitting import Splitter
from mlreduce.validation import Features


class MRSP3(PrototypeGenerator):
    """Splits groups at their two most distant rows, until the rows of each share a label.

    The whole set is always split once. Features are not scaled.

    Parameters
    ----------
    estimator : estimator, optional
        The classifier. By default a row gets the labels of its nearest prototype.
    centre : {"median", "mean"}
        What a group's features become. A median drops the words that most of the rows lack.

    Attributes
    ----------
    prototypes_, prototype_labels_ : matrix
        The new rows and their labels.
    groups_ : ndarray
        Each training row's prototype.
    estimator_ : estimator
        The classifier, trained on the prototypes.

    References
    ----------
    Valero-Mas, Gallego, Alonso-Jiménez and Serra, Pattern Recognition 135 (2023) 109190.

    Examples
    --------
    >>> X, Y = [[0], [1], [5], [20], [22]], [[1, 0], [1, 0], [1, 1], [0, 1], [0, 1]]
    >>> [part.tolist() for part in MRSP3().fit_resample(X, Y)]
    [[[1.0], [21.0]], [[1, 0], [0, 1]]]
    """

    def __init__(self, estimator: Any = None, centre: str = "median") -> None:
        self.estimator = estimator
        self.centre = centre

    def _group(self, X: Features, Y: np.ndarray) -> np.ndarray:
        if len(Y) == 1:
            return np.zeros(1, dtype=int)
        splitter, has_common_label = Splitter(X), CommonLabel(Y)
        stack, finished = [(splitter.everything, False)], []
        while stack:
            group, identical = stack.pop()
            if identical or (ends := splitter.diameter(group)).squared == 0:
                # All would join the first half, so the last row is moved to the second.
                identical, last = True, group == group.max()
                halves = group[~last], group[last]
            else:
                halves = splitter.halves(group, ends)
            for half in halves:
                if has_common_label(half):
                    finished.append(half)
                else:
                    stack.append((half, identical))
        return numbered(finished)
