"""Choosing a distance on training data."""

from typing import Any

import numpy as np
from scipy import sparse

from mlreduce.classifiers.thresholds import best_quality
from mlreduce.neighbours.index import Index
from mlreduce.neighbours.space import CANDIDATES, DISTANCES, Space
from mlreduce.neighbours.votes import vote_shares
from mlreduce.validation import Features, check_option, scale_features

_SAMPLE = 2000
_NEIGHBOURS = 15


def best_distance(X: Features, Y: np.ndarray, scale: Features | None = None) -> str:
    """The distance under which evenly spaced rows best predict one another's labels."""
    rows = np.linspace(0, len(Y) - 1, min(len(Y), _SAMPLE)).astype(np.int64)
    sample, truth = X[rows], Y[rows]
    labels = sparse.csr_array(truth)

    def quality(distance: str) -> float:
        index = Index(Space(X if scale is None else scale, distance), sample)
        found, apart = index.nearest(sample, _NEIGHBOURS + 1, np.arange(len(rows)))
        return best_quality(vote_shares(found, apart, labels, _NEIGHBOURS), truth)

    return max(CANDIDATES, key=quality)


def fit_space(X: Features, Y: np.ndarray, distance: str, scale: Features | None = None) -> Space:
    """A distance's space on `scale`, or on X. "auto" takes the one that predicts Y best from X."""
    check_option("metric", distance, (*DISTANCES, "auto"))
    scale = X if scale is None else scale
    return Space(scale, best_distance(X, Y, scale) if distance == "auto" else distance)


def space_for(estimator: Any, X: Features, Y: np.ndarray, scaled_like: Any) -> Space:
    """The space of an estimator's `metric`. `scaled_like` is None, rows, or a Space of rows."""
    if isinstance(scaled_like, Space):
        return scaled_like
    return fit_space(X, Y, estimator.metric, scale_features(estimator, scaled_like, X))
