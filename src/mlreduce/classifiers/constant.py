"""The trivial baselines, which give every row the same labels."""

from typing import Any, Self

import numpy as np
from sklearn.utils import Tags

from mlreduce.classifiers.base import MultiLabelClassifier
from mlreduce.estimator import takes_y
from mlreduce.validation import Features, check_option


class ConstantLabels(MultiLabelClassifier):
    """Ignores the features. A score near its score shows that a method has learnt nothing.

    Parameters
    ----------
    labels : "all", "none", or the "common" ones: as many as a training row has on average, and at
        least one

    Attributes
    ----------
    predicted_ : whether each label is predicted
    confidences_ : for "common", each label's share of the training rows; otherwise 1 or 0

    References
    ----------
    "common" is General_B of Metz, de Abreu, Cherman and Monard, IBERAMIA 2012.

    Examples
    --------
    >>> ConstantLabels().fit([[0], [1], [2]], [[0, 1], [0, 1], [1, 0]]).predict([[9]]).tolist()
    [[0, 1]]
    """

    def __init__(self, labels: str = "common") -> None:
        self.labels = labels

    def check_settings(self) -> None:
        super().check_settings()
        check_option("labels", self.labels, ("all", "none", "common"))

    @takes_y
    def fit(self, X: Any, Y: Any) -> Self:
        shares = self._training_data(X, Y)[1].mean(axis=0)
        count = {"all": len(shares), "none": 0, "common": max(1, round(shares.sum()))}[self.labels]
        self.predicted_ = np.argsort(-shares, stable=True).argsort() < count
        self.confidences_ = shares if self.labels == "common" else 1.0 * self.predicted_
        return self

    def _confidence(self, X: Features) -> np.ndarray:
        return np.tile(self.confidences_, (X.shape[0], 1))

    def _decide(self, X: Features) -> np.ndarray:
        return np.tile(self.predicted_, (X.shape[0], 1))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True
        return tags
