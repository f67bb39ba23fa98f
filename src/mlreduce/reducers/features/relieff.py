"""ReliefF as in Weka, for many targets at once. A row's distances are computed once for all.

With |a − b| = |a| + |b| − overlap(a, b), only the cells that two rows share need a visit: the
other terms are sums over single rows. Memory is linear in the data.
"""

import numpy as np
from scipy import sparse

from mlreduce.kernels.compiling import hot_kernel, inline, kernel
from mlreduce.neighbours.chunks import slices
from mlreduce.neighbours.space import Space
from mlreduce.reducers.features.hits_and_misses import class_lists, find_neighbours
from mlreduce.validation import Matrix

# Distances are rounded to 1/GRID, so that rounding errors do not decide between tied rows.
GRID = 2.0**30
# Python, and with it Ctrl-C, gets a turn after so many rows.
_ROWS_A_CALL = 16
_TILE = 256


def relieff(X: Matrix, targets: np.ndarray, k: int, *, pooled: bool) -> np.ndarray:
    """Targets × features, for class numbers as rows × targets. If pooled, one row: their mean."""
    rows, count = targets.shape
    space = Space(X, "euclidean")
    X, _ = space.embed(X)
    columns = X.tocsc()
    # Well-filled columns are quicker to compare whole, for many rows at a time.
    is_dense = 3 * np.diff(columns.indptr) > rows
    dense = np.zeros((is_dense.sum() + -is_dense.sum() % 4, rows))
    dense[: is_dense.sum()] = columns[:, is_dense].toarray().T
    lengths = abs(X) @ ~is_dense
    matrices, lists = (_arrays(X), _arrays(columns)), class_lists(targets)
    outputs = 1 if pooled else count
    row_weights, overlaps = np.zeros((outputs, rows)), np.zeros((outputs, X.shape[1]))
    buffer = np.empty((_ROWS_A_CALL, rows))
    for part in slices(rows, _ROWS_A_CALL):
        distances = buffer[: part.stop - part.start]
        _dense_distances(dense, lengths, part.start, distances)
        sums = row_weights, overlaps
        _visit_rows(*matrices, is_dense, lists, min(int(k), rows), part.start, distances, *sums)
    return (row_weights @ abs(X) - overlaps) / (rows * count / outputs) / space.zoom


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
    is_dense: np.ndarray,
    lists: tuple,
    k: int,
    first: int,
    partial: np.ndarray,
    row_weights: np.ndarray,
    overlaps: np.ndarray,
) -> None:
    """Visit the rows from `first` on, whose `partial` distances `_dense_distances` gave."""
    classes, sizes = lists[0], lists[1]
    rows, targets = classes.shape
    width = len(sizes) // targets
    weights = np.zeros(rows)
    nearest, found = np.empty((len(sizes), k), np.uint32), np.empty(len(sizes), np.int64)
    slots = np.empty((len(sizes), k))
    chosen, is_chosen = np.empty(rows + 1, np.uint32), np.zeros(rows, np.bool_)
    spread = np.zeros(overlaps.shape[1])
    for row in range(first, first + len(partial)):
        distances = partial[row - first]
        work = _finish_distances(by_row, by_column, is_dense, row, distances)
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


@hot_kernel
def _dense_distances(dense: np.ndarray, lengths: np.ndarray, first: int, out: np.ndarray) -> None:
    """The dense columns' share of the distances, plus both rows' lengths in the other columns."""
    for start in range(0, len(lengths), _TILE):
        tile = slice(start, start + _TILE)
        for place in range(len(out)):
            sums, theirs = out[place, tile], lengths[tile]
            for at in range(len(sums)):
                sums[at] = lengths[first + place] + theirs[at]
        for column in range(0, len(dense), 4):
            a, b = dense[column, tile], dense[column + 1, tile]
            c, d = dense[column + 2, tile], dense[column + 3, tile]
            for place in range(len(out)):
                sums, own = out[place, tile], dense[column:, first + place]
                p, q, r, s = own[0], own[1], own[2], own[3]
                for at in range(len(sums)):
                    sums[at] += abs(a[at] - p) + abs(b[at] - q) + (abs(c[at] - r) + abs(d[at] - s))


@kernel
def _finish_distances(
    by_row: tuple, by_column: tuple, is_dense: np.ndarray, row: int, out: np.ndarray
) -> int:
    """Take off the other columns' overlaps, and round. Returns the cells in the row's columns."""
    features, own = _line(by_row, row)
    work = 0
    for position in range(len(features)):
        others, values = _line(by_column, features[position])
        value = own[position]
        work += len(others)
        if not is_dense[features[position]]:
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
