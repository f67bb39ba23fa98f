"""Upper limits to what a numeric feature's cuts can gain, for less than the price of a scan."""

import numpy as np

from mlreduce.classifiers.trees.cuts import Node, move_to_side, new_side, split_info, two_class_gain
from mlreduce.classifiers.trees.histogram import LOWER_HALF, Histogram, list_cells
from mlreduce.classifiers.trees.sorted_matrix import Cells
from mlreduce.kernels.compiling import inline, int64, part_kernel, uint64


@inline
def purest_side(xlogx: np.ndarray, node: Node, count: int, positive: bool) -> tuple[float, float]:
    """The gain and ratio of the best side that `count` rows of one of two classes could make.

    Up to half of the node, a side's gain and ratio only fall as the other class joins it.
    """
    rows = max(count, node.least)
    gain = two_class_gain(xlogx, node, rows + ((count if positive else rows - count) << 32))
    return gain, gain / split_info(xlogx, node.size, rows)


@inline
def _gain_with(xlogx: np.ndarray, node: Node, common: int, rows: int, others: int) -> float:
    """The gain of a side of `rows` rows, before the minority classes' terms are subtracted.

    `others` of them are not of the majority class, which has `common` rows in the node. A side that
    is too small is filled up from the majority.
    """
    rows = max(rows, node.least)
    return split_info(xlogx, node.size, rows) - split_info(xlogx, common, rows - others)


@part_kernel
def gain_at_run_ends(cells: Cells, hist: Histogram, feature: int, node: Node) -> float:
    """An upper limit to a feature's gain, with more than two classes.

    Along a run of rows of the majority class the gain is convex, so it is greatest at an end. The
    limit is infinite where runs would be short, or the feature has negative values.
    """
    first, end = cells.starts[feature], cells.starts[uint64(feature + 1)]
    xlogx, common = hist.xlogx, hist.by_class[node.majority]
    mostly_distinct = 2 * (end - first) > hist.by_feature[feature]
    if not mostly_distinct or 4 * common < 3 * node.size or cells.first_positive[feature] > first:
        return np.inf
    # List the cells that break a run: each in an upper half, over the number of rows above it.
    above, breaks = 0, uint64(0)
    for place in range(list_cells(hist, first, end, 0) - 1, -1, -1):
        cell = hist.listed[uint64(place)]
        hist.cut_lefts[breaks] = above + (int64(cell) << 32)
        breaks += uint64(cells.label[cell] != node.majority)
        above += hist.by_cell[cell]
    most, within, others, empty = 0.0, 0.0, 0, new_side(hist)
    for entry in hist.cut_lefts[:breaks]:
        cell, rows = uint64(entry >> 32), entry & LOWER_HALF
        count = hist.by_cell[cell]
        most = max(most, _gain_with(xlogx, node, common, rows, others) - within)
        within += move_to_side(hist, empty, cells.label[cell], count)
        others += count
        most = max(most, _gain_with(xlogx, node, common, rows + count, others) - within)
    return max(most, _gain_with(xlogx, node, common, above, others) - within)
