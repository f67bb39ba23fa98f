"""Decision thresholds that maximise the sum of example, macro and micro F1.

An empty text is no evidence for any tag, though low thresholds would give it many. So it has a cap.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from mlreduce.classifiers.scaling import filled
from mlreduce.kernels.compiling import kernel
from mlreduce.validation import Features

LEVELS = np.arange(1, 50) / 50
# A label's own threshold must beat the common one by so many standard errors for each factor of e
# between the two.
_PULL = 2


@kernel
def _sweep(confidence: np.ndarray, Y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Example F1 at each level; and each label's cells and hits, by the highest level below."""
    rows, labels = Y.shape
    by_label = np.zeros((2, labels, len(LEVELS) + 1))
    by_row = np.zeros((2, len(LEVELS) + 1))
    precision, recall = np.zeros(len(LEVELS)), np.zeros(len(LEVELS))
    for row in range(rows):
        by_row[:] = 0
        size = 0
        for label in range(labels):
            size += Y[row, label]
            if confidence[row, label] > LEVELS[0]:
                level = np.searchsorted(LEVELS, confidence[row, label]) - 1
                for hit in range(1 + Y[row, label]):
                    by_row[hit, level] += 1
                    by_label[hit, label, level] += 1
        for level in range(len(LEVELS) - 1, -1, -1):
            by_row[0, level] += by_row[0, level + 1]
            by_row[1, level] += by_row[1, level + 1]
            precision[level] += by_row[1, level] / max(1, by_row[0, level]) / rows
            recall[level] += by_row[1, level] / max(1, size) / rows
    return 2 * precision * recall / np.maximum(precision + recall, 1e-12), by_label


def _curves(confidence: np.ndarray, Y: np.ndarray) -> tuple[np.ndarray, ...]:
    example, by_level = _sweep(confidence, Y)
    predicted, hits = by_level[:, :, ::-1].cumsum(axis=2)[:, :, :0:-1]
    sizes = predicted + Y.sum(axis=0)[:, None]
    label_f1 = 2 * hits / np.maximum(1, sizes)
    micro = 2 * hits.sum(axis=0) / np.maximum(1, sizes.sum(axis=0))
    return example + label_f1.mean(axis=0) + micro, label_f1, hits, sizes


def qualities(confidence: np.ndarray, Y: np.ndarray) -> np.ndarray:
    """The sum of the three F1s, with each of `LEVELS` as the common threshold."""
    return _curves(confidence, Y)[0]


def best_quality(confidence: np.ndarray, Y: np.ndarray) -> float:
    """The sum of the three F1s under the best common threshold."""
    return float(qualities(confidence, Y).max())


def best_level(quality: np.ndarray) -> int:
    """The middle one of the best levels. The lowest would let through any doubtful row."""
    best = np.flatnonzero(quality >= quality.max() - 1e-9)
    return int(best[len(best) // 2])


def fit_thresholds(
    confidence: np.ndarray, Y: np.ndarray, choose: Callable[[np.ndarray], Any] = np.argmax
) -> np.ndarray:
    """A threshold for each label, held near a common one unless the evidence is good.

    `choose` finds the common level from the quality at each.
    """
    quality, label_f1, hits, sizes = _curves(confidence, Y)
    common = choose(quality)
    hit_total, size_total = hits[:, common].sum(), max(1, sizes[:, common].sum())
    # What a label's threshold does to micro-F1 stands in for what it does to example F1 too.
    pooled = 2 * (hits - sizes * hit_total / size_total) / size_total
    gain = label_f1 / len(hits) + 2 * pooled
    one_hit = 1 / (len(hits) * np.maximum(1, sizes[:, [common]])) + 2 / size_total
    noise = one_hit * np.sqrt(np.maximum(1, sizes[:, [common]]))
    penalty = _PULL * noise * np.abs(np.log(LEVELS / LEVELS[common]))
    return LEVELS[(gain - penalty).argmax(axis=1)]


def most_tags(X: Features, Y: np.ndarray) -> int:
    """One, unless more labels are on all training rows, or on clearly most of the empty ones."""
    empty = Y[filled(X, axis=1) == 0]
    is_usual = 2 * empty.sum(axis=0) > len(empty) + 2 * np.sqrt(len(empty))
    return max(1, int((is_usual | Y.all(axis=0)).sum()))


def capped(decisions: np.ndarray, confidence: np.ndarray, X: Features, most: int) -> np.ndarray:
    """The decisions, with only the `most` likeliest tags left in each empty row."""
    if most >= decisions.shape[1]:
        return decisions
    rows = np.flatnonzero(filled(X, axis=1) == 0)
    order = np.argsort(np.where(decisions[rows], -confidence[rows], np.inf), axis=1, kind="stable")
    decisions[rows[:, None], order[:, most:]] = False
    return decisions
