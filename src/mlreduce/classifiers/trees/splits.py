"""Choosing a node's split from its histogram. Entropies are in bits, multiplied by the rows."""

import math

import numpy as np

from mlreduce.classifiers.trees.table import Cells, Table
from mlreduce.classifiers.trees.workspace import TINY, Histogram
from mlreduce.jit import hot_kernel, inline, int64, uint32, uint64

_LOWER_HALF = 2**32 - 1
_MIN_GAP = 1e-5

# Entropy after the best cut, the number of candidates, rows on one side, values around the cut.
Cut = tuple[float, int, int, float, float]


@inline
def _two_class_entropy(xlogx: np.ndarray, count: int) -> float:
    rows, positives = uint64(count & _LOWER_HALF), uint64(count >> 32)
    return xlogx[rows] - xlogx[positives] - xlogx[rows - positives]


@inline
def _two_class_cut(
    cells: Cells, hist: Histogram, place: int, node: int, least: int, before: float
) -> Cut:
    """List a numeric feature's cuts upward, dropping emptied cells, and then compare them.

    Entries are written ahead and kept by advancing a counter, because branches would mispredict.
    """
    live, xlogx, lefts, around = hist.live_cells, hist.xlogx, hist.cut_lefts, hist.cut_values
    size = node & _LOWER_HALF
    zeros = node - hist.by_feature[hist.live_features[place, 0]]
    room = uint64(size - 2 * least)
    candidates, left, previous = uint64(0), 0, 0.0
    kept = uint64(hist.live_features[place, 1])
    for position in range(kept, uint64(hist.live_features[place, 2])):
        cell = live[position]
        count, value = hist.by_cell[cell], cells.value[cell]
        live[kept] = cell
        kept += uint64(count != 0)
        if zeros and value > 0:
            lefts[candidates], around[candidates, 0], around[candidates, 1] = left, previous, 0.0
            fits = uint64((left & _LOWER_HALF) - least) <= room
            candidates += uint64(fits & (previous + _MIN_GAP < 0))
            left, zeros, previous = left + zeros, 0, 0.0
        lefts[candidates], around[candidates, 0], around[candidates, 1] = left, previous, value
        fits = uint64((left & _LOWER_HALF) - least) <= room
        candidates += uint64(fits & (previous + _MIN_GAP < value) & (count != 0))
        left, previous = left + count, value if count else previous
    lefts[candidates], around[candidates, 0], around[candidates, 1] = left, previous, 0.0
    fits = uint64((left & _LOWER_HALF) - least) <= room
    candidates += uint64(fits & (previous + _MIN_GAP < 0))
    hist.live_features[place, 2] = kept

    best, chosen, margin = before, uint64(0), TINY * size
    for cut in range(candidates):
        after = _two_class_entropy(xlogx, lefts[cut]) + _two_class_entropy(xlogx, node - lefts[cut])
        if after < best - margin:
            best, chosen = after, cut
    side = lefts[chosen] & _LOWER_HALF
    return best, int64(candidates), side, around[chosen, 0], around[chosen, 1]


@inline
def _move(hist: Histogram, label: int, count: int) -> float:
    """Move rows of one class to one side, and return the change in -Σ count × log(count)."""
    xlogx, total, old = hist.xlogx, hist.by_class[label], hist.one_side[label]
    hist.one_side[label] = new = old + count
    return (xlogx[uint64(old)] + xlogx[uint64(total - old)]) - (
        xlogx[uint64(new)] + xlogx[uint64(total - new)]
    )


@inline
def _many_class_cut(
    cells: Cells, hist: Histogram, place: int, size: int, least: int, before: float
) -> Cut:
    """The same scan for any classes. One side holds the non-zeros, so zeros need no counts."""
    live, xlogx = hist.live_cells, hist.xlogx
    first = int64(hist.live_features[place, 1])
    end = first
    for position in range(hist.live_features[place, 1], hist.live_features[place, 2]):
        cell = live[position]
        live[uint64(end)] = cell
        end += hist.by_cell[cell] != 0
    hist.live_features[place, 2] = end
    has_zeros = hist.by_feature[hist.live_features[place, 0]] < size
    best, candidates, side, low, high = before, 0, 0, 0.0, 0.0
    rows, classes, previous, sign = 0, before - xlogx[size], 0.0, 1
    for position in range(first, end + 1):
        cell = live[uint64(min(position, end - 1))]
        value = cells.value[cell] if position < end else 0.0
        # Negative values join the side; then it is refilled with the positive ones, which leave.
        for turning in (True, False):
            if turning and not (sign == 1 and value >= 0):
                continue
            above = 0.0 if turning else value
            separates = previous + _MIN_GAP < above and (has_zeros or not turning)
            if separates and least <= rows <= size - least:
                candidates += 1
                after = classes + xlogx[uint64(rows)] + xlogx[uint64(size - rows)]
                if after < best - TINY * size:
                    best, side, low, high = after, rows, previous, above
            if turning:
                for other in live[first:position]:
                    hist.one_side[cells.label[other]] = 0
                rows, classes, sign = 0, before - xlogx[size], -1
                for other in live[position:end]:
                    classes += _move(hist, cells.label[other], hist.by_cell[other])
                    rows += hist.by_cell[other]
                previous = 0.0 if has_zeros else previous
        if position < end:
            classes += _move(hist, cells.label[cell], sign * hist.by_cell[cell])
            rows, previous = rows + sign * hist.by_cell[cell], value
    return best, candidates, side, low, high


@inline
def _many_class_nominal(
    cells: Cells, hist: Histogram, place: int, size: int, ones: int, before: float
) -> float:
    xlogx = hist.xlogx
    after = before - xlogx[size] + xlogx[ones] + xlogx[size - ones]
    kept = hist.live_features[place, 1]
    for position in range(kept, hist.live_features[place, 2]):
        cell = hist.live_cells[position]
        count, total = uint64(hist.by_cell[cell]), uint64(hist.by_class[cells.label[cell]])
        after += xlogx[total] - xlogx[count] - xlogx[total - count]
        hist.live_cells[kept] = cell
        kept += uint32(count != 0)
    hist.live_features[place, 2] = kept
    return after


@hot_kernel
def best_split(
    table: Table,
    cells: Cells,
    hist: Histogram,
    n_live: int,
    size: int,
    before: float,
    nominal_in_mean: bool,
) -> tuple[int, int]:
    """The chosen row of hist.splits or -1, and how many features stay live below this node."""
    live, splits, xlogx = hist.live_features, hist.splits, hist.xlogx
    least = 0.1 * size / hist.n_classes
    least = hist.min_leaf if least <= hist.min_leaf else min(least, 25)
    least_rows = math.ceil(least - TINY)
    two_classes = hist.n_classes == 2
    node = size + (hist.by_class[1] << 32)
    place, valid, in_mean, total_gain = 0, 0, 0, 0.0
    for old in range(n_live):
        feature = live[old, 0]
        count = hist.by_feature[feature]
        filled = count & _LOWER_HALF
        if filled < hist.min_leaf:
            continue
        live[place, 0], live[place, 1], live[place, 2] = feature, live[old, 1], live[old, 2]
        place += 1
        if table.nominal[feature]:
            if size - filled < hist.min_leaf:
                continue
            if two_classes:
                after = _two_class_entropy(xlogx, count) + _two_class_entropy(xlogx, node - count)
            else:
                after = _many_class_nominal(cells, hist, place - 1, size, filled, before)
            gain, side, low, high = before - after, filled, 0.0, 1.0
            gain = gain if gain >= TINY else 0.0
            in_mean += nominal_in_mean
            total_gain += gain * nominal_in_mean
        else:
            if filled < least_rows or size < 2 * least_rows:
                continue
            if two_classes:
                cut = _two_class_cut(cells, hist, place - 1, node, least_rows, before)
            else:
                cut = _many_class_cut(cells, hist, place - 1, size, least_rows, before)
            after, candidates, side, low, high = cut
            # The MDL correction is log2(candidates).
            gain = before - after - xlogx[uint64(candidates)] / max(1, candidates)
            if gain <= TINY * size:
                continue
            in_mean += 1
            total_gain += gain
        splits[valid, 0], splits[valid, 1], splits[valid, 2] = feature, gain, side
        splits[valid, 3], splits[valid, 4] = low, high
        valid += 1

    chosen, best_ratio = -1, 0.0
    if in_mean:
        enough = total_gain / in_mean - 1e-3 * size
        for split in range(valid):
            side = int(splits[split, 2])
            spread = xlogx[size] - xlogx[uint64(side)] - xlogx[uint64(size - side)]
            gain = splits[split, 1]
            if gain > (best_ratio + TINY) * spread and gain >= enough:
                chosen, best_ratio = split, gain / spread
    return chosen, place
