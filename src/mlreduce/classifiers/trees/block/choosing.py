"""Choosing a node's split: the best gain ratio among the splits of at least the mean gain."""

from typing import Any, NamedTuple

import numpy as np

from mlreduce.classifiers.trees.block.counting import POSITIVE, ROWS, Counts
from mlreduce.classifiers.trees.block.gains import (
    Entropies,
    Splits,
    int_list,
    new_entropies,
    new_splits,
    nominal_splits,
    tabulate,
    too_few,
)
from mlreduce.classifiers.trees.block.layout import Nominal, Numeric
from mlreduce.classifiers.trees.block.scanning import Scan, new_scan, numeric_splits
from mlreduce.classifiers.trees.block.sorting import Sorted
from mlreduce.classifiers.trees.block.sweeping import Sweep, new_sweep, swept_splits
from mlreduce.classifiers.trees.cuts import least_side
from mlreduce.classifiers.trees.histogram import LEAST_CAP
from mlreduce.classifiers.trees.workspace import NEAR, TINY
from mlreduce.kernels.compiling import inline, int64, part_kernel, uint32, uint64
from mlreduce.kernels.lanes import LANES, append, filled, greatest, numbered, read, where, write

# The guess at the best ratio of a node that does not follow its parent. A guess that proves far too
# high is lowered by steps. None of this changes the split that is chosen.
_FIRST_GUESS, _STEP, _LOWEST_GUESS = 0.3, 0.6, 0.03
# Features are scanned in batches of about so many cells, whose lists stay in the processor's cache.
_BATCH_CELLS = 4096


class Chooser(NamedTuple):
    """The scratch space of `best_split`."""

    entropies: Entropies
    scan: Scan
    sweep: Sweep
    splits: Splits
    near: np.ndarray  # the splits whose ratio is near the best
    # The numeric features with rows enough for a cut, their counts, and those to be scanned next.
    eligible: np.ndarray
    eligible_counts: np.ndarray
    to_scan: np.ndarray
    most_cells: int  # of a numeric feature


class Inherited(NamedTuple):
    """What the chooser's lists hold after a node, for the child that is split next."""

    n_nominal: int  # splits; -1 if the lists are of no use
    n_eligible: int
    least: int  # the rows that made a feature eligible
    ratio: float  # the best


def new_chooser(nominal: Nominal, numeric: Numeric) -> Chooser:
    n_numeric = len(numeric.columns)
    most = len(nominal.columns) + n_numeric
    return Chooser(
        new_entropies(),
        new_scan(numeric),
        new_sweep(),
        new_splits(most),
        near=int_list(most),
        eligible=int_list(n_numeric).view(np.uint32),
        eligible_counts=int_list(n_numeric),
        to_scan=int_list(n_numeric).view(np.uint32),
        most_cells=int(np.diff(numeric.first_cell).max(initial=1)),
    )


@part_kernel
def best_split(
    nominal: Nominal,
    numeric: Numeric,
    counts: Counts,
    lists: Sorted,
    chooser: Chooser,
    parent: Inherited,
    node: int,
    n_usable: int,
    min_leaf: int,
    nominal_in_mean: bool,
) -> tuple[int, Inherited]:
    """The chosen split's place in chooser.splits, or -1.

    `node` is the node's count, and `n_usable` the number of nominal features that it may use.
    `nominal_in_mean` says whether those count towards the mean gain. The second result is the
    `parent` of the next call, if that is for a child of this node.

    A counted feature is never scanned if its rows are too few to reach the ratio or the gain of
    a split that has the mean gain without it: it could neither win nor lift the mean above the
    winner. The first bar is a guess, and the scan goes on until the bar is that of the leader.
    """
    entropies, scan, splits = chooser.entropies, chooser.scan, chooser.splits
    size, positives = node & ROWS, node >> POSITIVE
    ones, zeros = entropies.positives, entropies.negatives
    tabulate(entropies, size, entropies.rows)
    tabulate(entropies, positives, ones)
    tabulate(entropies, size - positives, zeros)
    usable = counts.nominal[:n_usable]
    n_nominal, gained = nominal_splits(usable, entropies, splits, parent.n_nominal, size, min_leaf)
    n_splits, gained = n_nominal, gained * nominal_in_mean

    # The node has twice min_leaf rows, and so room for two such sides.
    least = least_side(size, 2, min_leaf)
    if lists.n_features:
        n_splits, more = swept_splits(
            lists, entropies, chooser.sweep, splits, n_splits, node, least
        )
        n_eligible, gained = int64(0), gained + more
    else:
        n_eligible = _list_eligible(numeric, counts, chooser, least, parent)
    n_waiting = n_eligible
    batch = 1 + int(_BATCH_CELLS / min(size, chooser.most_cells))
    ratio, gain, guessing, few = parent.ratio, np.inf, True, (size, size, size)
    n_near, best = 0, 0.0
    while True:
        if n_waiting:
            # A feature with at most `few` positives, negatives and rows cannot pass the bar.
            positive = too_few(entropies, ones, zeros, positives, size, least, ratio, gain)
            negative = too_few(entropies, zeros, ones, size - positives, size, least, ratio, gain)
            before = few
            few = min(few[0], positive), min(few[1], negative), size // 2 if gain else 0
            to_scan = chooser.to_scan[: _list_to_scan(chooser, n_eligible, before, few)]
            if not guessing and not len(to_scan):
                break
            n_waiting -= len(to_scan)
            while len(to_scan):
                n_splits, more = numeric_splits(
                    numeric, counts, entropies, scan, splits, to_scan[:batch], n_splits, node, least
                )
                to_scan, gained = to_scan[batch:], gained + more
        in_mean = n_splits if nominal_in_mean else n_splits - n_nominal
        # J48 lets a gain fall 0.001 bits per row short of the mean.
        enough = gained / in_mean - 1e-3 * size if in_mean else np.inf
        n_near, best = _list_near(splits, chooser.near, n_splits, 0.0 if n_waiting else enough)
        if not n_waiting:
            break
        if guessing and ratio * _STEP > max(best, _LOWEST_GUESS):
            ratio *= _STEP
            continue
        ratio, gain, guessing = best - NEAR, np.inf if n_near else 0.0, False
        for place in range(uint64(n_near)):
            gain = min(gain, splits.gains[uint32(chooser.near[place])])
        # The leader is too weak, or there is none: only the true mean can decide.
        gain = gain if gain >= enough else 0.0
    chosen = _first_best(nominal, numeric, chooser, n_near, n_nominal)
    return chosen, Inherited(n_nominal, n_eligible, least, best)


@inline
def _list_eligible(
    numeric: Numeric, counts: Counts, chooser: Chooser, least: int, parent: Inherited
) -> int:
    """List the features that `least` rows have: from the parent's, if those are all and few."""
    listed, width = int64(0), numeric.frequent[min(least, LEAST_CAP)]
    if least == parent.least and 8 * parent.n_eligible < width:
        for place in range(uint64(parent.n_eligible)):
            chooser.eligible[uint64(listed)] = feature = chooser.eligible[place]
            chooser.eligible_counts[uint64(listed)] = count = counts.numeric[feature]
            listed += count & ROWS >= least
    else:
        for first in range(0, width, LANES):
            present = read(counts.numeric, first)
            enough = (present & ROWS) >= least
            append(chooser.eligible, listed, numbered(first), enough)
            listed = append(chooser.eligible_counts, listed, present, enough)
    return listed


@inline
def _list_to_scan(chooser: Chooser, n_eligible: int, before: Any, few: Any) -> int:
    """List the features within the limits `before`, but not within `few`, and return their number.

    The limits are on a feature's positives, negatives and rows.
    """
    to_scan = int64(0)
    for first in range(0, n_eligible, LANES):
        present = read(chooser.eligible_counts, first)
        due = (_within(present, before) ^ _within(present, few)) & (numbered(first) < n_eligible)
        to_scan = append(chooser.to_scan, to_scan, read(chooser.eligible, first), due)
    return to_scan


@inline
def _within(present: Any, few: tuple[int, int, int]) -> Any:
    """For sixteen counts: whether their positives, negatives and rows are at most `few`."""
    rows, positives = present & ROWS, present >> POSITIVE
    return (positives <= few[0]) & (rows - positives <= few[1]) & (rows <= few[2])


@part_kernel
def _list_near(splits: Splits, near: np.ndarray, n_splits: int, enough: float) -> tuple[int, float]:
    """List the splits near the best ratio of those that gain enough. Returns their number and it.

    Ratios are compared by multiplying out, because division is slow.
    """
    best_gains, best_infos, enough = filled(0.0), filled(1.0), max(enough, TINY / 2)
    write(splits.gains, n_splits, best_gains)
    for first in range(0, n_splits, LANES):
        gains, split_infos = read(splits.gains, first), read(splits.split_infos, first)
        better = (gains >= enough) & (gains * best_infos > best_gains * split_infos)
        best_gains = where(better, gains, best_gains)
        best_infos = where(better, split_infos, best_infos)
    best, n_near = greatest(best_gains / best_infos), 0
    for first in range(0, n_splits, LANES):
        gains = read(splits.gains, first)
        is_near = (gains >= enough) & (gains >= read(splits.split_infos, first) * (best - NEAR))
        n_near = append(near, n_near, numbered(first), is_near)
    return n_near, best


@inline
def _first_best(
    nominal: Nominal, numeric: Numeric, chooser: Chooser, n_near: int, n_nominal: int
) -> int:
    """J48 goes by column, and takes each split that is better than the last by TINY."""
    splits, chosen, passed, ratio = chooser.splits, -1, -1, 0.0
    while True:
        following, lowest = -1, 2**62
        for place in range(uint64(n_near)):
            split = uint32(chooser.near[place])
            if splits.gains[split] > splits.split_infos[split] * (ratio + TINY):
                column = column_of(nominal, numeric, splits, split, n_nominal)
                if passed < column < lowest:
                    following, lowest = int64(split), column
        if following < 0:
            return chosen
        chosen, passed = following, lowest
        ratio = splits.gains[uint64(chosen)] / splits.split_infos[uint64(chosen)]


@inline
def column_of(
    nominal: Nominal, numeric: Numeric, splits: Splits, split: int, n_nominal: int
) -> int:
    """The matrix's column that a split tests. The first `n_nominal` splits are nominal."""
    feature = uint32(splits.features[uint64(split)])
    return nominal.columns[feature] if split < n_nominal else numeric.columns[feature]


@inline
def nothing_inherited() -> Inherited:
    return Inherited(int64(-1), int64(0), int64(0), _FIRST_GUESS)
