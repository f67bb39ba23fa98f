"""What the methods that keep whole rows share."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils import _safe_indexing

from mlreduce.classifiers.mlknn import MLkNN
from mlreduce.estimator import takes_y
from mlreduce.reducers.classifying import Selector, can_wait
from mlreduce.reducers.reduction import Reduction, has_whole_rows
from mlreduce.validation import Features


def take_rows(data: Any, rows: Any) -> Any:
    """These rows of an array, sparse matrix, frame or list, in the same kind of container."""
    if sparse.issparse(data):
        return data.tocsr()[rows].asformat(data.format)
    return _safe_indexing(data, rows)


class RowSelector(Selector):
    """Keeps whole rows, `sample_indices_`. Subclasses define `_select`.

    The classifier is `estimator`, by default ML-kNN trained on the kept rows alone.
    """

    _reads_features = True

    def _select(self, X: Features, Y: np.ndarray) -> np.ndarray:
        """A mask of the rows to keep."""
        raise NotImplementedError

    def _default_classifier(self) -> Any:
        return MLkNN(counts="selected")

    def _reduce(self, X: Features, Y: np.ndarray) -> Reduction:
        return self._adopt_rows(self._select(X, Y))

    def _adopt_rows(self, kept: np.ndarray) -> Reduction:
        self.sample_indices_, self._n_rows = np.flatnonzero(kept), len(kept)
        return self._adopt(Reduction.of_rows(kept, self.n_labels_), len(kept))

    def _adopt_cells(self, selection: np.ndarray) -> Reduction:
        if not has_whole_rows(selection):
            raise ValueError(f"{type(self).__name__} keeps whole rows; this selection does not.")
        return self._adopt_rows(selection[:, 0])

    @property
    def selection_(self) -> np.ndarray:
        """Rows × labels, true throughout the kept rows."""
        cells = np.zeros((self._n_rows, self.n_labels_), dtype=bool)
        cells[self.sample_indices_] = True
        return cells

    @takes_y
    def fit_resample(self, X: Any, Y: Any) -> tuple[Any, Any]:
        """Choose, and return the kept rows of X and Y. The others are not held."""
        try:
            features, labels = self._training_data(X, Y)
        except (TypeError, ValueError):
            if self._reads_features:
                raise
            # Texts or gaps are no obstacle to choosing, but no classifier can follow.
            self.check_settings()
            labels = self._training_labels(Y, X.shape[0] if hasattr(X, "shape") else len(X))
            rows = self._reduce(X, labels).rows
            return take_rows(X, rows), take_rows(Y, rows)
        reduction = self._reduce(features, labels)
        classifier, rows = self.own_classifier(), self.sample_indices_
        if len(rows) and can_wait(classifier) and getattr(classifier, "counts", None) != "all":
            self._train_later(classifier, features, features[rows], labels[rows], rows)
        else:
            self._train(X, Y, reduction)
        return take_rows(X, rows), take_rows(Y, rows)
