"""The strongest simple baseline: a tuned linear support vector machine for each label."""

import threading
import warnings
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.special import expit
from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC
from sklearn.utils import check_random_state

from mlreduce.classifiers.base import MultiLabelClassifier
from mlreduce.classifiers.scaling import Scaling
from mlreduce.classifiers.thresholds import (
    best_level,
    best_quality,
    capped,
    fit_thresholds,
    most_tags,
)
from mlreduce.estimator import takes_y
from mlreduce.kernels.blas import one_thread
from mlreduce.migrations.linear import converted
from mlreduce.validation import Features, Matrix, as_dense, canonical, check_number, scale_features

_FOLDS = 3
# Once the inner folds have held out so many rows, the others are not run.
_ENOUGH_HELD_OUT = 3000
# C is chosen on at most so many labels, spread from the commonest to the rarest.
_TUNING_LABELS = 16
# For rows of about length 1.
_STRENGTHS = (0.15, 0.6, 2.5)
# Margins from -1 to 1 become confidences from 0.02 to 0.98, the range of the thresholds.
_STEEPNESS = 4
# More would not fit the processor's cache.
_VALUES_A_CALL = 100_000
# Smaller weights are below the solver's precision. A rare label has few others.
_NEGLIGIBLE = 1e-3
_MOST_DENSE_WEIGHTS = 2**22
_PASSES, _NEWTON_STEPS = 100, 100_000
# LIBLINEAR has one random generator for all threads.
_ONE_AT_A_TIME = threading.Lock()


class LinearClassifier(MultiLabelClassifier):
    """One linear support vector machine a label, by LIBLINEAR, with fitted thresholds.

    Each column is scaled for what it is: words become tf-idf, measurements become standard scores
    that no outlier upsets, and categories stay as they are.
    C and the thresholds are chosen by three-fold cross-validation within the training rows, for
    the sum of the three F1s. `predict_proba` gives squashed margins, which are not calibrated.

    Parameters
    ----------
    C : "auto", or the inverse strength of the penalty, which all labels share
    random_state : the seed of the inner folds

    Attributes
    ----------
    coef_, intercept_ : the weights, features × labels, on the scaled features. Above four million
        of them, `coef_` is a sparse matrix
    C_, thresholds_ : what was chosen. A label is predicted when its confidence is above its entry.
        An empty text gets only the likeliest of those

    References
    ----------
    Fan, Chang, Hsieh, Wang and Lin, Journal of Machine Learning Research 9, 2008.

    Examples
    --------
    >>> X, Y = [[0], [1], [2], [7], [8], [9]], [[1, 0]] * 3 + [[0, 1]] * 3
    >>> LinearClassifier(random_state=0).fit(X, Y).predict([[0], [9]]).tolist()
    [[1, 0], [0, 1]]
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
        self.scaling_ = Scaling.fitted(scale_features(self, scaled_like, X))
        points = self._in_place(self.scaling_.points(X))
        used = np.unique(points.indices)
        design = canonical(sparse.hstack([points[:, used], np.ones((len(Y), 1))]))
        trust = self.scaling_.row_weights(X)
        folds = check_random_state(self.random_state).permutation(len(Y)) % _FOLDS
        strengths = _STRENGTHS if self.C == "auto" else [float(self.C)]
        with one_thread():
            self.C_, self.thresholds_ = _tuned(design, Y, trust, folds, strengths)
            weights = _weights(design, Y, trust, self.C_)
        self.intercept_ = weights[[-1]].toarray()[0]
        cells, shape = weights[:-1].tocoo(), (X.shape[1], Y.shape[1])
        coef = sparse.csr_array((cells.data, (used[cells.row], cells.col)), shape=shape)
        self.coef_ = coef if shape[0] * shape[1] > _MOST_DENSE_WEIGHTS else coef.toarray()
        self._most_if_empty = most_tags(X, Y) if self.scaling_.is_text else Y.shape[1]
        return self

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(converted(state))

    def _in_place(self, points: Features) -> Matrix:
        """The points, with each value in the column of X that it came from."""
        points = sparse.csr_array(points)
        parts = points.data, self.scaling_.columns[points.indices], points.indptr
        return sparse.csr_array(parts, shape=(points.shape[0], self.n_features_in_))

    def _confidence(self, X: Features) -> np.ndarray:
        points = self.scaling_.points(X)
        if isinstance(points, np.ndarray):
            margins = points @ self.coef_[self.scaling_.columns]
        else:
            margins = as_dense(self._in_place(points) @ self.coef_)
        return expit(_STEEPNESS * (margins + self.intercept_))

    def _decide(self, X: Features) -> np.ndarray:
        confidence = self._confidence(X)
        return capped(confidence > self.thresholds_, confidence, X, self._most_if_empty)


def _side_by_side(design: Matrix, copies: int) -> Matrix:
    """The block-diagonal matrix of so many copies."""
    (rows, width), shifts = design.shape, np.arange(copies, dtype=np.int32)[:, None]
    columns = design.indices + shifts * width
    starts = np.append(design.indptr[:-1] + shifts * design.nnz, copies * design.nnz)
    parts = np.tile(design.data, copies), columns.ravel(), starts.astype(np.int32)
    return sparse.csr_array(parts, shape=(copies * rows, copies * width))


def _solved(
    design: Matrix, joint: Matrix, Y: np.ndarray, trust: np.ndarray, C: float
) -> np.ndarray:
    """Labels × columns. `joint` has a copy of the design for each label."""
    # Coordinate descent is the quickest, where it converges. 0.1 is LIBLINEAR's own tolerance.
    model = LinearSVC(
        C=C, dual=True, tol=0.1, max_iter=_PASSES, fit_intercept=False, random_state=0
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        model.fit(joint, Y.T.ravel(), np.tile(trust, Y.shape[1]))
    if model.n_iter_ < _PASSES:
        return model.coef_.reshape(Y.shape[1], -1)
    # It stalls under a weak penalty, where Newton's method does not.
    model.set_params(dual=False, tol=1e-4 / max(1, C), max_iter=_NEWTON_STEPS)
    return np.vstack([model.fit(design, y, trust).coef_ for y in Y.T])


def _weights(design: Matrix, Y: np.ndarray, trust: np.ndarray, C: float) -> Matrix:
    """Columns × labels. A label with one class gets only an infinite intercept, the last row."""
    varies = Y.any(axis=0) & ~Y.all(axis=0)
    varying, constant = np.flatnonzero(varies), np.flatnonzero(~varies)
    last = np.full(len(constant), design.shape[1] - 1)
    cells = [(np.where(Y.any(axis=0), np.inf, -np.inf)[constant], last, constant)]
    # Problems that share no column have the same optima when they are solved as one. On small
    # data that saves most of the time, which goes into scikit-learn's checks of each call.
    at_once = max(1, _VALUES_A_CALL // max(design.nnz, design.shape[1]))
    with _ONE_AT_A_TIME, config_context(assume_finite=True, skip_parameter_validation=True):
        joint = design
        for start in range(0, len(varying), at_once):
            labels = varying[start : start + at_once]
            if joint.shape[0] != len(labels) * len(Y):
                joint = _side_by_side(design, len(labels))
            found = _solved(design, joint, Y[:, labels], trust, C)
            places, columns = np.nonzero(abs(found) > _NEGLIGIBLE * min(1, C / _STRENGTHS[0]))
            cells.append((found[places, columns], columns, labels[places]))
    values, *where = map(np.concatenate, zip(*cells, strict=True))
    return sparse.csr_array((values, tuple(where)), shape=(design.shape[1], Y.shape[1]))


def _held_out(
    design: Matrix, Y: np.ndarray, trust: np.ndarray, folds: np.ndarray, C: float
) -> tuple[np.ndarray, np.ndarray]:
    """Rows' confidences from the models that did not see them, and which rows have one."""
    margins, seen = np.zeros(Y.shape), np.zeros(len(Y), dtype=bool)
    for fold in np.unique(folds):
        if seen.sum() < _ENOUGH_HELD_OUT:
            held = folds == fold
            weights = _weights(design[~held], Y[~held], trust[~held], C)
            margins[held], seen[held] = (design[held] @ weights).toarray(), True
    return expit(_STEEPNESS * margins[seen]), seen


def _tuned(
    design: Matrix, Y: np.ndarray, trust: np.ndarray, folds: np.ndarray, strengths: Sequence[float]
) -> tuple[float, np.ndarray]:
    """The first of the rising strengths that the next does not beat, and its thresholds."""
    places = np.linspace(0, Y.shape[1] - 1, min(Y.shape[1], _TUNING_LABELS)).astype(int)
    some = np.isin(np.arange(Y.shape[1]), np.argsort(-Y.sum(axis=0), kind="stable")[places])
    best = -1.0
    for strength in strengths:
        tried, seen = _held_out(design, Y[:, some], trust, folds, strength)
        quality = best_quality(*map(np.ascontiguousarray, (tried, Y[seen][:, some])))
        if quality <= best:
            break
        best, C, chosen = quality, strength, tried
    truth = Y[seen]
    confidence = np.empty(truth.shape)
    confidence[:, some] = chosen
    confidence[:, ~some] = _held_out(design, Y[:, ~some], trust, folds, C)[0]
    return C, fit_thresholds(confidence, truth, best_level)
