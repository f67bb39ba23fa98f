"""Choosing a distance on training data."""

import numpy as np
from scipy import sparse

from mlreduce.classifiers.neighbours import Index
from mlreduce.classifiers.space import METRICS, Space
from mlreduce.classifiers.thresholds import best_quality
from mlreduce.classifiers.votes import vote_shares
from mlreduce.validation import Matrix

_SAMPLE = 2000
_NEIGHBOURS = 15


def best_metric(X: Matrix, Y: np.ndarray) -> str:
    """The metric under which evenly spaced rows best predict one another's labels."""
    rows = np.linspace(0, len(Y) - 1, min(len(Y), _SAMPLE)).astype(np.int64)
    sample, truth = X[rows], Y[rows]
    labels = sparse.csr_array(truth)

    def quality(metric: str) -> float:
        index = Index(Space(X, metric), sample)
        found, apart = index.nearest(sample, _NEIGHBOURS + 1, np.arange(len(rows)))
        return best_quality(vote_shares(found, apart, labels, _NEIGHBOURS), truth)

    return max(METRICS, key=quality)
