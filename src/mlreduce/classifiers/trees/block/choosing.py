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


class Chooser(NamedTuple):
    entropies: Entropies
    scan: Scan
    splits: Splits
    near: np.ndarray  # the splits whose ratio is near the best
    # The numeric features with rows enough for a cut that are not scanned yet, and their counts.
    waiting: np.ndarray
    waiting_counts: np.ndarray
    last_ratio: np.ndarray  # one number: the best of the node before


def new_chooser(nominal: Nominal, numeric: Numeric) -> Chooser:
    n_numeric = len(numeric.columns)
    most = len(nominal.columns) + n_numeric
    lists = int_list(most), int_list(n_numeric), int_list(n_numeric)
    return Chooser(new_entropies(), new_scan(numeric), new_splits(most), *lists, np.zeros(1))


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
def _list_waiting(numeric: Numeric, counts: Counts, chooser: Chooser, least: int) -> int:
    listed = int64(0)
    for first in range(0, numeric.frequent[min(least, LEAST_CAP)], LANES):
        present = read(counts.numeric, first)
        enough = (present & ROWS) >= least
        append(chooser.waiting, listed, numbered(first), enough)
        listed = append(chooser.waiting_counts, listed, present, enough)
    return listed


@inline
def _call_up(chooser: Chooser, n_waiting: int, size: int, few: Any) -> tuple[int, int]:
    """Move to the scan the features in more than `few` positives or negatives, or in most rows.

    Returns the numbers of those moved and of those left.
    """
    called, left = int64(0), int64(0)
    for first in range(0, n_waiting, LANES):
        features, present = read(chooser.waiting, first), read(chooser.waiting_counts, first)
        rows, positives = present & ROWS, present >> POSITIVE
        rare = (positives <= few[0]) & (rows - positives <= few[1]) & (rows <= size // 2)
        listed = numbered(first) < n_waiting
        called = append(chooser.scan.features, called, features, listed & (listed ^ rare))
        append(chooser.waiting, left, features, listed & rare)
        left = append(chooser.waiting_counts, left, present, listed & rare)
    return called, left


@part_kernel
def best_split(
    nominal: Nominal,
    numeric: Numeric,
    counts: Counts,
    chooser: Chooser,
    node: int,
    n_usable: int,
    n_inherited: int,
    min_leaf: int,
    nominal_in_mean: bool,
) -> tuple[int, int]:
    """The chosen split's place in chooser.splits or -1, and the number of nominal splits there.

    `node` is the node's count, and `n_usable` the number of nominal features that it may use.
    If the last call was for its parent, `n_inherited` is that call's second result, or else -1.

    A numeric feature is never scanned if its rows are too few to reach the ratio or the gain of
    a split that has the mean gain without it: it could neither win nor lift the mean above the
    winner. The first bar is a guess, and the scan goes on until the bar is that of the leader.
    """
    entropies, splits = chooser.entropies, chooser.splits
    size, positives = node & ROWS, node >> POSITIVE
    tabulate(entropies, size, entropies.rows)
    tabulate(entropies, positives, entropies.positives)
    tabulate(entropies, size - positives, entropies.negatives)
    usable = counts.nominal[:n_usable]
    n_nominal, gained = nominal_splits(usable, entropies, splits, n_inherited, size, min_leaf)
    n_splits, gained = n_nominal, gained * nominal_in_mean
    least = least_side(size, 2, min_leaf)
    n_waiting = _list_waiting(numeric, counts, chooser, least) if size >= 2 * least else int64(0)
    ratio, gain, n_near, guessing = chooser.last_ratio[0], np.inf, 0, True
    while True:
        if n_waiting:
            ones, zeros = entropies.positives, entropies.negatives
            few = (
                too_few(entropies, ones, zeros, positives, size, least, ratio, gain),
                too_few(entropies, zeros, ones, size - positives, size, least, ratio, gain),
            )
            n_called, n_waiting = _call_up(chooser, n_waiting, size, few if gain else (-1, -1))
            if n_called:
                n_splits, more = numeric_splits(
                    numeric,
                    counts,
                    entropies,
                    chooser.scan,
                    splits,
                    n_called,
                    n_splits,
                    node,
                    least,
                )
                gained += more
            elif not guessing:
                break
        in_mean = n_splits if nominal_in_mean else n_splits - n_nominal
        enough = gained / in_mean - 1e-3 * size if in_mean else np.inf
        n_near, best = _list_near(splits, chooser.near, n_splits, 0.0 if n_waiting else enough)
        chooser.last_ratio[0] = best
        if not n_waiting:
            break
        ratio, gain, guessing = best - NEAR, np.inf if n_near else 0.0, False
        for place in range(uint64(n_near)):
            gain = min(gain, splits.gains[uint32(chooser.near[place])])
        # The leader is too weak, or there is none: only the true mean can decide.
        gain = gain if gain >= enough else 0.0
    return _first_best(nominal, numeric, chooser, n_near, n_nominal), n_nominal
