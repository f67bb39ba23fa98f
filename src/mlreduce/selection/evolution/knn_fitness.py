"""ML-kNN's fitness on a block, computed for all of its rows at once."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from mlreduce.classifiers.mlknn import MLkNN
from mlreduce.kernels.bits import CAPACITY, empty_sets, holds, load, nothing, size, store
from mlreduce.kernels.compiling import hot_kernel, int64
from mlreduce.neighbours.space import Space
from mlreduce.selection.evolution.chc import Generation, give_birth, survive
from mlreduce.selection.evolution.fitness import BlockFitness, Scorecard, score
from mlreduce.selection.evolution.listeners import Neighbourhood, find_listeners, neighbourhood
from mlreduce.validation import Matrix

# Python, and with it Ctrl-C, gets a turn after so many evaluations.
_STRETCH = 200


class _Model(NamedTuple):
    s: float
    local_k: bool
    count_all: bool
    truth: np.ndarray
    starts: np.ndarray  # of each label's rows in `positives`
    positives: np.ndarray
    voters: np.ndarray
    digits: np.ndarray  # [d]: the rows whose count of positive neighbours has binary digit d set
    stored: np.ndarray  # the rows with any selected cell


class KnnFitness(BlockFitness):
    """Scores a row as ML-kNN does in training: without itself among its neighbours."""

    def __init__(
        self, estimator: MLkNN, space: Space, X: Matrix, Y: np.ndarray, alpha: float
    ) -> None:
        super().__init__(Y, alpha)
        self.separable = bool(estimator.local_k)
        self.hood = neighbourhood(space, X, estimator.k, estimator.include_self)
        by_label = sparse.csr_array(Y.T)
        self.model = _Model(
            float(estimator.s),
            self.separable,
            estimator.counts == "all",
            self.card.truth,
            by_label.indptr.astype(np.uint32),
            by_label.indices.astype(np.uint16),
            np.zeros(CAPACITY + 1, dtype=np.uint16),
            empty_sets(CAPACITY.bit_length()),
            empty_sets(1),
        )

    def predict(self, chromosome: np.ndarray) -> None:
        _predict(self.model, self.hood, chromosome, self.predicted)

    def predict_label(
        self, label: int, columns: np.ndarray, slots: np.ndarray, out: np.ndarray
    ) -> None:
        _predict_slots(self.model, self.hood, label, columns, slots, out)

    def advance(self, generation: Generation, values: np.ndarray) -> int:
        """Run some generations without the GIL, and return how many values they wrote."""
        model, hood, card = self.model, self.hood, self.card
        return _advance(model, hood, card, self.alpha, generation, self.predicted, values)


@hot_kernel
def _predict_label(
    model: _Model, hood: Neighbourhood, label: int, sets: np.ndarray, index: int
) -> Any:
    """The rows predicted positive when the label trains on sets[index]."""
    voters, digits = model.voters, model.digits
    n_voters = 0
    for entry in range(model.starts[label], model.starts[label + 1]):
        voters[n_voters] = model.positives[entry]
        n_voters += holds(sets, index, model.positives[entry])
    most = min(hood.k, n_voters)
    n_digits = 0
    while most >> n_digits:
        store(digits, n_digits, nothing())
        n_digits += 1
    for voter in voters[:n_voters]:
        carry = load(hood.listeners, voter)
        for digit in range(n_digits):
            before = load(digits, digit)
            store(digits, digit, before ^ carry)
            carry = before & carry

    selected, truth, block = load(sets, index), load(model.truth, label), load(hood.block, 0)
    counted = block if model.count_all else selected
    n_selected = size(selected)
    n_counted = len(hood.order) if model.count_all else n_selected
    n_true = int64(model.starts[label + 1] - model.starts[label]) if model.count_all else n_voters
    smoothing = model.s * (hood.k + 1)
    positive_weight = (model.s + n_voters) * (smoothing + (n_counted - n_true))
    negative_weight = (model.s + (n_selected - n_voters)) * (smoothing + n_true)
    predicted = nothing()
    for delta in range(most + 1):
        rows = block
        for digit in range(n_digits):
            rows = rows & (load(digits, digit) if delta >> digit & 1 else ~load(digits, digit))
        positives, negatives = size(rows & counted & truth), size(rows & counted & ~truth)
        if (model.s + positives) * positive_weight > (model.s + negatives) * negative_weight:
            predicted = predicted | rows
        n_counted -= positives + negatives
        if model.count_all and n_counted == 0:
            break
    return predicted


@hot_kernel
def _predict(model: _Model, hood: Neighbourhood, chromosome: np.ndarray, out: np.ndarray) -> None:
    local = model.local_k and len(chromosome) > 1
    if not local:
        stored = nothing()
        for column in range(len(chromosome)):
            stored = stored | load(chromosome, column)
        store(model.stored, 0, stored)
        find_listeners(hood, model.stored, int64(0))
    for label in range(len(out)):
        column = min(label, len(chromosome) - 1)
        if local:
            find_listeners(hood, chromosome, column)
        store(out, label, _predict_label(model, hood, label, chromosome, column))


@hot_kernel
def _predict_slots(
    model: _Model,
    hood: Neighbourhood,
    label: int,
    columns: np.ndarray,
    slots: np.ndarray,
    out: np.ndarray,
) -> None:
    for slot in slots:
        find_listeners(hood, columns, slot)
        store(out, slot, _predict_label(model, hood, label, columns, slot))


@hot_kernel
def _evaluate(
    model: _Model,
    hood: Neighbourhood,
    card: Scorecard,
    alpha: float,
    pool: np.ndarray,
    slots: np.ndarray,
    predicted: np.ndarray,
    values: np.ndarray,
) -> None:
    for place in range(len(slots)):
        _predict(model, hood, pool[slots[place]], predicted)
        values[place] = score(card, predicted, pool[slots[place]], alpha)


@hot_kernel
def _advance(
    model: _Model,
    hood: Neighbourhood,
    card: Scorecard,
    alpha: float,
    generation: Generation,
    predicted: np.ndarray,
    values: np.ndarray,
) -> int:
    spent, slots = 0, generation.slots
    while spent < min(len(values), _STRETCH):
        born = give_birth(generation, len(values) - spent)
        children, their_values = slots[len(slots) // 2 :][:born], values[spent : spent + born]
        _evaluate(model, hood, card, alpha, generation.pool, children, predicted, their_values)
        survive(slots, generation.fitness, generation.threshold, their_values)
        spent += born
    return spent
