"""A node's rows in the order of each numeric feature, for blocks in which few values are zero.

There most rows have a cell to themselves, and counting by cell would mostly visit empty ones.
An entry is one int32. From the lowest bits up, it has the row, its reach and its cell within the
feature. The reach is the last cell that is too close to that one for a cut.
"""

from typing import Any, NamedTuple

import numpy as np

from mlreduce.classifiers.trees.block.layout import Numeric, count_close
from mlreduce.kernels.bits import CAPACITY, empty_sets, is_empty, load, pack, size, store
from mlreduce.kernels.compiling import hot_kernel, inline, int64, uint32
from mlreduce.kernels.lanes import LANES, append, membership, read
from mlreduce.kernels.simd import aligned_zeros

# The shifts of an entry's reach and cell.
_REACH, _CELL = 10, 21
# From the third on, a level has at most half the rows of the one before.
_LEVELS = CAPACITY.bit_length() + 2
_START, _STRIDE, _SIZE = range(3)


class Sorted(NamedTuple):
    """A stack of levels, each with a list for every feature, of a subset of the rows below.

    The bottom level has the block's rows, and the top one those of the node being split.
    """

    n_features: int
    entries: np.ndarray
    levels: np.ndarray  # by level: where its lists start, their distance, and their length
    rows: np.ndarray  # by level: the set of its rows
    top: np.ndarray  # one number


def new_sorted(numeric: Numeric, n_rows: int) -> Sorted:
    n_features, stride = len(numeric.columns), -(-n_rows // LANES) * LANES
    firsts = numeric.first_cell[:-1, None].astype(np.int64)
    features = np.repeat(np.arange(n_features), np.diff(numeric.cell_starts[numeric.first_cell]))
    cells = np.repeat(numeric.zero_cell[:, None].astype(np.int64), n_rows, axis=1)
    cells[features, numeric.cell_rows] = np.repeat(
        np.arange(len(numeric.values)), np.diff(numeric.cell_starts)
    )
    rows = np.argsort(cells, axis=1, kind="stable")
    cells = np.take_along_axis(cells, rows, axis=1)
    close = np.zeros(len(numeric.values), dtype=np.uint32)
    count_close(numeric.first_cell, numeric.values, close)

    room = n_features * (3 * n_rows + _LEVELS * LANES) + 2 * LANES
    entries = aligned_zeros((room,), np.int32)
    bottom = entries.view(np.uint32)[: n_features * stride].reshape(n_features, stride)
    own, reach = cells - firsts, cells - firsts + close[cells]
    bottom[:, :n_rows] = rows | reach << _REACH | own << _CELL
    levels, sets = np.zeros((_LEVELS, 3), dtype=np.int64), empty_sets(_LEVELS)
    levels[0], sets[0] = (0, stride, n_rows), pack(np.ones((n_rows, 1), dtype=bool))
    return Sorted(n_features, entries, levels, sets, np.zeros(1, dtype=np.int64))


@hot_kernel
def narrow(lists: Sorted, sets: np.ndarray, index: int) -> None:
    """Make the top level that of the rows in sets[index], from the smallest level that has them.

    A level is overwritten until it has halved. Then it stays, for the nodes that wait.
    """
    levels, entries, wanted, source = lists.levels, lists.entries, load(sets, index), lists.top[0]
    while not is_empty(wanted & ~load(lists.rows, source)):
        source -= 1
    start, stride, length = levels[source, _START], levels[source, _STRIDE], levels[source, _SIZE]
    top, n_rows = source, size(wanted)
    if source == 0 or 2 * length <= levels[source - 1, _SIZE]:
        top += 1
        levels[top, _START] = start + lists.n_features * stride
        levels[top, _STRIDE] = -(-n_rows // LANES) * LANES
    lists.top[0], levels[top, _SIZE] = top, n_rows
    store(lists.rows, top, wanted)
    new_start, new_stride = top_lists(lists)
    for feature in range(lists.n_features):
        # What lies behind a list may be kept too, but then lies behind the new one.
        listed, old = new_start + feature * new_stride, start + feature * stride
        for first in range(old, old + length, LANES):
            some = read(entries, first)
            listed = append(entries, listed, some, membership(wanted, some) > 0)


@inline
def top_lists(lists: Sorted) -> tuple[int, int]:
    """Where the top level's first list starts, and how far it is to the next."""
    return lists.levels[lists.top[0], _START], lists.levels[lists.top[0], _STRIDE]


@inline
def can_cut(entries: Any, following: Any) -> Any:
    """For sixteen entries: whether the following ones lie beyond their reach."""
    return following >> _CELL > entries << (32 - _CELL) >> (32 - _CELL + _REACH)


@inline
def cell_at(lists: Sorted, feature: int, rank: int) -> int:
    """The cell, within the feature, of the node's row that has this rank."""
    start, stride = top_lists(lists)
    return int64(uint32(lists.entries[start + feature * stride + rank])) >> _CELL
