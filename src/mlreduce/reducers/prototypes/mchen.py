"""MChen: split the widest group until there are enough, and merge each."""

import heapq
from itertools import count
from typing import Any

import numpy as np

from mlreduce.labelsets import number_labelsets
from mlreduce.reducers.base import kept_count
from mlreduce.reducers.prototypes.base import PrototypeGenerator, numbered
from mlreduce.reducers.prototypes.splitting import Splitter
from mlreduce.validation import Features, check_number


class MChen(PrototypeGenerator):
    """Splits the widest group at its two most distant rows, until there are enough groups.

    Groups with several labelsets go first. A group of identical rows is never split, so fewer
    prototypes come out only if the distinct rows run out. Features are not scaled.

    Parameters
    ----------
    estimator : estimator, optional
        The classifier. By default a row gets the labels of its nearest prototype.
    keep : float
        The number of groups, as a share of the rows.
    centre : {"median", "mean"}
        What a group's features become. A median drops the words that most of the rows lack.

    Attributes
    ----------
    prototypes_, prototype_labels_ : matrix
        The new rows and their labels.
    groups_ : ndarray
        Each training row's prototype.
    estimator_ : estimator
        The classifier, trained on the prototypes.

    References
    ----------
    Valero-Mas, Gallego, Alonso-Jiménez and Serra, Pattern Recognition 135 (2023) 109190.

    Examples
    --------
    >>> X, Y = [[0], [1], [5], [20], [22]], [[1, 0], [1, 0], [1, 1], [0, 1], [0, 1]]
    >>> [part.tolist() for part in MChen(keep=0.4).fit_resample(X, Y)]
    [[[1.0], [21.0]], [[1, 0], [0, 1]]]
    """

    def __init__(self, estimator: Any = None, keep: float = 0.1, centre: str = "median") -> None:
        self.estimator = estimator
        self.keep = keep
        self.centre = centre

    def check_settings(self) -> None:
        super().check_settings()
        check_number("keep", self.keep, 0, 1, above=True)

    def _group(self, X: Features, Y: np.ndarray) -> np.ndarray:
        splitter, labelsets, ages = Splitter(X), number_labelsets(Y)[0], count()
        groups: dict[int, np.ndarray] = {}
        queue: list[tuple[Any, ...]] = []

        def add(group: np.ndarray) -> None:
            groups[age := next(ages)] = group
            if len(group) > 1 and (ends := splitter.diameter(group)).squared > 0:
                pure = bool((labelsets[group] == labelsets[group[0]]).all())
                heapq.heappush(queue, (pure, -ends.squared, age, ends))

        add(splitter.everything)
        target = kept_count(self.keep, len(Y))
        while queue and len(groups) < target:
            *_, age, ends = heapq.heappop(queue)
            for half in splitter.halves(groups.pop(age), ends):
                add(half)
        return numbered(list(groups.values()))
