"""The strongest simple baseline: a tuned logistic regression for each label."""

from typing import Any, Self

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler
from sklearn.utils import check_random_state

from mlreduce.classifiers.base import MultiLabelClassifier
from mlreduce.classifiers.thresholds import best_quality, fit_thresholds
from mlreduce.estimator import takes_y
from mlreduce.neighbours.space import Space
from mlreduce.validation import Features, as_dense, as_sparse, check_number, scale_features

_MOSTLY_EMPTY = 0.25
_FOLDS = 3
# C is chosen on at most so many labels, spread from the commonest to the rarest.
_TUNING_LABELS = 24
# For rows of length 1. Standardised rows are longer, so these are divided by their width.
_STRENGTHS = (0.3, 3.0, 30.0, 300.0)
# LIBLINEAR penalises the intercept too, and less so when its constant feature is large.
_INTERCEPT = 3.0


class LinearClassifier(MultiLabelClassifier):
    """One L2-regularised logistic regression a label, by LIBLINEAR, with fitted thresholds.

    Mostly empty, non-negative data counts as text and becomes tf-idf. Other data is standardised.
    C and the thresholds are chosen by three-fold cross-validation within the training rows, for
    the sum of the three F1s.

    Parameters
    ----------
    C : "auto", or the inverse strength of the penalty, which all labels share
    random_state : the seed of the inner folds

    Attributes
    ----------
    coef_, intercept_ : the weights, features × labels, on the scaled features
    C_, thresholds_ : what was chosen. A label is predicted when its probability is above its entry
    """

    def __init__(self, C: float | str = "auto", random_state: Any = None) -> None:
        self.C = C
        self.random_state = random_state

    def check_settings(self) -> None:
        super().check_settings()
        if self.C != "auto":
            check_number("C", self.C, 0, above=True)

    @takes_y
    def fit(self, X: Any, Y: Any, *, scaled_like: Any = None) -> Self:
        X, Y = self._training_data(X, Y)
        self._fit_scaling(scale_features(self, scaled_like, X))
        points = self._scaled(X)
        folds = check_random_state(self.random_state).permutation(len(Y)) % _FOLDS
        self.C_ = self._best_strength(points, Y, folds) if self.C == "auto" else float(self.C)
        self.thresholds_ = fit_thresholds(_held_out(points, Y, folds, self.C_), Y)
        self.coef_, self.intercept_ = _weights(points, Y, self.C_)
        return self

    def _fit_scaling(self, X: Features) -> None:
        is_empty = (X != 0).sum() <= _MOSTLY_EMPTY * X.shape[0] * X.shape[1]
        if is_empty and X.min() >= 0:
            self.scaling_: Any = Space(X, "tfidf")
        else:
            self.scaling_ = StandardScaler(with_mean=not is_empty)
            self.scaling_.fit(self._stored(X))

    def _stored(self, X: Features) -> Features:
        """X in the storage that its values call for, so that the user's changes no answer."""
        is_centred = getattr(self.scaling_, "with_mean", False)
        return np.ascontiguousarray(as_dense(X), dtype=np.float64) if is_centred else as_sparse(X)

    def _scaled(self, X: Features) -> Features:
        if isinstance(self.scaling_, Space):
            return self.scaling_.embed(as_sparse(X))[0]
        return self.scaling_.transform(self._stored(X))

    def _best_strength(self, points: Features, Y: np.ndarray, folds: np.ndarray) -> float:
        places = np.linspace(0, Y.shape[1] - 1, min(Y.shape[1], _TUNING_LABELS)).astype(int)
        some = np.ascontiguousarray(Y[:, np.argsort(-Y.sum(axis=0), kind="stable")[places]])
        width = 1 if isinstance(self.scaling_, Space) else points.shape[1]
        strengths = [strength / width for strength in _STRENGTHS]
        return max(strengths, key=lambda C: best_quality(_held_out(points, some, folds, C), some))

    def _confidence(self, X: Features) -> np.ndarray:
        return expit(self._scaled(X) @ self.coef_ + self.intercept_)

    def _decide(self, X: Features) -> np.ndarray:
        return self._confidence(X) > self.thresholds_


def _weights(points: Features, Y: np.ndarray, C: float) -> tuple[np.ndarray, np.ndarray]:
    """A label with one class gets no weights, and an infinite intercept."""
    coef, intercept = np.zeros((points.shape[1], Y.shape[1])), np.where(Y.any(0), np.inf, -np.inf)
    # The primal solver draws no random numbers, which LIBLINEAR's threads would share.
    model = LogisticRegression(
        C=C, solver="liblinear", tol=1e-3, intercept_scaling=_INTERCEPT, random_state=0
    )
    for label in np.flatnonzero(Y.any(axis=0) & ~Y.all(axis=0)):
        model.fit(points, Y[:, label])
        coef[:, label], intercept[label] = model.coef_[0], model.intercept_[0]
    return coef, intercept


def _held_out(points: Features, Y: np.ndarray, folds: np.ndarray, C: float) -> np.ndarray:
    """Each row's probabilities from the models that did not see it."""
    chances = np.zeros(Y.shape)
    for fold in np.unique(folds):
        coef, intercept = _weights(points[folds != fold], Y[folds != fold], C)
        chances[folds == fold] = expit(points[folds == fold] @ coef + intercept)
    return chances
