"""A neighbour classifier that really shrinks: it deletes whole rows and stores only the rest."""

from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.exceptions import NotFittedError
from sklearn.utils import check_random_state

from mlreduce.classifiers.base import MultiLabelClassifier
from mlreduce.classifiers.distance_choice import fit_space, space_for
from mlreduce.classifiers.thresholds import best_quality, fit_thresholds
from mlreduce.estimator import takes_y
from mlreduce.neighbours.index import Index, check_neighbours
from mlreduce.neighbours.lookup import NeighbourLookup
from mlreduce.neighbours.space import DISTANCES, Space
from mlreduce.neighbours.votes import vote_shares
from mlreduce.reducers.base import Reducer, kept_count
from mlreduce.reducers.reduction import Reduction
from mlreduce.reducers.rows.base import take_rows
from mlreduce.reducers.rows.elimination import eliminate, nearest_kept
from mlreduce.validation import (
    Features,
    check_integer,
    check_number,
    check_option,
    usable_neighbours,
)

_NEIGHBOUR_COUNTS = (3, 5, 8, 12, 20, 30)


class CompactMLkNN(NeighbourLookup, Reducer, MultiLabelClassifier):
    """Stores only the rows that help most to predict the others, and lets the nearest vote.

    The distance, k and the thresholds are chosen on all training rows, each left out of its own
    neighbours. Nearer rows' votes weigh more.

    Parameters
    ----------
    keep : float, default=0.25
        The share of the rows to keep.
    metric : {"auto", "euclidean", "cosine", "tfidf"}, default="auto"
        The distance, as in MLkNN.
    k : int or "auto", default="auto"
        The number of rows that vote.
    rows : {"useful", "random"}, default="useful"
        "random" keeps rows at random, to show what choosing them gains.
    thresholds : {"fitted", "half"}, default="fitted"
        Whether each label gets a threshold of its own, or all get 0.5.
    neighbours : {"exact", "approximate"}, default="exact"
        "approximate" is for many dense rows, and needs faiss.
    random_state : int or RandomState, optional
        Seeds the order of equally useful rows, or the random choice.

    Attributes
    ----------
    sample_indices_ : ndarray of int
        The numbers of the kept rows.
    reduction_, row_reduction_ : float
        Both are the share of the rows that were deleted.
    metric_, k_ : str, int
        The distance and the number of neighbours in use.
    thresholds_ : ndarray
        A label is predicted when its confidence is above its entry.

    Examples
    --------
    >>> import numpy as np
    >>> import mlreduce as mr
    >>> X = np.arange(40.0)[:, None]
    >>> Y = np.hstack([X < 20, X >= 20])
    >>> model = mr.CompactMLkNN(keep=0.25, random_state=0).fit(X, Y)
    >>> len(model.sample_indices_), model.predict([[2], [37]]).tolist()
    (10, [[1, 0], [0, 1]])
    """

    def __init__(
        self,
        keep: float = 0.25,
        *,
        metric: str = "auto",
        k: int | str = "auto",
        rows: str = "useful",
        thresholds: str = "fitted",
        neighbours: str = "exact",
        random_state: Any = None,
    ) -> None:
        self.keep = keep
        self.metric = metric
        self.k = k
        self.rows = rows
        self.thresholds = thresholds
        self.neighbours = neighbours
        self.random_state = random_state

    def check_settings(self) -> None:
        super().check_settings()
        check_number("keep", self.keep, 0, 1, above=True)
        check_option("metric", self.metric, (*DISTANCES, "auto"))
        check_option("rows", self.rows, ("useful", "random"))
        check_option("thresholds", self.thresholds, ("fitted", "half"))
        check_neighbours(self.neighbours)
        if self.k != "auto":
            check_integer("k", self.k, 1)

    @takes_y
    def fit(self, X: Any, Y: Any, *, scaled_like: Any = None) -> Self:
        """The features' ranges and idf are those of `scaled_like`, if it is given."""
        X, Y = self._training_data(X, Y)
        space = space_for(self, X, Y, scaled_like)
        self._calibrate(X, Y, space, self._select(X, Y, space))
        return self

    @takes_y
    def fit_resample(self, X: Any, Y: Any) -> tuple[Any, Any]:
        """Fit, and return the kept rows of X and Y."""
        rows = self.fit(X, Y).sample_indices_
        return take_rows(X, rows), take_rows(Y, rows)

    def own_classifier(self) -> "CompactMLkNN":
        """The vote alone, for rows that are already chosen."""
        return _VoteOfSelection(**self.get_params())

    def _reduce(self, X: Features, Y: np.ndarray) -> Reduction:
        for stale in ("k_", "thresholds_", "index_", "labels_"):
            self.__dict__.pop(stale, None)
        return Reduction.of_rows(self._select(X, Y, fit_space(X, Y, self.metric)), Y.shape[1])

    def _select(self, X: Features, Y: np.ndarray, space: Space) -> np.ndarray:
        count, random = kept_count(self.keep, len(Y)), check_random_state(self.random_state)
        if self.rows == "useful":
            return self._adopt(eliminate(space, X, Y, count, random, self.neighbours), space)
        return self._adopt(random.permutation(len(Y)) < count, space)

    def _adopt(self, kept: np.ndarray, space: Space) -> np.ndarray:
        self.metric_, self.sample_indices_ = space.distance, np.flatnonzero(kept)
        self.reduction_ = self.row_reduction_ = 1 - len(self.sample_indices_) / len(kept)
        return kept

    def _calibrate(self, X: Features, Y: np.ndarray, space: Space, kept: np.ndarray) -> None:
        index, k = Index(space, X[kept], self.neighbours), self.k
        options = _NEIGHBOUR_COUNTS if k == "auto" else (usable_neighbours(int(k), len(index)),)
        lists, labels = nearest_kept(index, X, kept, max(options) + 1), sparse.csr_array(Y)
        self.k_ = max(options, key=lambda k: best_quality(vote_shares(*lists, labels, k), Y))
        self.thresholds_ = np.full(Y.shape[1], 0.5)
        if self.thresholds == "fitted":
            self.thresholds_ = fit_thresholds(vote_shares(*lists, labels, self.k_), Y)
        self.index_, self.labels_ = index, labels[kept]

    def _confidence(self, X: Features) -> np.ndarray:
        if not hasattr(self, "index_"):
            raise NotFittedError("This CompactMLkNN has only chosen its rows: call fit.")
        return vote_shares(*self.index_.nearest(X, self.k_ + 1), self.labels_, self.k_)

    def _decide(self, X: Features) -> np.ndarray:
        return self._confidence(X) > self.thresholds_


class _VoteOfSelection(CompactMLkNN):
    def fit(self, X: Any, Y: Any, selection: np.ndarray) -> Self:  # type: ignore[override]
        X, Y = self._training_data(X, Y)
        space = fit_space(X, Y, self.metric)
        self._calibrate(X, Y, space, self._adopt(selection[:, 0], space))
        return self
