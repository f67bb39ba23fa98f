"""The strongest simple baseline: a tuned linear support vector machine for each label."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.special import expit
from sklearn.utils import check_random_state

from mlreduce.classifiers.base import MultiLabelClassifier
from mlreduce.classifiers.calibration import Calibration
from mlreduce.classifiers.hinge import fit_weights
from mlreduce.classifiers.scaling import Scaling, filled
from mlreduce.classifiers.thresholds import best_quality, capped, most_tags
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
_STRENGTHS = (0.15, 0.6, 2.5, 10.0)
# What a weaker penalty must add to the sum of the three F1s. Less is noise.
_LEAST_GAIN = 0.005
# While C is chosen, margins from -1 to 1 become confidences from 0.02 to 0.98.
_STEEPNESS = 4
# Smaller weights are below the solver's precision. A rare label has few others.
_NEGLIGIBLE = 1e-3
_MOST_DENSE_WEIGHTS = 2**22


class LinearClassifier(MultiLabelClassifier):
    """One linear support vector machine a label, with calibrated confidences and thresholds.

    Each column is scaled for what it is: words become tf-idf, measurements become standard scores
    that no outlier upsets, and categories stay as they are.
    C is chosen by three-fold cross-validation within the training rows, for the sum of the three
    F1s. The same folds set the confidences and thresholds, as in `DistilledClassifier`.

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
    The model and the method of LIBLINEAR: Fan, Chang, Hsieh, Wang and Lin, Journal of Machine
    Learning Research 9, 2008.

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
        used = np.flatnonzero(filled(points, axis=0))
        design = canonical(points[:, used])
        trust = self.scaling_.row_weights(X)
        folds = check_random_state(self.random_state).permutation(len(Y)) % _FOLDS
        strengths = _STRENGTHS if self.C == "auto" else [float(self.C)]
        # A label with one class gets only an infinite intercept.
        self.intercept_ = np.where(Y.any(axis=0), np.inf, -np.inf)
        varying = np.flatnonzero(Y.any(axis=0) & ~Y.all(axis=0))
        self.C_, self.thresholds_, labels = strengths[0], np.full(Y.shape[1], 0.5), Y[:, varying]
        with one_thread():
            if len(varying):
                self.C_, margins, truth = _tuned(design, labels, trust, folds, strengths)
                self._calibration = Calibration.fitted(margins, truth, labels.sum(axis=0), len(Y))
                self.thresholds_[varying] = expit(self._calibration.cut_odds)
            weights = _weights(design, labels, trust, self.C_)
        self.intercept_[varying] = weights[[-1]].toarray()[0]
        cells, shape = weights[:-1].tocoo(), (X.shape[1], Y.shape[1])
        coef = sparse.csr_array((cells.data, (used[cells.row], varying[cells.col])), shape=shape)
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
        odds, varies = margins + self.intercept_, np.isfinite(self.intercept_)
        if varies.any():
            odds[:, varies] = self._calibration.log_odds(odds[:, varies])
        return expit(odds)

    def _decide(self, X: Features) -> np.ndarray:
        confidence = self._confidence(X)
        return capped(confidence > self.thresholds_, confidence, X, self._most_if_empty)


def _weights(design: Matrix, Y: np.ndarray, trust: np.ndarray, C: float) -> Matrix:
    return fit_weights(design, Y, C * trust, _NEGLIGIBLE * min(1, C / _STRENGTHS[0]))


def _held_out(
    design: Matrix, Y: np.ndarray, trust: np.ndarray, folds: np.ndarray, C: float
) -> tuple[np.ndarray, np.ndarray]:
    """Rows' margins from the models that did not see them, and which rows have one."""
    margins, seen = np.zeros(Y.shape), np.zeros(len(Y), dtype=bool)
    for fold in np.unique(folds):
        if seen.sum() < _ENOUGH_HELD_OUT:
            held = folds == fold
            weights = _weights(design[~held], Y[~held], trust[~held], C)
            is_small = weights.shape[0] * weights.shape[1] <= _MOST_DENSE_WEIGHTS
            products = design[held] @ (weights[:-1].toarray() if is_small else weights[:-1])
            margins[held] = as_dense(products) + weights[[-1]].toarray()
            seen[held] = True
    return margins[seen], seen


def _tuned(
    design: Matrix, Y: np.ndarray, trust: np.ndarray, folds: np.ndarray, strengths: Sequence[float]
) -> tuple[float, np.ndarray, np.ndarray]:
    """The first of the rising strengths that the next does not beat; held-out margins and truth."""
    places = np.linspace(0, Y.shape[1] - 1, min(Y.shape[1], _TUNING_LABELS)).astype(int)
    some = np.isin(np.arange(Y.shape[1]), np.argsort(-Y.sum(axis=0), kind="stable")[places])
    best = -1.0
    for strength in strengths:
        tried, seen = _held_out(design, Y[:, some], trust, folds, strength)
        quality = best_quality(expit(_STEEPNESS * tried), np.ascontiguousarray(Y[seen][:, some]))
        # Where nothing is wrong, the widest margin is the safest.
        if quality < min(best + _LEAST_GAIN, 3 - 1e-9):
            break
        best, C, chosen = quality, strength, tried
    margins = np.empty((seen.sum(), Y.shape[1]))
    margins[:, some] = chosen
    if not some.all():
        margins[:, ~some] = _held_out(design, Y[:, ~some], trust, folds, C)[0]
    return C, margins, np.ascontiguousarray(Y[seen])
