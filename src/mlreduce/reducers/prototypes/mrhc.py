"""MRHC: cluster until the rows of each group share a label."""

from typing import Any

import numpy as np
from scipy import sparse

from mlreduce.reducers.prototypes.base import CommonLabel, PrototypeGenerator, numbered
from mlreduce.reducers.prototypes.lloyd import lloyd, near_origin
from mlreduce.reducers.prototypes.merging import centres
from mlreduce.validation import Features, check_integer


class MRHC(PrototypeGenerator):
    """Runs k-means on each group whose rows share no label, from one seed for each of its labels.

    A group falls into single rows if it has fewer than two labels, or no more rows than labels,
    or if k-means leaves it whole. Features are not scaled.

    Parameters
    ----------
    estimator : estimator, optional
        The classifier. By default a row gets the labels of its nearest prototype.
    centre : {"median", "mean"}
        What the seeds and the prototypes are. A median drops the words that most of the rows lack.
    rounds : int
        The most rounds of each k-means.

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
    Ougiaroglou, Filippakis and Evangelidis, HAIS 2021, as implemented by
    Valero-Mas, Gallego, Alonso-Jiménez and Serra, Pattern Recognition 135 (2023) 109190.

    Examples
    --------
    >>> X, Y = [[0], [1], [5], [20], [22]], [[1, 0], [1, 0], [1, 1], [0, 1], [0, 1]]
    >>> [part.tolist() for part in MRHC().fit_resample(X, Y)]
    [[[21.0], [1.0]], [[0, 1], [1, 0]]]
    """

    def __init__(self, estimator: Any = None, centre: str = "median", rounds: int = 10) -> None:
        self.estimator = estimator
        self.centre = centre
        self.rounds = rounds

    def check_settings(self) -> None:
        super().check_settings()
        check_integer("rounds", self.rounds, 1)

    def _group(self, X: Features, Y: np.ndarray) -> np.ndarray:
        points, has_common_label = near_origin(X), CommonLabel(Y)
        stack, finished = [np.arange(len(Y))], []
        while stack:
            if has_common_label(group := stack.pop()):
                finished.append(group)
                continue
            labels = Y[group]
            labels, clusters = labels[:, labels.any(axis=0)], np.zeros(len(group), dtype=int)
            if 2 <= labels.shape[1] < len(group):
                rows = points[group]
                seeds = centres(sparse.csr_array(labels.T), rows, self.centre)
                clusters = lloyd(rows, seeds, self.rounds)
            if len(found := np.unique(clusters)) > 1:
                stack.extend(group[clusters == cluster] for cluster in found)
            else:
                stack.extend(group[:, None])
        return numbered(finished)
