"""The base learner of the label transformations: our trees, or any scikit-learn classifier."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import clone

from mlreduce.classifiers.c45 import C45
from mlreduce.classifiers.foreign import class_chances, has_class_margins, takes_sparse
from mlreduce.classifiers.trees.tree import TreeTrainer
from mlreduce.validation import Features, as_dense, as_sparse


class Model:
    """A fitted scikit-learn classifier, with the methods of our `Tree`."""

    # Models saved by version 0.1 keep their confidences of 0 and 1.
    reads_margins = False

    def __init__(self, estimator: Any, dense: bool, n_appended: int) -> None:
        self.estimator, self.dense, self.n_appended = clone(estimator), dense, n_appended
        self.constant: int | None = None
        self.reads_margins = True

    def _input(self, X: Features, appended: Any) -> Any:
        X = as_dense(X).astype(np.float64, order="C") if self.dense else as_sparse(X)
        if not self.n_appended:
            return X
        labels = appended[:, : self.n_appended]
        if self.dense:
            return np.hstack([X, labels])
        return sparse.hstack([X, sparse.csr_array(labels)], format="csr")

    def fit(self, X: Features, appended: Any, y: np.ndarray) -> None:
        if len(np.unique(y)) < 2:
            self.constant = int(y[0]) if len(y) else 0
        else:
            self.estimator.fit(self._input(X, appended), y)

    def predict(self, X: Features, appended: Any = None) -> np.ndarray:
        if self.constant is not None:
            return np.full(X.shape[0], self.constant)
        return self.estimator.predict(self._input(X, appended))

    def expect(self, X: Features, by_class: Any, appended: Any = None) -> Any:
        graded = self.constant is None and (
            hasattr(self.estimator, "predict_proba")
            or (self.reads_margins and has_class_margins(self.estimator))
        )
        if not graded:
            return by_class[self.predict(X, appended)]
        chances = class_chances(self.estimator, self._input(X, appended))
        return sparse.csr_array(chances) @ by_class[self.estimator.classes_]

    def margins(self, X: Features, appended: Any = None) -> np.ndarray:
        if self.constant is not None:
            return np.full(X.shape[0], 2.0 * self.constant - 1)
        return self.estimator.decision_function(self._input(X, appended))


class _GeneralTrainer:
    def __init__(self, estimator: Any, X: Features, labels: np.ndarray | None) -> None:
        self.estimator, self.X, self.labels = estimator, X, labels
        filled = isinstance(X, np.ndarray) or 2 * X.nnz > X.shape[0] * X.shape[1]
        self.dense = filled or not takes_sparse(estimator)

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
    estimator: Any, X: Features, labels: np.ndarray | None = None
) -> TreeTrainer | _GeneralTrainer:
    """Fits models with `fit(y, n_classes, rows, width)` on X and any appended labels."""
    tree = plain_tree(estimator)
    if tree is None:
        return _GeneralTrainer(estimator, X, labels)
    return tree.trainer(as_sparse(X), labels)


def queries_for(models: list[Any], X: Features) -> Any:
    """X in the storage that one trainer's models read, so that it is converted only once."""
    return as_dense(X) if isinstance(models[0], Model) and models[0].dense else as_sparse(X)
