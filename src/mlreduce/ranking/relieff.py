"""ReliefF as in Weka, for many targets at once. A row's distances are computed once for all.

With |a − b| = |a| + |b| − overlap(a, b), only the cells that two rows share need a visit: the
other terms are sums over single rows. Memory is linear in the data.
"""

import numpy as np
from scipy import sparse

from mlreduce.kernels.compiling import inline, kernel
from mlreduce.neighbours.space import Space
from mlreduce.ranking.hits_and_misses import class_lists, find_neighbours
from mlreduce.validation import Matrix

# Distances are rounded to 1/GRID, so that rounding errors do not decide between tied rows.
GRID = 2.0**30


def relieff(X: Matrix, targets: np.ndarray, k: int, *, pooled: bool) -> np.ndarray:
    """Targets × features, for class numbers as rows × targets. If pooled, one row: their mean."""
    rows, count = targets.shape
    X, _ = Space(X, "euclidean").embed(X)
    magnitudes = abs(X)
    outputs = 1 if pooled else count
    row_weights, overlaps = np.zeros((outputs, rows)), np.zeros((outputs, X.shape[1]))
    _visit_rows(
        _arrays(X),
        _arrays(X.tocsc()),
        magnitudes.sum(axis=1),
        class_lists(targets),
        min(int(k), rows),
        row_weights,
        overlaps,
    )
    return (row_weights @ magnitudes - overlaps) / (rows * count / outputs)


def _arrays(X: Matrix | sparse.csc_array) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    # Unsigned indices spare numba its check for negative ones.
    return X.indptr.astype(np.int64), X.indices.astype(np.uint32), X.data


@inline
def _overlap(a: float, b: float) -> float:
    return abs(a) + abs(b) - abs(a - b)


@inline
def _line(matrix: tuple, index: int) -> tuple[np.ndarray, np.ndarray]:
    starts, indices, values = matrix
    first, last = starts[index], starts[index + 1]
    return indices[first:last], values[first:last]


@kernel
def _visit_rows(
    by_row: tuple,
    by_column: tuple,
    lengths: np.ndarray,
    lists: tuple,
    k: int,
    row_weights: np.ndarray,
    overlaps: np.ndarray,
) -> None:
    classes, sizes = lists[0], lists[1]
    rows, targets = classes.shape
    width = len(sizes) // targets
    distances, weights = np.empty(rows), np.zeros(rows)
    nearest, found = np.empty((len(sizes), k), np.uint32), np.empty(len(sizes), np.int64)
    slots = np.empty((len(sizes), k))
    chosen, is_chosen = np.empty(rows + 1, np.uint32), np.zeros(rows, np.bool_)
    spread = np.zeros(overlaps.shape[1])
    for row in range(rows):
        work = _manhattan_distances(by_row, by_column, lengths, row, distances)
        find_neighbours(distances, lists, slots, nearest, found)
        count = 0
        for target in range(targets):
            own = classes[row, target]
            for group in range(target * width, (target + 1) * width):
                if found[group]:
                    share = -1.0 if group == own else sizes[group] / (rows - sizes[own])
                    weight = share / found[group]
                    for slot in range(found[group]):
                        other = nearest[group, slot]
                        weights[other] += weight
                        chosen[count] = other
                        count += not is_chosen[other]
                        is_chosen[other] = True
            if len(overlaps) == 1 and target < targets - 1:
                continue
            output = min(target, len(overlaps) - 1)
            if count * len(by_row[1]) < work * rows:
                _add_by_row(by_row, row, chosen[:count], weights, spread, overlaps[output])
            else:
                _add_by_column(by_row, by_column, row, weights, overlaps[output])
            for other in chosen[:count]:
                row_weights[output, row] += weights[other]
                row_weights[output, other] += weights[other]
                weights[other], is_chosen[other] = 0.0, False
            count = 0


@kernel
def _manhattan_distances(
    by_row: tuple, by_column: tuple, lengths: np.ndarray, row: int, out: np.ndarray
) -> int:
    """Fill in the distances from a row, its own as infinite. Returns the cells visited."""
    for other in range(len(out)):
        out[other] = lengths[row] + lengths[other]
    features, own = _line(by_row, row)
    work = 0
    for position in range(len(features)):
        others, values = _line(by_column, features[position])
        value = own[position]
        work += len(others)
        if len(others) == len(out):  # A full column needs no indices, so this loop is vectorised.
            for at in range(len(out)):
                out[at] -= _overlap(value, values[at])
        else:
            for at in range(len(others)):
                out[others[at]] -= _overlap(value, values[at])
    for other in range(len(out)):
        out[other] = np.rint(out[other] * GRID)
    out[row] = np.inf
    return work


@kernel
def _add_by_row(
    by_row: tuple,
    row: int,
    chosen: np.ndarray,
    weights: np.ndarray,
    spread: np.ndarray,
    overlaps: np.ndarray,
) -> None:
    """Add the weighted overlaps with a row's neighbours: the quicker way when they are few."""
    features, own = _line(by_row, row)
    for at in range(len(features)):
        spread[features[at]] = own[at]
    for other in chosen:
        shared, values = _line(by_row, other)
        weight = weights[other]
        for at in range(len(shared)):
            overlaps[shared[at]] += weight * _overlap(spread[shared[at]], values[at])
    for feature in features:
        spread[feature] = 0.0


@kernel
def _add_by_column(
    by_row: tuple, by_column: tuple, row: int, weights: np.ndarray, overlaps: np.ndarray
) -> None:
    """The same sum through the row's columns: the quicker way when neighbours are many."""
    features, own = _line(by_row, row)
    for position in range(len(features)):
        others, values = _line(by_column, features[position])
        value, total = own[position], 0.0
        for at in range(len(others)):
            total += weights[others[at]] * _overlap(value, values[at])
        overlaps[features[position]] += total
