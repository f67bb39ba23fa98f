"""Coreset methods from outside the multi-label field, adapted to it.

Each gives the numbers of `count` rows. The originals run class by class on a network's embeddings.
Here rows are scaled as for `LinearClassifier`, and a linear model stands in for the network.
"""

import heapq
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils import check_random_state

from mlreduce.datasets.folds import stratified_parts
from mlreduce.kernels.blas import one_thread
from mlreduce.neighbours.index import Index
from mlreduce.neighbours.space import Space
from mlreduce.reducers.base import kept_count
from mlreduce.reducers.coreset.models import margins_of, scaled, weights_of
from mlreduce.reducers.rows.base import RowSelector
from mlreduce.validation import Features, Matrix, canonical, check_number, check_option

Random = np.random.RandomState

# A row can stand for so many of its nearest, which spares the n × n similarities.
_NEIGHBOURS = 100
# A strongly penalised model has learnt the easy rows alone, as an early one has.
_EARLY_STRENGTH = 0.15
_STRATA, _HARDEST = 50, 0.1


def _with_labels(X: Features, Y: np.ndarray) -> Matrix:
    """The labels are further coordinates, in place of running class by class."""
    labels = normalize(sparse.csr_array(Y, dtype=float))
    return canonical(sparse.hstack([scaled(X)[0], labels], format="csr"))


def _products_with(points: Matrix) -> Callable[[int], np.ndarray]:
    """What gives a row's inner products with all rows."""
    if points.nnz > np.prod(points.shape) / 4:
        dense = points.toarray()
        return lambda row: dense @ dense[row]
    by_column = sparse.csc_array(points)

    def products(row: int) -> np.ndarray:
        cells = slice(*points.indptr[row : row + 2])
        return by_column[:, points.indices[cells]] @ points.data[cells]

    return products


def k_center(X: Features, Y: np.ndarray, count: int, random: Random) -> list[int]:
    """Add the row that is farthest from those kept."""
    # With the labels as coordinates, it would keep only rows with odd sets of them.
    points = scaled(X)[0]
    products, squares = _products_with(points), points.power(2).sum(axis=1)
    rows, nearest = [random.randint(len(Y))], np.full(len(Y), np.inf)
    while len(rows) < count:
        nearest = np.minimum(nearest, squares + squares[rows[-1]] - 2 * products(rows[-1]))
        nearest[rows[-1]] = -np.inf
        rows.append(int(nearest.argmax()))
    return rows


def herding(X: Features, Y: np.ndarray, count: int, _: Random) -> list[int]:
    """Add the row that brings the kept rows' mean nearest to that of all."""
    points, rows = _with_labels(X, Y), list[int]()
    products, with_mean = _products_with(points), points @ points.mean(axis=0)
    gains = -points.power(2).sum(axis=1) / 2
    while len(rows) < count:
        gains += with_mean
        rows.append(row := int(gains.argmax()))
        gains -= products(row)
        gains[row] = -np.inf
    return rows


def facility_location(X: Features, Y: np.ndarray, count: int, _: Random) -> list[int]:
    """Add the row that most raises all rows' similarities to their nearest kept one."""
    points, near = _with_labels(X, Y), min(len(Y), _NEIGHBOURS)
    found, apart = Index(Space(points, "unscaled"), points).nearest(points, near)
    # A row's similarities fall to zero at the farthest of its list.
    cells = (apart[:, -1:] - apart).ravel(), (found.ravel(), np.repeat(np.arange(len(Y)), near))
    serves, served = sparse.csr_array(cells, shape=(len(Y), len(Y))), np.zeros(len(Y))
    # Gains only fall, so one that is still the largest after its update is the largest.
    waiting, rows = sorted(zip(-serves.sum(axis=1), range(len(Y)), strict=True)), list[int]()
    while len(rows) < count:
        row = heapq.heappop(waiting)[1]
        its = slice(*serves.indptr[row : row + 2])
        others, rises = serves.indices[its], serves.data[its] - served[serves.indices[its]]
        entry = -rises.clip(0).sum(), row
        if waiting and entry > waiting[0]:
            heapq.heappush(waiting, entry)
        else:
            rows.append(row)
            served[others] += rises.clip(0)
    return rows


def _difficulty(X: Features, Y: np.ndarray) -> np.ndarray:
    """The length of each row's error under an early model."""
    points = scaled(X)[0]
    margins = margins_of(points, weights_of(points, Y, _EARLY_STRENGTH))
    return np.linalg.norm((margins.clip(-1, 1) + 1) / 2 - Y, axis=1)


def el2n(X: Features, Y: np.ndarray, count: int, random: Random) -> np.ndarray:
    """Keep the hardest rows."""
    return np.lexsort((random.permutation(len(Y)), -_difficulty(X, Y)))[:count]


def ccs(X: Features, Y: np.ndarray, count: int, random: Random) -> list[int]:
    """Drop the hardest rows, and sample evenly from strata of difficulty, the smallest first."""
    difficulty = _difficulty(X, Y)
    easier = np.lexsort((random.permutation(len(Y)), difficulty))
    easier = easier[: max(count, round((1 - _HARDEST) * len(Y)))]
    edges = np.linspace(difficulty[easier[0]], difficulty[easier[-1]], _STRATA + 1)[1:-1]
    strata, rows = np.split(easier, difficulty[easier].searchsorted(edges)), list[int]()
    for done, stratum in enumerate(sorted(strata, key=len)):
        rows += random.permutation(stratum)[: (count - len(rows)) // (_STRATA - done)].tolist()
    return rows


def stratified(X: Features, Y: np.ndarray, count: int, random: Random) -> np.ndarray:
    """A random sample in which each label has its share."""
    parts = stratified_parts(Y, np.array([count, len(Y) - count]) / len(Y), random.randint(2**31))
    return np.lexsort((random.permutation(len(Y)), parts))[:count]


_METHODS: dict[str, Callable[[Features, np.ndarray, int, Random], Any]] = {
    method.__name__.replace("_", "-"): method
    for method in (k_center, herding, facility_location, el2n, ccs, stratified)
}


class AdaptedCoreset(RowSelector):
    """Keeps rows by a coreset method that was published for one class a row, or for no labels.

    Parameters
    ----------
    estimator : classifier, optional
        Trained on the kept rows, to predict. By default it is ML-kNN.
    method : str, default="herding"
        Or "k-center", "facility-location", "el2n", "ccs" or "stratified". docs/methods.md says
        how each was adapted.
    keep : float, default=0.25
        The share of the rows to keep.
    random_state : int or RandomState, optional
        Seeds the samples, the first centre, and the order of ties.

    Attributes
    ----------
    sample_indices_ : ndarray of int
        The numbers of the kept rows.

    Examples
    --------
    >>> import mlreduce as mr
    >>> X, Y = [[0], [1], [2], [7], [8], [9]], [[1, 0]] * 3 + [[0, 1]] * 3
    >>> mr.AdaptedCoreset(method="herding", keep=1 / 3).fit_resample(X, Y)[1]
    [[1, 0], [0, 1]]
    """

    def __init__(
        self,
        estimator: Any = None,
        method: str = "herding",
        keep: float = 0.25,
        random_state: Any = None,
    ) -> None:
        self.estimator = estimator
        self.method = method
        self.keep = keep
        self.random_state = random_state

    def check_settings(self) -> None:
        super().check_settings()
        check_option("method", self.method, tuple(_METHODS))
        check_number("keep", self.keep, 0, 1, above=True)

    def _select(self, X: Features, Y: np.ndarray) -> np.ndarray:
        count, random = kept_count(self.keep, len(Y)), check_random_state(self.random_state)
        with one_thread():
            return np.isin(np.arange(len(Y)), _METHODS[self.method](X, Y, count, random))
