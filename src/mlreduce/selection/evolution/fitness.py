"""Fitness on one block: the three F1s of a classifier's predictions, plus α × reduction."""

from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone

from mlreduce.kernels.bits import CAPACITY, empty_sets, load, pack, size, tally, unpack
from mlreduce.kernels.compiling import hot_kernel, inline
from mlreduce.kernels.simd import aligned_zeros
from mlreduce.selection.evolution.chc import Fitness
from mlreduce.selection.evolution.chromosomes import selected_cells
from mlreduce.validation import Matrix


class Scorecard(NamedTuple):
    """A block's truth, and running totals of predictions against it."""

    truth: np.ndarray
    positives: np.ndarray  # by label
    labelset_sizes: np.ndarray  # by row
    by_row: np.ndarray  # labels predicted, and labels hit
    label_f1: np.ndarray
    totals: np.ndarray  # cells predicted, cells hit, and the sum of label_f1


@inline
def enter(card: Scorecard, label: int, predicted: Any, sign: int) -> None:
    """Add (sign 1) or withdraw (sign -1) one label's predictions."""
    hits = predicted & load(card.truth, label)
    n_predicted, n_hits = size(predicted), size(hits)
    card.label_f1[label] = 2 * n_hits / max(1, n_predicted + card.positives[label])
    if n_predicted:
        tally(card.by_row, 0, predicted, sign)
        card.totals[0] += sign * n_predicted
    if n_hits:
        tally(card.by_row, 1, hits, sign)
        card.totals[1] += sign * n_hits
        card.totals[2] += sign * card.label_f1[label]


@hot_kernel
def entered_quality(card: Scorecard) -> float:
    """Example F1 + macro-F1 + micro-F1 of what has been entered."""
    rows = len(card.labelset_sizes)
    precision, recall = 0.0, 0.0
    for row in range(rows):
        precision += card.by_row[1, row] / max(1, card.by_row[0, row])
        recall += card.by_row[1, row] / max(1, card.labelset_sizes[row])
    if card.totals[1] == 0:
        return 0.0
    example = 2 * precision * recall / (precision + recall) / rows
    micro = 2 * card.totals[1] / (card.totals[0] + card.positives.sum())
    return example + card.totals[2] / len(card.truth) + micro


@hot_kernel
def score(card: Scorecard, predicted: np.ndarray, chromosome: np.ndarray, alpha: float) -> float:
    """The fitness of a chromosome that gave these predictions."""
    card.by_row.fill(0)
    card.totals.fill(0)
    for label in range(len(predicted)):
        enter(card, label, load(predicted, label), 1)
    cells = len(chromosome) * len(card.labelset_sizes)
    return entered_quality(card) + alpha * (1 - selected_cells(chromosome) / cells)


class BlockFitness(Fitness):
    """Scores chromosomes of one column a label, or of one column for whole rows."""

    # Whether a label's predictions depend on its own column alone, so that `predict_label` works.
    separable = False

    def __init__(self, Y: np.ndarray, alpha: float) -> None:
        self.Y, self.alpha = Y, float(alpha)
        self.predicted = empty_sets(Y.shape[1])
        self.card = Scorecard(
            pack(Y),
            Y.sum(axis=0),
            Y.sum(axis=1),
            aligned_zeros((2, CAPACITY), np.int16),
            np.zeros(Y.shape[1]),
            np.zeros(3),
        )

    def predict(self, chromosome: np.ndarray) -> None:
        """Train under the chromosome, and leave the block's predictions in `predicted`."""
        raise NotImplementedError

    def predict_label(
        self, label: int, columns: np.ndarray, slots: np.ndarray, out: np.ndarray
    ) -> None:
        """For each slot, train one label under columns[slot] and predict into out[slot]."""
        raise NotImplementedError

    def of(self, chromosome: np.ndarray) -> float:
        self.predict(chromosome)
        return score(self.card, self.predicted, chromosome, self.alpha)


class RefitFitness(BlockFitness):
    """The general path: refit any classifier whose `fit` takes a selection."""

    def __init__(self, estimator: Any, X: Matrix, Y: np.ndarray, alpha: float) -> None:
        super().__init__(Y, alpha)
        self.estimator, self.X = clone(estimator), X

    def predict(self, chromosome: np.ndarray) -> None:
        selection = np.broadcast_to(unpack(chromosome, len(self.Y)), self.Y.shape)
        self.estimator.fit(self.X, self.Y, selection=selection)
        self.predicted[:] = pack(self.estimator.predict(self.X) == 1)
