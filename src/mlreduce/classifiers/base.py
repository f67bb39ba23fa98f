"""What every multi-label classifier shares: validation, and the shape of its answers."""

from itertools import compress
from typing import Any

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.utils import Tags

from mlreduce.estimator import Estimator
from mlreduce.validation import Features, query_features, training_labels


class MultiLabelClassifier(ClassifierMixin, Estimator):
    """Subclasses call `_training_data` in `fit`, and define `_confidence` on validated input.

    After a matrix Y, answers are rows × labels and `classes_` has a row (0, 1) for each label.
    After a vector of two classes, they are those of scikit-learn's binary classifiers.
    """

    def _training_labels(self, Y: Any, rows: int) -> np.ndarray:
        labels, self.classes_ = training_labels(Y, rows)
        self.n_labels_ = labels.shape[1]
        self.__dict__.pop("label_names_", None)
        if hasattr(Y, "columns"):
            self.label_names_ = list(getattr(Y, "column_names", Y.columns))
        return labels

    def _confidence(self, X: Features) -> np.ndarray:
        raise NotImplementedError

    def _decide(self, X: Features) -> np.ndarray:
        return self._confidence(X) > 0.5

    def predict_proba(self, X: Any) -> np.ndarray:
        """A confidence between 0 and 1 for each row and label."""
        confidence = self._confidence(query_features(self, X))
        return np.hstack([1 - confidence, confidence]) if self.classes_.ndim == 1 else confidence

    def predict(self, X: Any) -> np.ndarray:
        """0 or 1 for each row and label."""
        decisions = self._decide(query_features(self, X))
        if self.classes_.ndim == 1:
            return self.classes_[decisions[:, 0].astype(np.intp)]
        return decisions.astype(self.classes_.dtype)

    def predict_tags(self, X: Any) -> list[list[Any]]:
        """Each row's predicted labels by name. Needs a fit on a frame of labels."""
        predicted = self.predict(X)
        if not hasattr(self, "label_names_"):
            raise ValueError(
                "The labels have no names. Fit on a frame: pd.DataFrame(Y, columns=names)."
            )
        return [list(compress(self.label_names_, row.tolist())) for row in predicted]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.target_tags.multi_output = True
        tags.classifier_tags.multi_label = True
        tags.classifier_tags.multi_class = False
        return tags
