"""`fit` and `predict` for reducers that take an `estimator`, by way of ReducedClassifier."""

from functools import cached_property
from typing import Any, Self

import numpy as np
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.utils.metaestimators import available_if

from mlreduce.classifiers.base import MultiLabelClassifier
from mlreduce.classifiers.br_knn import NearestRow
from mlreduce.classifiers.mlknn import MLkNN
from mlreduce.estimator import takes_y
from mlreduce.neighbours.space import Space
from mlreduce.reducers.base import Reducer
from mlreduce.reducers.composition import ReducedClassifier
from mlreduce.reducers.reduction import Reduction
from mlreduce.validation import Features, query_features, selection_matrix


class ClassifyingReducer(Reducer, MultiLabelClassifier):
    """Subclasses pass each reduction that they make to `_adopt`."""

    estimator: Any

    def _default_classifier(self) -> Any:
        return MLkNN()

    def own_classifier(self) -> Any:
        """The classifier that `fit` trains, unfitted."""
        classifier = self._default_classifier() if self.estimator is None else clone(self.estimator)
        if isinstance(classifier, MLkNN) and classifier.n_jobs is None:
            classifier.set_params(n_jobs=getattr(self, "n_jobs", None))
        return classifier

    def _adopt(self, reduction: Reduction, rows: int) -> Reduction:
        for stale in ("_model", "_waiting"):
            self.__dict__.pop(stale, None)
        self.reduction_, self.row_reduction_ = reduction.removed(rows)
        return reduction

    def _train(self, X: Any, Y: Any, reduction: Reduction) -> Self:
        self._model = ReducedClassifier(self).fit_reduced(X, Y, reduction)
        self._model.reducer = None  # A cycle would keep both alive until the collector runs.
        return self

    @takes_y
    def fit(self, X: Any, Y: Any) -> Self:
        return self._train(X, Y, self.reduce(X, Y))

    def _train_later(
        self, classifier: Any, whole: Features, X: Features, Y: np.ndarray, rows: Any = None
    ) -> None:
        """Few who resample also predict. Until then, hold the reduced set and the scales."""
        self._waiting = classifier, X, Y, Space(whole, classifier.metric), rows

    @cached_property
    def _model(self) -> ReducedClassifier:
        if "_waiting" not in vars(self):
            raise NotFittedError(f"This {type(self).__name__} has no classifier yet: call fit.")
        classifier, X, Y, space, rows = self._waiting
        model = ReducedClassifier.around(classifier.fit(X, Y, scaled_like=space), self, rows)
        del self._waiting
        return model

    @property
    def estimator_(self) -> Any:
        """The fitted classifier."""
        return self._model.classifier_

    def _confidence(self, X: Features) -> np.ndarray:
        return self._model._confidence(X)

    def _decide(self, X: Features) -> np.ndarray:
        return self._model._decide(X)


def can_wait(classifier: Any) -> bool:
    """Whether all that it needs of the dropped rows is a Space."""
    return type(classifier) in (MLkNN, NearestRow) and classifier.metric != "auto"


def _has_neighbours(selector: "Selector") -> bool:
    classifier = selector.estimator_ if "_model" in vars(selector) else selector.estimator
    return classifier is None or hasattr(classifier, "kneighbors")


class Selector(ClassifyingReducer):
    """Chooses cells of rows × labels. `fit` is `select` and then `fit_selected`."""

    def _adopt_cells(self, selection: np.ndarray) -> Reduction:
        """Set `selection_`, and return it as a reduction."""
        raise NotImplementedError

    @takes_y
    def select(self, X: Any, Y: Any) -> Self:
        """Choose, and fit no classifier."""
        self.reduce(X, Y)
        return self

    @takes_y
    def fit_selected(self, X: Any, Y: Any, selection: Any) -> Self:
        """Train as `fit` would after choosing `selection`, a mask of rows × labels or of rows."""
        _, labels = self._training_data(X, Y)
        return self._train(X, Y, self._adopt_cells(selection_matrix(selection, labels)))

    @available_if(_has_neighbours)
    def kneighbors(
        self, X: Any, n_neighbors: int | None = None, return_distance: bool = True
    ) -> Any:
        """The distances to each row's nearest kept rows, and their numbers in the X of `fit`."""
        X = query_features(self, X)
        distances, rows = self._model._neighbours(X, n_neighbors)
        return (distances, rows) if return_distance else rows
