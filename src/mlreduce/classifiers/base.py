"""What every multi-label classifier shares: validation, and the shape of its answers."""

from typing import Any

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.utils import Tags

from mlreduce.estimator import Estimator
from mlreduce.validation import Matrix, binary_matrix, query_features, training_features


class MultiLabelClassifier(ClassifierMixin, Estimator):
    """Subclasses call `_training_data` in `fit`, and define `_confidence` on canonical input."""

    def _training_data(self, X: Any, Y: Any) -> tuple[Matrix, np.ndarray]:
        self.check_settings()
        X = training_features(self, X)
        Y = binary_matrix(Y, X.shape[0])
        self.n_labels_ = Y.shape[1]
        self.classes_ = [np.array([0, 1])] * self.n_labels_
        return X, Y

    def _confidence(self, X: Matrix) -> np.ndarray:
        raise NotImplementedError

    def _decide(self, X: Matrix) -> np.ndarray:
        return self._confidence(X) > 0.5

    def predict_proba(self, X: Any) -> np.ndarray:
        """A confidence between 0 and 1 for each row and label."""
        return self._confidence(query_features(self, X))

    def predict(self, X: Any) -> np.ndarray:
        """0 or 1 for each row and label."""
        return self._decide(query_features(self, X)).astype(np.int32)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.target_tags.multi_output = True
        tags.classifier_tags.multi_label = True
        return tags
