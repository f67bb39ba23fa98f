"""Eshelman's genetic algorithm CHC, with a mating rule and a restart for sparse chromosomes.

1. Incest prevention: the members are paired at random, and a pair mates only if it differs in more
   cells than a threshold (`_mate`).
2. Half-uniform crossover: its two children swap half of those cells. There is no mutation.
3. Elitist selection: the best of members and children survive. If no child does, the threshold
   falls by one (`survive`).
4. Restart: when the threshold is below zero, all members but the best are drawn anew (`_restart`).
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from mlreduce.kernels.bits import empty_sets
from mlreduce.kernels.compiling import hot_kernel, inline
from mlreduce.kernels.draws import new_state, shuffle
from mlreduce.reducers.paris.chromosomes import (
    Distribution,
    draw,
    half_uniform_crossover,
    hamming,
)


def evolve(
    fitness: Fitness,
    distribution: Distribution,
    size: int,
    evaluations: int,
    seed: int,
) -> Outcome:
    """Maximise the fitness in exactly so many evaluations, from `size` random chromosomes."""
    population = Population(distribution, size, seed)
    return population.outcome(population.run(fitness, evaluations))


class Outcome(NamedTuple):
    """A search's best chromosome, and the best fitness so far after each evaluation."""

    chromosome: np.ndarray
    history: np.ndarray


class Stopped(Exception):
    """Raised within a search whose result nobody waits for any more."""


class Stop:
    """Ends a fit's searches in other threads, which Ctrl-C does not reach. Each checks often."""

    requested = False

    def check(self) -> None:
        if self.requested:
            raise Stopped


class Population:
    """The state of one search. Callers `run` it, or alternate `propose` and `accept`."""

    def __init__(self, distribution: Distribution, size: int, seed: int) -> None:
        width = len(distribution.marked)
        self.size = size
        self.pool = empty_sets(2 * size, width)
        self.fitness = np.full(2 * size, -np.inf)
        self.slots = np.arange(2 * size)
        self._generation = Generation(
            distribution,
            self.pool,
            self.fitness,
            self.slots,
            np.full(1, -1),
            new_state(seed),
            np.full((2 * size, 2 * size), -1),
            np.empty(size, dtype=np.int64),
            np.empty(width, dtype=np.int64),
        )

    @property
    def best(self) -> int:
        return self.slots[0]

    def propose(self, most: int) -> np.ndarray:
        """Make at most `most` new chromosomes, and return their slots."""
        return self.slots[self.size : self.size + give_birth(self._generation, most)].copy()

    def accept(self, proposed: np.ndarray, fitness: np.ndarray) -> None:
        """Keep the best of members and newcomers; members win ties.

        `proposed` must be the slots that the last `propose` returned, in that order.
        """
        survive(self.slots, self.fitness, self._generation.threshold, fitness[: len(proposed)])

    def run(self, fitness: Fitness, evaluations: int) -> np.ndarray:
        """Spend exactly so many evaluations, and return their values.

        A child that did not survive may have been given the value that it had to beat.
        """
        seen, spent = np.empty(evaluations), 0
        while spent < evaluations:
            fitness.stop.check()
            spent += fitness.advance(self._generation, seen[spent:])
        return seen

    def outcome(self, values: np.ndarray) -> Outcome:
        return Outcome(self.pool[self.best].copy(), np.maximum.accumulate(values))

    def rescore(self, fitness: np.ndarray) -> None:
        """Give the members, in their present order, the fitness they have in a new context."""
        members = self.slots[: self.size]
        self.fitness[members] = fitness
        members[:] = members[np.argsort(-fitness, kind="stable")]


class Fitness:
    """What a search maximises. Subclasses define `of`, and may run generations more quickly."""

    stop = Stop()

    def of(self, chromosome: np.ndarray) -> float:
        raise NotImplementedError

    def of_children(self, pool: np.ndarray, slots: np.ndarray, floor: float) -> np.ndarray:
        """The values of pool[slots]. One that is not above `floor` may be given as `floor`."""
        return np.array([self.of(pool[slot]) for slot in slots])

    def advance(self, generation: Generation, values: np.ndarray) -> int:
        """Run at least one generation, write its children's values, and return their number."""
        slots, born = generation.slots, give_birth(generation, len(values))
        children, worst = slots[len(slots) // 2 :][:born], slots[len(slots) // 2 - 1]
        values[:born] = self.of_children(generation.pool, children, generation.fitness[worst])
        survive(slots, generation.fitness, generation.threshold, values[:born])
        return born


class Generation(NamedTuple):
    """A population, as kernels take it.

    Chromosomes stay in their slot of `pool`. The first half of `slots` names the members, best
    first, and the second half the slots that are free for children.
    """

    distribution: Distribution  # of the first chromosomes, and those of a restart
    pool: np.ndarray  # slots × columns × words
    fitness: np.ndarray  # by slot; −∞ for a member that any child may replace
    slots: np.ndarray
    threshold: np.ndarray  # one number: mates must differ in more cells. Below 0, a restart is due
    random: np.ndarray  # the generator's state
    distances: np.ndarray  # Hamming distances between slots; -1 if not known
    pairing: np.ndarray  # scratch: the members, shuffled
    ends: np.ndarray  # scratch for the crossover


@hot_kernel
def give_birth(generation: Generation, most: int) -> int:
    """Put at most `most` new chromosomes in the first free slots, and return their number.

    They are children, unless the threshold is below zero or mating takes it there.
    """
    born = _mate(generation) if generation.threshold[0] >= 0 else 0
    if generation.threshold[0] >= 0:
        return min(born, most)
    return _restart(generation, most)


@hot_kernel
def _mate(generation: Generation) -> int:
    """Cross the random pairs that differ enough, and return the number of children."""
    _, pool, _, slots, _, state, distances, pairing, ends = generation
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
    generation.threshold[0] = threshold = min(generation.threshold[0], widest - 1)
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
    return born


@hot_kernel
def survive(
    slots: np.ndarray, fitness: np.ndarray, threshold: np.ndarray, values: np.ndarray
) -> None:
    """Let in the children that beat a member. If none does, closer pairs may mate.

    `values` is the fitness of the children in the first free slots, and the rest is as in
    `Generation`. A child frees the worst member's slot, and is sorted in behind its equals.
    """
    size = len(slots) // 2
    entered = False
    for child in range(len(values)):
        slot = slots[size + child]
        fitness[slot] = values[child]
        place = size - 1
        if fitness[slot] > fitness[slots[place]]:
            entered = True
            slots[size + child] = slots[place]
            while place > 0 and fitness[slots[place - 1]] < fitness[slot]:
                slots[place] = slots[place - 1]
                place -= 1
            slots[place] = slot
    threshold[0] -= not entered


@inline
def _restart(generation: Generation, most: int) -> int:
    """Draw at most `most` chromosomes to replace all members but the best. Returns their number.

    The first generation is a restart without a best member. Eshelman flips 35% of the best one's
    bits instead, which would fill a sparse chromosome.
    """
    distribution, pool, fitness, slots = generation[:4]
    for slot in slots[1:]:
        fitness[slot] = -np.inf
    generation.distances.fill(-1)
    generation.threshold[0] = len(distribution.marked) * distribution.rows // 4
    size = len(slots) // 2
    born = min(most, size - np.isfinite(fitness[slots[0]]))
    for slot in slots[size : size + born]:
        draw(distribution, generation.random, pool[slot])
    return born
