"""PARIS: partial instance selection, in which a row may serve some labels and not others."""

from typing import Any

import numpy as np

from mlreduce.classifiers.mlknn import MLkNN
from mlreduce.neighbours.space import METRICS
from mlreduce.selection.base import Selector
from mlreduce.selection.evolution.blocks import BlockSearch
from mlreduce.selection.evolution.chc import Outcome, evolve
from mlreduce.selection.evolution.chromosomes import undersampling, uniform
from mlreduce.selection.evolution.fitness import BlockFitness
from mlreduce.validation import Features, check_integer, check_option


class PARIS(BlockSearch, Selector):
    """Evolves a 0/1 matrix of rows × labels, and trains `estimator` on the chosen cells.

    estimator: MLkNN (the default), BinaryRelevance, ClassifierChain, or any multi-label
        classifier whose `fit` takes a `selection`.
    alpha: the weight of the reduction beside the three F1s.
    init, p: the first chromosomes keep the share p of each label's smaller class and as many
        cells of the larger one ("undersampling"), or the share p of all cells ("uniform").
    max_evaluations: the budget of each block of at most `block_size` rows.
    search: "chc" evolves whole matrices in a population of `population_size`. "per-label" evolves
        `label_population_size` columns for each label, against the other labels' best.
    metric: if given, replaces the estimator's distance.
    n_jobs: threads for the blocks, and for ML-kNN's final neighbour search.
        The result does not depend on them.
    """

    def __init__(
        self,
        estimator: Any = None,
        *,
        alpha: float = 0.5,
        init: str = "undersampling",
        p: float = 0.8,
        max_evaluations: int = 10_000,
        population_size: int = 50,
        block_size: int = 1000,
        search: str = "chc",
        label_population_size: int = 8,
        metric: str | None = None,
        random_state: Any = None,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.estimator = estimator
        self.alpha = alpha
        self.init = init
        self.p = p
        self.max_evaluations = max_evaluations
        self.population_size = population_size
        self.block_size = block_size
        self.search = search
        self.label_population_size = label_population_size
        self.metric = metric
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.verbose = verbose

    def check_settings(self) -> None:
        super().check_settings()
        check_option("init", self.init, ("undersampling", "uniform"))
        check_option("search", self.search, ("chc", "per-label"))
        check_integer("population_size", self.population_size, 2)
        check_integer("label_population_size", self.label_population_size, 2)
        if self.metric is not None:
            check_option("metric", self.metric, (*METRICS, "auto"))

    def _default_classifier(self) -> MLkNN:
        return MLkNN()

    def _classifier(self) -> Any:
        classifier = super()._classifier()
        if self.metric is not None:
            classifier.set_params(metric=self.metric)
        return classifier

    def _select_cells(self, X: Features, Y: np.ndarray) -> np.ndarray:
        return self._search_blocks(self._classifier(), X, Y)

    def _search(self, fitness: BlockFitness, seed: int) -> Outcome:
        Y, budget = fitness.Y, self.max_evaluations
        if self.init == "undersampling":
            start = undersampling(Y, self.p)
        else:
            start = uniform(len(Y), Y.shape[1], self.p)
        if self.search == "chc":
            return evolve(fitness, start, self.population_size, budget, seed)
        from mlreduce.selection.evolution.per_label import coevolve

        return coevolve(fitness, start, self.label_population_size, budget, seed)
