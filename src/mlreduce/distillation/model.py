"""All that is needed to predict, and its bytes."""

from dataclasses import astuple, dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from mlreduce.classifiers.calibration import Calibration
from mlreduce.classifiers.scaling import Scaling
from mlreduce.distillation import coding
from mlreduce.distillation.rows import Rows
from mlreduce.distillation.scaling import from_lists
from mlreduce.distillation.weights import STEP
from mlreduce.kernels.compiling import hot_kernel
from mlreduce.validation import Features

INTERCEPT_STEP = 1 / 32


def product(points: sparse.csr_array, table: np.ndarray) -> np.ndarray:
    """`points @ table` in single precision.

    A row's words may come in any order. Going column by column adds them up in one fixed order
    without sorting them, and reads each row of the table once.
    """
    by_column, sums = points.tocsc(), np.zeros((points.shape[0], table.shape[1]), np.float32)
    starts, rows = by_column.indptr.astype(np.int64), by_column.indices.astype(np.uint32)
    _add_up(starts, rows, by_column.data.astype(np.float32), table, sums)
    return sums


@hot_kernel
def _add_up(
    starts: np.ndarray, rows: np.ndarray, values: np.ndarray, table: np.ndarray, sums: np.ndarray
) -> None:
    """`starts`, `rows` and `values` are a CSC matrix; `table` is its columns × labels."""
    for column in range(len(table)):
        weights = table[column]
        for place in range(starts[column], starts[column + 1]):
            total, value = sums[rows[place]], values[place]
            for label in range(len(weights)):
                total[label] += value * weights[label]


@dataclass
class Scorer:
    """The weights' scores and the rows' scores, mixed so that the rows have `row_percent`."""

    weights: sparse.csr_array
    rows: Rows
    intercepts: np.ndarray
    row_percent: int

    @classmethod
    def mixed(
        cls, weights: tuple[sparse.csr_array, np.ndarray], rows: tuple[Rows, np.ndarray], part: int
    ) -> Self:
        intercepts = ((100 - part) * weights[1] + part * rows[1]) / 100
        # Most labels are rare, and have intercepts near -1.
        steps = np.rint((intercepts + 1) / INTERCEPT_STEP).clip(-255, 255)
        return cls(weights[0], rows[0], steps, part)

    @property
    def weight_step(self) -> float:
        return STEP * (100 - self.row_percent) / 100

    @cached_property
    def _table(self) -> np.ndarray:
        return (self.weights * self.weight_step).astype(np.float32).toarray()

    def scores(self, points: Features) -> np.ndarray:
        # Dense points stay in double precision, because BLAS rounds by the shape of a batch.
        is_dense = isinstance(points, np.ndarray)
        scores = points @ self._table if is_dense else product(points, self._table)
        scores += (self.intercepts * INTERCEPT_STEP - 1).astype(scores.dtype)
        if len(self.rows.numbers):
            return scores + self.rows.scores(points) * (self.row_percent / 100)
        return scores


def calibration_lists(calibration: Calibration) -> list[np.ndarray]:
    return [coding.unsigned(each) for each in astuple(calibration)]


@dataclass
class Model:
    """`most_if_empty` is how many labels an empty row may get."""

    scaling_lists: list[np.ndarray]
    scorer: Scorer
    calibration: Calibration
    most_if_empty: int

    @cached_property
    def scaling(self) -> Scaling:
        return from_lists(self.scaling_lists)

    def log_odds(self, X: Features) -> np.ndarray:
        return self.calibration.log_odds(self.scorer.scores(self.scaling.points(X)))

    def packed(self) -> bytes:
        return coding.pack(
            np.array([self.scorer.row_percent, self.most_if_empty]),
            coding.unsigned(self.scorer.intercepts),
            *coding.matrix_lists(self.scorer.weights),
            *self.scorer.rows.lists(),
            *calibration_lists(self.calibration),
            *self.scaling_lists,
        )

    @classmethod
    def unpacked(cls, packed: bytes) -> Self:
        lists = coding.unpack(packed)
        row_percent, most_if_empty = lists[0].tolist()
        shape = len(from_lists(lists[12:]).columns), len(lists[1])
        weights = coding.from_matrix_lists(lists[2:4], shape)
        rows = Rows.from_lists(lists[4:9], *shape)
        scorer = Scorer(weights, rows, coding.signed(lists[1]), row_percent)
        calibration = Calibration(*map(coding.signed, lists[9:12]))
        return cls(lists[12:], scorer, calibration, most_if_empty)
