"""C4.5 as a scikit-learn classifier."""

from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from mlreduce.classifiers.trees.tree import TESTED, THRESHOLD, Tree, TreeTrainer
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
        return _MagnifyingTrainer(X, nominal, self.min_leaf, self.confidence)

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, accept_sparse="csr", dtype=np.float64)
        check_classification_targets(y)
        self.classes_, y = np.unique(y, return_inverse=True)
        every_row = np.ones(len(y), dtype=bool)
        X = canonical(X)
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


class _MagnifyingTrainer(TreeTrainer):
    """Grows the trees on magnified features, and gives their thresholds in the features' units."""

    def __init__(self, X: Matrix, nominal: np.ndarray, min_leaf: int, confidence: float) -> None:
        self.doublings = _doublings(X)
        if self.doublings.any():
            values = np.ldexp(X.data, self.doublings[X.indices])
            X = Matrix((values, X.indices, X.indptr), shape=X.shape)
        super().__init__(X, nominal, min_leaf, confidence)

    def fit(self, y: np.ndarray, n_classes: int, rows: np.ndarray, width: int) -> Tree:
        tree = super().fit(y, n_classes, rows, width)
        doublings = self.doublings[tree.nodes[:, TESTED].astype(np.intp)]
        tree.nodes[:, THRESHOLD] = np.ldexp(tree.nodes[:, THRESHOLD], -doublings)
        return tree


def _doublings(X: Matrix) -> np.ndarray:
    """How often to double each feature. 0, unless J48 could cut under a tenth of its gaps."""
    rows, features = X.shape
    # Mostly empty columns are too many to sort, and can be cut at zero unless they are tiny.
    numeric = np.bincount(X.indices[X.data != 1], minlength=features)
    tiny = np.bincount(X.indices[np.abs(X.data) <= _GAP], minlength=features)
    suspects = np.flatnonzero((2 * numeric >= rows) | (tiny > 0))
    columns, doublings = X[:, suspects].tocsc(), np.zeros(features, dtype=np.int32)
    for first in range(0, len(suspects), _COLUMNS_AT_ONCE):
        values = np.sort(columns[:, first : first + _COLUMNS_AT_ONCE].toarray().T)
        gaps = np.diff(values)
        blocked = np.count_nonzero(gaps, axis=1) > 10 * np.count_nonzero(gaps > _GAP, axis=1)
        # Noise around a few well-separated values does no harm.
        blocked &= values[:, 3 * rows // 4] - values[:, rows // 4] <= _GAP * rows
        for column in np.flatnonzero(blocked):
            usual = np.median(gaps[column][gaps[column] > 0])
            # Gaps that are mere rounding errors stay closed.
            if usual > 1e-12 * np.abs(values[column]).max():
                doublings[suspects[first + column]] = np.log2(100 * _GAP) - np.log2(usual)
    return doublings
