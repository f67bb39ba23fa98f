"""An empty text is no evidence for any tag, though low thresholds would give it many."""

import numpy as np

from mlreduce.validation import Features, as_sparse


def _is_empty(X: Features) -> np.ndarray:
    return np.diff(as_sparse(X).indptr) == 0


def most_tags(X: Features, Y: np.ndarray) -> int:
    """One, unless more labels are on all training rows, or on clearly most of the empty ones."""
    empty = Y[_is_empty(X)]
    is_usual = 2 * empty.sum(axis=0) > len(empty) + 2 * np.sqrt(len(empty))
    return max(1, int((is_usual | Y.all(axis=0)).sum()))


def capped(decisions: np.ndarray, confidence: np.ndarray, X: Features, most: int) -> np.ndarray:
    """The decisions, with only the `most` likeliest tags left in each empty row."""
    if most >= decisions.shape[1]:
        return decisions
    rows = np.flatnonzero(_is_empty(X))
    order = np.argsort(np.where(decisions[rows], -confidence[rows], np.inf), axis=1, kind="stable")
    decisions[rows[:, None], order[:, most:]] = False
    return decisions
