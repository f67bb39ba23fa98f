"""Multi-label metrics. `Y` is the truth and `P` the prediction, both 0/1 and rows × labels.

`empty` is the value of 0/0: 0 in the PARIS study, 1 in the ACC2 study (as in Mulan).
"""

from typing import Any

import numpy as np


def _matrix(values: Any, name: str) -> np.ndarray:
    matrix = np.asarray(values.toarray() if hasattr(values, "toarray") else values)
    if matrix.ndim == 1:
        matrix = matrix[:, None]
    if matrix.ndim != 2 or matrix.size == 0:
        raise ValueError(f"{name} must be a rows × labels matrix, but has shape {matrix.shape}.")
    return matrix


def _binary(values: Any, name: str) -> np.ndarray:
    matrix = _matrix(values, name)
    if matrix.dtype == bool:
        return matrix
    ones = matrix == 1
    if not (ones | (matrix == 0)).all():
        raise ValueError(f"{name} must hold only 0 and 1.")
    return ones


def _check_shapes(Y: np.ndarray, other: np.ndarray, name: str) -> None:
    if Y.shape != other.shape:
        raise ValueError(f"{name} must have Y's shape {Y.shape}, but has {other.shape}.")


def _pair(Y: Any, P: Any) -> tuple[np.ndarray, np.ndarray]:
    Y, P = _binary(Y, "Y"), _binary(P, "P")
    _check_shapes(Y, P, "P")
    return Y, P


def _mean_ratio(numerator: Any, denominator: Any, empty: float) -> float:
    ratios = np.full(np.shape(denominator), float(empty))
    return float(np.divide(numerator, denominator, out=ratios, where=denominator > 0).mean())


def example_f1(Y: Any, P: Any, *, empty: float = 0.0) -> float:
    """The harmonic mean of the rows' mean precision and mean recall.

    `empty` is the precision of a row without predictions and the recall of one without labels.
    """
    Y, P = _pair(Y, P)
    hits = (Y & P).sum(axis=1)
    precision = _mean_ratio(hits, P.sum(axis=1), empty)
    recall = _mean_ratio(hits, Y.sum(axis=1), empty)
    return 2 * precision * recall / (precision + recall) if precision + recall else 0.0


def macro_f1(Y: Any, P: Any, *, empty: float = 0.0) -> float:
    """The mean F1 of all labels. One that is neither true nor predicted scores `empty`."""
    Y, P = _pair(Y, P)
    return _mean_ratio(2 * (Y & P).sum(axis=0), Y.sum(axis=0) + P.sum(axis=0), empty)


def micro_f1(Y: Any, P: Any, *, empty: float = 0.0) -> float:
    """The F1 of the counts pooled over labels."""
    Y, P = _pair(Y, P)
    positives = np.count_nonzero(Y) + np.count_nonzero(P)
    return _mean_ratio(2 * np.count_nonzero(Y & P), positives, empty)


def f1_scores(Y: Any, P: Any, empty: float = 0.0) -> dict[str, float]:
    """The three metrics of the PARIS study."""
    Y, P = _pair(Y, P)
    return {
        "f1": example_f1(Y, P, empty=empty),
        "f1_macro": macro_f1(Y, P, empty=empty),
        "f1_micro": micro_f1(Y, P, empty=empty),
    }


def hamming_loss(Y: Any, P: Any) -> float:
    """The share of cells that are wrong."""
    Y, P = _pair(Y, P)
    return float((Y != P).mean())


def subset_accuracy(Y: Any, P: Any) -> float:
    """The share of rows that are right in every label."""
    Y, P = _pair(Y, P)
    return float((Y == P).all(axis=1).mean())


def ranking_loss(Y: Any, scores: Any) -> float:
    """The mean share of a row's (relevant, irrelevant) pairs of labels that are misordered.

    As in Mulan, the later of two tied labels ranks first, and a row without a pair scores 0.
    """
    Y, scores = _binary(Y, "Y"), _matrix(scores, "scores").astype(np.float64, copy=False)
    _check_shapes(Y, scores, "scores")
    if np.isnan(scores).any():
        raise ValueError("scores must not hold NaN.")
    worst_first = np.take_along_axis(Y, np.argsort(scores, axis=1, kind="stable"), axis=1)
    relevant_below = worst_first.cumsum(axis=1, dtype=np.int32)
    misordered = relevant_below.sum(axis=1, where=~worst_first, dtype=np.int64)
    relevant = Y.sum(axis=1)
    return _mean_ratio(misordered, relevant * (Y.shape[1] - relevant), 0.0)


def ranking_scores(Y: Any, P: Any, scores: Any) -> dict[str, float]:
    """The five metrics of the ACC2 study, where an empty F1 counts as 1."""
    Y, P = _pair(Y, P)
    return {
        "hamming_loss": hamming_loss(Y, P),
        "subset_accuracy": subset_accuracy(Y, P),
        "f1_micro": micro_f1(Y, P, empty=1.0),
        "f1_macro": macro_f1(Y, P, empty=1.0),
        "ranking_loss": ranking_loss(Y, scores),
    }
