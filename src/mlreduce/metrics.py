"""Multi-label metrics. `Y` is the truth and `P` the prediction, both 0/1 and rows × labels.

`empty` is the score where nothing is true and nothing is predicted: 0 in the PARIS study, 1 in the
ACC2 study (as in Mulan). `scores` are confidences of any scale. The metrics that rank a row's
labels follow Mulan: the later of two tied labels ranks first. A metric that is undefined is NaN.
Frames are paired by the names of their rows and columns.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np

from mlreduce.pairing import in_order_of


def _matrix(values: Any, name: str) -> np.ndarray:
    try:
        matrix = np.asarray(values.toarray() if hasattr(values, "toarray") else values)
        if matrix.dtype.kind not in "biuf":
            matrix = (matrix + 0.0).astype(float)  # Adding refuses a string such as "1".
    except (TypeError, ValueError):
        raise ValueError(
            f"{name} must be a rows × labels matrix of numbers, with none missing. If it holds "
            "lists of tags, fit scikit-learn's MultiLabelBinarizer on the true and the predicted "
            "lists together, and transform both."
        ) from None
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
        raise ValueError(
            f"{name} must hold only 0 and 1. Scikit-learn's MultiLabelBinarizer makes such a "
            "matrix from lists of tags, and a threshold makes one from confidences."
        )
    return ones


def _pair(
    Y: Any, other: Any, name: str = "P", read: Callable[[Any, str], np.ndarray] = _binary
) -> tuple[np.ndarray, np.ndarray]:
    truth, values = _binary(Y, "Y"), in_order_of(Y, other, read(other, name))
    if truth.shape != values.shape:
        raise ValueError(f"{name} must have Y's shape {truth.shape}, but has {values.shape}.")
    return truth, values


def _mean_ratio(numerator: Any, denominator: Any, empty: float) -> float:
    ratios = np.full(np.shape(denominator), float(empty))
    return float(np.divide(numerator, denominator, out=ratios, where=denominator > 0).mean())


def example_f1(Y: Any, P: Any, *, empty: float = 0.0) -> float:
    """The harmonic mean of the rows' mean precision and mean recall.

    A row with labels but no prediction, or the reverse, has precision and recall 0.

    Parameters
    ----------
    Y, P : 0/1 matrices of rows × labels
        The true and the predicted labels.
    empty : float, default=0
        The score of a row with no true and no predicted label.

    Returns
    -------
    float
        From 0 to 1; higher is better.

    Examples
    --------
    >>> from mlreduce.metrics import example_f1
    >>> round(example_f1([[1, 0, 1], [0, 1, 0]], [[1, 0, 0], [0, 1, 0]]), 3)
    0.857
    """
    Y, P = _pair(Y, P)
    hits, either = (Y & P).sum(axis=1), (Y | P).any(axis=1)
    precision = _mean_ratio(hits, np.maximum(P.sum(axis=1), either), empty)
    recall = _mean_ratio(hits, np.maximum(Y.sum(axis=1), either), empty)
    return 2 * precision * recall / (precision + recall) if precision + recall else 0.0


def macro_f1(Y: Any, P: Any, *, empty: float = 0.0) -> float:
    """The mean F1 of all labels, rare and common alike.

    Parameters
    ----------
    Y, P : 0/1 matrices of rows × labels
        The true and the predicted labels.
    empty : float, default=0
        The score of a label that is never true and never predicted.

    Returns
    -------
    float
        From 0 to 1; higher is better.

    Examples
    --------
    >>> from mlreduce.metrics import macro_f1
    >>> round(macro_f1([[1, 0, 1], [0, 1, 0]], [[1, 0, 0], [0, 1, 0]]), 3)
    0.667
    """
    Y, P = _pair(Y, P)
    return _mean_ratio(2 * (Y & P).sum(axis=0), Y.sum(axis=0) + P.sum(axis=0), empty)


def micro_f1(Y: Any, P: Any, *, empty: float = 0.0) -> float:
    """The F1 of the counts pooled over labels.

    Parameters
    ----------
    Y, P : 0/1 matrices of rows × labels
        The true and the predicted labels.
    empty : float, default=0
        The score of a dataset with no true and no predicted label at all.

    Returns
    -------
    float
        From 0 to 1; higher is better.

    Examples
    --------
    >>> from mlreduce.metrics import micro_f1
    >>> micro_f1([[1, 0, 1], [0, 1, 0]], [[1, 0, 0], [0, 1, 0]])
    0.8
    """
    Y, P = _pair(Y, P)
    positives = np.count_nonzero(Y) + np.count_nonzero(P)
    return _mean_ratio(2 * np.count_nonzero(Y & P), positives, empty)


def f1_scores(Y: Any, P: Any, empty: float = 0.0) -> dict[str, float]:
    """The three metrics of the PARIS study.

    Parameters
    ----------
    Y, P : 0/1 matrices of rows × labels
        The true and the predicted labels.
    empty : float, default=0
        The score of whatever has no true and no predicted label.

    Returns
    -------
    dict
        `example_f1`, `macro_f1` and `micro_f1`, under the keys f1, f1_macro and f1_micro.

    Examples
    --------
    >>> from mlreduce.metrics import f1_scores
    >>> f1_scores([[1, 1, 1, 0]], [[1, 0, 0, 0]])
    {'f1': 0.5, 'f1_macro': 0.25, 'f1_micro': 0.5}
    """
    Y, P = _pair(Y, P)
    return {
        "f1": example_f1(Y, P, empty=empty),
        "f1_macro": macro_f1(Y, P, empty=empty),
        "f1_micro": micro_f1(Y, P, empty=empty),
    }


def hamming_loss(Y: Any, P: Any) -> float:
    """The share of all (row, label) cells that are predicted wrongly.

    Parameters
    ----------
    Y, P : 0/1 matrices of rows × labels
        The true and the predicted labels.

    Returns
    -------
    float
        From 0 to 1; lower is better.

    Examples
    --------
    >>> from mlreduce.metrics import hamming_loss
    >>> round(hamming_loss([[1, 0, 1], [0, 1, 0]], [[1, 0, 0], [0, 1, 0]]), 3)
    0.167
    """
    Y, P = _pair(Y, P)
    return float((Y != P).mean())


def subset_accuracy(Y: Any, P: Any) -> float:
    """The share of rows that are right in every label.

    Parameters
    ----------
    Y, P : 0/1 matrices of rows × labels
        The true and the predicted labels.

    Returns
    -------
    float
        From 0 to 1; higher is better.

    Examples
    --------
    >>> from mlreduce.metrics import subset_accuracy
    >>> subset_accuracy([[1, 0, 1], [0, 1, 0]], [[1, 0, 0], [0, 1, 0]])
    0.5
    """
    Y, P = _pair(Y, P)
    return float((Y == P).all(axis=1).mean())


def jaccard(Y: Any, P: Any, *, empty: float = 0.0) -> float:
    """The rows' mean overlap of true and predicted labels, which Mulan calls accuracy.

    Parameters
    ----------
    Y, P : 0/1 matrices of rows × labels
        The true and the predicted labels.
    empty : float, default=0
        The score of a row with no true and no predicted label.

    Returns
    -------
    float
        From 0 to 1; higher is better.

    Examples
    --------
    >>> from mlreduce.metrics import jaccard
    >>> jaccard([[1, 0, 1], [0, 1, 0]], [[1, 0, 0], [0, 1, 0]])
    0.75
    """
    Y, P = _pair(Y, P)
    return _mean_ratio((Y & P).sum(axis=1), (Y | P).sum(axis=1), empty)


def _scored(Y: Any, scores: Any) -> tuple[np.ndarray, np.ndarray]:
    Y, scores = _pair(Y, scores, "scores", _matrix)
    if np.isnan(scores).any():
        raise ValueError("scores must not hold NaN.")
    return Y, scores.astype(np.float64, copy=False)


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

    Parameters
    ----------
    Y, scores : matrices of rows × labels
        The true labels, 0 or 1, and the confidence in each.

    Returns
    -------
    float
        From 0 to 1; lower is better.

    Examples
    --------
    >>> from mlreduce.metrics import ranking_loss
    >>> ranking_loss([[1, 0, 1]], [[0.9, 0.6, 0.3]])
    0.5
    """
    ranked = _ranked(Y, scores)
    misordered = (~ranked).cumsum(axis=1, dtype=np.int32).sum(axis=1, where=ranked, dtype=np.int64)
    relevant = ranked.sum(axis=1)
    return _mean_ratio(misordered, relevant * (ranked.shape[1] - relevant), 0.0)


def average_precision(Y: Any, scores: Any) -> float:
    """The precision of a row's ranking down to each true label. Rows without one are left out.

    Parameters
    ----------
    Y, scores : matrices of rows × labels
        The true labels, 0 or 1, and the confidence in each.

    Returns
    -------
    float
        From 0 to 1; higher is better. NaN if no row has a label.

    Examples
    --------
    >>> from mlreduce.metrics import average_precision
    >>> round(average_precision([[1, 0, 1]], [[0.9, 0.6, 0.3]]), 3)
    0.833
    """
    ranked = _ranked(Y, scores)
    ranked = ranked[ranked.any(axis=1)]
    precision = ranked.cumsum(axis=1) / np.arange(1, ranked.shape[1] + 1)
    return float(precision.mean(axis=1, where=ranked).mean()) if len(ranked) else np.nan


def coverage(Y: Any, scores: Any) -> float:
    """How many labels rank above a row's last true one; 0 for a row without labels.

    Parameters
    ----------
    Y, scores : matrices of rows × labels
        The true labels, 0 or 1, and the confidence in each.

    Returns
    -------
    float
        The mean over rows, from 0 to the number of labels minus 1; lower is better.

    Examples
    --------
    >>> from mlreduce.metrics import coverage
    >>> coverage([[1, 0, 1]], [[0.9, 0.6, 0.3]])
    2.0
    """
    ranked = _ranked(Y, scores)
    return float((ranked * np.arange(ranked.shape[1])).max(axis=1).mean())


def precision_at(Y: Any, scores: Any, k: int) -> float:
    """The true labels among a row's first k, divided by k even where there are fewer labels.

    Parameters
    ----------
    Y, scores : matrices of rows × labels
        The true labels, 0 or 1, and the confidence in each.
    k : int
        How many of a row's most confident labels count.

    Returns
    -------
    float
        From 0 to 1; higher is better.

    Examples
    --------
    >>> from mlreduce.metrics import precision_at
    >>> precision_at([[1, 0, 1]], [[0.9, 0.6, 0.3]], k=2)
    0.5
    """
    if not (isinstance(k, int | np.integer) and k >= 1):
        raise ValueError(f"k must be a whole number of at least 1, not {k!r}.")
    return float(_ranked(Y, scores)[:, :k].sum(axis=1).mean() / k)


def one_error(Y: Any, scores: Any) -> float:
    """The share of rows whose most confident label is wrong, as in every row without labels.

    Parameters
    ----------
    Y, scores : matrices of rows × labels
        The true labels, 0 or 1, and the confidence in each.

    Returns
    -------
    float
        From 0 to 1; lower is better.

    Examples
    --------
    >>> from mlreduce.metrics import one_error
    >>> one_error([[1, 0], [0, 1]], [[0.9, 0.6], [0.8, 0.3]])
    0.5
    """
    return 1 - precision_at(Y, scores, 1)


def _area(truth: np.ndarray, scores: np.ndarray) -> float:
    """The chance that a positive outscores a negative. A tie counts half."""
    positives, negatives = scores[truth], np.sort(scores[~truth])
    if not (len(positives) and len(negatives)):
        return np.nan
    below = negatives.searchsorted(positives, "left") + negatives.searchsorted(positives, "right")
    return float(below.mean() / (2 * len(negatives)))


def auc_macro(Y: Any, scores: Any) -> float:
    """The mean area under the ROC curve of the labels that have both classes.

    Parameters
    ----------
    Y, scores : matrices of rows × labels
        The true labels, 0 or 1, and the confidence in each.

    Returns
    -------
    float
        From 0 to 1; higher is better. NaN if no label has both classes.

    Examples
    --------
    >>> from mlreduce.metrics import auc_macro
    >>> auc_macro([[1, 0], [0, 1]], [[0.9, 0.1], [0.6, 0.3]])
    1.0
    """
    Y, scores = _scored(Y, scores)
    both = np.flatnonzero(Y.any(axis=0) & ~Y.all(axis=0))
    areas = [_area(Y[:, label], scores[:, label]) for label in both]
    return float(np.mean(areas)) if areas else np.nan


def auc_micro(Y: Any, scores: Any) -> float:
    """The area under the ROC curve of all (row, label) cells together.

    Parameters
    ----------
    Y, scores : matrices of rows × labels
        The true labels, 0 or 1, and the confidence in each.

    Returns
    -------
    float
        From 0 to 1; higher is better. NaN if all cells are 0, or all are 1.

    Examples
    --------
    >>> from mlreduce.metrics import auc_micro
    >>> auc_micro([[1, 0], [0, 1]], [[0.9, 0.1], [0.6, 0.3]])
    0.75
    """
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
    """Every metric of `METRICS`.

    Parameters
    ----------
    Y, P : 0/1 matrices of rows × labels
        The true and the predicted labels.
    scores : matrix of rows × labels, optional
        The confidence in each label. Without it, the metrics that need it are NaN.
    empty : float, default=0
        The score of whatever has no true and no predicted label, in the F1s and `jaccard`.

    Returns
    -------
    dict
        The values, under the names of the score files' columns.

    Examples
    --------
    >>> from mlreduce.metrics import all_scores
    >>> values = all_scores([[1, 0, 1], [0, 1, 0]], [[1, 0, 0], [0, 1, 0]])
    >>> values["f1_micro"], values["ranking_loss"]
    (0.8, nan)
    """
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
