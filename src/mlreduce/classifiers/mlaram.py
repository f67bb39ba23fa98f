"""MLARAM (Benites and Sapozhnikova): a fuzzy ART network with boxes of one labelset each."""

from typing import Any, Self

import numpy as np

from mlreduce.classifiers.base import MultiLabelClassifier
from mlreduce.classifiers.mlaram_boxes import STEPS_A_CALL, learn_boxes, vote
from mlreduce.classifiers.selected import selected_part
from mlreduce.estimator import takes_y
from mlreduce.labelsets import number_labelsets
from mlreduce.neighbours.chunks import slices
from mlreduce.validation import Features, Matrix, as_sparse, check_number, scale_features

# Gaps between confidences that differ by less than this are tied, and the first wins.
TOLERANCE = 1e-12


class MLARAM(MultiLabelClassifier):
    """Cover each labelset's rows with boxes in one pass, and let the nearest boxes vote.

    If a training value lies outside [0, 1], all values are scaled by the one range of the whole
    matrix. Queries are clipped to the training scale. A confidence is the published count-based
    score divided by the voters' mean number of rows, which keeps the order and the gaps.

    The prediction is the labels above the largest gap in confidence. Without any gap (one label,
    or voters that have no label or all), it is those with a confidence above 0.5.

    Parameters
    ----------
    vigilance : between 0 and 1; the higher, the smaller and more numerous the boxes
    threshold : how far below the best activation a box may still vote, as a share of the range

    Attributes
    ----------
    n_prototypes_ : the number of boxes

    References
    ----------
    Benites and Sapozhnikova, 2015.

    Examples
    --------
    >>> X, Y = [[0], [1], [2], [3]], [[1, 0, 1], [1, 0, 1], [0, 1, 1], [0, 1, 1]]
    >>> MLARAM().fit(X, Y).predict([[0], [3]]).tolist()
    [[1, 0, 1], [0, 1, 1]]
    """

    def __init__(self, vigilance: float = 0.9, threshold: float = 0.02) -> None:
        self.vigilance = vigilance
        self.threshold = threshold

    def check_settings(self) -> None:
        super().check_settings()
        check_number("vigilance", self.vigilance, 0, 1)
        check_number("threshold", self.threshold, 0)

    @takes_y
    def fit(self, X: Any, Y: Any, selection: Any = None, *, scaled_like: Any = None) -> Self:
        """`selection` is a 0/1 mask of rows × labels, or of rows.

        The rows with any selected cell are learnt, each with its selected labels. The scale is
        theirs, or that of `scaled_like`, if it is given, and then X is clipped to it.
        """
        X, Y, _, _ = selected_part(*self._training_data(X, Y), selection)
        scale = scale_features(self, scaled_like, X)
        low, high = float(scale.min()), float(scale.max())
        self.range_ = (0.0, 1.0) if low >= 0 and high <= 1 else (low, high)
        labelset, _ = number_labelsets(Y)
        self.boxes_, box_of_row = learn_boxes(self._scaled(X), labelset, float(self.vigilance))
        _, founders, self.box_rows_ = np.unique(box_of_row, return_index=True, return_counts=True)
        self.box_labels_ = Y[founders]
        self.n_prototypes_, self.threshold_ = len(founders), float(self.threshold)
        return self

    def _scaled(self, X: Features) -> Matrix:
        low, high = self.range_
        X = as_sparse(X)
        # Boxes depend on differences alone, so 0 can stay at 0 and sparse data stays sparse.
        values = (X.data.clip(low, high) - np.clip(0, low, high)) / (high - low or 1)
        return Matrix((values, X.indices, X.indptr), shape=X.shape)

    def _confidence(self, X: Features) -> np.ndarray:
        X = self._scaled(X)
        voters = self.boxes_, self.box_rows_, self.box_labels_
        shares = np.empty((X.shape[0], self.n_labels_))
        for part in slices(
            len(shares), STEPS_A_CALL // (1 + len(self.boxes_.low) + len(voters[1]))
        ):
            starts = X.indptr[part.start : part.stop + 1]
            shares[part] = vote(starts, X.indices, X.data, *voters, self.threshold_)
        return shares

    def _decide(self, X: Features) -> np.ndarray:
        confidence = self._confidence(X)
        ranked = np.sort(confidence, axis=1)[:, ::-1]
        gaps = -np.diff(ranked, axis=1, append=ranked[:, -1:])
        largest = gaps.max(axis=1, keepdims=True)
        cut = (gaps >= largest - TOLERANCE).argmax(axis=1, keepdims=True)
        above_gap = confidence >= np.take_along_axis(ranked, cut, axis=1)
        return np.where(largest > TOLERANCE, above_gap, confidence > 0.5)
