"""Multi-label metrics. `Y` is the truth and `P` the prediction, both 0/1 and rows × labels.

`empty` is the score where nothing is true and nothing is predicted: 0 in the PARIS study, 1 in the
ACC2 study (as in Mulan). `scores` are confidences of any scale. The metrics that rank a row's
labels follow Mulan: the later of two tied labels ranks first. A metric that is undefined is NaN.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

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

    A row with labels but no prediction, or the reverse, has precision and recall 0.
    """
    Y, P = _pair(Y, P)
    hits, either = (Y & P).sum(axis=1), (Y | P).any(axis=1)
    precision = _mean_ratio(hits, np.maximum(P.sum(axis=1), either), empty)
    recall = _mean_ratio(hits, np.maximum(Y.sum(axis=1), either), empty)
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


def jaccard(Y: Any, P: Any, *, empty: float = 0.0) -> float:
    """The rows' mean overlap of true and predicted labels, which Mulan calls accuracy."""
    Y, P = _pair(Y, P)
    return _mean_ratio((Y & P).sum(axis=1), (Y | P).sum(axis=1), empty)


def _scored(Y: Any, scores: Any) -> tuple[np.ndarray, np.ndarray]:
    Y, scores = _binary(Y, "Y"), _matrix(scores, "scores").astype(np.float64, copy=False)
    _check_shapes(Y, scores, "scores")
    if np.isnan(scores).any():
        raise ValueError("scores must not hold NaN.")
    return Y, scores


def _worst_first(Y: Any, scores: Any) -> tuple[np.ndarray, np.ndarray]:
    Y, scores = _scored(Y, scores)
    order = np.argsort(scores, axis=1, kind="stable")
    return np.take_along_axis(Y, order, axis=1), np.take_along_axis(scores, order, axis=1)


def _ranked(Y: Any, scores: Any) -> np.ndarray:
    """Each row's truth, from its most confident label to its least."""
    return _worst_first(Y, scores)[0][:, ::-1]


def ranking_loss(Y: Any, scores: Any) -> float:
    """The mean share of a row's (relevant, irrelevant) pairs of labels that are misordered.

    A row without such a pair scores 0.
    """
    ranked = _ranked(Y, scores)
    misordered = (~ranked).cumsum(axis=1, dtype=np.int32).sum(axis=1, where=ranked, dtype=np.int64)
    relevant = ranked.sum(axis=1)
    return _mean_ratio(misordered, relevant * (ranked.shape[1] - relevant), 0.0)


def average_precision(Y: Any, scores: Any) -> float:
    """The precision of a row's ranking down to each true label. Rows without one are left out."""
    ranked = _ranked(Y, scores)
    ranked = ranked[ranked.any(axis=1)]
    precision = ranked.cumsum(axis=1) / np.arange(1, ranked.shape[1] + 1)
    return float(precision.mean(axis=1, where=ranked).mean()) if len(ranked) else np.nan


def coverage(Y: Any, scores: Any) -> float:
    """How many labels rank above a row's last true one; 0 for a row without labels."""
    ranked = _ranked(Y, scores)
    return float((ranked * np.arange(ranked.shape[1])).max(axis=1).mean())


def precision_at(Y: Any, scores: Any, k: int) -> float:
    """The true labels among a row's first k, divided by k even where there are fewer labels."""
    if not (isinstance(k, int | np.integer) and k >= 1):
        raise ValueError(f"k must be a whole number of at least 1, not {k!r}.")
    return float(_ranked(Y, scores)[:, :k].sum(axis=1).mean() / k)


def one_error(Y: Any, scores: Any) -> float:
    """The share of rows whose first label is wrong, as it is in every row without labels."""
    return 1 - precision_at(Y, scores, 1)


def _area(truth: np.ndarray, scores: np.ndarray) -> float:
    """The chance that a positive outscores a negative. A tie counts half."""
    positives, negatives = scores[truth], np.sort(scores[~truth])
    if not (len(positives) and len(negatives)):
        return np.nan
    below = negatives.searchsorted(positives, "left") + negatives.searchsorted(positives, "right")
    return float(below.mean() / (2 * len(negatives)))


def auc_macro(Y: Any, scores: Any) -> float:
    """The mean area under the ROC curve of the labels that have both classes."""
    Y, scores = _scored(Y, scores)
    both = np.flatnonzero(Y.any(axis=0) & ~Y.all(axis=0))
    areas = [_area(Y[:, label], scores[:, label]) for label in both]
    return float(np.mean(areas)) if areas else np.nan


def auc_micro(Y: Any, scores: Any) -> float:
    """The area under the ROC curve of all cells."""
    return _area(*_scored(Y, scores))


@dataclass(frozen=True)
class Metric:
    """`function` takes the truth and what it `reads`: "order" needs only each row's ranking.

    Raise `version` when its values change, and stored scores are derived anew.
    """

    function: Callable[..., float]
    title: str
    higher_is_better: bool
    reads: Literal["predictions", "order", "confidences"]
    takes_empty: bool = False
    version: int = 1


# An entry here is a column of the score files, and a metric of the report.
METRICS = {
    "f1": Metric(example_f1, "F1", True, "predictions", takes_empty=True),
    "f1_macro": Metric(macro_f1, "macro-F1", True, "predictions", takes_empty=True),
    "f1_micro": Metric(micro_f1, "micro-F1", True, "predictions", takes_empty=True),
    "hamming_loss": Metric(hamming_loss, "Hamming loss", False, "predictions"),
    "subset_accuracy": Metric(subset_accuracy, "subset accuracy", True, "predictions"),
    "jaccard": Metric(jaccard, "Jaccard index", True, "predictions", takes_empty=True),
    "ranking_loss": Metric(ranking_loss, "ranking loss", False, "order"),
    "average_precision": Metric(average_precision, "average precision", True, "order"),
    "coverage": Metric(coverage, "coverage", False, "order"),
    "one_error": Metric(one_error, "one-error", False, "order"),
    "auc_macro": Metric(auc_macro, "macro-AUC", True, "confidences"),
    "auc_micro": Metric(auc_micro, "micro-AUC", True, "confidences"),
    "precision_at_1": Metric(partial(precision_at, k=1), "precision at 1", True, "order"),
    "precision_at_3": Metric(partial(precision_at, k=3), "precision at 3", True, "order"),
    "precision_at_5": Metric(partial(precision_at, k=5), "precision at 5", True, "order"),
}


def all_scores(Y: Any, P: Any, scores: Any = None, empty: float = 0.0) -> dict[str, float]:
    """Every metric of `METRICS`. Without `scores`, those that read confidences are NaN."""
    inputs = {"predictions": _pair(Y, P)}
    if scores is not None:
        # Sorting once here leaves each metric's own sort nothing to do.
        inputs |= {"confidences": _scored(Y, scores), "order": _worst_first(Y, scores)}
    values = dict.fromkeys(METRICS, np.nan)
    for name, metric in METRICS.items():
        if metric.reads in inputs:
            convention = {"empty": empty} if metric.takes_empty else {}
            values[name] = metric.function(*inputs[metric.reads], **convention)
    return values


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
