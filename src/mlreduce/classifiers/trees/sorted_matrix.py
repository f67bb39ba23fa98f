"""A training matrix sorted once, for all the trees that grow on it. Zeros are never stored."""

from typing import NamedTuple

import numpy as np

from mlreduce.kernels.compiling import inline, kernel
from mlreduce.validation import Matrix

_SKETCH_WORDS = 32


class SortedMatrix(NamedTuple):
    """The non-zero entries, both as a CSR and as a CSC matrix."""

    nominal: np.ndarray  # by feature: whether it is a 0/1 category
    # The entries row by row.
    row_starts: np.ndarray
    features: np.ndarray
    values: np.ndarray
    # The same entries column by column, by rising value.
    column_starts: np.ndarray
    column_rows: np.ndarray
    column_values: np.ndarray
    column_entries: np.ndarray  # where each is among the entries row by row
    # [word, row]: bit f modulo 2,048 is set if the row has feature f. Most look-ups end here.
    sketch: np.ndarray


class Cells(NamedTuple):
    """Entries that a split cannot tell apart share a cell, and are counted together.

    A cell is a feature, a value and a class, in that order. With two classes the class is left
    out. The last cell stands for the zeros of any feature.
    """

    of_entry: np.ndarray  # by entry of the matrix: its cell
    starts: np.ndarray  # by feature
    first_positive: np.ndarray  # by feature: its first cell above zero
    value: np.ndarray  # by cell
    label: np.ndarray  # by cell: its class


def sort_matrix(X: Matrix, nominal: np.ndarray) -> SortedMatrix:
    rows, width = X.shape
    # A feature with a single non-zero can never leave two rows on each side.
    filled = np.bincount(X.indices, minlength=width)
    useful = filled[X.indices] > 1
    filled[filled == 1] = 0
    row = np.repeat(np.arange(rows, dtype=np.uint32), np.diff(X.indptr))[useful]
    features, values = X.indices[useful].astype(np.uint32), X.data[useful]
    order = np.lexsort((values, features))
    sketch = np.zeros((_SKETCH_WORDS, rows), dtype=np.uint64)
    bits = np.uint64(1) << (features & 63).astype(np.uint64)
    np.bitwise_or.at(sketch, ((features >> 6) % _SKETCH_WORDS, row), bits)
    return SortedMatrix(
        nominal,
        np.append(0, np.cumsum(np.bincount(row, minlength=rows))).astype(np.uint32),
        features,
        values,
        np.append(0, np.cumsum(filled)),
        row[order],
        values[order],
        order.astype(np.uint32),
        sketch,
    )


@kernel
def make_cells(matrix: SortedMatrix, y: np.ndarray, n_classes: int) -> Cells:
    """Number the cells. For two classes the result does not depend on y."""
    entries, width = len(matrix.values), len(matrix.nominal)
    of_entry = np.empty(entries, np.uint32)
    starts, first_positive = np.zeros(width + 1, np.uint32), np.empty(width, np.uint32)
    value, label = np.empty(entries + 1), np.empty(entries + 1, np.uint32)
    # Each class's newest cell. One from before `first_of_value` belongs to another value.
    latest = np.full(n_classes, -1)
    count = 0
    for column in range(width):
        previous, first_of_value, first_positive[column] = 0.0, 0, count
        for place in range(matrix.column_starts[column], matrix.column_starts[column + 1]):
            if matrix.column_values[place] != previous:
                previous, first_of_value = matrix.column_values[place], count
            kind = y[matrix.column_rows[place]] if n_classes > 2 else np.uint32(0)
            if latest[kind] < first_of_value:
                latest[kind] = count
                value[count], label[count] = previous, kind
                first_positive[column] += previous < 0
                count += 1
            of_entry[matrix.column_entries[place]] = latest[kind]
        starts[column + 1] = count
    value[count], label[count] = 0, 0
    return Cells(of_entry, starts, first_positive, value[: count + 1], label[: count + 1])


@inline
def value_at(matrix: SortedMatrix, row: int, feature: int) -> float:
    """X[row, feature]. Up to 2,048 features share no bit of the sketch, which is then exact."""
    word = matrix.sketch[np.uint64(feature >> 6) % np.uint64(_SKETCH_WORDS), row]
    maybe = word >> np.uint64(feature & 63) & np.uint64(1)
    if matrix.nominal[feature] and len(matrix.nominal) <= 64 * _SKETCH_WORDS:
        return float(maybe)
    if not maybe:
        return 0.0
    place = np.int64(matrix.row_starts[row])
    span = np.int64(matrix.row_starts[row + 1]) - place
    if span == len(matrix.nominal):
        return matrix.values[place + feature]
    # A binary search among the row's features, without a branch.
    while span > 1:
        half = span >> 1
        place += half * (matrix.features[np.uint64(place + half)] <= feature)
        span -= half
    return matrix.values[place] if matrix.features[place] == feature else 0.0


@inline
def rows_beyond(matrix: SortedMatrix, feature: int, threshold: float) -> np.ndarray:
    """The rows on that side of a threshold which does not hold the zeros."""
    first, end = matrix.column_starts[feature], matrix.column_starts[feature + 1]
    if matrix.nominal[feature]:
        return matrix.column_rows[first:end]
    cut = first + np.searchsorted(matrix.column_values[first:end], threshold, side="right")
    return matrix.column_rows[cut:end] if threshold >= 0 else matrix.column_rows[first:cut]
