"""What the selectors share: they choose training data, and then classify with what they kept."""

from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.utils import _safe_indexing
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import has_fit_parameter

from mlreduce.classifiers.base import MultiLabelClassifier
from mlreduce.classifiers.foreign import label_confidences, label_decisions, takes_sparse
from mlreduce.classifiers.mlknn import MLkNN
from mlreduce.estimator import takes_y
from mlreduce.validation import Features, as_dense, as_sparse, query_features, selection_matrix


def take_rows(data: Any, rows: np.ndarray) -> Any:
    """These rows of an array, sparse matrix, frame or list, in the same kind of container."""
    if sparse.issparse(data):
        return data.tocsr()[rows].asformat(data.format)
    return _safe_indexing(data, rows)


def _has_neighbours(selector: "Selector") -> bool:
    classifier = vars(selector).get("estimator_", selector.estimator)
    return classifier is None or hasattr(classifier, "kneighbors")


class Selector(MultiLabelClassifier):
    """`fit` is `select`, which chooses, and then `fit_selected`, which trains `estimator_`.

    Either sets `selection_` (rows × labels), `reduction_` and `row_reduction_`.
    """

    estimator: Any
    _untrained: tuple[Any, Features, np.ndarray]
    _storage = "sparse"

    def _select_cells(self, X: Features, Y: np.ndarray) -> np.ndarray:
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
            self.__dict__.pop(stale, None)
        self.selection_ = selection
        self.reduction_ = 1 - np.count_nonzero(selection) / selection.size
        self.row_reduction_ = 1 - float(selection.any(axis=1).mean())

    def _trained(self, classifier: Any, X: Features, Y: np.ndarray) -> Any:
        if hasattr(self, "feature_names_in_") and isinstance(X, np.ndarray):
            self._storage = "frame"
        else:
            dense = isinstance(X, np.ndarray) or not takes_sparse(classifier)
            self._storage = "dense" if dense else "sparse"
        return self._fitted(classifier, X, Y)

    def _fitted(self, classifier: Any, X: Features, Y: np.ndarray) -> Any:
        if not has_fit_parameter(classifier, "selection"):
            raise ValueError(f"{type(classifier).__name__}.fit takes no selection.")
        return classifier.fit(self._passed_on(classifier, X), Y, selection=self.selection_)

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
        classifier = self._trained(*self._untrained)
        del self._untrained
        return classifier

    def _passed_on(self, classifier: Any, X: Features) -> Any:
        """Rows as the classifier met them in training. Our own take any storage."""
        if isinstance(classifier, MultiLabelClassifier):
            return X
        if self._storage == "frame":
            from pandas import DataFrame

            return DataFrame(as_dense(X), columns=self.feature_names_in_)
        return as_dense(X) if self._storage == "dense" else as_sparse(X)

    def _confidence(self, X: Features) -> np.ndarray:
        X = self._passed_on(self.estimator_, X)
        return label_confidences(self.estimator_, X, self.n_labels_)

    def _decide(self, X: Features) -> np.ndarray:
        return label_decisions(self.estimator_, self._passed_on(self.estimator_, X))

    def _training_rows(self, found: np.ndarray) -> np.ndarray:
        """The numbers in the user's X of rows that `estimator_` was fitted on."""
        return found

    @available_if(_has_neighbours)
    def kneighbors(
        self, X: Any, n_neighbors: int | None = None, return_distance: bool = True
    ) -> Any:
        """The distances to each row's nearest kept rows, and their numbers in the X of `fit`."""
        X = query_features(self, X)
        X = self._passed_on(self.estimator_, X)
        distances, found = self.estimator_.kneighbors(X, n_neighbors)
        rows = self._training_rows(found)
        return (distances, rows) if return_distance else rows


class RowSelector(Selector):
    """Keeps whole rows, `sample_indices_`. Subclasses define `_select`.

    The classifier is `estimator`, by default ML-kNN trained on the kept rows alone.
    """

    def _select(self, X: Features, Y: np.ndarray) -> np.ndarray:
        """A mask of the rows to keep."""
        raise NotImplementedError

    def _select_cells(self, X: Features, Y: np.ndarray) -> np.ndarray:
        return np.repeat(self._select(X, Y)[:, None], Y.shape[1], axis=1)

    def _keep(self, selection: np.ndarray) -> None:
        if (selection != selection[:, :1]).any():
            raise ValueError(f"{type(self).__name__} keeps whole rows; this selection does not.")
        super()._keep(selection)
        self.sample_indices_ = np.flatnonzero(selection[:, 0])

    def _fitted(self, classifier: Any, X: Features, Y: np.ndarray) -> Any:
        if has_fit_parameter(classifier, "selection"):
            return super()._fitted(classifier, X, Y)
        rows = self.sample_indices_
        labels = Y[rows].astype(np.int32)
        if self.classes_.ndim == 1 and not isinstance(classifier, MultiLabelClassifier):
            labels = labels[:, 0]
        return classifier.fit(self._passed_on(classifier, X[rows]), labels)

    def _training_rows(self, found: np.ndarray) -> np.ndarray:
        saw_all = has_fit_parameter(self.estimator_, "selection")
        return found if saw_all else self.sample_indices_[found]

    @takes_y
    def fit_resample(self, X: Any, Y: Any) -> tuple[Any, Any]:
        """Choose, and return the kept rows of X and Y. The classifier waits until it is used."""
        features, labels = self._training_data(X, Y)
        self._keep(self._select_cells(features, labels))
        self._untrained = (self._classifier(), features.copy(), labels)
        return take_rows(X, self.sample_indices_), take_rows(Y, self.sample_indices_)
