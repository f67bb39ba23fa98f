"""A reducer before a classifier."""

import copy
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import has_fit_parameter

from mlreduce.classifiers.base import MultiLabelClassifier
from mlreduce.classifiers.foreign import label_confidences, takes_sparse
from mlreduce.classifiers.mlknn import MLkNN
from mlreduce.estimator import takes_y
from mlreduce.reducers.reduction import Reduction, reduce, top_features
from mlreduce.sizes import training_bytes
from mlreduce.validation import (
    Features,
    as_dense,
    as_sparse,
    binary_matrix,
    check_number,
    query_features,
)


def _classifier_has(*methods: str) -> Any:
    def check(model: "ReducedClassifier") -> bool:
        classifier = vars(model).get("classifier_", model.classifier)
        if classifier is None:
            classifier = model._unfitted_classifier()
        return any(hasattr(classifier, method) for method in methods)

    return available_if(check)


class ReducedClassifier(MultiLabelClassifier):
    """Reduces the training set, and trains a classifier on what is left.

    Parameters
    ----------
    reducer : one of ours, or anything that `reduction.reduce` runs. `fit_reduced` needs none
    classifier : it sees the kept rows, prototypes or features alone, and gets the whole set as
        `scaled_like` if its `fit` takes that. A selection of cells goes to its `selection`.
        None is the reducer's own classifier, trained as by the reducer's `fit`; or else ML-kNN

    Attributes
    ----------
    classifier_ : the fitted classifier
    sample_indices_, feature_indices_ : the rows and columns that it was given; None for all of
        them, and for new ones
    reduction_, row_reduction_ : the shares of the cells and of the rows that the reducer removed
    kept_rows_, kept_bytes_ : the size of the training set that the classifier was given
    """

    sample_indices_: np.ndarray | None
    feature_indices_: np.ndarray | None
    _transformer: Any

    def __init__(self, reducer: Any = None, classifier: Any = None) -> None:
        self.reducer = reducer
        self.classifier = classifier

    def check_settings(self) -> None:
        for part in (self.reducer, self.classifier):
            if isinstance(part, type):
                raise ValueError(f"Pass an object, such as {part.__name__}(), and not its class.")
            if hasattr(part, "check_settings"):
                part.check_settings()

    @takes_y
    def fit(self, X: Any, Y: Any) -> Self:
        features, labels = self._training_data(X, Y)
        self._storage = self._storage_of(X, features)
        reduction = reduce(_copied(self.reducer), self._stored(features), labels.astype(np.int32))
        return self.fit_reduced(X, Y, reduction)

    def fit_reduced(self, X: Any, Y: Any, reduction: Reduction, keep: float | None = None) -> Self:
        """Train on a reduction of X and Y, without running the reducer.

        `keep` is the share of a ranking's features; by default the ranker's own. After transformed
        features without their transformer, new rows must come transformed, as `test_X` does.
        """
        if reduction.X is not None and reduction.Y is None and reduction.transformer is None:
            X = reduction.X
        features, labels = self._training_data(X, Y)
        own = self.classifier is None and hasattr(self.reducer, "own_classifier")
        classifier = self._unfitted_classifier()
        self._storage = self._storage_of(X, features)
        if own and sparse.issparse(features):
            self._storage = "sparse" if takes_sparse(classifier) else "dense"
        self._train(classifier, features, labels, reduction, own, keep)
        return self

    def _unfitted_classifier(self) -> Any:
        if self.classifier is not None:
            return _copied(self.classifier)
        return getattr(self.reducer, "own_classifier", MLkNN)()

    def _train(
        self,
        classifier: Any,
        X: Features,
        Y: np.ndarray,
        reduction: Reduction,
        own: bool,
        keep: float | None = None,
    ) -> None:
        _check_matches(reduction, X, Y, keep)
        self.reduction_, self.row_reduction_ = reduction.removed(len(Y))
        self.sample_indices_, self.feature_indices_ = None, reduction.features
        self._transformer = reduction.transformer
        whole, cells, options = X, reduction.selection, {}
        takes_selection = has_fit_parameter(classifier, "selection")
        if reduction.feature_scores is not None:
            percent = round(100 * (reduction.feature_share if keep is None else keep), 9)
            self.feature_indices_ = top_features(reduction.feature_scores, percent)
        elif cells is not None and (not reduction.whole_rows or (own and takes_selection)):
            if not takes_selection:
                raise ValueError(f"{type(classifier).__name__}.fit takes no selection.")
            options["selection"] = cells
        elif (rows := reduction.rows) is not None:
            X, Y, self.sample_indices_ = X[rows], Y[rows], rows
        elif reduction.Y is not None:
            X, Y = reduction.X.copy(), reduction.Y == 1
        fewer_rows = reduction.Y is not None or self.sample_indices_ is not None
        if fewer_rows and has_fit_parameter(classifier, "scaled_like"):
            options["scaled_like"] = self._passed_on(classifier, whole)
        X = self._passed_on(classifier, X) if self._transformer is None else reduction.X
        self.kept_rows_, self.kept_bytes_ = len(Y), training_bytes(X, Y)
        if not isinstance(classifier, MultiLabelClassifier):
            Y = (Y[:, 0] if self.classes_.ndim == 1 else Y).astype(np.int32)
        classifier.fit(X, Y, **options)
        self.classifier_ = classifier

    @classmethod
    def around(cls, classifier: Any, reducer: Any, rows: Any, storage: str = "sparse") -> Self:
        """For a classifier that is already fitted on what a fitted reducer kept."""
        model = cls()
        for name in ("n_features_in_", "feature_names_in_", "classes_", "n_labels_"):
            if hasattr(reducer, name):
                setattr(model, name, getattr(reducer, name))
        model.classifier_, model.sample_indices_, model._storage = classifier, rows, storage
        model.feature_indices_ = model._transformer = None
        return model

    def _storage_of(self, given: Any, X: Features) -> str:
        if sparse.issparse(X):
            return "matrix" if sparse.isspmatrix(given) else "sparse"
        return "frame" if hasattr(self, "feature_names_in_") else "dense"

    def _stored(self, X: Features, columns: Any = slice(None)) -> Any:
        """Rows in the container that a foreign estimator met in training."""
        if self._storage == "frame":
            from pandas import DataFrame

            return DataFrame(as_dense(X), columns=self.feature_names_in_[columns])
        if self._storage == "matrix":
            return sparse.csr_matrix(X)
        return as_dense(X) if self._storage == "dense" else as_sparse(X)

    def _passed_on(self, classifier: Any, X: Features) -> Any:
        """The classifier's features of these rows. Our own classifiers take any container."""
        if self._transformer is not None:
            return self._transformer.transform(self._stored(X.copy()))
        columns: Any = slice(None)
        if self.feature_indices_ is not None:
            X = X[:, (columns := self.feature_indices_)]
        return X if isinstance(classifier, MultiLabelClassifier) else self._stored(X, columns)

    def _queries(self, X: Features) -> Any:
        return self._passed_on(self.classifier_, X)

    def _decide(self, X: Features) -> np.ndarray:
        predicted = self.classifier_.predict(self._queries(X))
        predicted = binary_matrix(predicted, X.shape[0], "The prediction")
        if predicted.shape[1] != self.n_labels_:
            raise ValueError(
                f"The prediction has {predicted.shape[1]} labels, not {self.n_labels_}."
            )
        return predicted

    def _confidence(self, X: Features) -> np.ndarray:
        return label_confidences(self.classifier_, self._queries(X), self.n_labels_)

    @_classifier_has("predict_proba", "decision_function")
    def predict_proba(self, X: Any) -> np.ndarray:
        """The classifier's probabilities, or else its margins squashed between 0 and 1."""
        return super().predict_proba(X)

    @_classifier_has("decision_function")
    def decision_function(self, X: Any) -> Any:
        """The classifier's margins."""
        X = self._queries(query_features(self, X))
        return self.classifier_.decision_function(X)

    def _neighbours(self, X: Features, count: int | None) -> tuple[np.ndarray, np.ndarray]:
        distances, found = self.classifier_.kneighbors(self._queries(X), count)
        return distances, found if self.sample_indices_ is None else self.sample_indices_[found]


def _copied(estimator: Any) -> Any:
    """Not `clone`, which refuses classes that do not follow scikit-learn's rules."""
    try:
        return copy.deepcopy(estimator)
    except TypeError:  # It holds something like a lock or a module.
        return copy.copy(estimator)


def _check_matches(reduction: Reduction, X: Features, Y: np.ndarray, keep: float | None) -> None:
    if keep is not None:
        check_number("keep", keep, 0, 1, above=True)
        if reduction.feature_scores is None:
            raise ValueError("keep cuts a ranking of features, and this reduction has none.")
    expected = {"selection": Y.shape, "feature_scores": X.shape[1:]}
    if reduction.Y is not None:
        expected |= {"X": (len(reduction.Y), X.shape[1]), "Y": (len(reduction.Y), Y.shape[1])}
    for name, shape in expected.items():
        if (part := getattr(reduction, name)) is not None and part.shape != shape:
            raise ValueError(
                f"The reduction's {name} has shape {part.shape}, but this data needs {shape}."
            )
