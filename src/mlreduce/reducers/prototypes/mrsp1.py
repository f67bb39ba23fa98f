"""MRSP1: MChen's groups, with a prototype for each labelset in each."""

import numpy as np

from mlreduce.labelsets import number_labelsets
from mlreduce.reducers.prototypes.mchen import MChen
from mlreduce.validation import Features


class MRSP1(MChen):
    """Makes MChen's groups, and merges the rows of a group that have the same labelset.

    Parameters
    ----------
    estimator : estimator, optional
        The classifier. By default a row gets the labels of its nearest prototype.
    keep : float
        The number of groups, as a share of the rows. There are more prototypes than groups, and
        at least as many as labelsets.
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
    >>> [part.tolist() for part in MRSP1(keep=0.4).fit_resample(X, Y)]
    [[[0.5], [5.0], [21.0]], [[1, 0], [1, 1], [0, 1]]]
    """

    def _group(self, X: Features, Y: np.ndarray) -> np.ndarray:
        return super()._group(X, Y) * len(Y) + number_labelsets(Y)[0]
