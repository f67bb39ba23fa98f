"""Choosing a distance on training data."""

import numpy as np
from scipy import sparse

from mlreduce.classifiers.thresholds import best_quality
from mlreduce.neighbours.index import Index
from mlreduce.neighbours.space import METRICS, Space
from mlreduce.neighbours.votes import vote_shares
from mlreduce.validation import Features, check_option

_SAMPLE = 2000
_NEIGHBOURS = 15


def best_metric(X: Features, Y: np.ndarray, scale: Features | None = None) -> str:
    """The metric under which evenly spaced rows best predict one another's labels."""
    rows = np.linspace(0, len(Y) - 1, min(len(Y), _SAMPLE)).astype(np.int64)
    sample, truth = X[rows], Y[rows]
    labels = sparse.csr_array(truth)

    def quality(metric: str) -> float:
        index = Index(Space(X if scale is None else scale, metric), sample)
        found, apart = index.nearest(sample, _NEIGHBOURS + 1, np.arange(len(rows)))
        return best_quality(vote_shares(found, apart, labels, _NEIGHBOURS), truth)

    return max(METRICS, key=quality)


def fit_space(X: Features, Y: np.ndarray, metric: str, scale: Features | None = None) -> Space:
    """A metric's space on `scale`, or on X. "auto" takes the one that predicts Y best from X."""
    check_option("metric", metric, (*METRICS, "auto"))
    scale = X if scale is None else scale
    return Space(scale, best_metric(X, Y, scale) if metric == "auto" else metric)
