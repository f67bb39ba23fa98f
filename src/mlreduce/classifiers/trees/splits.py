"""Choosing a node's split: the best gain ratio among the splits of at least the mean gain."""

from typing import NamedTuple

import numpy as np

from mlreduce.classifiers.trees.cuts import (
    Node,
    least_side,
    many_class_cut,
    split_info,
    two_class_cut,
    two_class_gain,
    values_around,
)
from mlreduce.classifiers.trees.histogram import (
    ELIGIBLE,
    LEAST,
    LEAST_CAP,
    LOWER_HALF,
    NOMINAL,
    NUMERIC,
    Histogram,
    list_cells,
)
from mlreduce.classifiers.trees.limits import gain_at_run_ends, purest_side
from mlreduce.classifiers.trees.sorted_matrix import Cells, SortedMatrix
from mlreduce.classifiers.trees.workspace import NEAR, TINY
from mlreduce.kernels.compiling import inline, int64, part_kernel, uint32, uint64

# In place of a split: there is none; one near the best ratio has less than the mean gain.
_NONE, _TOO_WEAK = -1, -2


class _Found(NamedTuple):
    """The splits written to the histogram so far."""

    splits: int  # their number
    in_mean: int  # how many count towards the mean gain
    total_gain: float  # of those
    best_ratio: float


@part_kernel
def best_split(
    matrix: SortedMatrix,
    cells: Cells,
    hist: Histogram,
    size: int,
    majority: int,
    entropy: float,
    nominal_in_mean: bool,
) -> tuple[int, float, float]:
    """The chosen feature or -1, and the values below and above its cut.

    Each feature offers its best test. Of those with at least the mean gain, the one with the
    highest gain ratio wins. Numeric features that cannot win are set aside unscanned, and are
    scanned after all only if their gains could lift the mean above the leader's.

    size, majority, entropy: the node's number of rows, commonest class and entropy.
    nominal_in_mean: whether the nominal features count towards the mean gain.
    """
    # J48 lets a gain fall 0.001 bits per row short of the mean.
    two_classes, slack = hist.n_classes == 2, 1e-3 * size
    counted = size + two_classes * (hist.by_class[1] << 32)
    node = Node(size, counted, entropy, least_side(size, hist.n_classes, hist.min_leaf), majority)
    found = _nominal_splits(cells, hist, node, nominal_in_mean)
    features = _list_eligible(hist, node.least) if size >= 2 * node.least else hist.eligible[:0]
    limit = np.inf
    while True:
        found, n_aside, most_gain = _numeric_splits(cells, hist, node, features, found, limit)
        if not found.in_mean + n_aside:
            return -1, 0.0, 0.0
        # Features that were set aside can raise the mean no higher than this.
        mean = max(
            found.total_gain / found.in_mean if found.in_mean else np.inf,
            (found.total_gain + n_aside * most_gain) / (found.in_mean + n_aside),
        )
        chosen = _first_best(hist, found.splits, found.best_ratio, mean - slack)
        if chosen != _TOO_WEAK or not n_aside:
            break
        # Scan those that may gain most, which lowers the bound on the mean.
        features, limit = hist.set_aside[:n_aside], 0.6 * most_gain - TINY
    # The mean is now exact. Strike out the splits below it, and choose again.
    if chosen == _TOO_WEAK:
        best_ratio = 0.0
        for split in range(uint64(found.splits)):
            hist.ratios[split] = ratio = hist.ratios[split] * (hist.gains[split] >= mean - slack)
            best_ratio = ratio if ratio > best_ratio else best_ratio
        chosen = _first_best(hist, found.splits, best_ratio, mean - slack)
    if chosen == _NONE:
        return -1, 0.0, 0.0
    feature = hist.split_features[chosen]
    if matrix.nominal[feature]:
        return int64(feature), 0.0, 1.0
    low, high = values_around(cells, hist, feature, node, int64(hist.split_lefts[chosen]))
    return int64(feature), low, high


@part_kernel
def _nominal_splits(cells: Cells, hist: Histogram, node: Node, in_mean: bool) -> _Found:
    """Write the gain and gain ratio of each nominal feature's test to the histogram.

    A feature that cannot split this node cannot split one below it, and leaves the list. `in_mean`
    says whether these gains count towards the mean.
    """
    room = uint64(node.size - 2 * hist.min_leaf)
    kept = uint64(0)
    for place in range(uint64(hist.state[NOMINAL])):
        hist.nominal[kept] = feature = hist.nominal[place]
        # min_leaf ≤ rows ≤ size − min_leaf in one comparison: with too few rows the difference is
        # negative, and as an unsigned number it wraps around to far above `room`.
        kept += uint64(uint64((hist.by_feature[feature] & LOWER_HALF) - hist.min_leaf) <= room)
    hist.state[NOMINAL] = kept
    total_gain, best_ratio = 0.0, 0.0
    for place in range(kept):
        hist.split_features[place] = feature = hist.nominal[place]
        count = hist.by_feature[feature]
        overall = split_info(hist.xlogx, node.size, count & LOWER_HALF)
        if hist.n_classes == 2:
            gain = two_class_gain(hist.xlogx, node, count)
        else:
            gain = _many_class_gain(cells, hist, feature, overall)
        hist.gains[place] = gain = gain if gain >= TINY else 0.0
        hist.ratios[place] = ratio = gain / overall
        total_gain += gain
        best_ratio = ratio if ratio > best_ratio else best_ratio
    return _Found(int64(kept), int64(kept) * in_mean, total_gain * in_mean, best_ratio)


@inline
def _many_class_gain(cells: Cells, hist: Histogram, feature: int, overall: float) -> float:
    """A nominal test's gain: its split information, `overall`, less that within each class."""
    xlogx, gain = hist.xlogx, overall
    listed = list_cells(hist, cells.starts[feature], cells.starts[uint64(feature + 1)], 0)
    for place in range(uint64(listed)):
        cell = hist.listed[place]
        gain -= split_info(xlogx, hist.by_class[cells.label[cell]], hist.by_cell[cell])
    return gain


@inline
def _list_eligible(hist: Histogram, least: int) -> np.ndarray:
    """The numeric features that are not zero in at least `least` rows, as a cut needs.

    Counts only fall from parent to child, so the parent's list will do while `least` is the same.
    """
    state, features = hist.state, hist.eligible[: hist.state[ELIGIBLE]]
    if least != state[LEAST]:
        features = hist.numeric[: state[NUMERIC]]
        state[NUMERIC] = _with_rows(hist, features, min(hist.min_leaf, LEAST_CAP), hist.numeric)
        features = hist.numeric[: state[NUMERIC]]
    state[ELIGIBLE], state[LEAST] = _with_rows(hist, features, least, hist.eligible), least
    return hist.eligible[: state[ELIGIBLE]]


@inline
def _with_rows(hist: Histogram, features: np.ndarray, least: int, out: np.ndarray) -> int:
    """Copy to `out` the features that at least `least` rows have, and return their number."""
    kept = uint64(0)
    for place in range(uint64(len(features))):
        out[kept] = feature = features[place]
        # The cast to 32 bits drops the positives in the count's upper half.
        kept += uint64(uint32(hist.by_feature[feature]) >= uint32(least))
    return int64(kept)


@part_kernel
def _numeric_splits(
    cells: Cells, hist: Histogram, node: Node, features: np.ndarray, found: _Found, limit: float
) -> tuple[_Found, int, float]:
    """Add the best cut of each of these features to the splits `found`.

    A feature is set aside instead if a bound shows that it reaches neither the best ratio so far
    nor the gain `limit`. Also returns the number of those, and the most that one of them can gain.
    """
    xlogx, size = hist.xlogx, node.size
    splits, in_mean, total_gain, best_ratio = found
    n_aside, most_gain, few_positives, few_negatives = 0, 0.0, -1, -1
    for feature in features:
        count, bar, hopeless = hist.by_feature[feature], best_ratio - NEAR, False
        if hist.n_classes > 2:
            gain = gain_at_run_ends(cells, hist, feature, node)
            hopeless = gain < min(limit, bar * split_info(xlogx, size, node.least))
            most_gain = max(most_gain, gain if hopeless else 0)
        elif 2 * (count & LOWER_HALF) <= size:
            # A cut's side without the zeros has at most these rows of each class. Up to
            # few_positives and few_negatives, such a side is already known to be too weak.
            positives, negatives = count >> 32, (count & LOWER_HALF) - (count >> 32)
            if positives > few_positives:
                gain, ratio = purest_side(xlogx, node, positives, True)
                if ratio < bar and gain < limit:
                    few_positives, most_gain = positives, max(most_gain, gain)
            if negatives > few_negatives:
                gain, ratio = purest_side(xlogx, node, negatives, False)
                if ratio < bar and gain < limit:
                    few_negatives, most_gain = negatives, max(most_gain, gain)
            hopeless = positives <= few_positives and negatives <= few_negatives
        if hopeless:
            hist.set_aside[uint64(n_aside)] = feature
            n_aside += 1
            continue
        if hist.n_classes == 2:
            cut = two_class_cut(cells, hist, feature, node)
        else:
            cut = many_class_cut(cells, hist, feature, node)
        after, candidates, left = cut
        # The price of choosing among many cuts (Quinlan's MDL correction) is log2(candidates).
        gain = node.entropy - after - xlogx[uint64(candidates)] / max(1, candidates)
        if gain > TINY * size:
            place, ratio = uint64(splits), gain / split_info(xlogx, size, left)
            hist.split_features[place], hist.split_lefts[place] = feature, left
            hist.gains[place], hist.ratios[place] = gain, ratio
            splits, in_mean, total_gain = splits + 1, in_mean + 1, total_gain + gain
            best_ratio = max(best_ratio, ratio)
    return _Found(splits, in_mean, total_gain, best_ratio), n_aside, most_gain


@part_kernel
def _first_best(hist: Histogram, splits: int, best_ratio: float, enough: float) -> int:
    """The split that J48 ends with, going by feature and taking each one that is better by TINY.

    The splits are in no order, so only those near `best_ratio` are visited in that way. Returns
    _TOO_WEAK if one of them gains less than `enough`.
    """
    near, n_near = hist.near, 0
    for split in range(uint64(splits)):
        if hist.ratios[split] >= best_ratio - NEAR and hist.ratios[split] > 0:
            if hist.gains[split] < enough:
                return _TOO_WEAK
            near[n_near] = split
            n_near += 1
    chosen, passed, ratio = _NONE, -1, 0.0
    while True:
        following, feature = _NONE, len(hist.by_feature)
        for split in near[:n_near]:
            if passed < hist.split_features[split] < feature and hist.ratios[split] > ratio + TINY:
                following, feature = int64(split), int64(hist.split_features[split])
        if following == _NONE:
            return chosen
        chosen, passed, ratio = following, feature, hist.ratios[following]
