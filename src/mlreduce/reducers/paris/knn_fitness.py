"""ML-kNN's fitness on a block, computed for all of its rows at once.

A label's voters are its selected positive rows. Each votes for its reverse neighbours, the rows
that have it among their k nearest. Adding up those sets gives every row's number of positive
neighbours. Kernels write a label's predictions as the set of the rows that are predicted positive.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from mlreduce.classifiers.mlknn import MLkNN
from mlreduce.kernels.bits import (
    CAPACITY,
    LISTED,
    empty_sets,
    is_empty,
    list_rows,
    load,
    nothing,
    size,
    store,
)
from mlreduce.kernels.compiling import hot_kernel, inline, int64, part_kernel
from mlreduce.kernels.counters import count_sets, digits_of
from mlreduce.kernels.lanes import LANES, append, membership, numbered, read
from mlreduce.neighbours.space import Space
from mlreduce.reducers.paris.ceiling import (
    Ceiling,
    best_quality,
    cheapest_first,
    enter_errors,
    forget_errors,
    new_ceiling,
)
from mlreduce.reducers.paris.chc import Generation, give_birth, survive
from mlreduce.reducers.paris.fitness import BlockFitness, Scorecard, quality, reduction
from mlreduce.reducers.paris.memory import Memory, entry_for, new_memory, recalls, remember
from mlreduce.reducers.paris.reverse_neighbours import (
    Neighbourhood,
    find_reverse_neighbours,
    neighbourhood,
)
from mlreduce.validation import Matrix

# Python, and with it Ctrl-C, gets a turn after the generation in which so many labels are trained.
_STRETCH = 2000
# If a generation may train more labels than this, Python gets a turn after each evaluation.
_LONG_GENERATION = 20_000
# Only so many of the last labels cost enough to be worth a check of the ceiling before each.
_COSTLIEST = 16


class _Model(NamedTuple):
    """ML-kNN's settings, a block's labels, and scratch space."""

    s: float  # the smoothing
    local_k: bool  # each label finds neighbours among its own selected rows
    count_all: bool  # the likelihoods count all rows, and not only the selected
    truth: np.ndarray  # by label: the set of its positive rows
    starts: np.ndarray  # of each label's rows in `positives`
    positives: np.ndarray
    voters: np.ndarray  # one label's selected positives
    all_voters: np.ndarray  # those of any label
    digits: np.ndarray  # [d]: the rows whose count of positive neighbours has binary digit d set
    stored: np.ndarray  # the rows with any selected cell
    # For local neighbours.
    memory: Memory
    ceiling: Ceiling
    cheapest_first: np.ndarray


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
            np.pad(by_label.indices.astype(np.uint16), (0, LANES)),
            np.zeros(CAPACITY + LANES, dtype=np.uint32),
            np.zeros(LISTED, dtype=np.uint16),
            empty_sets(CAPACITY.bit_length()),
            empty_sets(1),
            new_memory(Y.shape[1] * self.separable),
            new_ceiling(Y),
            cheapest_first(Y),
        )

    def predict(self, chromosome: np.ndarray) -> None:
        _predict(self.model, self.hood, chromosome, self.predicted)

    def predict_label(
        self, label: int, columns: np.ndarray, slots: np.ndarray, out: np.ndarray
    ) -> None:
        _predict_slots(self.model, self.hood, label, columns, slots, out)

    def advance(self, generation: Generation, values: np.ndarray) -> int:
        """Run some generations without the GIL, and return how many values they wrote."""
        if len(generation.pairing) * self.Y.shape[1] > _LONG_GENERATION:
            return super().advance(generation, values)
        model, hood, card = self.model, self.hood, self.card
        stretch = 1 + _STRETCH // self.Y.shape[1]
        return _advance(model, hood, card, self.alpha, generation, stretch, self.predicted, values)


@inline
def _voters(model: _Model, label: int, sets: np.ndarray, index: int) -> np.ndarray:
    """The label's positive rows in sets[index]."""
    count, first, end = 0, int64(model.starts[label]), int64(model.starts[label + 1])
    for entry in range(first, end, LANES):
        rows = read(model.positives, entry)
        chosen = (membership(load(sets, index), rows) > 0) & (numbered(entry) < end)
        count = append(model.voters, count, rows, chosen)
    return model.voters[:count]


@part_kernel
def _decide(
    model: _Model, hood: Neighbourhood, label: int, selected: Any, voters: np.ndarray
) -> Any:
    """The set of rows that ML-kNN predicts positive, when trained on the set `selected`.

    hood.reverse must be filled for the `voters`.
    """
    digits, n_digits = model.digits, digits_of(min(hood.k, len(voters)))
    count_sets(hood.reverse, voters, digits, n_digits)
    truth, block = load(model.truth, label), load(hood.block, 0)
    counted, n_selected = block if model.count_all else selected, size(selected)
    n_positives = int64(model.starts[label + 1] - model.starts[label])
    n_true = n_positives if model.count_all else len(voters)
    n_false = (hood.rows if model.count_all else n_selected) - n_true
    # Bayes' rule without division: each class's prior times the other's likelihood denominator.
    smoothing = model.s * (hood.k + 1)
    positive_weight = (model.s + len(voters)) * (smoothing + n_false)
    negative_weight = (model.s + (n_selected - len(voters))) * (smoothing + n_true)

    # The rows go by their number of votes. Those without any come last, and need no counting.
    left, predicted, votes = nothing(), nothing(), 0
    for digit in range(n_digits):
        left = left | load(digits, digit)
    without_votes = block & ~left
    while not is_empty(left):
        rows, votes = left, votes + 1
        for digit in range(n_digits):
            # Of the rows with at least so many votes, these have no digit that `votes` lacks.
            rows = rows if votes >> digit & 1 else rows & ~load(digits, digit)
        positives, negatives = size(rows & counted & truth), size(rows & counted & ~truth)
        if (model.s + positives) * positive_weight > (model.s + negatives) * negative_weight:
            predicted = predicted | rows
        left, n_true, n_false = left ^ rows, n_true - positives, n_false - negatives
    if (model.s + n_true) * positive_weight > (model.s + n_false) * negative_weight:
        predicted = predicted | without_votes
    return predicted


@hot_kernel
def _predict_locally(
    model: _Model,
    hood: Neighbourhood,
    label: int,
    sets: np.ndarray,
    index: int,
    out: np.ndarray,
    target: int,
) -> None:
    """out[target] = a label's predictions with its own neighbours, among the rows sets[index]."""
    selected, entry = load(sets, index), entry_for(label, sets, index)
    if not recalls(model.memory, entry, selected):
        voters = _voters(model, label, sets, index)
        find_reverse_neighbours(hood, sets, index, voters)
        remember(model.memory, entry, selected, _decide(model, hood, label, selected, voters))
    store(out, target, load(model.memory.predictions, entry))


@hot_kernel
def _predict(model: _Model, hood: Neighbourhood, chromosome: np.ndarray, out: np.ndarray) -> None:
    """Fill `out` with every label's predictions under a chromosome.

    Without local neighbours, all labels share one search among the rows with any selected cell.
    """
    if model.local_k and len(chromosome) > 1:
        for label in range(len(out)):
            _predict_locally(model, hood, label, chromosome, label, out, label)
        return
    stored, voting = nothing(), nothing()
    for label in range(len(out)):
        selected = load(chromosome, min(label, len(chromosome) - 1))
        stored, voting = stored | selected, voting | (selected & load(model.truth, label))
    store(model.stored, 0, stored)
    all_voters = model.all_voters[: list_rows(voting, model.all_voters)]
    find_reverse_neighbours(hood, model.stored, int64(0), all_voters)
    for label in range(len(out)):
        column = min(label, len(chromosome) - 1)
        voters = _voters(model, label, chromosome, column)
        store(out, label, _decide(model, hood, label, load(chromosome, column), voters))


@hot_kernel
def _predict_slots(
    model: _Model,
    hood: Neighbourhood,
    label: int,
    columns: np.ndarray,
    slots: np.ndarray,
    out: np.ndarray,
) -> None:
    """The kernel of `predict_label`."""
    for slot in slots:
        _predict_locally(model, hood, label, columns, slot, out, slot)


@part_kernel
def _predict_unless_hopeless(
    model: _Model, hood: Neighbourhood, chromosome: np.ndarray, needed: float, out: np.ndarray
) -> bool:
    """Predict with local neighbours, or return False once the quality cannot reach `needed`."""
    forget_errors(model.ceiling)
    for turn, label in enumerate(model.cheapest_first):
        if turn >= len(out) - _COSTLIEST and best_quality(model.ceiling) < needed:
            return False
        _predict_locally(model, hood, label, chromosome, label, out, label)
        enter_errors(model.ceiling, label, load(out, label), load(model.truth, label))
    return True


@hot_kernel
def _advance(
    model: _Model,
    hood: Neighbourhood,
    card: Scorecard,
    alpha: float,
    generation: Generation,
    stretch: int,
    predicted: np.ndarray,
    values: np.ndarray,
) -> int:
    """`Fitness.advance`, repeated until `stretch` evaluations are spent or `values` is full.

    `predicted` is scratch. A child that is given up gets `floor`, the worst member's fitness.
    """
    spent, slots, members = 0, generation.slots, len(generation.pairing)
    while spent < min(len(values), stretch):
        born = give_birth(generation, len(values) - spent)
        their_values, floor = values[spent : spent + born], generation.fitness[slots[members - 1]]
        for child in range(born):
            chromosome = generation.pool[slots[members + child]]
            their_values[child], reward = floor, alpha * reduction(card, chromosome)
            if not model.local_k or len(chromosome) == 1:
                _predict(model, hood, chromosome, predicted)
            elif not _predict_unless_hopeless(model, hood, chromosome, floor - reward, predicted):
                continue
            their_values[child] = quality(card, predicted) + reward
        survive(slots, generation.fitness, generation.threshold, their_values)
        spent += born
    return spent
