"""The feature rankers of the ACC2 study, their rivals and a random control, as one selector."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import ClassifierTags, Tags, check_random_state
from sklearn.utils.validation import check_is_fitted

from mlreduce.estimator import takes_y
from mlreduce.reducers.base import Reducer
from mlreduce.reducers.features.acc2 import acc2_by_label, acc2_by_labelset, present_cells
from mlreduce.reducers.features.bins import equal_width
from mlreduce.reducers.features.chi_square import chi_square_by_label, chi_square_by_labelset
from mlreduce.reducers.features.counts import labelset_classes
from mlreduce.reducers.features.information_gain import gain_by_label, gain_by_labelset
from mlreduce.reducers.features.own_measure import own_scores
from mlreduce.reducers.features.ppt import pruned_information
from mlreduce.reducers.features.relieff import relieff
from mlreduce.reducers.features.scls import scls_order
from mlreduce.reducers.reduction import Reduction, top_features
from mlreduce.validation import (
    Features,
    Matrix,
    as_sparse,
    canonical,
    check_integer,
    check_nominal,
    check_number,
    check_option,
    nominal_columns,
)

OPTIONS = {
    "measure": ("acc2", "ig", "relieff", "chi2", "ppt-mi", "scls", "random"),
    "transformation": ("br", "lp"),
    "combination": ("mean", "max", "min"),
    "normalisation": (None, "max", "length"),
    "labelset_average": ("weighted", "mean", "max"),
    "presence": ("auto", "nonzero"),
    "discretisation": ("auto", "mdl", "presence"),
}
# Scores are rounded, so that rounding errors do not decide between tied features.
DECIMALS = 12
# SCLS holds features × bins × bins counts.
_MOST_BINS = 32
# Columns that are at most so full are taken for counts of words.
_WORDS_FILL = 0.25


class FeatureRanker(SelectorMixin, Reducer):
    """Score the features against all labels, and keep the best `percent` of them.

    Parameters
    ----------
    measure : "acc2", "ig" (information gain), "relieff", "chi2", "ppt-mi", "scls" or "random"; or
        a function of X and a vector of classes that returns a score for each feature, alone or
        first in a tuple. "chi2" is Pearson's statistic on presence, and a reconstruction
    transformation : "br" scores against each label; "lp" takes each labelset as a class. PPT-MI
        and SCLS have their own ways, and ignore it
    percent : the share of the features to keep; at least one is kept
    keep : if given, stands for `percent=100 * keep`
    nominal : the columns that information gain does not discretise: "auto" for those of 0s and
        1s, False for none, or a mask
    combination : "mean", "max" or "min" of the labels' scores, under "br"
    normalisation : None, or divide each label's scores by their "max" or "length", under "br"
    labelset_average : "weighted" by frequency, "mean" or "max" of the labelsets' ACC2, under "lp"
    presence : when ACC2 and chi-square count a feature as present: "nonzero", or "auto", which
        takes values above the median in numeric columns that are mostly non-zero
    discretisation : how information gain splits numeric columns: "mdl" as in Weka, or by
        "presence", which also replaces the bins of PPT-MI and SCLS. "auto" is "mdl", unless that
        accepts no cut in any column of word counts under "lp"
    bins : PPT-MI and SCLS cut each feature's range into so many bins of equal width
    min_count : PPT-MI leaves out the rows whose labelset is rarer, as long as two labelsets remain
    k : ReliefF's number of neighbours in each class
    random_state : the seed of the random ranking, and of a function that takes a `random_state`

    Attributes
    ----------
    scores_ : one score a feature; higher is better. Under SCLS it is the feature's place in the
        greedy order, counted from the end, and 0 for a constant feature

    References
    ----------
    ACC2: Asim, Rehman and Shoaib, IJACSA 8(10), 2017. doi:10.14569/IJACSA.2017.081048
    Information gain and ReliefF: Spolaôr, Cherman, Monard and Lee, 2013.
    Chi-square: Trohidis et al., ISMIR 2008.
    PPT-MI: Doquire and Verleysen, IWANN 2011.
    SCLS: Lee and Kim, Pattern Recognition, 2017.

    Examples
    --------
    >>> X = [[1, 1, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]
    >>> Y = [[1, 0], [1, 0], [0, 1], [0, 1]]
    >>> ranker = FeatureRanker("acc2", "br", percent=60).fit(X, Y)
    >>> ranker.scores_.tolist(), ranker.get_support(indices=True).tolist()
    ([1.0, 0.0, 0.5], [0, 2])
    """

    def __init__(
        self,
        measure: str | Callable[..., Any] = "acc2",
        transformation: str = "br",
        percent: float = 30,
        *,
        keep: float | None = None,
        nominal: Any = "auto",
        combination: str = "mean",
        normalisation: str | None = None,
        labelset_average: str = "weighted",
        presence: str = "auto",
        discretisation: str = "auto",
        bins: int = 3,
        min_count: int = 6,
        k: int = 10,
        random_state: Any = None,
    ) -> None:
        self.measure = measure
        self.transformation = transformation
        self.percent = percent
        self.keep = keep
        self.nominal = nominal
        self.combination = combination
        self.normalisation = normalisation
        self.labelset_average = labelset_average
        self.presence = presence
        self.discretisation = discretisation
        self.bins = bins
        self.min_count = min_count
        self.k = k
        self.random_state = random_state

    def check_settings(self) -> None:
        super().check_settings()
        if isinstance(self.measure, type):
            raise ValueError(f"measure must be a name or a function, not {self.measure!r}.")
        for name, options in OPTIONS.items():
            if not (name == "measure" and callable(self.measure)):
                check_option(name, getattr(self, name), options)
        check_integer("bins", self.bins, 2, _MOST_BINS)
        check_integer("min_count", self.min_count, 1)
        check_number("percent", self.percent, 0, 100, above=True)
        check_integer("k", self.k, 1)
        check_nominal(self.nominal)
        if self.keep is not None:
            check_number("keep", self.keep, 0, 1, above=True)

    @takes_y
    def fit(self, X: Any, Y: Any) -> Self:
        self.reduce(X, Y)
        return self

    def _reduce(self, X: Features, Y: np.ndarray) -> Reduction:
        if callable(self.measure):
            # Not rounded, because their scale is not known.
            self.scores_ = self._own_scores(self.measure, X, Y)
        else:
            # Adding 0 turns −0 into 0.
            self.scores_ = self._built_in_scores(as_sparse(X), Y).round(DECIMALS) + 0.0
        self.percent_ = self.percent if self.keep is None else round(100 * self.keep, 10)
        return Reduction(feature_scores=self.scores_, feature_share=self.percent_ / 100)

    def _own_scores(self, measure: Callable[..., Any], X: Features, Y: np.ndarray) -> np.ndarray:
        if self.transformation == "br":
            return self._combine(own_scores(measure, X, Y.T, self.random_state))
        return own_scores(measure, X, labelset_classes(Y)[None], self.random_state)[0]

    def _built_in_scores(self, X: Matrix, Y: np.ndarray) -> np.ndarray:
        nominal = nominal_columns(X, self.nominal)
        if self.measure == "random":
            return check_random_state(self.random_state).random_sample(X.shape[1])
        splits_in_two = self.discretisation == "presence" and self.measure != "relieff"
        if self.measure in ("acc2", "chi2") or splits_in_two:
            X, nominal = present_cells(X, self.presence), np.ones_like(nominal)
        if self.measure in ("ppt-mi", "scls"):
            return self._binned_scores(canonical(X != 0) if splits_in_two else X, Y)
        if self.transformation == "br":
            return self._combine(self._label_scores(X, Y, nominal))
        return self._labelset_scores(X, labelset_classes(Y), nominal)

    def _binned_scores(self, X: Matrix, Y: np.ndarray) -> np.ndarray:
        binned = equal_width(X, int(self.bins))
        if self.measure == "ppt-mi":
            return pruned_information(binned, labelset_classes(Y), self.min_count)
        scores, order = np.zeros(X.shape[1]), scls_order(binned, Y)
        scores[order] = np.arange(len(order), 0, -1)
        return scores

    def _label_scores(self, X: Matrix, Y: np.ndarray, nominal: np.ndarray) -> np.ndarray:
        if self.measure == "acc2":
            return acc2_by_label(X, Y)
        if self.measure == "chi2":
            return chi_square_by_label(X, Y)
        if self.measure == "ig":
            return gain_by_label(X, Y, nominal)
        plain_mean = self.combination == "mean" and self.normalisation is None
        return relieff(X, Y, self.k, pooled=plain_mean)

    def _labelset_scores(self, X: Matrix, classes: np.ndarray, nominal: np.ndarray) -> np.ndarray:
        if self.measure == "acc2":
            return acc2_by_labelset(X, classes, self.labelset_average)
        if self.measure == "chi2":
            return chi_square_by_labelset(X, classes)
        if self.measure == "ig":
            return self._labelset_gains(X, classes, nominal)
        return relieff(X, classes[:, None], self.k, pooled=True)[0]

    def _labelset_gains(self, X: Matrix, classes: np.ndarray, nominal: np.ndarray) -> np.ndarray:
        gains, numeric = gain_by_labelset(X, classes, nominal), np.flatnonzero(~nominal)
        # The price of a cut grows with the classes, until MDL tells no two words apart.
        all_tied = self.discretisation == "auto" and len(numeric) and not gains[numeric].any()
        if all_tied and (counts := X[:, numeric]).nnz <= _WORDS_FILL * np.prod(counts.shape):
            present = present_cells(counts, self.presence)
            gains[numeric] = gain_by_labelset(present, classes, np.ones(len(numeric), dtype=bool))
        return gains

    def _combine(self, scores: np.ndarray) -> np.ndarray:
        if self.normalisation is not None:
            by_max = self.normalisation == "max"
            scale = scores.max(axis=1) if by_max else np.linalg.norm(scores, axis=1)
            # A negative maximum, which ReliefF can have, would reverse the label's ranking.
            scores = scores / np.where(scale.round(DECIMALS) > 0, scale, np.inf)[:, None]
        return getattr(scores, self.combination)(axis=0)

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self, "scores_")
        mask = np.zeros(len(self.scores_), dtype=bool)
        mask[top_features(self.scores_, self.percent_)] = True
        return mask

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.target_tags.required = True
        tags.target_tags.multi_output = True
        tags.classifier_tags = ClassifierTags(multi_class=False, multi_label=True)
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
