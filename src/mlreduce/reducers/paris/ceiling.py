"""The most that a chromosome can still score, when only some of its labels are predicted.

Each of the three F1s is greatest if the other labels are predicted without error. A child whose
ceiling is below the worst member's fitness cannot survive, so its remaining labels are not trained.
"""

from typing import Any, NamedTuple

import numpy as np

from mlreduce.kernels.bits import CAPACITY, size, tally
from mlreduce.kernels.compiling import inline, part_kernel
from mlreduce.kernels.lanes import LANES, as_floats, filled, read, total, where
from mlreduce.kernels.simd import aligned_zeros

# More than the rounding error of sums in float32.
_ROUNDING = 2e-5
_FALSE, _MISSED, _LOST_F1 = range(3)


class Ceiling(NamedTuple):
    """A block's truth, and the errors of the labels entered so far."""

    rows: int
    positives: np.ndarray  # by label
    best_totals: np.ndarray  # the positive cells, and the labels that have any
    labelset_sizes: np.ndarray  # by row
    by_row: np.ndarray  # false positives, and missed positives
    totals: np.ndarray  # the same two, and the F1 that the labels have lost


def new_ceiling(Y: np.ndarray) -> Ceiling:
    positives = Y.sum(axis=0)
    return Ceiling(
        len(Y),
        positives,
        np.array([positives.sum(), np.count_nonzero(positives)]),
        np.pad(Y.sum(axis=1), (0, LANES)).astype(np.int16),
        aligned_zeros((2, CAPACITY), np.int16),
        np.zeros(3),
    )


def cheapest_first(Y: np.ndarray) -> np.ndarray:
    """The labels by the size of their smaller class, with which their training sets grow."""
    return np.argsort(np.minimum(Y.sum(axis=0), (~Y).sum(axis=0)), kind="stable")


@inline
def forget_errors(ceiling: Ceiling) -> None:
    ceiling.by_row.fill(0)
    ceiling.totals.fill(0)


@part_kernel
def enter_errors(ceiling: Ceiling, label: int, predicted: Any, truth: Any) -> None:
    """Add one label's errors. `predicted` and `truth` are its sets of positive rows."""
    false, missed = size(predicted & ~truth), size(truth & ~predicted)
    if false:
        tally(ceiling.by_row, _FALSE, predicted & ~truth, 1)
    if missed:
        tally(ceiling.by_row, _MISSED, truth & ~predicted, 1)
    ceiling.totals[_FALSE] += false
    ceiling.totals[_MISSED] += missed
    if ceiling.positives[label]:
        ceiling.totals[_LOST_F1] += (false + missed) / (
            2 * ceiling.positives[label] + false - missed
        )


@part_kernel
def best_quality(ceiling: Ceiling) -> float:
    """An upper limit to example F1 + macro-F1 + micro-F1."""
    ones = filled(1)
    precisions = recalls = as_floats(filled(0))
    for first in range(0, ceiling.rows, LANES):
        sizes = read(ceiling.labelset_sizes, first)
        hits = sizes - read(ceiling.by_row[_MISSED], first)
        predicted = hits + read(ceiling.by_row[_FALSE], first)
        precisions = precisions + as_floats(hits) / as_floats(where(hits > 0, predicted, ones))
        recalls = recalls + as_floats(hits) / as_floats(where(hits > 0, sizes, ones))
    precision, recall = total(precisions), total(recalls)
    cells, labels = ceiling.best_totals[0], ceiling.best_totals[1]
    n_hits = cells - ceiling.totals[_MISSED]
    if n_hits == 0:
        return _ROUNDING
    example = 2 * precision * recall / (precision + recall) / ceiling.rows
    macro = (labels - ceiling.totals[_LOST_F1]) / len(ceiling.positives)
    return example + macro + 2 * n_hits / (n_hits + ceiling.totals[_FALSE] + cells) + _ROUNDING
