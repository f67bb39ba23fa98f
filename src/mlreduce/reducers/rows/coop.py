"""COOP, reconstructed: selectors evolve for each label, and a second population combines them."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from mlreduce.kernels.bits import (
    CAPACITY,
    WORDS,
    bit,
    empty_sets,
    load,
    nothing,
    store,
    tally,
)
from mlreduce.kernels.compiling import hot_kernel, kernel
from mlreduce.kernels.draws import new_state, random_below, random_share
from mlreduce.kernels.simd import aligned_zeros
from mlreduce.reducers.paris.blocks import BlockSearch
from mlreduce.reducers.paris.chc import Outcome, Population
from mlreduce.reducers.paris.chromosomes import (
    Distribution,
    draw,
    half_uniform_crossover,
    uniform,
)
from mlreduce.reducers.paris.fitness import BlockFitness
from mlreduce.reducers.rows.base import RowSelector
from mlreduce.validation import Matrix, check_integer, check_number

_MUTATION = 0.1
_STEPS_PER_EPOCH = 10
_RECOMBINED = 50


class COOP(BlockSearch, RowSelector):
    """Selects rows by cooperative coevolution: subsets evolve for each label, and are combined.

    This is a reconstruction from a short description; it is not the published algorithm. A
    combination names one subset of each label, and a share of the rows. It keeps that share: the
    rows that most of its subsets hold. Combinations have the fitness of InstanceSelection.

    Parameters
    ----------
    estimator : classifier, optional
        Judges each selection, and is trained on the last. Its `fit` must take a `selection`. By
        default it is ML-kNN.
    alpha, p, max_evaluations
        As in InstanceSelection.
    n_selectors : int, default=30
        The number of subsets for each label.
    n_combinations : int, default=100
        The number of combinations.
    recombine : float, default=0.75
        In this last share of the evaluations, the genetic algorithm CHC crosses the rows of the
        best combinations.
    block_size, random_state, n_jobs, verbose
        As in InstanceSelection.

    Attributes
    ----------
    sample_indices_ : ndarray of int
        The numbers of the kept rows.
    reduction_, row_reduction_ : float
        Both are the share of the rows that were deleted.
    selection_ : ndarray of bool, rows × labels
        True throughout the kept rows.
    estimator_ : classifier
        The trained classifier.
    history_, fitness_ : ndarray, float
        The best fitness after each evaluation, and at the end; both are means over the blocks.
    n_evaluations_ : int
        The evaluations spent on one block.

    References
    ----------
    García-Pedrajas, Cuevas-Muñoz, Romero del Castillo and de Haro-García, Information Fusion, 2023,
    which has that description. doi:10.1016/j.inffus.2023.02.017

    Examples
    --------
    >>> import numpy as np
    >>> import mlreduce as mr
    >>> X = np.arange(40.0)[:, None]
    >>> Y = np.hstack([X < 20, X >= 20])
    >>> model = mr.COOP(mr.MLkNN(k=3), max_evaluations=200, random_state=0).fit(X, Y)
    >>> len(model.sample_indices_) < 20, model.predict([[2], [37]]).tolist()
    (True, [[1, 0], [0, 1]])
    """

    def __init__(
        self,
        estimator: Any = None,
        *,
        alpha: float = 1.0,
        p: float = 0.25,
        max_evaluations: int = 10_000,
        n_selectors: int = 30,
        n_combinations: int = 100,
        recombine: float = 0.75,
        block_size: int = 1000,
        random_state: Any = None,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.estimator = estimator
        self.alpha = alpha
        self.p = p
        self.max_evaluations = max_evaluations
        self.n_selectors = n_selectors
        self.n_combinations = n_combinations
        self.recombine = recombine
        self.block_size = block_size
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.verbose = verbose

    def check_settings(self) -> None:
        super().check_settings()
        check_integer("n_selectors", self.n_selectors, 3)
        check_integer("n_combinations", self.n_combinations, 2)
        check_number("recombine", self.recombine, 0, 0.99)

    def _select(self, X: Matrix, Y: np.ndarray) -> np.ndarray:
        return self._search_blocks(X, Y)[:, 0]

    def _search(self, fitness: BlockFitness, seed: int) -> Outcome:
        search = _Coevolution(fitness, self.n_selectors, self.n_combinations, self.p, seed)
        left = int(self.recombine * self.max_evaluations)
        history = list(islice(search.evaluations(), self.max_evaluations - left))
        population = Population(uniform(search.rows, 1, self.p), _RECOMBINED, seed)
        # The combinations' rows take the place of the first, random, chromosomes.
        best = np.argsort(-search.values, kind="stable")[: min(_RECOMBINED, len(history))]
        slots = population.propose(len(best))
        population.pool[slots] = search.masks[best]
        population.pool[slots[0]] = search.best_mask
        population.accept(slots, np.append(search.best, search.values[best[1:]]))
        return population.outcome(np.append(history, population.run(fitness, left)))


class _Coevolution:
    def __init__(
        self, fitness: BlockFitness, n_selectors: int, n_combinations: int, p: float, seed: int
    ) -> None:
        self.fitness = fitness
        self.rows, labels = fitness.Y.shape
        self.random, self.state = np.random.default_rng(seed), new_state(seed)
        self.selectors = empty_sets(labels, n_selectors)
        draw(uniform(self.rows, labels * n_selectors, p), self.state, self._all_selectors())
        self.choices = self.random.integers(n_selectors, size=(n_combinations, labels))
        self.shares = self.random.uniform(0.05, 0.5, n_combinations)
        self.values = np.zeros(n_combinations)
        self.label_f1 = np.zeros((n_combinations, labels))
        self.tie_order = self.random.permutation(self.rows)
        self.flips = uniform(self.rows, 1, _MUTATION)
        self.votes = aligned_zeros((1, CAPACITY), np.int16)
        self.masks = empty_sets(n_combinations, 1)
        self.best_mask, self.best = empty_sets(1), -np.inf

    def _all_selectors(self) -> np.ndarray:
        return self.selectors.reshape(-1, WORDS)

    def evaluations(self) -> Iterator[float]:
        """Evolve without end, yielding the best fitness so far after each evaluation."""
        stale = np.arange(len(self.values))
        while True:
            yield from map(self._evaluate, stale.tolist())
            merit = self._selector_fitness()
            for _ in range(_STEPS_PER_EPOCH):
                yield from map(self._evaluate, self._breed_combinations(merit))
            ranking = np.argsort(-self._selector_fitness(), axis=1, kind="stable")
            replaced = _breed_selectors(self.selectors, ranking, self.flips, self.state)
            stale = np.flatnonzero(replaced[np.arange(len(replaced)), self.choices].any(axis=1))

    def _evaluate(self, index: int) -> float:
        mask = self.masks[index]
        keep = int(np.ceil(self.shares[index] * self.rows))
        most_voted(self.selectors, self.choices[index], keep, self.tie_order, self.votes, mask)
        self.values[index] = value = self.fitness.of(mask)
        self.label_f1[index] = self.fitness.card.label_f1
        if value > self.best:
            self.best, self.best_mask = value, mask.copy()
        return self.best

    def _selector_fitness(self) -> np.ndarray:
        labels, count = self.selectors.shape[:2]
        used = (self.choices + count * np.arange(labels)).ravel()
        credit = 0.25 * self.label_f1 + 0.6 * self.values[:, None] / (3 + self.fitness.alpha)
        total = np.bincount(used, credit.ravel(), labels * count)
        mean = total / np.maximum(1, np.bincount(used, minlength=labels * count))
        reduction = 1 - np.bitwise_count(self.selectors).sum(axis=2) / self.rows
        return mean.reshape(labels, count) + 0.15 * reduction

    def _roulette(self, weights: np.ndarray, count: int) -> np.ndarray:
        ends = np.cumsum(weights + 1e-12)
        return np.searchsorted(ends, self.random.random(count) * ends[-1])

    def _breed_combinations(self, merit: np.ndarray) -> np.ndarray:
        labels = len(merit)
        parents = self._roulette(self.values, 2)
        first, end = np.sort(self.random.integers(labels + 1, size=2))
        choices, shares = self.choices[parents], self.shares[parents]
        choices[:, first:end] = choices[::-1, first:end].copy()
        for child in np.flatnonzero(self.random.random(2) < _MUTATION):
            label = self.random.integers(labels)
            choices[child, label] = self._roulette(merit[label], 1)[0]
            shares[child] = np.clip(shares[child] + self.random.normal(0, 0.05), 1 / self.rows, 1)
        worst = np.argsort(self.values, kind="stable")[:2]
        self.choices[worst], self.shares[worst] = choices, shares
        return worst


@kernel
def most_voted(
    selectors: np.ndarray,
    choices: np.ndarray,
    keep: int,
    tie_order: np.ndarray,
    votes: np.ndarray,
    out: np.ndarray,
) -> None:
    """Write to `out[0]` the set of the `keep` rows that most of the chosen selectors hold.

    selectors: labels × selectors × words; each is a set of rows, one bit a row.
    choices: the chosen selector of each label.
    tie_order: all rows, in the order in which those with equal votes are taken.
    votes: scratch, 1 × rows.

    Votes are small whole numbers, so counting the rows with each number replaces a sort. Going
    down from the most votes gives `needed`, the fewest that a kept row has. All rows above it are
    kept, and what is then left of `keep` goes to the rows that have exactly so many.
    """
    votes.fill(0)
    for label, choice in enumerate(choices):
        tally(votes, 0, load(selectors[label], choice), 1)
    rows_with = np.zeros(len(choices) + 1, dtype=np.int64)
    for row in range(len(tie_order)):
        rows_with[votes[0, row]] += 1
    needed = len(choices)
    while rows_with[needed] < keep:
        keep -= rows_with[needed]
        needed -= 1
    store(out, 0, nothing())
    for row in tie_order:
        tied = (votes[0, row] == needed) & (keep > 0)
        keep -= tied
        # Word row // 64 gets the row's bit times 0 or 1, which spares an unpredictable branch.
        out[0, row >> 6] |= bit(row) * np.uint64(tied | (votes[0, row] > needed))


@kernel
def _breed_selectors(
    selectors: np.ndarray, ranking: np.ndarray, flips: Distribution, state: np.ndarray
) -> np.ndarray:
    """Replace each label's worse half by children of the better. Returns a mask of the new.

    selectors: labels × selectors × words; each is a set of rows. Changed in place.
    ranking: for each label, its selectors from best to worst.
    flips: draws the rows that a mutation adds or removes.
    state: the random generator's.
    """
    count = selectors.shape[1]
    survivors = (count + 1) // 2
    replaced = np.zeros(ranking.shape, dtype=np.bool_)
    spare, ends = np.empty((1, WORDS), dtype=np.uint64), np.empty(1, dtype=np.int64)
    for label in range(len(selectors)):
        _breed_label(selectors[label], ranking[label], survivors, flips, state, spare, ends)
        for slot in ranking[label, survivors:]:
            replaced[label, slot] = True
    return replaced


@hot_kernel
def _breed_label(
    pool: np.ndarray,
    ranking: np.ndarray,
    survivors: int,
    flips: Distribution,
    state: np.ndarray,
    spare: np.ndarray,
    ends: np.ndarray,
) -> None:
    """`_breed_selectors` for one label's `pool`, of which the best `survivors` stay.

    `spare` (one set) and `ends` are scratch. `spare` takes the second child of a crossover, which
    is not used, and then the rows that mutate.
    """
    for slot in ranking[survivors:]:
        first = random_below(state, survivors)
        # A step of 1 to survivors − 1 around the circle gives a different second parent.
        a, b = ranking[first], ranking[(first + 1 + random_below(state, survivors - 1)) % survivors]
        child = pool[slot : slot + 1]
        half_uniform_crossover(pool[a : a + 1], pool[b : b + 1], child, spare, ends, state)
        if random_share(state) < _MUTATION:
            draw(flips, state, spare)
            store(child, 0, load(child, 0) ^ load(spare, 0))
