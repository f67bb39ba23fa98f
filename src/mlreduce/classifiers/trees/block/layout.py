"""A block's features, arranged once for all the trees that grow on its rows.

The features of each kind are numbered by falling frequency.
"""

from typing import NamedTuple

import numpy as np

from mlreduce.classifiers.trees.cuts import MIN_GAP
from mlreduce.classifiers.trees.histogram import LEAST_CAP
from mlreduce.classifiers.trees.sorted_matrix import SortedMatrix
from mlreduce.kernels.bits import empty_sets
from mlreduce.kernels.compiling import hot_kernel


class Nominal(NamedTuple):
    """The 0/1 features that can split."""

    columns: np.ndarray  # in the matrix
    ones: np.ndarray  # by feature: the set of rows that have it


class Numeric(NamedTuple):
    """The other features that can split.

    Each has a run of cells: one for each of its values and one for zero, by rising value.
    """

    columns: np.ndarray  # in the matrix
    frequent: np.ndarray  # [n]: the number of features that at least n rows have
    first_cell: np.ndarray  # by feature
    zero_cell: np.ndarray  # by feature
    values: np.ndarray  # by cell
    # The rows of each cell but those for zero.
    cell_starts: np.ndarray
    cell_rows: np.ndarray


def starts_of(lengths: np.ndarray) -> np.ndarray:
    return np.append(0, np.cumsum(lengths)).astype(np.uint32)


def entries_of(
    matrix: SortedMatrix, columns: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The place in `columns`, the row and the value of their non-zeros, by rising value in each."""
    lengths = np.diff(matrix.column_starts)[columns]
    features = np.repeat(np.arange(len(columns)), lengths)
    places = (
        np.arange(len(features))
        + (matrix.column_starts[columns] - starts_of(lengths)[:-1])[features]
    )
    return features, matrix.column_rows[places], matrix.column_values[places]


def _most_frequent_first(matrix: SortedMatrix, wanted: np.ndarray) -> np.ndarray:
    """In this order, busy counts share cache lines, and small counts share vectors."""
    filled = np.diff(matrix.column_starts) * wanted
    return np.argsort(-filled, kind="stable")[: np.count_nonzero(filled)]


def nominal_features(matrix: SortedMatrix, n_features: int) -> Nominal:
    """A chain's labels, the columns from `n_features` on, stay last and in order."""
    appended = np.arange(len(matrix.nominal)) >= n_features
    columns = np.append(
        _most_frequent_first(matrix, matrix.nominal & ~appended),
        np.flatnonzero(appended & (np.diff(matrix.column_starts) > 0)),
    )
    features, rows, _ = entries_of(matrix, columns)
    ones = empty_sets(len(columns))
    np.bitwise_or.at(ones, (features, rows >> 6), np.uint64(1) << (rows & 63).astype(np.uint64))
    return Nominal(columns, ones)


def numeric_features(matrix: SortedMatrix, wanted: np.ndarray) -> Numeric:
    """`wanted` has a flag for each of the matrix's columns."""
    columns = _most_frequent_first(matrix, wanted)
    features, rows, values = entries_of(matrix, columns)
    is_new = np.ones(len(values), dtype=bool)
    is_new[1:] = (values[1:] != values[:-1]) | (features[1:] != features[:-1])
    # Before an entry's cell lie the zero cells of the earlier features, and perhaps its own.
    cells = np.cumsum(is_new) - 1 + features + (values > 0)
    first_cell = starts_of(1 + np.bincount(features[is_new], minlength=len(columns)))
    negatives = np.bincount(features[is_new & (values < 0)], minlength=len(columns))
    cell_values = np.zeros(first_cell[-1])
    cell_values[cells] = values
    return Numeric(
        columns,
        (np.diff(matrix.column_starts)[columns] >= np.arange(LEAST_CAP + 1)[:, None]).sum(axis=1),
        first_cell,
        (first_cell[:-1] + negatives).astype(np.uint32),
        cell_values,
        starts_of(np.bincount(cells, minlength=len(cell_values))),
        rows.astype(np.uint16),
    )


@hot_kernel
def count_close(first_cell: np.ndarray, values: np.ndarray, out: np.ndarray) -> None:
    """For each cell, how many of those that follow are too close to be cut off from it."""
    for feature in range(len(first_cell) - 1):
        far, end = np.int64(first_cell[feature]), np.int64(first_cell[feature + 1])
        for cell in range(first_cell[feature], end):
            while far < end and not values[cell] + MIN_GAP < values[far]:
                far += 1
            out[cell] = far - cell - 1
