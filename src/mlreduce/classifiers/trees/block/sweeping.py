"""The best cut of every numeric feature, from the sorted lists, sixteen features at a time.

With the same number of rows on their left, cuts differ only in the positives among these. So one
short table of rounded gains serves all features, and only the leading cuts are weighed exactly.
"""

from typing import Any, NamedTuple

import numpy as np

from mlreduce.classifiers.trees.block.counting import POSITIVE, ROWS
from mlreduce.classifiers.trees.block.gains import Entropies, Splits, int_list, real_list
from mlreduce.classifiers.trees.block.sorting import Sorted, can_cut, top_lists
from mlreduce.classifiers.trees.workspace import TINY
from mlreduce.kernels.bits import CAPACITY, empty_sets, load, lowest_bit
from mlreduce.kernels.compiling import hot_kernel, inline, int64, part_kernel, uint32, uint64
from mlreduce.kernels.lanes import (
    LANES,
    SHORT_TABLE,
    as_bits,
    as_ints,
    between,
    filled,
    look_up,
    look_up_short,
    membership,
    numbered,
    read,
    where,
    write,
)
from mlreduce.kernels.simd import aligned_zeros

# Rounded gains count in so many steps a bit, which keeps the greatest within 15 binary digits.
# Their three terms are off by half a step each, and the offset keeps every bar above zero,
# which is the gain of a cut that is not allowed.
_STEPS, _OFFSET = 31, 5
# A cut that is more steps than this behind another, or behind its correction, cannot be the best.
_DOUBT = 4
# The gain of a cut outside its table. It is above any bar, but negative once shifted by _GAIN.
_UNKNOWN, _GAIN = 2**16 - 1, 16


class Sweep(NamedTuple):
    """Scratch space. A cut is numbered by the last row on its left."""

    truth: np.ndarray  # one set: the positive rows
    # By cut: the gains with lowest[cut], lowest[cut] + 1, ... positives on the left.
    tables: np.ndarray
    lowest: np.ndarray
    rounded: np.ndarray  # the entropies of the positives, and of the negatives
    # For the features in hand, a lane each. These two have a bit for each of sixteen cuts.
    is_positive: np.ndarray
    is_apart: np.ndarray
    cuts: np.ndarray  # the rounded gain, and below it the positives on the left
    corrections: np.ndarray
    best_gains: np.ndarray
    best_lefts: np.ndarray


def new_sweep() -> Sweep:
    return Sweep(
        truth=empty_sets(1),
        tables=aligned_zeros((CAPACITY, SHORT_TABLE), np.uint16),
        lowest=int_list(CAPACITY),
        rounded=aligned_zeros((2, CAPACITY + 2 * SHORT_TABLE), np.uint16),
        is_positive=aligned_zeros((CAPACITY,), np.uint16),
        is_apart=aligned_zeros((CAPACITY,), np.uint16),
        cuts=int_list(CAPACITY * LANES),
        corrections=real_list(LANES),
        best_gains=real_list(LANES),
        best_lefts=int_list(LANES),
    )


@hot_kernel
def swept_splits(
    lists: Sorted,
    entropies: Entropies,
    sweep: Sweep,
    splits: Splits,
    found: int,
    node: int,
    least: int,
) -> tuple[int, float]:
    """As `scanning.numeric_splits`, for all features. The lists must be narrowed to the node."""
    size, gained = node & ROWS, 0.0
    _tabulate(entropies, sweep, node, size - least)
    for first in range(0, lists.n_features, LANES):
        n_lanes = min(LANES, lists.n_features - first)
        _mark_cuts(lists, sweep, first, n_lanes, size - least)
        best, n_allowed = _weigh_roughly(sweep, n_lanes, size, least)
        # The MDL correction is log2 of the number of cuts.
        corrections = look_up(entropies.log2, n_allowed)
        write(sweep.corrections, 0, corrections)
        needed = as_ints(corrections * _STEPS + 0.5) + _OFFSET
        bars = where(best > needed, best, needed) - _DOUBT
        weighed = _weigh_leaders(entropies, sweep, bars, size, least)
        while weighed:
            lane, weighed = lowest_bit(uint64(weighed)), weighed & weighed - 1
            gain, left = sweep.best_gains[lane] - sweep.corrections[lane], sweep.best_lefts[lane]
            if gain > TINY * size:
                splits.features[found], splits.sides[found] = first + lane, left
                splits.gains[found], splits.split_infos[found] = gain, entropies.rows[left & ROWS]
                found, gained = found + 1, gained + gain
    return found, gained


@inline
def _rounded(bits: float) -> int:
    return int(bits * _STEPS + 0.5)


@part_kernel
def _tabulate(entropies: Entropies, sweep: Sweep, node: int, n_cuts: int) -> None:
    """Fill each cut's table, around the number of positives that would gain nothing."""
    size, positives = node & ROWS, node >> POSITIVE
    negatives, share = size - positives, positives / size
    ones, zeros = sweep.rounded[0], sweep.rounded[1]
    for count in range(uint64(positives + 1)):
        ones[count] = _rounded(entropies.positives[count])
    for count in range(uint64(negatives + 1)):
        zeros[count] = _rounded(entropies.negatives[count])
    for cut in range(n_cuts):
        rows = cut + 1
        sweep.lowest[cut] = lowest = max(0, rows - negatives, int(rows * share) - SHORT_TABLE // 2)
        # The negatives on the right, which rise with the positives on the left, stand for both.
        left, right = ones[lowest:], zeros[negatives - rows + lowest :]
        table, split_info = sweep.tables[cut], np.uint16(_rounded(entropies.rows[rows]) + _OFFSET)
        for place in range(uint64(SHORT_TABLE)):
            table[place] = np.uint16(split_info - np.uint16(left[place] + right[place]))
        table[SHORT_TABLE - 1] = _UNKNOWN


@part_kernel
def _mark_cuts(lists: Sorted, sweep: Sweep, feature: int, n_lanes: int, n_cuts: int) -> None:
    """Write the bits of so many features, from this one on, to their lanes."""
    (start, stride), truth = top_lists(lists), load(sweep.truth, 0)
    for first in range(0, n_cuts, LANES):
        place = start + feature * stride + first
        for lane in range(uint64(first), uint64(first + n_lanes)):
            some, following = read(lists.entries, place), read(lists.entries, place + 1)
            sweep.is_positive[lane] = as_bits(membership(truth, some) > 0)
            sweep.is_apart[lane] = as_bits(can_cut(some, following))
            place += stride


@part_kernel
def _weigh_roughly(sweep: Sweep, n_lanes: int, size: int, least: int) -> tuple[Any, Any]:
    """Fill sweep.cuts. Returns each feature's best known gain, and its number of allowed cuts."""
    none, beyond = filled(0), filled(SHORT_TABLE - 1)
    positives = best = n_allowed = none
    in_use = where(numbered(0) < n_lanes, filled(-1), none)
    for first in range(0, size - least, LANES):
        # A cut must also leave enough rows on its left.
        is_allowed = read(sweep.is_apart, first) & in_use & (-1 << max(0, least - 1 - first))
        is_positive = read(sweep.is_positive, first)
        for cut in range(first, min(first + LANES, size - least)):
            positives, n_allowed = positives + (is_positive & 1), n_allowed + (is_allowed & 1)
            places = positives - sweep.lowest[uint64(cut)]
            places = where(between(places, 0, SHORT_TABLE - 1), places, beyond)
            gains = look_up_short(sweep.tables[uint64(cut)], places)
            weighed = where((is_allowed & 1) > 0, gains << _GAIN | positives, none)
            write(sweep.cuts, cut * LANES, weighed)
            best = where(weighed > best, weighed, best)
            is_positive, is_allowed = is_positive >> 1, is_allowed >> 1
    return best >> _GAIN, n_allowed


@part_kernel
def _weigh_leaders(entropies: Entropies, sweep: Sweep, bars: Any, size: int, least: int) -> int:
    """Find the best of the cuts that reach their bar. Returns a bit for each lane that has one."""
    weighed = int64(0)
    write(sweep.best_gains, 0, filled(-1.0))
    for rows in range(least, size - least + 1):
        start = (rows - 1) * LANES
        leading = int64(as_bits(read(sweep.cuts, start) >> _GAIN >= bars))
        weighed |= leading
        while leading:
            lane, leading = uint32(lowest_bit(uint64(leading))), leading & leading - 1
            positives = sweep.cuts[uint64(start + lane)] & ROWS
            within = entropies.positives[uint64(positives)]
            within += entropies.negatives[uint64(rows - positives)]
            gain = entropies.rows[uint64(rows)] - within
            # As in J48, a cut replaces a lower one only if it is better by the margin.
            if gain > sweep.best_gains[lane] + TINY * size:
                sweep.best_gains[lane] = gain
                sweep.best_lefts[lane] = rows + (positives << POSITIVE)
    return weighed
