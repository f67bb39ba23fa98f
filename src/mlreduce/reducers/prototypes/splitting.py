"""Splitting a group of rows at its two most distant ones, without a matrix of distances.

`_distance` defines every distance. Lengths and dot products only spare calls to it, within a bound
on their own rounding error, so they decide no tie.
"""

from typing import NamedTuple

import numba
import numpy as np

from mlreduce.kernels.compiling import hot_kernel, inline, uint64
from mlreduce.neighbours.columns import cells
from mlreduce.validation import Features, as_dense, as_sparse

_DENSE_FROM = 0.25


class Diameter(NamedTuple):
    squared: float
    first: int  # the lower of the two rows
    second: int


class _Points(NamedTuple):
    starts: np.ndarray
    features: np.ndarray
    values: np.ndarray
    centred: np.ndarray  # the values, moved towards the origin if the rows are well filled
    lengths: np.ndarray  # squared, of the centred rows
    norms: np.ndarray  # their roots; 0 if no value is negative, and so no angle is obtuse
    slack: float  # the rounding error of a distance, as a share of two squared lengths


class Splitter:
    """A group is an array of row numbers, the longest row first: `everything`, or a part of it.

    Groups may only shrink, because what is learnt about a row's distances is kept for its next.
    """

    def __init__(self, X: Features) -> None:
        rows, width = X.shape
        filled = np.count_nonzero(X) if isinstance(X, np.ndarray) else X.nnz
        if filled > _DENSE_FROM * rows * width:
            table = np.array(as_dense(X), dtype=float, order="C")
            starts, values = np.arange(rows + 1) * width, table.ravel()
            features = np.tile(np.arange(width, dtype=np.uint32), rows)
            centred = (table - table.mean(axis=0)).ravel()
        else:
            starts, features, values = cells(as_sparse(X))
            centred = values
        owners = np.repeat(np.arange(rows), np.diff(starts))
        lengths = np.bincount(owners, centred * centred, minlength=rows).astype(float)
        exact = centred is values and (values == np.rint(values)).all() and lengths.max() < 2**50
        slack = 0.0 if exact else 8 * (np.diff(starts).max() + 4) * np.finfo(float).eps
        # A little more than the root, whose own rounding must not lower a ceiling.
        norms = np.sqrt(lengths) * (1 + 1e-9) * (centred < 0).any()
        self._points = _Points(starts, features, values, centred, lengths, norms, float(slack))
        self._reach, self._vector = np.full(rows, np.inf), np.zeros(width)
        self.everything = np.argsort(-lengths, kind="stable")

    def diameter(self, group: np.ndarray) -> Diameter:
        """The most distant of two or more rows; on a tie, the first pair in row order."""
        return Diameter(*_farthest(*self._points, group, self._reach, self._vector))

    def halves(self, group: np.ndarray, ends: Diameter) -> tuple[np.ndarray, np.ndarray]:
        """The rows that are at least as near to the first end as to the second, and the others."""
        parted = np.empty_like(group)
        count = _part(*self._points, group, ends.first, ends.second, self._vector, parted)
        return parted[:count], parted[count:][::-1].copy()


@hot_kernel
def _distance(
    starts: np.ndarray, features: np.ndarray, values: np.ndarray, first: int, second: int
) -> float:
    """The sum of squared differences, in the order of the features."""
    i, j, total = starts[first], starts[second], 0.0
    i_end, j_end = starts[first + 1], starts[second + 1]
    while i < i_end or j < j_end:
        in_first = j == j_end or (i < i_end and features[i] <= features[j])
        in_second = i == i_end or (j < j_end and features[j] <= features[i])
        gap = (values[i] if in_first else 0.0) - (values[j] if in_second else 0.0)
        total += gap * gap
        i, j = i + in_first, j + in_second
    return total


@numba.njit(fastmath={"reassoc", "contract"}, error_model="numpy")
def _dot(
    features: np.ndarray, values: np.ndarray, start: int, end: int, vector: np.ndarray
) -> float:
    total = 0.0
    if end - start == len(vector):
        for feature in range(uint64(len(vector))):
            total += values[uint64(start) + feature] * vector[feature]
    else:
        for entry in range(uint64(start), uint64(end)):
            total += values[entry] * vector[features[entry]]
    return total


@inline
def _above(lengths: float, product: float, slack: float) -> float:
    """No less than the distance of two rows with this sum of squared lengths and dot product."""
    return lengths - 2 * product + slack * (lengths + 1e-290)


@hot_kernel
def _farthest(
    starts: np.ndarray,
    features: np.ndarray,
    values: np.ndarray,
    centred: np.ndarray,
    lengths: np.ndarray,
    norms: np.ndarray,
    slack: float,
    group: np.ndarray,
    reach: np.ndarray,
    vector: np.ndarray,
) -> tuple[float, int, int]:
    """`reach` bounds each row's distance to the rows behind it. `vector` is zero, and stays so."""
    best, first, second = -1.0, -1, -1
    for place in range(len(group) - 1):
        row, most = group[place], 0.0
        if reach[row] < best:
            continue
        if _above(2 * lengths[row], -norms[row] * norms[row], slack) < best:
            break
        for entry in range(starts[row], starts[row + 1]):
            vector[features[entry]] = centred[entry]
        for other in group[place + 1 :]:
            both = lengths[row] + lengths[other]
            bound = _above(both, -norms[row] * norms[other], slack)
            if bound < best:  # and so for all shorter rows
                most = max(most, bound)
                break
            product = _dot(features, centred, starts[other], starts[other + 1], vector)
            bound = _above(both, product, slack)
            most = max(most, bound)
            if bound >= best:
                apart = _distance(starts, features, values, row, other) if slack else bound
                low, high = min(row, other), max(row, other)
                earlier = low < first or (low == first and high < second)
                if apart > best or (apart == best and earlier):
                    best, first, second = apart, low, high
        reach[row] = min(reach[row], most)
        for entry in range(starts[row], starts[row + 1]):
            vector[features[entry]] = 0
    return best, first, second


@hot_kernel
def _part(
    starts: np.ndarray,
    features: np.ndarray,
    values: np.ndarray,
    centred: np.ndarray,
    lengths: np.ndarray,
    norms: np.ndarray,
    slack: float,
    group: np.ndarray,
    first: int,
    second: int,
    vector: np.ndarray,
    parted: np.ndarray,
) -> int:
    """Fill `parted` with the first half from its front and the second from its back."""
    for end, sign in ((first, 1), (second, -1)):
        for entry in range(starts[end], starts[end + 1]):
            vector[features[entry]] += sign * centred[entry]
    front, back = 0, len(group) - 1
    for row in group:
        product = _dot(features, centred, starts[row], starts[row + 1], vector)
        excess = lengths[first] - lengths[second] - 2 * product
        if abs(excess) < slack * (lengths[first] + lengths[second] + 2 * lengths[row] + 1e-290):
            excess = _distance(starts, features, values, row, first)
            excess -= _distance(starts, features, values, row, second)
        if excess <= 0:
            parted[front], front = row, front + 1
        else:
            parted[back], back = row, back - 1
    for end in (first, second):
        for entry in range(starts[end], starts[end + 1]):
            vector[features[entry]] = 0
    return front
