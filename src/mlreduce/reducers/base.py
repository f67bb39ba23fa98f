"""The base of all reducers. It makes a smaller training set, and cannot predict."""

from typing import Any

import numpy as np

from mlreduce.estimator import Estimator, takes_y
from mlreduce.reducers.reduction import Reduction
from mlreduce.validation import Features


class Reducer(Estimator):
    """Subclasses define `_reduce` on validated input, and set their fitted attributes there."""

    def _reduce(self, X: Features, Y: np.ndarray) -> Reduction:
        raise NotImplementedError

    @takes_y
    def reduce(self, X: Any, Y: Any) -> Reduction:
        """What the reducer makes of this training set. No classifier is fitted."""
        return self._reduce(*self._training_data(X, Y))


def kept_count(keep: float, rows: int) -> int:
    """How many rows the share `keep` is: rounded down, but at least one unless it is 0."""
    return max(int(keep > 0), int(round(keep * rows, 9)))
