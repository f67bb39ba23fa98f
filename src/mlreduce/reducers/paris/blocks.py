"""Searching a training set in random blocks, each on its own, and joining the selections."""

from collections.abc import Callable
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from sklearn.utils import check_random_state
from sklearn.utils.validation import has_fit_parameter
from tqdm import tqdm

from mlreduce.classifiers.distance_choice import fit_space
from mlreduce.classifiers.mlknn import MLkNN
from mlreduce.kernels.bits import CAPACITY, unpack
from mlreduce.reducers.paris.chc import Outcome, Stop
from mlreduce.reducers.paris.fitness import BlockFitness, RefitFitness
from mlreduce.reducers.paris.knn_fitness import KnnFitness
from mlreduce.validation import Features, as_sparse, check_integer, check_number


def block_fitness(
    classifier: Any, X: Features, Y: np.ndarray, alpha: float
) -> Callable[[np.ndarray], BlockFitness]:
    """A function from a block's rows to the quickest fitness that is exact for the classifier."""
    if type(classifier) is MLkNN:
        classifier.check_settings()
        space = fit_space(X, Y, classifier.metric)
        return lambda rows: KnnFitness(classifier, space, X[rows], Y[rows], alpha)
    if not has_fit_parameter(classifier, "selection"):
        raise ValueError(
            f"{type(classifier).__name__}.fit takes no selection. Use MLkNN, or wrap a "
            "scikit-learn classifier in BinaryRelevance or ClassifierChain."
        )
    from mlreduce.reducers.paris.tree_fitness import TreeFitness, grows_plain_trees

    if grows_plain_trees(classifier):
        return lambda rows: TreeFitness(classifier, as_sparse(X[rows]), Y[rows], alpha)
    return lambda rows: RefitFitness(classifier, X[rows], Y[rows], alpha)


def _unseeded(classifier: Any) -> list[str]:
    settings = classifier.get_params().items()
    return [name for name, value in settings if name.endswith("random_state") and value is None]


class BlockSearch:
    """For selectors that evolve. Sets `history_`, `fitness_` and `n_evaluations_`.

    The budget and `n_evaluations_` are those of one block. `history_` is the best fitness so far
    after each evaluation, averaged over the blocks.
    """

    alpha: float
    p: float
    max_evaluations: int
    block_size: int
    random_state: Any
    n_jobs: int | None
    verbose: bool

    def _search(self, fitness: BlockFitness, seed: int) -> Outcome:
        raise NotImplementedError

    def check_settings(self) -> None:
        """Raise ValueError for an argument that no data could make right."""
        super().check_settings()  # type: ignore[misc]
        check_number("alpha", self.alpha, 0)
        check_number("p", self.p, 0, 1, above=True)
        check_integer("max_evaluations", self.max_evaluations, 1)
        check_integer("block_size", self.block_size, 2, CAPACITY)

    def own_classifier(self) -> Any:
        """Seeded, so that every evaluation and the final fit make the same random choices."""
        classifier = super().own_classifier()  # type: ignore[misc]
        seed = getattr(self, "_classifier_seed", self.random_state)
        return classifier.set_params(**dict.fromkeys(_unseeded(classifier), seed))

    def _search_blocks(self, X: Features, Y: np.ndarray) -> np.ndarray:
        """The blocks' best chromosomes, joined: a row for each of X's."""
        self.check_settings()
        check_integer("The number of labels", Y.shape[1], 1, np.iinfo(np.int16).max)
        random = check_random_state(self.random_state)
        parts = np.array_split(random.permutation(len(Y)), -(-len(Y) // self.block_size))
        blocks = [np.sort(part) for part in parts]
        seeds = random.randint(2**31 - 1, size=len(blocks)).tolist()
        is_number = isinstance(self.random_state, int | np.integer)
        self._classifier_seed = self.random_state if is_number else seeds[0]
        fitness_of = block_fitness(self.own_classifier(), X, Y, self.alpha)

        stop = Stop()

        def search(rows: np.ndarray, seed: int) -> Outcome:
            stop.check()
            fitness = fitness_of(rows)
            fitness.stop = stop
            return self._search(fitness, seed)

        try:
            running = Parallel(self.n_jobs, require="sharedmem", return_as="generator")(
                delayed(search)(rows, seed) for rows, seed in zip(blocks, seeds, strict=True)
            )
            if self.verbose:
                running = tqdm(running, total=len(blocks), unit="block")
            outcomes = list(running)
        finally:
            stop.requested = True
        self.history_ = np.mean([outcome.history for outcome in outcomes], axis=0)
        self.fitness_ = float(self.history_[-1])
        self.n_evaluations_ = len(self.history_)
        selection = np.empty((len(Y), len(outcomes[0].chromosome)), dtype=bool)
        for rows, outcome in zip(blocks, outcomes, strict=True):
            selection[rows] = unpack(outcome.chromosome, len(rows))
        return selection
