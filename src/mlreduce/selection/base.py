"""What the selectors share: they choose training data, and then classify with what they kept."""

from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.utils import _safe_indexing
from sklearn.utils.validation import has_fit_parameter

from mlreduce.classifiers.base import MultiLabelClassifier
from mlreduce.classifiers.mlknn import MLkNN
from mlreduce.estimator import takes_y
from mlreduce.validation import Matrix, selection_matrix


def take_rows(data: Any, rows: np.ndarray) -> Any:
    """These rows of an array, sparse matrix, frame or list, in the same kind of container."""
    if sparse.issparse(data):
        return data.tocsr()[rows].asformat(data.format)
    return _safe_indexing(data, rows)


class Selector(MultiLabelClassifier):
    """`fit` is `select`, which chooses, and then `fit_selected`, which trains `estimator_`.

    Either sets `selection_` (rows × labels), `reduction_` and `row_reduction_`.
    """

    estimator: Any

    def _select_cells(self, X: Matrix, Y: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def _default_classifier(self) -> MLkNN:
        return MLkNN(counts="selected")

    def _classifier(self) -> Any:
        classifier = self._default_classifier() if self.estimator is None else clone(self.estimator)
        if isinstance(classifier, MLkNN) and classifier.n_jobs is None:
            classifier.set_params(n_jobs=getattr(self, "n_jobs", None))
        return classifier

    def _keep(self, selection: np.ndarray) -> None:
        for stale in ("estimator_", "_untrained"):
            vars(self).pop(stale, None)
        self.selection_ = selection
        self.reduction_ = 1 - np.count_nonzero(selection) / selection.size
        self.row_reduction_ = 1 - float(selection.any(axis=1).mean())

    def _trained(self, classifier: Any, X: Matrix, Y: np.ndarray) -> Any:
        return classifier.fit(X, Y, selection=self.selection_)

    @takes_y
    def select(self, X: Any, Y: Any) -> Self:
        """Choose, and fit no classifier."""
        self._keep(self._select_cells(*self._training_data(X, Y)))
        return self

    @takes_y
    def fit_selected(self, X: Any, Y: Any, selection: Any) -> Self:
        """Train as `fit` would after choosing `selection`, a mask of rows × labels or of rows."""
        X, Y = self._training_data(X, Y)
        self._keep(selection_matrix(selection, Y))
        self.estimator_ = self._trained(self._classifier(), X, Y)
        return self

    @takes_y
    def fit(self, X: Any, Y: Any) -> Self:
        X, Y = self._training_data(X, Y)
        self._keep(self._select_cells(X, Y))
        self.estimator_ = self._trained(self._classifier(), X, Y)
        return self

    @cached_property
    def estimator_(self) -> Any:
        """The fitted classifier. After `fit_resample` it is trained on first use."""
        if "_untrained" not in vars(self):
            raise NotFittedError(
                f"This {type(self).__name__} has no classifier yet: call fit or fit_selected."
            )
        classifier = self._trained(*vars(self)["_untrained"])
        del vars(self)["_untrained"]
        return classifier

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

    def _select_cells(self, X: Matrix, Y: np.ndarray) -> np.ndarray:
        return np.repeat(self._select(X, Y)[:, None], Y.shape[1], axis=1)

    def _keep(self, selection: np.ndarray) -> None:
        if (selection != selection[:, :1]).any():
            raise ValueError(f"{type(self).__name__} keeps whole rows; this selection does not.")
        super()._keep(selection)
        self.sample_indices_ = np.flatnonzero(selection[:, 0])

    def _trained(self, classifier: Any, X: Matrix, Y: np.ndarray) -> Any:
        if has_fit_parameter(classifier, "selection"):
            return super()._trained(classifier, X, Y)
        rows = self.sample_indices_
        return classifier.fit(X[rows], Y[rows].astype(np.int32))

    @takes_y
    def fit_resample(self, X: Any, Y: Any) -> tuple[Any, Any]:
        """Choose, and return the kept rows of X and Y. The classifier waits until it is used."""
        data = self._training_data(X, Y)
        self._keep(self._select_cells(*data))
        self._untrained = (self._classifier(), *data)
        return take_rows(X, self.sample_indices_), take_rows(Y, self.sample_indices_)
