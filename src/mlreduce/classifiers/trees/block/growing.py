"""Growing a block's tree. The counts follow the larger child, and smaller children wait."""

from typing import Any, NamedTuple

import numpy as np

from mlreduce.classifiers.trees.block.choosing import (
    Chooser,
    best_split,
    column_of,
    new_chooser,
    nothing_inherited,
)
from mlreduce.classifiers.trees.block.counting import (
    COUNT,
    POSITIVE,
    ROWS,
    Counts,
    clear,
    count_rows,
    new_counts,
)
from mlreduce.classifiers.trees.block.layout import (
    Nominal,
    Numeric,
    nominal_features,
    numeric_features,
)
from mlreduce.classifiers.trees.block.nodes import COLUMN, LEFT, POSITIVES, RIGHT, SIZE, Nodes
from mlreduce.classifiers.trees.block.sorting import Sorted, cell_at, narrow, new_sorted
from mlreduce.classifiers.trees.cuts import highest_threshold
from mlreduce.classifiers.trees.sorted_matrix import SortedMatrix
from mlreduce.classifiers.trees.workspace import LEAF
from mlreduce.kernels.bits import bit, holds, load, nothing, size, store
from mlreduce.kernels.compiling import inline, int64, part_kernel, uint64

# If at least this share of the numeric values is not zero, sorting them is quicker than counting.
SORTED_SHARE = 0.4


class Grower(NamedTuple):
    """A block's features, and the scratch space for choosing splits on them."""

    nominal: Nominal
    numeric: Numeric
    first_numeric: int  # the matrix's first column that is not nominal
    # The numeric features are all in one of these two.
    counts: Counts
    lists: Sorted
    chooser: Chooser


def new_grower(matrix: SortedMatrix, n_features: int) -> Grower:
    """The matrix's columns from `n_features` on are a chain's labels."""
    nominal, numeric = (
        nominal_features(matrix, n_features),
        numeric_features(matrix, ~matrix.nominal),
    )
    first_numeric = int(np.argmin(np.append(matrix.nominal, False)))
    n_rows, none = (
        len(matrix.row_starts) - 1,
        numeric_features(matrix, np.zeros_like(matrix.nominal)),
    )
    is_dense = len(numeric.cell_rows) >= SORTED_SHARE * n_rows * len(numeric.columns)
    counts = new_counts(matrix, nominal, none if is_dense else numeric)
    lists = new_sorted(numeric if is_dense else none, n_rows)
    return Grower(nominal, numeric, first_numeric, counts, lists, new_chooser(nominal, numeric))


@part_kernel
def grow(grower: Grower, nodes: Nodes, training: Any, truth: Any, width: int) -> int:
    """Grow on a set of rows and the matrix's first `width` columns. Returns the number of nodes.

    `truth` is the set of positive rows. The columns from `width` on must be nominal.
    """
    nominal, numeric, first_numeric, counts, lists, chooser = grower
    fields, min_leaf, splits = nodes.fields, nodes.min_leaf, chooser.splits
    if not _new_leaf(nodes, 0, training, _count_of(training, truth)):
        return 1
    # J48's mean gain omits nominal features with 0.3 × rows or more values, unless all are such.
    nominal_in_mean = 0.3 * fields[0, SIZE] > 2 or width <= first_numeric
    usable = len(nominal.columns)
    while usable and nominal.columns[usable - 1] >= width:
        usable -= 1
    store(chooser.sweep.truth, 0, truth)
    nodes.stack[0], waiting, n_nodes = 0, 1, 1
    while waiting:
        waiting -= 1
        node = int64(nodes.stack[waiting])
        # The counts take in the node's rows, and then give up each smaller child's.
        change, sign, inherited = load(nodes.rows, node), int64(1), nothing_inherited()
        while True:
            count_rows(counts, change, truth, sign)
            if lists.n_features:
                narrow(lists, nodes.rows, node)
            rows = load(nodes.rows, node)
            whole = fields[node, SIZE] + (fields[node, POSITIVES] << POSITIVE)
            split, inherited = best_split(
                nominal,
                numeric,
                counts,
                lists,
                chooser,
                inherited,
                whole,
                usable,
                min_leaf,
                nominal_in_mean,
            )
            if split < 0:
                break
            fields[node, COLUMN] = column_of(nominal, numeric, splits, split, inherited.n_nominal)
            feature = int64(splits.features[split])
            if split < inherited.n_nominal:
                store(nodes.above, node, load(nominal.ones, feature))
            else:
                low, high = _cells_at(numeric, counts, lists, feature, int64(splits.sides[split]))
                _mark_above(numeric, nodes, node, feature, low, high)
            change = rows & load(nodes.above, node)
            count = _count_of(change, truth)
            large, small, n_nodes = n_nodes, n_nodes + 1, n_nodes + 2
            fields[node, LEFT], fields[node, RIGHT] = large, small
            if 2 * (count & ROWS) > fields[node, SIZE]:
                large, small, change, count = small, large, rows ^ change, whole - count
            nodes.stack[waiting] = small
            waiting += _new_leaf(nodes, small, change, count)
            if not _new_leaf(nodes, large, rows ^ change, whole - count):
                break
            node, sign = large, -1
        clear(counts, load(nodes.rows, node), int64(fields[node, SIZE]))
    return n_nodes


@inline
def _new_leaf(nodes: Nodes, node: int, rows: Any, count: int) -> bool:
    """Give a node a set of rows and their count. Returns whether it is worth trying to split.

    A lone row of its class never gets a leaf to itself, so any subtree would be collapsed.
    """
    fields, n_rows, positives = nodes.fields[uint64(node)], count & ROWS, count >> POSITIVE
    store(nodes.rows, node, rows)
    fields[COLUMN], fields[SIZE], fields[POSITIVES] = LEAF, n_rows, positives
    return (positives > 1) & (positives < n_rows - 1) & (n_rows >= 2 * nodes.min_leaf)


@inline
def _count_of(rows: Any, truth: Any) -> int:
    return size(rows) + (size(rows & truth) << POSITIVE)


@part_kernel
def _cells_at(
    numeric: Numeric, counts: Counts, lists: Sorted, feature: int, left: int
) -> tuple[int, int]:
    """The node's nearest cells on both sides of the cut that has the count `left` on its left."""
    first = int64(numeric.first_cell[feature])
    if lists.n_features:
        rank = left & ROWS
        return first + cell_at(lists, feature, rank - 1), first + cell_at(lists, feature, rank)
    low = first - 1
    while left:
        low += 1
        left -= counts.cells[uint64(low)] & COUNT
    high = low + 1
    while not counts.cells[uint64(high)] & ROWS:
        high += 1
    return low, high


@part_kernel
def _mark_above(
    numeric: Numeric, nodes: Nodes, node: int, feature: int, low: int, high: int
) -> None:
    """Fill nodes.above[node] for the cut between the cells `low` and `high`.

    The threshold is the largest value in the whole training set that is not above the midpoint.
    """
    first, end = int64(numeric.first_cell[feature]), int64(numeric.first_cell[feature + 1])
    zero = int64(numeric.zero_cell[feature])
    limit = highest_threshold(numeric.values[low], numeric.values[high])
    for cell in range(low + 1, high):
        if numeric.values[cell] > limit:
            break
        if cell == zero:
            in_training = _training_rows_in(numeric, nodes, first, end) < nodes.fields[0, SIZE]
        else:
            in_training = _training_rows_in(numeric, nodes, cell, cell + 1) > 0
        low = cell if in_training else low
    # Only the side without the zeros has its rows listed.
    store(nodes.above, node, nothing())
    marked = nodes.above[node]
    for row in (
        _rows_of(numeric, low + 1, end) if low >= zero else _rows_of(numeric, first, low + 1)
    ):
        marked[uint64(row >> 6)] |= bit(row)
    if low < zero:
        store(nodes.above, node, ~load(nodes.above, node))


@inline
def _training_rows_in(numeric: Numeric, nodes: Nodes, first: int, end: int) -> int:
    """How many of those rows the root has."""
    count = 0
    for row in _rows_of(numeric, first, end):
        count += holds(nodes.rows, 0, row)
    return count


@inline
def _rows_of(numeric: Numeric, first: int, end: int) -> np.ndarray:
    """The block's rows in the cells from `first` to before `end`."""
    return numeric.cell_rows[numeric.cell_starts[first] : numeric.cell_starts[end]]
