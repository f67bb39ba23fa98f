"""The plain linear models by which rows and features are judged."""

import numpy as np
from scipy import sparse

from mlreduce.classifiers.hinge import fit_weights
from mlreduce.classifiers.scaling import Scaling
from mlreduce.validation import Features, Matrix, canonical

_STRENGTH, _NEGLIGIBLE, _FOLDS = 0.6, 1e-3, 3
_LABELS_AT_ONCE = 64


def scaled(X: Features) -> tuple[Matrix, np.ndarray]:
    """The rows as `LinearClassifier` sees them, and the column of X behind each of theirs."""
    scaling = Scaling.fitted(X)
    return canonical(sparse.csr_array(scaling.points(X))), scaling.columns


def weights_of(points: Matrix, Y: np.ndarray, strength: float = _STRENGTH) -> Matrix:
    """Columns × labels, with the intercepts as a last row."""
    return fit_weights(points, Y, np.full(len(Y), strength), _NEGLIGIBLE)


def margins_of(points: Matrix, weights: Matrix) -> np.ndarray:
    margins = np.empty((points.shape[0], weights.shape[1]), dtype=np.float32)
    points, weights = points.astype(np.float32), weights.astype(np.float32)
    for start in range(0, weights.shape[1], _LABELS_AT_ONCE):
        some = weights[:, start : start + _LABELS_AT_ONCE].toarray()
        margins[:, start : start + _LABELS_AT_ONCE] = points @ some[:-1] + some[-1]
    return margins


def held_out_margins(points: Matrix, Y: np.ndarray, random: np.random.RandomState) -> np.ndarray:
    """Each row's margins under a model that has not seen it."""
    margins, folds = np.empty(Y.shape, dtype=np.float32), random.permutation(len(Y)) % _FOLDS
    for held in (folds == fold for fold in np.unique(folds)):
        margins[held] = margins_of(points[held], weights_of(points[~held], Y[~held]))
    return margins
