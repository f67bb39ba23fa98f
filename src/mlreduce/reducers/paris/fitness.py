"""Fitness on one block: the three F1s of a classifier's predictions, plus α × reduction."""

from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone

from mlreduce.kernels.bits import (
    CAPACITY,
    empty_sets,
    is_empty,
    load,
    pack,
    size,
    store,
    tally,
    unpack,
)
from mlreduce.kernels.compiling import hot_kernel, inline, int64, part_kernel, uint64
from mlreduce.kernels.counters import count_sets, digits_of
from mlreduce.kernels.lanes import LANES, append, as_reals, read, write
from mlreduce.kernels.simd import aligned_zeros
from mlreduce.reducers.paris.chc import Fitness
from mlreduce.reducers.paris.chromosomes import selected_cells
from mlreduce.validation import Matrix


class Scorecard(NamedTuple):
    """A block's truth, and running totals of predictions against it."""

    rows: int
    truth: np.ndarray  # by label: the set of its positive rows
    positives: np.ndarray  # by label
    labelset_sizes: np.ndarray  # by row: its number of true labels
    by_row: np.ndarray  # [0]: each row's number of predicted labels; [1]: of hits, the true ones
    label_f1: np.ndarray
    totals: np.ndarray  # cells predicted, cells hit, and the sum of label_f1
    # Scratch space: each label's hits, the labels that predict or hit anything, and counters.
    hits: np.ndarray
    active: np.ndarray
    digits: np.ndarray
    # And for the rows with a hit: labels hit, predicted and true; some precisions and recalls.
    hit_rows: np.ndarray
    shares: np.ndarray


@inline
def enter(card: Scorecard, label: int, predicted: Any, sign: int) -> None:
    """Add (sign 1) or withdraw (sign -1) the set of rows that are predicted to have a label."""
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
    # Only rows with a hit add anything. Their shares are summed in order, so that the rounding,
    # which can decide between two chromosomes, is the same on every processor.
    hits, predicted, true = card.hit_rows[0], card.hit_rows[1], card.hit_rows[2]
    rows, n_hit = card.rows, 0
    for first in range(0, rows, LANES):
        any_hit = read(card.by_row[1], first) > 0
        append(predicted, n_hit, read(card.by_row[0], first), any_hit)
        append(true, n_hit, read(card.labelset_sizes, first), any_hit)
        n_hit = append(hits, n_hit, read(card.by_row[1], first), any_hit)
    precision, recall, shares = 0.0, 0.0, card.shares
    for first in range(0, n_hit, LANES):
        write(shares[0], 0, as_reals(read(hits, first)) / as_reals(read(predicted, first)))
        write(shares[1], 0, as_reals(read(hits, first)) / as_reals(read(true, first)))
        for lane in range(min(LANES, n_hit - first)):
            precision, recall = precision + shares[0, lane], recall + shares[1, lane]
    if card.totals[1] == 0:
        return 0.0
    example = 2 * precision * recall / (precision + recall) / rows
    micro = 2 * card.totals[1] / (card.totals[0] + card.positives.sum())
    return example + card.totals[2] / len(card.truth) + micro


@part_kernel
def _count_by_row(card: Scorecard, which: int, sets: np.ndarray, labels: np.ndarray) -> None:
    """Add to card.by_row[which] how many of sets[labels] hold each row."""
    n_digits = digits_of(len(labels))
    count_sets(sets, labels, card.digits, n_digits)
    for digit in range(n_digits):
        if not is_empty(load(card.digits, digit)):
            tally(card.by_row, which, load(card.digits, digit), 1 << digit)


@hot_kernel
def quality(card: Scorecard, predicted: np.ndarray) -> float:
    """Enter `predicted`, a set of rows for each label, afresh. Returns the sum of the three F1s."""
    predicting, hitting, cells, cells_hit, f1s = 0, 0, 0, 0, 0.0
    for label in range(len(predicted)):
        hits = load(predicted, label) & load(card.truth, label)
        n_predicted, n_hits = size(load(predicted, label)), size(hits)
        card.label_f1[label] = f1 = 2 * n_hits / max(1, n_predicted + card.positives[label])
        store(card.hits, label, hits)
        card.active[0, uint64(predicting)] = card.active[1, uint64(hitting)] = label
        predicting, hitting = predicting + (n_predicted > 0), hitting + (n_hits > 0)
        cells, cells_hit, f1s = cells + n_predicted, cells_hit + n_hits, f1s + f1
    card.totals[0], card.totals[1], card.totals[2] = cells, cells_hit, f1s
    card.by_row.fill(0)
    _count_by_row(card, int64(0), predicted, card.active[0, :predicting])
    _count_by_row(card, int64(1), card.hits, card.active[1, :hitting])
    return entered_quality(card)


@inline
def reduction(card: Scorecard, chromosome: np.ndarray) -> float:
    """The share of the cells that the chromosome leaves out."""
    return 1 - selected_cells(chromosome) / (len(chromosome) * card.rows)


@hot_kernel
def score(card: Scorecard, predicted: np.ndarray, chromosome: np.ndarray, alpha: float) -> float:
    """The fitness of a chromosome that gave these predictions."""
    return quality(card, predicted) + alpha * reduction(card, chromosome)


class BlockFitness(Fitness):
    """Scores chromosomes of one column per label, or of one column for whole rows."""

    # Whether a label's predictions depend on its own column alone, so that `predict_label` works.
    separable = False

    def __init__(self, Y: np.ndarray, alpha: float) -> None:
        self.Y, self.alpha = Y, float(alpha)
        self.predicted = empty_sets(Y.shape[1])
        self.card = Scorecard(
            len(Y),
            pack(Y),
            Y.sum(axis=0),
            np.pad(Y.sum(axis=1), (0, LANES)).astype(np.int16),
            aligned_zeros((2, CAPACITY), np.int16),
            np.zeros(Y.shape[1]),
            np.zeros(3),
            empty_sets(Y.shape[1]),
            np.zeros((2, Y.shape[1]), dtype=np.uint16),
            empty_sets(16),
            aligned_zeros((3, CAPACITY + LANES), np.int32),
            aligned_zeros((2, LANES), np.float64),
        )

    def predict(self, chromosome: np.ndarray) -> None:
        """Train under the chromosome, and leave the block's predictions in `predicted`.

        A subclass that overrides `of` leaves them there itself, and entered in `card`.
        """
        raise NotImplementedError

    def predict_label(
        self, label: int, columns: np.ndarray, slots: np.ndarray, out: np.ndarray
    ) -> None:
        """For each slot, train one label under columns[slot] and predict into out[slot]."""
        raise NotImplementedError

    def of(self, chromosome: np.ndarray) -> float:
        self.stop.check()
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
