"""MLTL: multi-label Tomek links."""

from typing import Any

import numpy as np
from scipy import sparse

from mlreduce.labelsets import imbalance_ratios
from mlreduce.neighbours.index import Index
from mlreduce.neighbours.space import Space
from mlreduce.reducers.rows.base import RowSelector
from mlreduce.validation import Features, check_number, check_option


class MLTL(RowSelector):
    """Deletes the rows with a majority label whose nearest row has too different a labelset.

    Neighbours are found by the features alone. If no row would remain, the first does. SCUMBLE,
    which can raise the automatic threshold, is a reconstruction, not checked against its paper.
    It counts an unlabelled row as 0, as mldr does; in the authors' Java, such a row keeps SCUMBLE
    from raising the threshold at all.

    Parameters
    ----------
    estimator : classifier, optional
        Trained on the kept rows, to predict. By default it is ML-kNN.
    threshold : float or "auto", default="auto"
        The Jaccard distance above which labelsets differ. "auto" falls as imbalance rises.
    cleaning : bool, default=False
        Whether rows without a majority label may be deleted too.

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
    threshold_ : float
        The threshold used.

    References
    ----------
    Pereira, Costa and Silla, MLTL: a multi-label approach for the Tomek Link undersampling
    algorithm, Neurocomputing 383, 2020. doi:10.1016/j.neucom.2019.11.076

    Examples
    --------
    >>> import mlreduce as mr
    >>> X, Y = [[0], [1], [8], [9]], [[1, 0], [1, 0], [1, 0], [0, 1]]
    >>> mr.MLTL().select(X, Y).sample_indices_.tolist()
    [0, 1, 3]
    """

    def __init__(
        self, estimator: Any = None, threshold: float | str = "auto", cleaning: bool = False
    ) -> None:
        self.estimator = estimator
        self.threshold = threshold
        self.cleaning = cleaning

    def check_settings(self) -> None:
        super().check_settings()
        check_option("cleaning", self.cleaning, (False, True))
        if self.threshold != "auto":
            check_number("threshold", self.threshold, 0, 1)

    def _select(self, X: Features, Y: np.ndarray) -> np.ndarray:
        ratios, mean_ratio = imbalance_ratios(Y)
        auto = self.threshold == "auto"
        self.threshold_ = _threshold(Y, ratios, mean_ratio) if auto else float(self.threshold)
        candidates = Y[:, ratios < mean_ratio].any(axis=1) | bool(self.cleaning)
        found, _ = Index(Space(X, "euclidean"), X).nearest(X, 1, np.arange(len(Y)))
        theirs = Y[found[:, 0]]
        distances = (Y ^ theirs).sum(axis=1) / np.maximum(1, (Y | theirs).sum(axis=1))
        kept = ~(candidates & (distances > self.threshold_))
        kept[0] |= not kept.any()
        return kept


def _threshold(Y: np.ndarray, ratios: np.ndarray, mean_ratio: float) -> float:
    balance = mean_ratio**-0.5
    if not Y.any() or balance > 0.5 or _scumble(Y, ratios) > 0.3:
        return 0.5
    return 0.3 if balance > 0.3 else 0.15


def _scumble(Y: np.ndarray, ratios: np.ndarray) -> float:
    """The mean over rows of 1 − geometric / arithmetic mean of their labels' imbalance ratios."""
    labels = sparse.csr_array(Y[Y.any(axis=1)])
    sizes = np.diff(labels.indptr)
    geometric, arithmetic = np.exp(labels @ np.log(ratios) / sizes), labels @ ratios / sizes
    return float((1 - geometric / arithmetic).sum() / len(Y))
