"""Eshelman's CHC, with a mating rule and a restart that suit sparse chromosomes."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mlreduce.bits import empty_sets
from mlreduce.jit import hot_kernel
from mlreduce.selection.chromosomes import Distribution, draw, half_uniform_crossover, hamming
from mlreduce.selection.draws import new_state, shuffle


class Outcome(NamedTuple):
    """A search's best chromosome, and the best fitness so far after each evaluation."""

    chromosome: np.ndarray
    history: np.ndarray


class Population:
    """The state of one search. Callers alternate `propose` and `accept`.

    Chromosomes stay in their slot of `pool`. The first half of `slots` names the members, best
    first, and the second half the slots that are free for children.
    """

    def __init__(self, distribution: Distribution, size: int, seed: int) -> None:
        width = len(distribution.marked)
        self.distribution, self.size = distribution, size
        self.pool = empty_sets(2 * size, width)
        self.fitness = np.full(2 * size, -np.inf)
        self.slots = np.arange(2 * size)
        self._state = new_state(seed)
        self._distances = np.full((2 * size, 2 * size), -1)
        self._pairing = np.empty(size, dtype=np.int64)
        self._ends = np.empty(width, dtype=np.int64)
        self._first_threshold = width * distribution.rows // 4
        self._threshold = -1

    @property
    def best(self) -> int:
        return self.slots[0]

    def propose(self, most: int) -> np.ndarray:
        """Make at most `most` new chromosomes, and return their slots."""
        born = 0
        if self._threshold >= 0:
            born, self._threshold = _breed(
                self.pool,
                self.slots,
                self._distances,
                self._pairing,
                self._ends,
                self._threshold,
                self._state,
            )
        if self._threshold < 0:
            born = self._restart(most)
        return self.slots[self.size : self.size + min(born, most)].copy()

    def _restart(self, most: int) -> int:
        self.fitness[self.slots[1:]] = -np.inf
        self._distances[:] = -1
        self._threshold = self._first_threshold
        born = min(most, self.size - int(np.isfinite(self.fitness[self.best])))
        for slot in self.slots[self.size : self.size + born]:
            draw(self.distribution, self._state, self.pool[slot])
        return born

    def accept(self, proposed: np.ndarray, fitness: np.ndarray) -> None:
        """Keep the best of members and newcomers; members win ties."""
        if not _survive(self.slots, self.fitness, proposed, fitness):
            self._threshold -= 1

    def rescore(self, fitness: np.ndarray) -> None:
        """Give the members, in their present order, the fitness they have in a new context."""
        members = self.slots[: self.size]
        self.fitness[members] = fitness
        members[:] = members[np.argsort(-fitness, kind="stable")]


def evolve(
    fitness: Callable[[np.ndarray, np.ndarray], np.ndarray],
    distribution: Distribution,
    size: int,
    evaluations: int,
    seed: int,
) -> Outcome:
    """Maximise fitness(pool, slots) with exactly so many evaluations."""
    population = Population(distribution, size, seed)
    seen = np.empty(evaluations)
    spent = 0
    while spent < evaluations:
        slots = population.propose(evaluations - spent)
        values = fitness(population.pool, slots)
        population.accept(slots, values)
        seen[spent : spent + len(slots)] = values
        spent += len(slots)
    return Outcome(population.pool[population.best].copy(), np.maximum.accumulate(seen))


@hot_kernel
def _breed(
    pool: np.ndarray,
    slots: np.ndarray,
    distances: np.ndarray,
    pairing: np.ndarray,
    ends: np.ndarray,
    threshold: int,
    state: np.ndarray,
) -> tuple[int, int]:
    """Cross the random pairs that differ enough. Returns the children's number and threshold."""
    size = len(pairing)
    for place in range(size):
        pairing[place] = slots[place]
    shuffle(state, pairing)
    widest = 0
    for place in range(0, size - 1, 2):
        a, b = pairing[place], pairing[place + 1]
        if distances[a, b] < 0:
            distances[a, b] = distances[b, a] = hamming(pool[a], pool[b])
        widest = max(widest, distances[a, b])
    # Sparse chromosomes start far below the threshold, and would wait for ages to mate.
    threshold = min(threshold, widest - 1)
    born = 0
    for place in range(0, size - 1, 2):
        a, b = pairing[place], pairing[place + 1]
        if distances[a, b] > threshold >= 0:
            first, second = slots[size + born], slots[size + born + 1]
            half_uniform_crossover(pool[a], pool[b], pool[first], pool[second], ends, state)
            for other in range(len(distances)):
                distances[first, other] = distances[other, first] = -1
                distances[second, other] = distances[other, second] = -1
            born += 2
    return born, threshold


@hot_kernel
def _survive(
    slots: np.ndarray, fitness: np.ndarray, proposed: np.ndarray, values: np.ndarray
) -> bool:
    size = len(slots) // 2
    entered = False
    for child in range(len(proposed)):
        slot = proposed[child]
        fitness[slot] = values[child]
        place = size - 1
        if fitness[slot] > fitness[slots[place]]:
            entered = True
            slots[size + child] = slots[place]
            while place > 0 and fitness[slots[place - 1]] < fitness[slot]:
                slots[place] = slots[place - 1]
                place -= 1
            slots[place] = slot
    return entered
