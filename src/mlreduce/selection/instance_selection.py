"""IS, the PARIS paper's baseline: the same search over whole rows."""

from typing import Any

import numpy as np

from mlreduce.selection.base import RowSelector
from mlreduce.selection.evolution.blocks import BlockSearch
from mlreduce.selection.evolution.chc import Outcome, evolve
from mlreduce.selection.evolution.chromosomes import uniform
from mlreduce.selection.evolution.fitness import BlockFitness
from mlreduce.validation import Features, check_integer


class InstanceSelection(BlockSearch, RowSelector):
    """CHC over rows, each kept at first with chance p. The other arguments are those of PARIS."""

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
        return self._search_blocks(self._classifier(), X, Y)[:, 0]

    def _search(self, fitness: BlockFitness, seed: int) -> Outcome:
        start = uniform(len(fitness.Y), 1, self.p)
        return evolve(fitness, start, self.population_size, self.max_evaluations, seed)
