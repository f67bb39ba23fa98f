"""Reverse neighbours in a block: the rows that have a candidate among their k nearest."""

from typing import NamedTuple

import numpy as np

from mlreduce.kernels.bits import (
    CAPACITY,
    RANK_STRIDE,
    at_most,
    bit,
    empty_sets,
    kth_smallest,
    list_rows,
    load,
    nothing,
    pack,
    store,
)
from mlreduce.kernels.compiling import hot_kernel
from mlreduce.kernels.simd import aligned_zeros
from mlreduce.neighbours.index import Index
from mlreduce.neighbours.space import Space
from mlreduce.validation import Matrix

_NEVER = np.iinfo(np.int16).max
# Walking each row's order is quicker with many candidates, and bisecting their ranks with few.
_WALK_FROM = 150


class Neighbourhood(NamedTuple):
    """A block's neighbour order, computed once, with the scratch space to use it."""

    k: int
    include_self: bool
    block: np.ndarray  # the set of all rows
    order: np.ndarray  # [i, r]: row i's r-th nearest
    rank: np.ndarray  # [j, i]: j's place in row i's order
    listeners: np.ndarray
    candidates: np.ndarray
    is_candidate: np.ndarray
    found: np.ndarray
    reach: np.ndarray


def neighbourhood(space: Space, X: Matrix, k: int, include_self: bool) -> Neighbourhood:
    rows = X.shape[0]
    places = np.arange(rows)
    order = np.empty((rows, rows), dtype=np.uint16)
    for chunk, distances in Index(space, X).distances(X, None if include_self else places):
        # One integer sort orders by distance and then by row.
        keys = np.minimum(distances, 2.0**52).astype(np.int64) * CAPACITY + places
        keys.sort(axis=1)
        order[chunk] = keys & (CAPACITY - 1)
    rank = aligned_zeros((rows, RANK_STRIDE), np.int16)
    _invert_orders(order, rank)
    if not include_self:
        rank[places, places] = _NEVER
    return Neighbourhood(
        int(k),
        bool(include_self),
        pack(np.ones((rows, 1), dtype=bool)),
        order,
        rank,
        empty_sets(rows),
        np.zeros(CAPACITY, dtype=np.uint16),
        np.zeros(CAPACITY, dtype=np.uint8),
        np.zeros(CAPACITY, dtype=np.uint16),
        aligned_zeros((CAPACITY,), np.int16),
    )


@hot_kernel
def _invert_orders(order: np.ndarray, rank: np.ndarray) -> None:
    rank.fill(_NEVER)
    for row in range(len(order)):
        for place in range(len(order)):
            rank[order[row, place], row] = place


@hot_kernel
def find_listeners(hood: Neighbourhood, sets: np.ndarray, index: int) -> None:
    """Fill hood.listeners for the candidates in sets[index]."""
    count = list_rows(sets, index, hood.candidates)
    if count <= hood.k:
        for row in hood.candidates[:count]:
            store(hood.listeners, row, load(hood.block, 0))
            if not hood.include_self:
                hood.listeners[row, row >> 6] ^= bit(row)
    elif count >= _WALK_FROM:
        _walk_orders(hood, count)
    else:
        kth_smallest(hood.rank, hood.candidates, count, hood.k, hood.reach)
        for row in hood.candidates[:count]:
            store(hood.listeners, row, at_most(hood.rank, row, hood.reach))


@hot_kernel
def _walk_orders(hood: Neighbourhood, count: int) -> None:
    is_candidate, found, listeners = hood.is_candidate, hood.found, hood.listeners
    is_candidate.fill(0)
    for row in hood.candidates[:count]:
        is_candidate[row] = 1
        store(listeners, row, nothing())
    k = np.uint64(hood.k)
    for row in range(len(hood.order)):
        order = hood.order[row]
        place, taken = np.uint64(0), np.uint64(0)
        while taken < k:
            found[taken] = order[place]
            taken += is_candidate[order[place]]
            place += np.uint64(1)
        word, own_bit = row >> 6, bit(row)
        for neighbour in range(hood.k):
            listeners[found[neighbour], word] |= own_bit
