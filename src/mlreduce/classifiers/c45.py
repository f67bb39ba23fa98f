"""C4.5 as a scikit-learn classifier."""

import warnings
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from mlreduce.classifiers.trees.tree import TESTED, TreeTrainer
from mlreduce.estimator import Estimator
from mlreduce.validation import (
    Matrix,
    as_sparse,
    canonical,
    check_integer,
    check_nominal,
    check_number,
    nominal_columns,
    query_features,
)

# As in J48, a cut needs a wider gap than this.
_GAP = 1e-5
_COLUMNS_AT_ONCE = 64


class C45(ClassifierMixin, Estimator):
    """The tree that Weka's J48 grows, on numeric and 0/1 features without missing values.

    Parameters
    ----------
    min_leaf : the fewest rows on either side of a split; J48's -M
    confidence : of the error estimates in pruning, which is harder the lower it is; J48's -C
    nominal : "auto" takes columns of 0s and 1s as nominal; or False, or a mask of columns

    Attributes
    ----------
    classes_ : the classes, in the order of `predict_proba`'s columns
    tree_ : the pruned tree

    References
    ----------
    Quinlan, C4.5: Programs for Machine Learning, 1993.

    Examples
    --------
    >>> tree = C45().fit([[0], [1], [2], [3]], ["low", "low", "high", "high"])
    >>> tree.predict([[0], [3]]).tolist(), tree.get_n_leaves()
    (['low', 'high'], 2)
    """

    def __init__(self, min_leaf: int = 2, confidence: float = 0.25, nominal: Any = "auto") -> None:
        self.min_leaf = min_leaf
        self.confidence = confidence
        self.nominal = nominal

    def check_settings(self) -> None:
        check_integer("min_leaf", self.min_leaf, 2)
        check_number("confidence", self.confidence, 0, 0.5, above=True)
        check_nominal(self.nominal)

    def trainer(self, X: Matrix, labels: np.ndarray | None = None) -> TreeTrainer:
        """A trainer of many such trees on X, with any labels appended as features."""
        self.check_settings()
        nominal = nominal_columns(X, self.nominal)
        if labels is not None:
            X = canonical(sparse.hstack([X, sparse.csr_array(labels)]))
            nominal = np.append(nominal, np.ones(labels.shape[1], dtype=bool))
        return TreeTrainer(X, nominal, self.min_leaf, self.confidence)

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, accept_sparse="csr", dtype=np.float64)
        check_classification_targets(y)
        self.classes_, y = np.unique(y, return_inverse=True)
        every_row = np.ones(len(y), dtype=bool)
        X = canonical(X)
        warn_of_fine_features(X)
        self.tree_ = self.trainer(X).fit(y, len(self.classes_), every_row, X.shape[1])
        return self

    def predict(self, X: Any) -> np.ndarray:
        X = as_sparse(query_features(self, X))
        return self.classes_[self.tree_.predict(X)]

    def predict_proba(self, X: Any) -> np.ndarray:
        X = as_sparse(query_features(self, X))
        return self.tree_.expect(X, sparse.eye_array(len(self.classes_), format="csr")).toarray()

    def get_n_leaves(self) -> int:
        check_is_fitted(self)
        return int(np.count_nonzero(self.tree_.nodes[:, TESTED] < 0))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


def warn_of_fine_features(X: Matrix) -> None:
    """Warn of the first feature that can be cut in under a tenth of the places where it changes."""
    rows, features = X.shape
    # Mostly empty columns are too many to sort, and can be cut at zero unless they are tiny.
    numeric = np.bincount(X.indices[X.data != 1], minlength=features)
    tiny = np.bincount(X.indices[np.abs(X.data) <= _GAP], minlength=features)
    suspects = np.flatnonzero((2 * numeric >= rows) | (tiny > 0))
    columns = X[:, suspects].tocsc()
    for first in range(0, len(suspects), _COLUMNS_AT_ONCE):
        values = np.sort(columns[:, first : first + _COLUMNS_AT_ONCE].toarray().T)
        gaps = np.diff(values)
        blocked = np.count_nonzero(gaps, axis=1) > 10 * np.count_nonzero(gaps > _GAP, axis=1)
        # Noise around a few well-separated values does no harm.
        blocked &= values[:, 3 * rows // 4] - values[:, rows // 4] <= _GAP * rows
        if blocked.any():
            warnings.warn(
                f"C4.5 can hardly split feature {suspects[first + blocked.argmax()]}: as in J48, "
                f"values closer than {_GAP} count as equal. Scale the features up, for example "
                "with StandardScaler.",
                stacklevel=3,
            )
            return
