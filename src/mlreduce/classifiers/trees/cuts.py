"""The best cut of one numeric feature. Entropies are in bits, multiplied by the rows."""

import math
from typing import NamedTuple

import numpy as np

from mlreduce.classifiers.trees.histogram import (
    EMPTY_SIDE,
    LEAST_CAP,
    LOWER_HALF,
    Histogram,
    list_cells,
)
from mlreduce.classifiers.trees.sorted_matrix import Cells
from mlreduce.classifiers.trees.workspace import TINY
from mlreduce.kernels.compiling import inline, int64, part_kernel, uint64

# No cut lies between values that are this close.
MIN_GAP = 1e-5

# Entropy after the best cut, the number of candidates, and the rows left of the cut.
Cut = tuple[float, int, int]


class Node(NamedTuple):
    """The node being split."""

    size: int
    counted: int  # as the histogram has it: with two classes, the positives too
    entropy: float
    least: int  # the rows that a cut must leave on each side
    majority: int


@inline
def least_side(size: int, n_classes: int, min_leaf: int) -> int:
    """The rows that a cut must leave on each side. As in J48, the cap may be below min_leaf."""
    least = 0.1 * size / n_classes
    return math.ceil((min_leaf if least <= min_leaf else min(least, LEAST_CAP)) - TINY)


@part_kernel
def two_class_cut(cells: Cells, hist: Histogram, feature: int, node: Node) -> Cut:
    """List the counts left of each allowed cut, and take the cut that leaves the least entropy."""
    xlogx, lefts, size, least = hist.xlogx, hist.cut_lefts, node.size, node.least
    room = uint64(size - 2 * least)
    candidates, left, previous = uint64(0), 0, 0.0
    for place in range(uint64(_list_values(cells, hist, feature, node)[1])):
        cell = hist.listed[place]
        value, lefts[candidates] = cells.value[cell], left
        # least ≤ rows ≤ size − least: with too few rows the unsigned difference wraps around.
        fits = uint64((left & LOWER_HALF) - least) <= room
        candidates += uint64(fits & (previous + MIN_GAP < value))
        left, previous = left + hist.by_cell[cell], value
    # As in J48, a cut replaces a lower one only if it is better by the margin.
    best, chosen, margin = node.entropy, 0, TINY * size
    for cut in range(candidates):
        left = lefts[cut]
        after = _entropy_after(xlogx, node, left)
        better = after < best - margin
        best, chosen = after if better else best, left if better else chosen
    return best, int64(candidates), chosen & LOWER_HALF


@part_kernel
def many_class_cut(cells: Cells, hist: Histogram, feature: int, node: Node) -> Cut:
    """As `two_class_cut`, for any number of classes.

    It sweeps from both ends towards zero, so that the zeros need no counts by class. The cuts below
    zero fill hist.cut_lefts from its start, and those above from its end.
    """
    negatives, listed = _list_values(cells, hist, feature, node)
    pivot, top = min(negatives, listed - 1), len(hist.cut_lefts) - 1
    low = _sweep(cells, hist, node, 0, pivot, 1, 0) if pivot else 0
    high = _sweep(cells, hist, node, listed - 1, pivot, -1, top) + 1
    best, chosen, margin = node.entropy, uint64(top), TINY * node.size
    candidates = low + top + 1 - high
    for place in range(candidates):
        cut = uint64(place if place < low else place - low + high)
        better = hist.cut_entropies[cut] < best - margin
        best, chosen = hist.cut_entropies[cut] if better else best, cut if better else chosen
    return best, candidates, hist.cut_lefts[chosen]


@inline
def _sweep(
    cells: Cells, hist: Histogram, node: Node, first: int, pivot: int, step: int, out: int
) -> int:
    """Move the cells of hist.listed to one side, from place `first` until before `pivot`.

    `step` is 1 or -1. Allowed cuts are written from place `out` on, and the next free place is
    returned. `classes` is the classes' terms of the entropy, of which a cell changes only one.
    """
    size, least = node.size, node.least
    xlogx, room = hist.xlogx, uint64(size - 2 * least)
    empty = new_side(hist)
    rows, classes = 0, node.entropy - xlogx[uint64(size)]
    place, cell = first, hist.listed[uint64(first)]
    while place != pivot:
        count, value = hist.by_cell[cell], cells.value[cell]
        classes += move_to_side(hist, empty, cells.label[cell], count)
        rows += count
        hist.cut_entropies[uint64(out)] = classes + xlogx[uint64(rows)] + xlogx[uint64(size - rows)]
        hist.cut_lefts[uint64(out)] = rows if step > 0 else size - rows
        place += step
        cell = hist.listed[uint64(place)]
        other = cells.value[cell]
        separates = value + MIN_GAP < other if step > 0 else other + MIN_GAP < value
        out += step * (separates & (uint64(rows - least) <= room))
    return out


@inline
def _list_values(cells: Cells, hist: Histogram, feature: int, node: Node) -> tuple[int, int]:
    """List a feature's cells upward, zero among them. Returns the negative ones' number and all."""
    first, middle = cells.starts[feature], cells.first_positive[feature]
    negatives = list_cells(hist, first, middle, 0)
    zero = uint64(len(cells.value) - 1)
    hist.listed[uint64(negatives)] = zero
    hist.by_cell[zero] = zeros = node.counted - hist.by_feature[feature]
    end = cells.starts[uint64(feature + 1)]
    return negatives, list_cells(hist, middle, end, negatives + (zeros != 0))


@inline
def values_around(
    cells: Cells, hist: Histogram, feature: int, node: Node, left: int
) -> tuple[float, float]:
    """The values below and above the cut that has so many rows on its left."""
    _list_values(cells, hist, feature, node)
    place = 0
    while left > 0:
        left -= hist.by_cell[hist.listed[place]] & LOWER_HALF
        place += 1
    return cells.value[hist.listed[place - 1]], cells.value[hist.listed[place]]


@inline
def highest_threshold(low: float, high: float) -> float:
    """The most that the threshold of a cut between two values may be: their midpoint."""
    middle = (low + high) / 2
    return middle + TINY if middle + TINY < high else low


@inline
def split_info(xlogx: np.ndarray, size: int, side: int) -> float:
    """Quinlan's split information: the entropy of dividing `size` rows into `side` and the rest."""
    return xlogx[uint64(size)] - xlogx[uint64(side)] - xlogx[uint64(size - side)]


@inline
def two_class_gain(xlogx: np.ndarray, node: Node, side: int) -> float:
    """The gain of splitting off `side`, a count as the histogram has it."""
    return node.entropy - _entropy_after(xlogx, node, side)


@inline
def _entropy_after(xlogx: np.ndarray, node: Node, side: int) -> float:
    """With two classes. `side` is a count as the histogram has it."""
    rest = node.counted - side
    return split_info(xlogx, side & LOWER_HALF, side >> 32) + split_info(
        xlogx, rest & LOWER_HALF, rest >> 32
    )


@inline
def new_side(hist: Histogram) -> int:
    """Empty hist.one_side without a loop, and return the number that now stands for zero.

    Counts are stored on top of that number. It rises by more than any count, so all older entries
    fall below it and read as zero.
    """
    hist.state[EMPTY_SIDE] += len(hist.xlogx)
    return hist.state[EMPTY_SIDE]


@inline
def move_to_side(hist: Histogram, empty: int, label: int, count: int) -> float:
    """Move rows of one class to the side. Returns the growth of that class's split information."""
    xlogx, total, old = hist.xlogx, hist.by_class[label], max(0, hist.one_side[label] - empty)
    new = old + count
    hist.one_side[label] = empty + new
    return (xlogx[uint64(old)] + xlogx[uint64(total - old)]) - (
        xlogx[uint64(new)] + xlogx[uint64(total - new)]
    )
