"""A random selection of rows: the control for every row selector."""

from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from mlreduce.reducers.base import kept_count
from mlreduce.reducers.rows.base import RowSelector
from mlreduce.validation import Features, check_number


class RandomSelection(RowSelector):
    """Keeps rows at random: what any other selector should beat at the same size.

    Parameters
    ----------
    estimator : classifier, optional
        Trained on the kept rows, to predict. By default it is ML-kNN.
    keep : float, default=0.25
        The share of the rows to keep.
    random_state : int or RandomState, optional
        Seeds the choice.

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

    Examples
    --------
    >>> import numpy as np
    >>> import mlreduce as mr
    >>> X = np.arange(40.0)[:, None]
    >>> Y = np.hstack([X < 20, X >= 20])
    >>> X_kept, Y_kept = mr.RandomSelection(keep=0.25, random_state=0).fit_resample(X, Y)
    >>> X_kept.shape, Y_kept.shape
    ((10, 1), (10, 2))
    """

    _reads_features = False

    def __init__(self, estimator: Any = None, keep: float = 0.25, random_state: Any = None) -> None:
        self.estimator = estimator
        self.keep = keep
        self.random_state = random_state

    def check_settings(self) -> None:
        super().check_settings()
        check_number("keep", self.keep, 0, 1)

    def _select(self, X: Features, Y: np.ndarray) -> np.ndarray:
        order = check_random_state(self.random_state).permutation(len(Y))
        return order < kept_count(self.keep, len(Y))
