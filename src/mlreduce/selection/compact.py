"""A neighbour classifier that really shrinks: it deletes whole rows and stores only the rest."""

from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.utils import check_random_state

from mlreduce.classifiers.base import MultiLabelClassifier
from mlreduce.classifiers.metric_choice import fit_space
from mlreduce.classifiers.thresholds import best_quality, fit_thresholds
from mlreduce.estimator import takes_y
from mlreduce.neighbours.index import Index
from mlreduce.neighbours.space import METRICS, Space
from mlreduce.neighbours.votes import vote_shares
from mlreduce.selection.base import take_rows
from mlreduce.selection.elimination import eliminate, nearest_kept
from mlreduce.validation import Matrix, check_integer, check_number, check_option, scale_features

_NEIGHBOUR_COUNTS = (3, 5, 8, 12, 20, 30)


class CompactMLkNN(MultiLabelClassifier):
    """Keeps at most the share `keep` of the rows (at least one), and lets the nearest vote.

    The distance, k and the thresholds are chosen on all training rows, each left out of its own
    neighbours. A label is predicted when its confidence is above its entry of `thresholds_`.

    metric: "auto", or one of MLkNN's.
    k: "auto", or the number of neighbours.
    rows: "useful" keeps those that help other rows most; "random" is the control.
    thresholds: "fitted", one a label; or "half".
    """

    def __init__(
        self,
        keep: float = 0.25,
        *,
        metric: str = "auto",
        k: int | str = "auto",
        rows: str = "useful",
        thresholds: str = "fitted",
        random_state: Any = None,
    ) -> None:
        self.keep = keep
        self.metric = metric
        self.k = k
        self.rows = rows
        self.thresholds = thresholds
        self.random_state = random_state

    def check_settings(self) -> None:
        super().check_settings()
        check_number("keep", self.keep, 0, 1, above=True)
        check_option("metric", self.metric, (*METRICS, "auto"))
        check_option("rows", self.rows, ("useful", "random"))
        check_option("thresholds", self.thresholds, ("fitted", "half"))
        if self.k != "auto":
            check_integer("k", self.k, 1)

    @takes_y
    def fit(self, X: Any, Y: Any, *, scaled_like: Any = None) -> Self:
        """The features' ranges and idf are those of `scaled_like`, if it is given."""
        X, Y = self._training_data(X, Y)
        space = fit_space(X, Y, self.metric, scale_features(self, scaled_like, X))
        self.metric_, random = space.metric, check_random_state(self.random_state)
        count = max(1, int(round(self.keep * len(Y), 9)))
        if self.rows == "useful":
            kept = eliminate(space, X, Y, count, random)
        else:
            kept = random.permutation(len(Y)) < count
        self._calibrate(space, X, Y, kept)
        self.index_, self.labels_ = Index(space, X[kept]), sparse.csr_array(Y[kept])
        self.sample_indices_ = np.flatnonzero(kept)
        self.reduction_ = self.row_reduction_ = 1 - count / len(Y)
        return self

    def _calibrate(self, space: Space, X: Matrix, Y: np.ndarray, kept: np.ndarray) -> None:
        options = _NEIGHBOUR_COUNTS if self.k == "auto" else (int(self.k),)
        lists, labels = nearest_kept(space, X, kept, max(options) + 1), sparse.csr_array(Y)
        self.k_ = max(options, key=lambda k: best_quality(vote_shares(*lists, labels, k), Y))
        self.thresholds_ = np.full(Y.shape[1], 0.5)
        if self.thresholds == "fitted":
            self.thresholds_ = fit_thresholds(vote_shares(*lists, labels, self.k_), Y)

    @takes_y
    def fit_resample(self, X: Any, Y: Any) -> tuple[Any, Any]:
        """Fit, and return the kept rows of X and Y."""
        rows = self.fit(X, Y).sample_indices_
        return take_rows(X, rows), take_rows(Y, rows)

    def _confidence(self, X: Matrix) -> np.ndarray:
        return vote_shares(*self.index_.nearest(X, self.k_ + 1), self.labels_, self.k_)

    def _decide(self, X: Matrix) -> np.ndarray:
        return self._confidence(X) > self.thresholds_
