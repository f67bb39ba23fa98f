"""IS, the PARIS paper's baseline: the same search over whole rows."""

from typing import Any

import numpy as np

from mlreduce.reducers.paris.blocks import BlockSearch
from mlreduce.reducers.paris.chc import Outcome, evolve
from mlreduce.reducers.paris.chromosomes import uniform
from mlreduce.reducers.paris.fitness import BlockFitness
from mlreduce.reducers.rows.base import RowSelector
from mlreduce.validation import Features, check_integer


class InstanceSelection(BlockSearch, RowSelector):
    """Evolves a subset of whole rows with the genetic algorithm CHC: PARIS's search, row by row.

    The rows are split at random into blocks, and each block is searched on its own. A subset's
    fitness is the sum of its classifier's F1, macro-F1 and micro-F1 on the block, plus `alpha`
    times the share of the rows that it deletes.

    Parameters
    ----------
    estimator : classifier, optional
        Judges each selection, and is trained on the last. Its `fit` must take a `selection`. By
        default it is ML-kNN.
    alpha : float, default=1
        The weight of a small subset against a good classifier.
    p : float, default=0.25
        The chance that a row is in one of the first subsets.
    max_evaluations : int, default=10000
        How many subsets are tried in each block.
    population_size : int, default=50
        How many subsets evolve together.
    block_size : int, default=1000
        The most rows in a block, up to 1024.
    random_state : int or RandomState, optional
        Seeds the blocks and their searches.
    n_jobs : int, optional
        Threads, or -1 for all cores. The result does not depend on it.
    verbose : bool, default=False
        Show a progress bar of the blocks.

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
    where it is called IS. doi:10.1016/j.inffus.2023.02.017

    Examples
    --------
    >>> import numpy as np
    >>> import mlreduce as mr
    >>> X = np.arange(40.0)[:, None]
    >>> Y = np.hstack([X < 20, X >= 20])
    >>> model = mr.InstanceSelection(mr.MLkNN(k=3), max_evaluations=200, random_state=0).fit(X, Y)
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
        population_size: int = 50,
        block_size: int = 1000,
        random_state: Any = None,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.estimator = estimator
        self.alpha = alpha
        self.p = p
        self.max_evaluations = max_evaluations
        self.population_size = population_size
        self.block_size = block_size
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.verbose = verbose

    def check_settings(self) -> None:
        super().check_settings()
        check_integer("population_size", self.population_size, 2)

    def _select(self, X: Features, Y: np.ndarray) -> np.ndarray:
        return self._search_blocks(X, Y)[:, 0]

    def _search(self, fitness: BlockFitness, seed: int) -> Outcome:
        start = uniform(len(fitness.Y), 1, self.p)
        return evolve(fitness, start, self.population_size, self.max_evaluations, seed)
