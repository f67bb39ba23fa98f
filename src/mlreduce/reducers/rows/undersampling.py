"""Random undersampling of common labels (ML-RUS) or of common labelsets (LP-RUS)."""

from collections import deque
from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from mlreduce.labelsets import imbalance_ratios, number_labelsets
from mlreduce.reducers.base import kept_count
from mlreduce.reducers.rows.base import RowSelector
from mlreduce.validation import Features, check_number, check_option


class RUS(RowSelector):
    """Random undersampling: deletes rows that have common labels, or common sets of labels.

    Parameters
    ----------
    estimator : classifier, optional
        Trained on the kept rows, to predict. By default it is ML-kNN.
    delete : float, default=0.1
        The largest share of the rows to delete. It stops earlier when nothing is common any more.
    variant : {"ml", "lp"}, default="ml"
        "ml" (ML-RUS) takes turns among the labels whose imbalance ratio, the largest count of a
        label divided by their own, is below the mean ratio. "lp" (LP-RUS) thins the sets of labels
        that have more rows than the average set.
    random_state : int or RandomState, optional
        Seeds the choice.
    keep : float, optional
        The smallest share of the rows to keep. If given, it replaces `delete`.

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
    Charte, Rivera, del Jesus and Herrera, Addressing imbalance in multilabel classification:
    measures and random resampling algorithms, Neurocomputing 163, 2015.

    Examples
    --------
    >>> import numpy as np
    >>> import mlreduce as mr
    >>> X = np.arange(40.0)[:, None]
    >>> Y = np.hstack([X < 35, X >= 35])
    >>> X_kept, Y_kept = mr.RUS(delete=0.25, random_state=0).fit_resample(X, Y)
    >>> Y.sum(axis=0).tolist(), Y_kept.sum(axis=0).tolist()
    ([35, 5], [25, 5])
    """

    _reads_features = False

    def __init__(
        self,
        estimator: Any = None,
        delete: float = 0.1,
        variant: str = "ml",
        random_state: Any = None,
        *,
        keep: float | None = None,
    ) -> None:
        self.estimator = estimator
        self.delete = delete
        self.variant = variant
        self.random_state = random_state
        self.keep = keep

    def check_settings(self) -> None:
        super().check_settings()
        check_number("delete", self.delete, 0, 1)
        check_option("variant", self.variant, ("ml", "lp"))
        if self.keep is not None:
            check_number("keep", self.keep, 0, 1, above=True)

    def _select(self, X: Features, Y: np.ndarray) -> np.ndarray:
        undersample = _by_label if self.variant == "ml" else _by_labelset
        budget = int(round(self.delete * len(Y), 9))
        if self.keep is not None:
            budget = len(Y) - kept_count(self.keep, len(Y))
        return undersample(Y, budget, check_random_state(self.random_state))


def _by_label(Y: np.ndarray, budget: int, random: np.random.RandomState) -> np.ndarray:
    kept = np.ones(len(Y), dtype=bool)
    ratios, mean_ratio = imbalance_ratios(Y)
    counts = Y.sum(axis=0)
    largest = counts.max()
    bags = deque(
        (label, iter(random.permutation(np.flatnonzero(Y[:, label]))))
        for label in np.flatnonzero(ratios < mean_ratio)
    )
    while budget and bags:
        label, bag = bags.popleft()
        if counts[label] and largest / counts[label] < mean_ratio:
            row = next(row for row in bag if kept[row])
            kept[row] = False
            counts -= Y[row]
            budget -= 1
            bags.append((label, bag))
    return kept


def _by_labelset(Y: np.ndarray, budget: int, random: np.random.RandomState) -> np.ndarray:
    kept = np.ones(len(Y), dtype=bool)
    groups, _ = number_labelsets(Y)
    sizes = np.bincount(groups)
    mean = sizes.mean()
    large = [group for group in np.argsort(sizes, kind="stable") if sizes[group] > mean]
    for place, group in enumerate(large):
        quota = min(budget // (len(large) - place), sizes[group] - int(mean))
        kept[random.choice(np.flatnonzero(groups == group), quota, replace=False)] = False
        budget -= quota
    return kept
