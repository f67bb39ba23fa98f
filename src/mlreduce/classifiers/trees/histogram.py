"""The counts of the node being split: by class, by feature and by cell."""

from typing import NamedTuple

import numpy as np

from mlreduce.classifiers.trees.sorted_matrix import Cells, SortedMatrix
from mlreduce.kernels.bits import bit, lowest_bit
from mlreduce.kernels.compiling import inline, int64, part_kernel, uint32, uint64

# With two classes, a count's lower 32 bits hold all rows and its upper 32 the positives, so that
# one addition updates both.
LOWER_HALF = 2**32 - 1
# However large a node, a cut may leave as few rows as this on one side.
LEAST_CAP = 25

# The places of Histogram.state: the lengths of three lists, the rows that made a numeric feature
# eligible, and the number that stands for zero in Histogram.one_side.
NOMINAL, NUMERIC, ELIGIBLE, LEAST, EMPTY_SIDE = range(5)


class Histogram(NamedTuple):
    """All counts and marks are zero between trees."""

    min_leaf: int
    n_classes: int
    counts_cells: bool  # two classes on nominal features need only the features' counts
    xlogx: np.ndarray
    by_class: np.ndarray
    by_feature: np.ndarray  # the rows in which it is not zero
    by_cell: np.ndarray
    marks: np.ndarray  # a bit for each cell that is not empty
    classes: np.ndarray  # those present
    state: np.ndarray
    # The features that may still split, in no order. An eligible one has rows enough at this node.
    nominal: np.ndarray
    numeric: np.ndarray
    eligible: np.ndarray
    # For one feature at a time.
    listed: np.ndarray  # its cells that are not empty
    one_side: np.ndarray  # by class: the rows moved across the cut
    cut_lefts: np.ndarray  # by cut: the count on its left
    cut_entropies: np.ndarray  # by cut: the entropy after it
    # The node's splits, one per feature.
    split_features: np.ndarray
    split_lefts: np.ndarray
    gains: np.ndarray
    ratios: np.ndarray
    set_aside: np.ndarray  # features
    near: np.ndarray  # the splits near the best


def new_histogram(matrix: SortedMatrix, cells: Cells, n_classes: int, min_leaf: int) -> Histogram:
    counts = np.arange(len(matrix.row_starts), dtype=np.float64)
    n_cells, width = len(cells.value), len(matrix.nominal)
    return Histogram(
        int(min_leaf),
        int(n_classes),
        bool(n_classes > 2 or not matrix.nominal.all()),
        counts * np.log2(np.maximum(counts, 1)),
        np.zeros(n_classes, dtype=np.int64),
        np.zeros(width, dtype=np.int64),
        np.zeros(n_cells, dtype=np.int64),
        np.zeros(n_cells // 64 + 2, dtype=np.uint64),
        np.empty(n_classes + 1, dtype=np.uint32),
        np.zeros(5, dtype=np.int64),
        nominal=np.empty(width + 1, dtype=np.uint32),
        numeric=np.empty(width + 1, dtype=np.uint32),
        eligible=np.empty(width + 1, dtype=np.uint32),
        listed=np.empty(len(counts), dtype=np.uint32),
        one_side=np.zeros(n_classes, dtype=np.int64),
        cut_lefts=np.empty(len(counts) + 1, dtype=np.int64),
        cut_entropies=np.empty(len(counts) + 1),
        split_features=np.empty(width, dtype=np.uint32),
        split_lefts=np.empty(width, dtype=np.uint32),
        gains=np.empty(width),
        ratios=np.empty(width),
        set_aside=np.empty(width, dtype=np.uint32),
        near=np.empty(width, dtype=np.uint32),
    )


@inline
def _weight(hist: Histogram, label: int) -> int:
    """What a row of this class adds to a count."""
    return 1 + (int64(label) << 32) if hist.n_classes == 2 else 1


@inline
def _entries(matrix: SortedMatrix, row: int, width: int) -> range:
    """A row's entries among the first `width` features."""
    first, end = uint64(matrix.row_starts[row]), uint64(matrix.row_starts[row + 1])
    while end > first and matrix.features[end - uint64(1)] >= width:
        end -= uint64(1)
    return range(first, end)


@part_kernel
def fill(
    matrix: SortedMatrix, cells: Cells, hist: Histogram, y: np.ndarray, rows: np.ndarray, width: int
) -> None:
    """Count the rows, and list the features that enough of them have for a split."""
    found, enough = uint64(0), uint32(min(hist.min_leaf, LEAST_CAP))
    for row in rows:
        weight = _weight(hist, y[row])
        for entry in _entries(matrix, row, width):
            hist.numeric[found] = feature = matrix.features[entry]
            hist.by_feature[feature] = count = hist.by_feature[feature] + weight
            # A feature is listed once: when its rows, the lower 32 bits, reach `enough`.
            found += uint64(uint32(count) == enough)
            if hist.counts_cells:
                cell = cells.of_entry[entry]
                hist.by_cell[cell] += weight
                hist.marks[uint64(cell >> 6)] |= bit(cell)
    n_nominal, n_numeric = uint64(0), uint64(0)
    for feature in hist.numeric[:found]:
        hist.nominal[n_nominal] = hist.numeric[n_numeric] = feature
        is_nominal = matrix.nominal[feature]
        n_nominal += uint64(is_nominal)
        n_numeric += uint64(not is_nominal)
    hist.state[NOMINAL], hist.state[NUMERIC], hist.state[LEAST] = n_nominal, n_numeric, 0


@part_kernel
def subtract(
    matrix: SortedMatrix, cells: Cells, hist: Histogram, y: np.ndarray, rows: np.ndarray, width: int
) -> None:
    """Take these rows out of the counts by feature and by cell."""
    for row in rows:
        weight = _weight(hist, y[row])
        for entry in _entries(matrix, row, width):
            hist.by_feature[matrix.features[entry]] -= weight
            if hist.counts_cells:
                cell = cells.of_entry[entry]
                hist.by_cell[cell] = count = hist.by_cell[cell] - weight
                hist.marks[uint64(cell >> 6)] ^= uint64(count == 0) << uint64(cell & 63)


@inline
def clear(
    matrix: SortedMatrix, cells: Cells, hist: Histogram, y: np.ndarray, rows: np.ndarray, width: int
) -> None:
    """Empty a histogram that holds these rows, in the cheaper way."""
    entries = len(rows) * len(matrix.values) // len(y)
    if 16 * entries < len(hist.by_feature) + hist.counts_cells * len(hist.by_cell):
        subtract(matrix, cells, hist, y, rows, width)
        return
    hist.by_feature.fill(0)
    if hist.counts_cells:
        hist.by_cell.fill(0)
        hist.marks.fill(0)


@inline
def list_cells(hist: Histogram, first: int, end: int, count: int) -> int:
    """Append to hist.listed[:count] the cells of a range that are not empty. Returns its length."""
    one, start, place = uint64(1), uint64(first), uint64(count)
    while start < end:
        word, shift, length = start >> uint64(6), start & uint64(63), uint64(end) - start
        # The 64 marks from `start` on. The next word takes two shifts, as one by 64 is undefined.
        left = hist.marks[word] >> shift | hist.marks[word + one] << one << uint64(63) - shift
        left &= bit(length) - one if length < uint64(64) else ~uint64(0)
        while left:
            hist.listed[place] = start + uint64(lowest_bit(left))
            left &= left - one
            place += one
        start += uint64(64)
    return int64(place)
