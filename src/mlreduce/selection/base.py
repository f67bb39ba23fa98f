"""What the selectors share: they choose training data, and then classify with what they kept."""

from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.utils import _safe_indexing
from sklearn.utils.validation import has_fit_parameter

from mlreduce.classifiers.base import MultiLabelClassifier
from mlreduce.classifiers.mlknn import MLkNN
from mlreduce.validation import Matrix


def take_rows(data: Any, rows: np.ndarray) -> Any:
    """These rows of an array, sparse matrix, frame or list, in the same kind of container."""
    if sparse.issparse(data):
        return data.tocsr()[rows].asformat(data.format)
    return _safe_indexing(data, rows)


class Selector(MultiLabelClassifier):
    """After `fit`: `selection_` (rows × labels), `reduction_`, `row_reduction_`, `estimator_`."""

    estimator: Any
    estimator_: Any

    def _keep(self, selection: np.ndarray) -> None:
        self.selection_ = selection
        self.reduction_ = 1 - np.count_nonzero(selection) / selection.size
        self.row_reduction_ = 1 - float(selection.any(axis=1).mean())

    def _confidence(self, X: Matrix) -> np.ndarray:
        return self.estimator_.predict_proba(X)

    def _decide(self, X: Matrix) -> np.ndarray:
        return self.estimator_.predict(X)


class RowSelector(Selector):
    """Keeps whole rows, `sample_indices_`. Subclasses define `_select`.

    The classifier is `estimator`, by default ML-kNN trained on the kept rows alone.
    """

    def _select(self, X: Matrix, Y: np.ndarray) -> np.ndarray:
        """A mask of the rows to keep."""
        raise NotImplementedError

    def _classifier(self) -> Any:
        return MLkNN(counts="selected") if self.estimator is None else clone(self.estimator)

    def fit(self, X: Any, Y: Any) -> Self:
        X, Y = self._training_data(X, Y)
        kept = self._select(X, Y)
        self.sample_indices_ = np.flatnonzero(kept)
        self._keep(np.repeat(kept[:, None], Y.shape[1], axis=1))
        classifier = self._classifier()
        if has_fit_parameter(classifier, "selection"):
            self.estimator_ = classifier.fit(X, Y, selection=self.selection_)
        else:
            rows = self.sample_indices_
            self.estimator_ = classifier.fit(X[rows], Y[rows].astype(np.int32))
        return self

    def fit_resample(self, X: Any, Y: Any) -> tuple[Any, Any]:
        """Fit, and return the kept rows of X and Y."""
        self.fit(X, Y)
        return take_rows(X, self.sample_indices_), take_rows(Y, self.sample_indices_)
