"""The memory in which a tree is grown and pruned, reused from tree to tree."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from mlreduce.classifiers.trees.table import Cells, Table

# Weka's tolerance in comparisons.
TINY = 1e-6

# The columns of Nodes.fields. A leaf has FEATURE -1, and its rows are a list from FIRST_ROW on.
FEATURE, LEFT, RIGHT, SIZE, MAJORITY, CORRECT, FIRST_ROW, SETTLED = range(8)


class Nodes(NamedTuple):
    confidence: float
    z: float
    fields: np.ndarray
    threshold: np.ndarray
    errors: np.ndarray  # of the subtree: counted while collapsing, estimated while pruning
    next_row: np.ndarray
    class_counts: np.ndarray  # zero between uses
    first_guest: np.ndarray  # by leaf: the rows that raising would add; -1 between uses
    next_guest: np.ndarray
    rows: np.ndarray
    spare_rows: np.ndarray
    stack: np.ndarray
    spare_stack: np.ndarray


class Histogram(NamedTuple):
    """The counts of the node being split. All counts are zero between trees."""

    min_leaf: int
    n_classes: int
    xlogx: np.ndarray
    by_cell: np.ndarray
    by_feature: np.ndarray
    by_class: np.ndarray
    one_side: np.ndarray
    classes: np.ndarray  # those present
    marks: np.ndarray
    live_cells: np.ndarray
    live_features: np.ndarray  # feature, and its first and end place in live_cells
    cut_lefts: np.ndarray  # the counts left of each cut of one feature
    cut_values: np.ndarray
    splits: np.ndarray  # feature, gain, rows on one side, values below and above the cut


def new_nodes(rows: int, n_classes: int, confidence: float) -> Nodes:
    most = rows + 1
    return Nodes(
        float(confidence),
        NormalDist().inv_cdf(1 - confidence),
        np.empty((most, 8), dtype=np.int32),
        np.zeros(most),
        np.empty(most),
        np.empty(rows, dtype=np.int32),
        np.zeros(n_classes, dtype=np.int32),
        np.full(most, -1, dtype=np.int32),
        np.empty(rows, dtype=np.int32),
        *np.empty((2, most), dtype=np.uint32),
        *np.empty((2, most), dtype=np.int32),
    )


def new_histogram(table: Table, cells: Cells, n_classes: int, min_leaf: int) -> Histogram:
    counts = np.arange(len(table.row_starts), dtype=np.float64)
    n_cells, width = len(cells.value), len(table.nominal)
    return Histogram(
        int(min_leaf),
        int(n_classes),
        counts * np.log2(np.maximum(counts, 1)),
        np.zeros(n_cells, dtype=np.int64),
        np.zeros(width, dtype=np.int64),
        np.zeros(n_classes, dtype=np.int64),
        np.zeros(n_classes, dtype=np.int64),
        np.empty(n_classes + 1, dtype=np.uint32),
        np.zeros(n_cells // 64 + 1, dtype=np.uint64),
        np.empty(n_cells, dtype=np.uint32),
        np.empty((width + 1, 3), dtype=np.uint32),
        np.empty(len(counts), dtype=np.int64),
        np.empty((len(counts), 2)),
        np.empty((width, 5)),
    )
