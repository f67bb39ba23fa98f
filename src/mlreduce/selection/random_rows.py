"""A random selection of rows: the control for every row selector."""

from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from mlreduce.selection.base import RowSelector
from mlreduce.validation import Features, check_number


class RandomSelection(RowSelector):
    """Keeps the share `keep` of the rows."""

    def __init__(self, estimator: Any = None, keep: float = 0.25, random_state: Any = None) -> None:
        self.estimator = estimator
        self.keep = keep
        self.random_state = random_state

    def check_settings(self) -> None:
        super().check_settings()
        check_number("keep", self.keep, 0, 1)

    def _select(self, X: Features, Y: np.ndarray) -> np.ndarray:
        return check_random_state(self.random_state).permutation(len(Y)) < round(self.keep * len(Y))
