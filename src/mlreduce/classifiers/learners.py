"""The base learner of the label transformations: our trees, or any scikit-learn classifier."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.utils import get_tags

from mlreduce.classifiers.c45 import C45
from mlreduce.classifiers.trees.tree import TreeTrainer
from mlreduce.validation import Matrix


class Model:
    """A fitted scikit-learn classifier, with the methods of our `Tree`."""

    def __init__(self, estimator: Any, dense: bool, n_appended: int) -> None:
        self.estimator, self.dense, self.n_appended = clone(estimator), dense, n_appended
        self.constant: int | None = None

    def _input(self, X: Matrix, appended: Any) -> Any:
        if self.n_appended:
            X = sparse.hstack([X, sparse.csr_array(appended[:, : self.n_appended])], format="csr")
        return X.toarray() if self.dense else X

    def fit(self, X: Matrix, appended: Any, y: np.ndarray) -> None:
        if len(np.unique(y)) < 2:
            self.constant = int(y[0]) if len(y) else 0
        else:
            self.estimator.fit(self._input(X, appended), y)

    def predict(self, X: Matrix, appended: Any = None) -> np.ndarray:
        if self.constant is not None:
            return np.full(X.shape[0], self.constant)
        return self.estimator.predict(self._input(X, appended))

    def expect(self, X: Matrix, by_class: Any, appended: Any = None) -> Any:
        if self.constant is not None or not hasattr(self.estimator, "predict_proba"):
            return by_class[self.predict(X, appended)]
        chances = self.estimator.predict_proba(self._input(X, appended))
        return sparse.csr_array(chances) @ by_class[self.estimator.classes_]


class _GeneralTrainer:
    def __init__(self, estimator: Any, X: Matrix, labels: np.ndarray | None) -> None:
        self.estimator, self.X, self.labels = estimator, X, labels
        mostly_filled = 2 * X.nnz > X.shape[0] * X.shape[1]
        self.dense = mostly_filled or not get_tags(estimator).input_tags.sparse

    def _model(self, y: np.ndarray, rows: np.ndarray, width: int) -> Model:
        model = Model(self.estimator, self.dense, width - self.X.shape[1])
        appended = None if self.labels is None else self.labels[rows]
        model.fit(self.X[rows], appended, y[rows].astype(np.int64))
        return model

    def _tried(self, y: np.ndarray, rows: np.ndarray, width: int) -> Model:
        model = self._model(y, rows, width)
        model.predict(self.X[:1], None if self.labels is None else self.labels[:1])
        return model

    def fit(self, y: np.ndarray, n_classes: int, rows: np.ndarray, width: int) -> Model:
        if rows.all():
            return self._model(y, rows, width)
        try:
            return self._tried(y, rows, width)
        except ValueError:
            # A learner that takes all rows, but not a rare label's few, predicts their majority.
            model = self._tried(y, np.ones_like(rows), width)
            model.constant = int(np.bincount(y[rows]).argmax())
            return model


def plain_tree(estimator: Any) -> C45 | None:
    """The base learner if it is our C4.5, whose trees can share their work."""
    if estimator is None:
        return C45()
    return estimator if type(estimator) is C45 else None


def trainer_for(
    estimator: Any, X: Matrix, labels: np.ndarray | None = None
) -> TreeTrainer | _GeneralTrainer:
    """Fits models with `fit(y, n_classes, rows, width)` on X and any appended labels."""
    tree = plain_tree(estimator)
    return _GeneralTrainer(estimator, X, labels) if tree is None else tree.trainer(X, labels)
