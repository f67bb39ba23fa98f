"""The reducer itself."""

from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import ClassifierTags, Tags, _safe_indexing, check_random_state
from sklearn.utils.validation import check_is_fitted

from mlreduce.estimator import takes_y
from mlreduce.kernels.blas import one_thread
from mlreduce.reducers.base import Reducer, kept_count
from mlreduce.reducers.coreset.features import Evidence
from mlreduce.reducers.coreset.models import scaled
from mlreduce.reducers.coreset.rows import Candidates
from mlreduce.reducers.coreset.split import best_share, spend
from mlreduce.reducers.reduction import Reduction
from mlreduce.reducers.rows.base import take_rows
from mlreduce.validation import Features, check_number

_USUAL_SIZE = 0.1
_ROUNDS = 16


class Coreset(SelectorMixin, Reducer):
    """A small training set of real rows with their true labels, for any learner.

    It keeps the rows that a linear model has most to learn from, and the features that are worth
    their bytes. No label loses all its rows while the budget allows one.

    Parameters
    ----------
    size : float, default=0.1
        The share of the bytes to keep: 4 a value, or 8 a non-zero if that is less, plus 4 a
        positive label. It buys rows and features, split as held-out training rows suggest. At
        least one row and one feature stay.
    keep : float, optional
        In place of `size`, the share of the rows to keep. Every feature stays.
    random_state : int or RandomState, optional
        Seeds the inner folds, and the groups within which rows compete.

    Attributes
    ----------
    sample_indices_, feature_indices_ : ndarray of int
        The ascending numbers of the kept rows and features.
    reduction_, row_reduction_ : float
        Both are the share of the rows that were deleted.

    References
    ----------
    Rows: the reducible hold-out loss of Mindermann and others, ICML 2022, in the random groups of
    Mirzasoleiman and others, AAAI 2015. Features: by a linear model's weights, as in Guyon and
    others, Machine Learning 46, 2002.

    Examples
    --------
    >>> import numpy as np
    >>> import mlreduce as mr
    >>> X = np.random.default_rng(0).normal(size=(200, 20))
    >>> core = mr.Coreset(size=0.1, random_state=0)
    >>> X_small, Y_small = core.fit_resample(X, X[:, :2] > 0)
    >>> X_small.size <= 0.1 * X.size, core.feature_indices_[:2].tolist()
    (True, [0, 1])
    >>> core.transform(X).shape[1] == X_small.shape[1]
    True
    """

    def __init__(
        self, size: float | None = None, *, keep: float | None = None, random_state: Any = None
    ) -> None:
        self.size = size
        self.keep = keep
        self.random_state = random_state

    def check_settings(self) -> None:
        super().check_settings()
        given = {name: one for name in ("size", "keep") if (one := getattr(self, name)) is not None}
        for name, share in given.items():
            check_number(name, share, 0, 1, above=True)
        if len(given) > 1:
            raise ValueError("Give size, a share of the bytes, or keep, one of the rows; not both.")

    @takes_y
    def fit(self, X: Any, Y: Any) -> Self:
        self.reduce(X, Y)
        return self

    @takes_y
    def fit_resample(self, X: Any, Y: Any) -> tuple[Any, Any]:
        """Choose, and return the kept rows and features of X and the kept rows of Y."""
        rows = self.fit(X, Y).sample_indices_
        return self._columns(take_rows(X, rows)), take_rows(Y, rows)

    def transform(self, X: Any) -> Any:
        """The kept features of new rows. A frame stays a frame."""
        kept = super().transform(X)
        return self._columns(X) if hasattr(X, "columns") else kept

    def _columns(self, X: Any) -> Any:
        if sparse.issparse(X):
            return X.tocsr()[:, self.feature_indices_].asformat(X.format)
        X = X if hasattr(X, "columns") else np.asarray(X)
        return _safe_indexing(X, self.feature_indices_, axis=1)

    def _reduce(self, X: Features, Y: np.ndarray) -> Reduction:
        with one_thread():
            rows, self.feature_indices_ = self._choose(X, Y, check_random_state(self.random_state))
        self.sample_indices_ = np.sort(rows)
        self.reduction_ = self.row_reduction_ = 1 - len(rows) / len(Y)
        features = self.feature_indices_ if self.keep is None else None
        return Reduction.of_rows(np.isin(np.arange(len(Y)), rows), Y.shape[1], features)

    def _choose(
        self, X: Features, Y: np.ndarray, random: np.random.RandomState
    ) -> tuple[np.ndarray, np.ndarray]:
        if self.keep is None and (size := self.size or _USUAL_SIZE) < 1:
            return spend(X, Y, Evidence.of(X, Y), size, best_share(X, Y, size, random), random)
        # Without this price, the kept rows would have more labels each than new rows do.
        candidates = Candidates(scaled(X)[0], Y, (Y.sum(axis=1) + 1) ** 0.3, random)
        return candidates.best(kept_count(self.keep or 1, len(Y)), _ROUNDS), np.arange(X.shape[1])

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self, "feature_indices_")
        return np.isin(np.arange(self.n_features_in_), self.feature_indices_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.target_tags.required = tags.target_tags.multi_output = True
        tags.classifier_tags = ClassifierTags(multi_class=False, multi_label=True)
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
