"""Reading other people's classifiers, whose answers come in many shapes."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import softmax
from sklearn.utils import get_tags


def takes_sparse(estimator: Any) -> bool:
    return hasattr(estimator, "__sklearn_tags__") and get_tags(estimator).input_tags.sparse


def squashed(margins: np.ndarray) -> np.ndarray:
    """Margins as confidences. Unlike the logistic function, this ties no large margins at 1."""
    return 0.5 + 0.5 * margins / (1 + np.abs(margins))


def class_chances(estimator: Any, X: Any) -> np.ndarray:
    """Rows × classes from a single-label classifier: its probabilities, or else its margins."""
    if hasattr(estimator, "predict_proba"):
        return estimator.predict_proba(X)
    margins = estimator.decision_function(X)
    if margins.ndim == 1:
        return np.column_stack([squashed(-margins), squashed(margins)])
    return softmax(margins, axis=1)


def has_class_margins(estimator: Any) -> bool:
    """Whether a fitted classifier has one margin a class, and not one a pair of classes."""
    by_pair = getattr(estimator, "decision_function_shape", None) == "ovo"
    return hasattr(estimator, "decision_function") and not (by_pair and len(estimator.classes_) > 2)


def _matrix(answer: Any) -> np.ndarray:
    answer = answer.toarray() if sparse.issparse(answer) else np.asarray(answer)
    return answer[:, None] if answer.ndim == 1 else answer


def label_confidences(estimator: Any, X: Any, n_labels: int) -> np.ndarray:
    """Rows × labels: a classifier's probabilities, or else margins, or else decisions."""
    if not hasattr(estimator, "predict_proba"):
        if hasattr(estimator, "decision_function"):
            return squashed(_matrix(estimator.decision_function(X)))
        return (_matrix(estimator.predict(X)) == 1).astype(np.float64)
    chances = estimator.predict_proba(X)
    classes: Any = getattr(estimator, "classes_", None)
    if isinstance(chances, list):
        return from_matrices(chances, classes)
    chances = _matrix(chances)
    # scikit-learn takes one column for a vector, and answers by class.
    if n_labels == 1 and (chances.shape[1] == 2 or np.ndim(classes) == 1):
        return _of_class_one(chances, classes)[:, None]
    return chances


def from_matrices(chances: list[np.ndarray], classes: Any) -> np.ndarray:
    """Rows × labels from a matrix a label, which has a column for each class that it saw."""
    classes = [None] * len(chances) if classes is None else classes
    return np.column_stack([_of_class_one(*each) for each in zip(chances, classes, strict=True)])


def _of_class_one(chances: np.ndarray, classes: Any) -> np.ndarray:
    # A label that never varied has one column, which may be that of class 0.
    never = chances.shape[1] == 1 and classes is not None and classes[0] == 0
    return np.zeros(len(chances)) if never else chances[:, -1]
