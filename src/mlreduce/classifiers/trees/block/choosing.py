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
    entropies: Entropies
    scan: Scan
    splits: Splits
    near: np.ndarray  # the splits whose ratio is near the best
    # The numeric features with rows enough for a cut, their counts, and those to be scanned next.
    awake: np.ndarray
    awake_counts: np.ndarray
    called: np.ndarray
    most_cells: int  # of a numeric feature


class Legacy(NamedTuple):
    """What the chooser's lists hold after a node, for the child that is split next."""

    n_nominal: int  # splits; -1 if the lists are of no use
    n_awake: int
    least: int  # the rows that woke a feature
    ratio: float  # the best


def new_chooser(nominal: Nominal, numeric: Numeric) -> Chooser:
    n_numeric = len(numeric.columns)
    most = len(nominal.columns) + n_numeric
    return Chooser(
        new_entropies(),
        new_scan(numeric),
        new_splits(most),
        near=int_list(most),
        awake=int_list(n_numeric).view(np.uint32),
        awake_counts=int_list(n_numeric),
        called=int_list(n_numeric).view(np.uint32),
        most_cells=int(np.diff(numeric.first_cell).max(initial=1)),
    )


@inline
def no_legacy() -> Legacy:
    return Legacy(int64(-1), int64(0), int64(0), _FIRST_GUESS)


@inline
def column_of(
    nominal: Nominal, numeric: Numeric, splits: Splits, split: int, n_nominal: int
) -> int:
    feature = uint32(splits.features[uint64(split)])
    return nominal.columns[feature] if split < n_nominal else numeric.columns[feature]


@part_kernel
def _list_near(splits: Splits, near: np.ndarray, n_splits: int, enough: float) -> tuple[int, float]:
    """List the splits near the best ratio of those that gain enough. Returns their number and it.

    Ratios are compared by multiplying out, because division is slow.
    """
    best_gains, best_spreads, enough = filled(0.0), filled(1.0), max(enough, TINY / 2)
    write(splits.gains, n_splits, best_gains)
    for first in range(0, n_splits, LANES):
        gains, spreads = read(splits.gains, first), read(splits.spreads, first)
        better = (gains >= enough) & (gains * best_spreads > best_gains * spreads)
        best_gains = where(better, gains, best_gains)
        best_spreads = where(better, spreads, best_spreads)
    best, n_near = greatest(best_gains / best_spreads), 0
    for first in range(0, n_splits, LANES):
        gains = read(splits.gains, first)
        is_near = (gains >= enough) & (gains >= read(splits.spreads, first) * (best - NEAR))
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
            if splits.gains[split] > splits.spreads[split] * (ratio + TINY):
                column = column_of(nominal, numeric, splits, split, n_nominal)
                if passed < column < lowest:
                    following, lowest = int64(split), column
        if following < 0:
            return chosen
        chosen, passed = following, lowest
        ratio = splits.gains[uint64(chosen)] / splits.spreads[uint64(chosen)]


@inline
def _wake(numeric: Numeric, counts: Counts, chooser: Chooser, least: int, parent: Legacy) -> int:
    """List the features that `least` rows have: from the parent's, if those are all and few."""
    listed, width = int64(0), numeric.frequent[min(least, LEAST_CAP)]
    if least == parent.least and 8 * parent.n_awake < width:
        for place in range(uint64(parent.n_awake)):
            chooser.awake[uint64(listed)] = feature = chooser.awake[place]
            chooser.awake_counts[uint64(listed)] = count = counts.numeric[feature]
            listed += count & ROWS >= least
    else:
        for first in range(0, width, LANES):
            present = read(counts.numeric, first)
            enough = (present & ROWS) >= least
            append(chooser.awake, listed, numbered(first), enough)
            listed = append(chooser.awake_counts, listed, present, enough)
    return listed


@inline
def _within(present: Any, few: tuple[int, int, int]) -> Any:
    rows, positives = present & ROWS, present >> POSITIVE
    return (positives <= few[0]) & (rows - positives <= few[1]) & (rows <= few[2])


@inline
def _call_up(chooser: Chooser, n_awake: int, before: Any, few: Any) -> int:
    """List the features within the limits `before`, but not within `few`, and return their number.

    The limits are on a feature's positives, negatives and rows.
    """
    called = int64(0)
    for first in range(0, n_awake, LANES):
        present = read(chooser.awake_counts, first)
        due = (_within(present, before) ^ _within(present, few)) & (numbered(first) < n_awake)
        called = append(chooser.called, called, read(chooser.awake, first), due)
    return called


@part_kernel
def best_split(
    nominal: Nominal,
    numeric: Numeric,
    counts: Counts,
    chooser: Chooser,
    parent: Legacy,
    node: int,
    n_usable: int,
    min_leaf: int,
    nominal_in_mean: bool,
) -> tuple[int, Legacy]:
    """The chosen split's place in chooser.splits, or -1.

    `node` is the node's count, and `n_usable` the number of nominal features that it may use.

    A numeric feature is never scanned if its rows are too few to reach the ratio or the gain of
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
    n_awake = n_waiting = _wake(numeric, counts, chooser, least, parent)
    batch = 1 + int(_BATCH_CELLS / min(size, chooser.most_cells))
    ratio, gain, guessing, few = parent.ratio, np.inf, True, (size, size, size)
    n_near, best = 0, 0.0
    while True:
        if n_waiting:
            before, few = (
                few,
                (
                    min(
                        few[0], too_few(entropies, ones, zeros, positives, size, least, ratio, gain)
                    ),
                    min(
                        few[1],
                        too_few(entropies, zeros, ones, size - positives, size, least, ratio, gain),
                    ),
                    size // 2 if gain else 0,
                ),
            )
            called = chooser.called[: _call_up(chooser, n_awake, before, few)]
            if not guessing and not len(called):
                break
            n_waiting -= len(called)
            while len(called):
                n_splits, more = numeric_splits(
                    numeric, counts, entropies, scan, splits, called[:batch], n_splits, node, least
                )
                called, gained = called[batch:], gained + more
        in_mean = n_splits if nominal_in_mean else n_splits - n_nominal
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
    return chosen, Legacy(n_nominal, n_awake, least, best)
