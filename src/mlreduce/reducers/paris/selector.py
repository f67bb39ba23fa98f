"""PARIS: partial instance selection, in which a row may serve some labels and not others."""

from typing import Any

import numpy as np

from mlreduce.neighbours.space import DISTANCES
from mlreduce.reducers.classifying import Selector
from mlreduce.reducers.paris.blocks import BlockSearch
from mlreduce.reducers.paris.chc import Outcome, evolve
from mlreduce.reducers.paris.chromosomes import Distribution, undersampling, uniform
from mlreduce.reducers.paris.fitness import BlockFitness
from mlreduce.reducers.reduction import Reduction
from mlreduce.validation import Features, check_integer, check_number, check_option


class PARIS(BlockSearch, Selector):
    """Evolves a 0/1 matrix of rows × labels, and trains `estimator` on the chosen cells.

    A cell is one row's place in one label's training set. The rows are split at random into blocks,
    and each block is searched on its own. A selection's fitness is the sum of its classifier's F1,
    macro-F1 and micro-F1 on the block, plus `alpha` times the share of the cells left out.

    Parameters
    ----------
    estimator : classifier, optional
        Its `fit` must take a `selection`. By default it is MLkNN. That, and BinaryRelevance and
        ClassifierChain on C45, have a fast fitness. Others are refitted for each evaluation.
    alpha : float, default=0.5
        The weight of a small selection against a good classifier.
    init : {"undersampling", "uniform"}, default="undersampling"
        The first selections keep the share `p` of each label's smaller class and some cells of the
        larger one, or the share `p` of all cells.
    p : float, default=0.8
        That share.
    negatives : float, default=1
        How many cells of the larger class undersampling keeps for each kept cell of the smaller
        one, as far as there are so many. Of equal classes, the negatives count as larger.
    max_evaluations : int, default=10000
        How many selections are tried in each block.
    population_size : int, default=50
        How many selections evolve together in the search "chc".
    block_size : int, default=1000
        The most rows in a block, up to 1024.
    search : {"chc", "per-label"}, default="chc"
        "chc" evolves whole matrices with the genetic algorithm CHC. "per-label" evolves each
        label's column on its own, beside the other labels' best.
    label_population_size : int, default=8
        How many columns evolve for each label in the search "per-label".
    metric : str, optional
        If given, replaces the estimator's distance.
    random_state : int or RandomState, optional
        Seeds the blocks and their searches.
    n_jobs : int, optional
        Threads for the blocks, and for ML-kNN's final neighbour search. The result does not depend
        on it.
    verbose : bool, default=False
        Show a progress bar of the blocks.

    Attributes
    ----------
    selection_ : ndarray of bool, rows × labels
        The chosen cells.
    reduction_, row_reduction_ : float
        The share of the cells that are left out, and of the rows that are left without a cell.
    estimator_ : classifier
        The classifier, trained on the chosen cells.
    history_, fitness_ : ndarray, float
        The best fitness after each evaluation, and at the end; both are means over the blocks.
    n_evaluations_ : int
        The evaluations spent on one block.

    References
    ----------
    García-Pedrajas, Cuevas-Muñoz, Romero del Castillo and de Haro-García, PARIS: partial instance
    and training set selection. A new scalable approach to multi-label classification, Information
    Fusion, 2023. doi:10.1016/j.inffus.2023.02.017

    Examples
    --------
    >>> import numpy as np
    >>> import mlreduce as mr
    >>> X = np.arange(40.0)[:, None]
    >>> Y = np.hstack([X < 20, X >= 20])
    >>> paris = mr.PARIS(mr.MLkNN(k=3), max_evaluations=200, random_state=0).fit(X, Y)
    >>> paris.selection_.shape, paris.predict([[2], [37]]).tolist()
    ((40, 2), [[1, 0], [0, 1]])
    """

    def __init__(
        self,
        estimator: Any = None,
        *,
        alpha: float = 0.5,
        init: str = "undersampling",
        p: float = 0.8,
        negatives: float = 1.0,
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
        self.negatives = negatives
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
        check_number("negatives", self.negatives, 0)
        check_option("search", self.search, ("chc", "per-label"))
        check_integer("population_size", self.population_size, 2)
        check_integer("label_population_size", self.label_population_size, 2)
        if self.metric is not None:
            check_option("metric", self.metric, (*DISTANCES, "auto"))

    def own_classifier(self) -> Any:
        classifier = super().own_classifier()
        if self.metric is not None:
            classifier.set_params(metric=self.metric)
        return classifier

    def _reduce(self, X: Features, Y: np.ndarray) -> Reduction:
        return self._adopt_cells(self._search_blocks(X, Y))

    def _adopt_cells(self, selection: np.ndarray) -> Reduction:
        self.selection_ = selection
        return self._adopt(Reduction(selection), len(selection))

    def _start(self, Y: np.ndarray) -> Distribution:
        if self.init == "uniform":
            return uniform(len(Y), Y.shape[1], self.p)
        start, positives = undersampling(Y, self.p), Y.sum(axis=0)
        # A label that is always present has no smaller class to be measured against.
        labels = np.flatnonzero(positives < len(Y))
        larger = labels, (2 * positives[labels] > len(Y)).astype(np.intp)
        start.chances[larger] = np.minimum(1, self.negatives * start.chances[larger])
        return start

    def _search(self, fitness: BlockFitness, seed: int) -> Outcome:
        start, budget = self._start(fitness.Y), self.max_evaluations
        if self.search == "chc":
            return evolve(fitness, start, self.population_size, budget, seed)
        from mlreduce.reducers.paris.per_label import coevolve

        return coevolve(fitness, start, self.label_population_size, budget, seed)
