"""ML-kNN, trained on all of a training set or on a selection of its cells."""

from typing import Any, Self

import numpy as np
from scipy import sparse

from mlreduce.classifiers.base import MultiLabelClassifier
from mlreduce.classifiers.distance_choice import space_for
from mlreduce.estimator import takes_y
from mlreduce.kernels.compiling import hot_kernel, kernel
from mlreduce.neighbours import chunks
from mlreduce.neighbours.index import Index, check_neighbours
from mlreduce.neighbours.inverted import insert_nearer
from mlreduce.neighbours.lookup import NeighbourLookup
from mlreduce.neighbours.space import DISTANCES
from mlreduce.validation import (
    Features,
    check_integer,
    check_number,
    check_option,
    selection_matrix,
    usable_neighbours,
)


class MLkNN(NeighbourLookup, MultiLabelClassifier):
    """Predicts each label by Bayes' rule, from how many of the k nearest rows have it.

    Parameters
    ----------
    k, s : the neighbours and the smoothing
    local_k : each label takes its own k nearest among the rows selected for it
    counts : the likelihoods count "all" training rows, or the "selected" cells only
    metric : "euclidean" (features divided by their range), "unscaled", "cosine", "tfidf" or "auto"
    include_self : count a training row among its own neighbours, as scikit-multilearn does
    n_jobs : threads for the neighbour search. The result does not depend on them
    neighbours : "exact", or "approximate" for many dense rows, which needs faiss

    Attributes
    ----------
    k_, metric_ : the number of neighbours and the distance in use
    posterior_ : labels × (k_ + 1); a label's confidence when so many neighbours vote for it
    sample_indices_ : the stored rows, which are those with a selected cell

    References
    ----------
    Zhang and Zhou, Pattern Recognition 40(7), 2007.

    Examples
    --------
    >>> X = np.arange(20.0)[:, None]
    >>> MLkNN(k=3).fit(X, np.hstack([X < 10, X >= 10])).predict([[2], [17]]).tolist()
    [[1, 0], [0, 1]]
    """

    def __init__(
        self,
        k: int = 10,
        s: float = 1.0,
        local_k: bool = False,
        counts: str = "all",
        metric: str = "euclidean",
        include_self: bool = False,
        n_jobs: int | None = None,
        *,
        neighbours: str = "exact",
    ) -> None:
        self.k = k
        self.s = s
        self.local_k = local_k
        self.counts = counts
        self.metric = metric
        self.include_self = include_self
        self.n_jobs = n_jobs
        self.neighbours = neighbours

    def check_settings(self) -> None:
        super().check_settings()
        check_option("metric", self.metric, (*DISTANCES, "auto"))
        check_integer("k", self.k, 1, np.iinfo(np.int16).max)
        # The posterior holds s³, which must neither overflow nor vanish.
        check_number("s", self.s, 1e-100, 1e100)
        check_option("counts", self.counts, ("all", "selected"))
        check_option("local_k", self.local_k, (False, True))
        check_option("include_self", self.include_self, (False, True))
        check_neighbours(self.neighbours)
        if self.local_k and self.neighbours != "exact":
            raise ValueError('local_k reads all distances, so it needs neighbours="exact".')

    @takes_y
    def fit(self, X: Any, Y: Any, selection: Any = None, *, scaled_like: Any = None) -> Self:
        """`selection` is a 0/1 mask of rows × labels, or of rows.

        The features' ranges and idf are those of `scaled_like`, if it is given.
        """
        X, Y = self._training_data(X, Y)
        self._fit(X, Y, selection_matrix(selection, Y), scaled_like)
        return self

    def _fit(
        self, X: Features, Y: np.ndarray, selected: np.ndarray, scaled_like: Any
    ) -> np.ndarray:
        """Fit, and return the neighbour counts of the rows that the likelihoods count."""
        stored = selected.any(axis=1)
        space = space_for(self, X, Y, scaled_like)
        self.metric_ = space.distance
        self.index_ = Index(space, X[stored], self.neighbours)
        self.sample_indices_ = np.flatnonzero(stored).astype(np.int32)
        self.k_ = usable_neighbours(self.k, len(self.index_))
        self.votes_ = sparse.csr_array((Y & selected)[stored])
        self.members_ = None
        if self.local_k:
            # A label's selected rows, valued 1 for a negative and 2 for a positive.
            self.members_ = sparse.csr_array((selected * (Y + np.int8(1)))[stored].T)
        own = np.where(stored & (not self.include_self), np.cumsum(stored) - 1, -1)
        if self.counts == "selected" and not stored.all():
            X, Y, selected, own = X[stored], Y[stored], selected[stored], own[stored]
        delta = self._positive_neighbours(X, own)
        tables, cells = _count(delta, Y, selected, self.counts == "all", self.k_)
        # Prior × likelihood of either class, both multiplied by all the denominators.
        s = float(self.s)
        totals = s * (int(self.k) + 1) + tables.sum(axis=2)
        weights = (s + tables) * ((s + cells) * totals[::-1])[:, :, None]
        self.posterior_ = weights[1] / weights.sum(axis=0)
        return delta

    def _positive_neighbours(self, X: Features, own: np.ndarray | None = None) -> np.ndarray:
        delta = np.zeros((X.shape[0], self.n_labels_), dtype=np.int16)
        members = self.members_
        if members is None:
            found, _ = self.index_.nearest(X, self.k_, own, self.n_jobs)
            _votes(found, self.votes_.indptr, self.votes_.indices, delta)
            return delta

        def vote_locally(part: slice) -> None:
            lists = members.indptr, members.indices, members.data
            for chunk, apart in self.index_.distances(X[part], None if own is None else own[part]):
                _local_votes(apart, *lists, self.k_, delta[part][chunk])

        tasks = chunks.tasks(len(delta), len(self.index_) + members.nnz // 4, self.n_jobs)
        chunks.run(vote_locally, tasks, self.n_jobs)
        return delta

    def _confidence(self, X: Features) -> np.ndarray:
        return self.posterior_[np.arange(self.n_labels_), self._positive_neighbours(X)]


@hot_kernel
def _votes(found: np.ndarray, starts: np.ndarray, labels: np.ndarray, delta: np.ndarray) -> None:
    for query in range(len(found)):
        for row in found[query]:
            if row >= 0:
                for entry in range(starts[row], starts[row + 1]):
                    delta[query, labels[entry]] += 1


@kernel
def _local_votes(
    distances: np.ndarray,
    starts: np.ndarray,
    rows: np.ndarray,
    classes: np.ndarray,
    k: int,
    delta: np.ndarray,
) -> None:
    found, apart = np.empty(k, dtype=np.int32), np.empty(k)
    for query in range(len(distances)):
        row = distances[query]
        for label in range(len(starts) - 1):
            found[:], apart[:], worst = 0, np.inf, np.inf
            for entry in range(np.uint32(starts[label]), np.uint32(starts[label + 1])):
                distance = row[np.uint32(rows[entry])]
                if distance < worst:
                    worst = insert_nearer(found, apart, classes[entry] - 1, distance)
            delta[query, label] = found.sum()


@kernel
def _count(
    delta: np.ndarray, Y: np.ndarray, selected: np.ndarray, count_all: bool, k: int
) -> tuple[np.ndarray, np.ndarray]:
    """Rows by class, label and neighbour count; and selected cells by class and label."""
    tables = np.zeros((2, Y.shape[1], k + 1), dtype=np.int64)
    cells = np.zeros((2, Y.shape[1]), dtype=np.int64)
    for row in range(Y.shape[0]):
        for label in range(Y.shape[1]):
            side = np.int64(Y[row, label])
            cells[side, label] += selected[row, label]
            tables[side, label, delta[row, label]] += count_all or selected[row, label]
    return tables, cells
