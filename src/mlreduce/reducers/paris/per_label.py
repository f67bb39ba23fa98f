"""Cooperative coevolution: a CHC population per label, scored beside the others' best columns."""

from itertools import cycle

import numpy as np

from mlreduce.kernels.bits import WORDS, empty_sets, load, size
from mlreduce.kernels.compiling import hot_kernel
from mlreduce.kernels.draws import new_state
from mlreduce.reducers.paris.chc import Outcome, Population
from mlreduce.reducers.paris.chromosomes import Distribution, draw
from mlreduce.reducers.paris.fitness import BlockFitness, Scorecard, enter, entered_quality

# Sums that are updated, not recomputed, carry rounding noise, which must not pass for progress.
_NOISE = 1e-12


class _Team:
    """The best column of every label. Tries others by refitting the whole classifier."""

    steps_per_evaluation = 1
    remembers = False

    def __init__(self, fitness: BlockFitness, columns: np.ndarray) -> None:
        self.fitness, self.columns = fitness, columns
        self.value = fitness.of(columns)

    def attempt(self, label: int, pool: np.ndarray, slots: np.ndarray, new: bool) -> np.ndarray:
        """The team's fitness with each of pool[slots] as the label's column.

        `new` is false if these columns have been tried before.
        """
        trial = self.columns.copy()
        values = np.empty(len(slots))
        for place, slot in enumerate(slots):
            trial[label] = pool[slot]
            values[place] = self.fitness.of(trial)
        return values

    def adopt(self, label: int, pool: np.ndarray, slot: int, value: float) -> None:
        self.columns[label], self.value = pool[slot], value


class _SeparableTeam(_Team):
    """Where labels are independent, a step trains one, and a column's predictions stay valid."""

    remembers = True

    def __init__(self, fitness: BlockFitness, columns: np.ndarray, slots: int) -> None:
        super().__init__(fitness, columns)
        self.steps_per_evaluation = len(columns)
        self.predictions = empty_sets(len(columns), slots)
        self.cell_price = fitness.alpha / fitness.Y.size

    def attempt(self, label: int, pool: np.ndarray, slots: np.ndarray, new: bool) -> np.ndarray:
        fitness, predictions = self.fitness, self.predictions[label]
        if new:
            fitness.predict_label(label, pool, slots, predictions)
        gains = np.empty(len(slots))
        team = (fitness.card, label, self.columns, fitness.predicted)
        _gains(*team, pool, predictions, slots, self.cell_price, gains)
        return self.value + gains

    def adopt(self, label: int, pool: np.ndarray, slot: int, value: float) -> None:
        super().adopt(label, pool, slot, value)
        _exchange(self.fitness.card, label, self.fitness.predicted, self.predictions[label], slot)
        self.fitness.predicted[label] = self.predictions[label, slot]


def coevolve(
    fitness: BlockFitness, start: Distribution, members: int, evaluations: int, seed: int
) -> Outcome:
    """Give the labels a generation each in turn. Training all labels once is one evaluation."""
    labels = len(start.marked)
    first = empty_sets(labels)
    draw(start, new_state(seed), first)
    team = (
        _SeparableTeam(fitness, first, 2 * members) if fitness.separable else _Team(fitness, first)
    )
    populations = [Population(start.column(i), members, seed + 1 + i) for i in range(labels)]
    unit = team.steps_per_evaluation
    history = np.full(evaluations, team.value)
    spent, budget = unit, evaluations * unit
    for turn, label in enumerate(cycle(range(labels))):
        fitness.stop.check()
        population = populations[label]
        pool = population.pool.reshape(-1, WORDS)
        cost = 0 if team.remembers else members
        if turn >= labels and spent + cost < budget:
            population.rescore(team.attempt(label, pool, population.slots[:members], new=False))
            spent += cost
        elif turn >= labels or spent == budget:
            break
        slots = population.propose(budget - spent)
        population.accept(slots, team.attempt(label, pool, slots, new=True))
        spent += len(slots)
        value = population.fitness[population.best]
        if value > team.value + _NOISE:
            team.adopt(label, pool, population.best, value)
            history[(spent - 1) // unit] = value
    return Outcome(team.columns, np.maximum.accumulate(history))


@hot_kernel
def _exchange(card: Scorecard, label: int, old: np.ndarray, new: np.ndarray, slot: int) -> None:
    """Replace the label's predictions on the card, old[label], by new[slot]."""
    enter(card, label, load(old, label), -1)
    enter(card, label, load(new, slot), 1)


@hot_kernel
def _gains(
    card: Scorecard,
    label: int,
    columns: np.ndarray,
    predicted: np.ndarray,
    pool: np.ndarray,
    predictions: np.ndarray,
    slots: np.ndarray,
    cell_price: float,
    out: np.ndarray,
) -> None:
    """Write to `out` the change in fitness if each slot replaced the label's present column.

    columns, predicted: by label, the present column and its predictions, which the card holds.
    pool, predictions: the same by slot, for this label's population.
    cell_price: the fitness that one more selected cell costs.
    """
    present = entered_quality(card)
    enter(card, label, load(predicted, label), -1)
    for place, slot in enumerate(slots):
        out[place] = cell_price * (size(load(columns, label)) - size(load(pool, slot)))
        if size(load(predictions, slot) ^ load(predicted, label)):
            enter(card, label, load(predictions, slot), 1)
            out[place] += entered_quality(card) - present
            enter(card, label, load(predictions, slot), -1)
    enter(card, label, load(predicted, label), 1)
