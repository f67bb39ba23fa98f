"""Users' row and feature selectors as classifiers: each selects, and ML-kNN then predicts."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils import get_tags

from mlreduce.classifiers.mlknn import MLkNN
from mlreduce.errors import InputError
from mlreduce.methods.specs import Spec, build, spec


class _ThenMLkNN:
    def __init__(self, selector: Any) -> None:
        self.selector = selector


class OnSelectedRows(_ThenMLkNN):
    def fit(self, X: Any, Y: np.ndarray) -> Self:
        kept_X, kept_Y = self.selector.fit_resample(X, Y)
        rows = getattr(self.selector, "sample_indices_", None)
        self.classifier_ = MLkNN(counts="selected")
        self.reduction_ = self.row_reduction_ = 1 - kept_X.shape[0] / len(Y)
        kept = np.isin(np.arange(len(Y)), [] if rows is None else rows)
        if rows is not None and kept.sum() == kept_X.shape[0]:
            # As for the built-in selectors, the distance is then that of the whole training fold.
            self.selection_ = np.broadcast_to(kept[:, None], Y.shape)
            self.classifier_.fit(X, Y, selection=kept)
        else:
            self.classifier_.fit(kept_X, kept_Y)
        return self

    def predict(self, X: Any) -> np.ndarray:
        return self.classifier_.predict(X)


class OnSelectedFeatures(_ThenMLkNN):
    def fit(self, X: Any, Y: np.ndarray) -> Self:
        self.selector.fit(X, Y)
        self.classifier_ = MLkNN().fit(self.selector.transform(X), Y)
        return self

    def predict(self, X: Any) -> np.ndarray:
        return self.classifier_.predict(self.selector.transform(X))


def adapted(estimator: Spec, kind: str | None) -> Spec:
    """A multi-label classifier made of the user's estimator, whose methods tell its kind."""
    made = build(estimator)
    needs = {
        "classifier": "predict",
        "row-selector": "fit_resample",
        "feature-selector": "transform",
    }
    needs = {kind: needs[kind]} if kind else needs
    kind = next((name for name, method in needs.items() if hasattr(made, method)), None)
    if kind is None:
        raise InputError(f"{estimator['class']} has no method {' or '.join(needs.values())}.")
    if kind == "row-selector":
        return spec(f"{__name__}.OnSelectedRows", selector=estimator)
    if kind == "feature-selector":
        return spec(f"{__name__}.OnSelectedFeatures", selector=estimator)
    tags = get_tags(made) if isinstance(made, BaseEstimator) else None
    from_sklearn = type(made).__module__.startswith("sklearn.")
    if from_sklearn and tags and tags.classifier_tags and not _takes_many_labels(tags):
        return spec("BinaryRelevance", estimator=estimator)
    return estimator


def _takes_many_labels(tags: Any) -> bool:
    return tags.classifier_tags.multi_label or tags.target_tags.multi_output
