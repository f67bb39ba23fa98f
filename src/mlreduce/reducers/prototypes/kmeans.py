"""Plain k-means, which looks at no label until it merges: the control for the other generators."""

from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from mlreduce.reducers.base import kept_count
from mlreduce.reducers.prototypes.base import PrototypeGenerator
from mlreduce.reducers.prototypes.lloyd import lloyd, near_origin
from mlreduce.validation import Features, check_integer, check_number


class KMeansPrototypes(PrototypeGenerator):
    """The means of k-means clusters, each with the labels of more than half of its rows.

    The seeds are random rows. Features are not scaled, and the means of sparse rows are sparse.

    Parameters
    ----------
    estimator : estimator, optional
        The classifier. By default a row gets the labels of its nearest prototype.
    keep : float
        The number of clusters, as a share of the rows. Identical rows can leave some empty.
    random_state : int or RandomState, optional
        Draws the seeds.
    rounds : int
        The most times that the rows are assigned to their nearest centres.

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
    None: it is the ordinary algorithm, and no published multi-label method.

    Examples
    --------
    >>> X, Y = [[0], [1], [5], [20], [22]], [[1, 0], [1, 0], [1, 1], [0, 1], [0, 1]]
    >>> [part.tolist() for part in KMeansPrototypes(keep=0.4, random_state=0).fit_resample(X, Y)]
    [[[21.0], [2.0]], [[0, 1], [1, 0]]]
    """

    centre = "mean"

    def __init__(
        self, estimator: Any = None, keep: float = 0.1, random_state: Any = None, rounds: int = 10
    ) -> None:
        self.estimator = estimator
        self.keep = keep
        self.random_state = random_state
        self.rounds = rounds

    def check_settings(self) -> None:
        super().check_settings()
        check_number("keep", self.keep, 0, 1, above=True)
        check_integer("rounds", self.rounds, 1)

    def _group(self, X: Features, Y: np.ndarray) -> np.ndarray:
        points, order = near_origin(X), check_random_state(self.random_state).permutation(len(Y))
        return lloyd(points, points[order[: kept_count(self.keep, len(Y))]], self.rounds)
