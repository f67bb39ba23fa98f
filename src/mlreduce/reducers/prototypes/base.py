"""What the prototype generators share: they group the rows, and merge each group."""

from typing import Any

import numpy as np
from scipy import sparse

from mlreduce.classifiers.br_knn import NearestRow
from mlreduce.estimator import takes_y
from mlreduce.reducers.classifying import ClassifyingReducer, can_wait
from mlreduce.reducers.prototypes.merging import CENTRES, centres, majority_labels, membership
from mlreduce.reducers.reduction import Reduction
from mlreduce.validation import Features, as_dense, check_option

# Squares of larger values, summed over many features, could overflow.
_LARGEST_VALUE = 1e140


def numbered(groups: list[np.ndarray]) -> np.ndarray:
    """Each row's place in a list of groups that holds every row once."""
    places = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
    return places[np.argsort(np.concatenate(groups))]


class CommonLabel:
    """The test of whether a group may be merged: it is one row, or a label is on all its rows."""

    def __init__(self, Y: np.ndarray) -> None:
        self.labelsets = [int.from_bytes(row.tobytes()) for row in np.packbits(Y, axis=1)]

    def __call__(self, group: np.ndarray) -> bool:
        common = -1
        for row in group if len(group) > 1 else ():
            if not (common := common & self.labelsets[row]):
                return False
        return True


class PrototypeGenerator(ClassifyingReducer):
    """Subclasses define `_group`. A prototype is a group's centre, with its majority labels.

    The classifier is `estimator`, by default the nearest prototype. It gets the features' scales
    of all training rows if its `fit` takes `scaled_like`.
    """

    centre: str

    def _group(self, X: Features, Y: np.ndarray) -> np.ndarray:
        """Each row's group, as numbers that rise in the order of the prototypes."""
        raise NotImplementedError

    def _default_classifier(self) -> NearestRow:
        return NearestRow()

    def check_settings(self) -> None:
        super().check_settings()
        check_option("centre", self.centre, CENTRES)

    def _reduce(self, X: Features, Y: np.ndarray) -> Reduction:
        if float(abs(X).max()) > _LARGEST_VALUE:
            raise ValueError(f"X has values beyond ±{_LARGEST_VALUE}. Scale the features first.")
        self.groups_ = np.unique(self._group(X, Y), return_inverse=True)[1]
        groups = membership(self.groups_)
        self.prototypes_ = centres(groups, X, self.centre)
        self.prototype_labels_ = majority_labels(groups, Y)
        labels = self.prototype_labels_.astype(np.int32)
        return self._adopt(Reduction(X=self.prototypes_, Y=labels), len(Y))

    @takes_y
    def fit_resample(self, X: Any, Y: Any) -> tuple[Any, Any]:
        """The prototypes and their labels, stored like X and Y. The rows of X are not held."""
        features, labels = self._training_data(X, Y)
        reduction = self._reduce(features, labels)
        if can_wait(classifier := self.own_classifier()):
            self._train_later(classifier, features, self.prototypes_, self.prototype_labels_)
        else:
            self._train(X, Y, reduction)
        labels = self.prototype_labels_.astype(np.intp)
        labels = self.classes_[labels[:, 0]] if self.classes_.ndim == 1 else labels
        dtype = Y.dtype if isinstance(Y, np.ndarray) or sparse.issparse(Y) else self.classes_.dtype
        return _stored_like(X, self.prototypes_.copy()), _stored_like(Y, labels.astype(dtype))


def _stored_like(given: Any, values: Features) -> Any:
    """New rows as the same kind of sparse matrix, as a pandas frame, or else as an array."""
    if sparse.issparse(given):
        return type(given)(values)
    if hasattr(given, "iloc") and given.ndim == 2:
        from pandas import DataFrame

        return DataFrame(as_dense(values), columns=given.columns)
    return values
