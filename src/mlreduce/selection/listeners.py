"""Reverse neighbours in a block: for each candidate, the rows that have it among their k nearest."""

from typing import NamedTuple

import numpy as np

from mlreduce.bits import CAPACITY, at_most, bit, empty_sets, list_rows, load, nothing, pack, store
from mlreduce.classifiers.neighbours import Index
from mlreduce.classifiers.space import Space
from mlreduce.jit import hot_kernel
from mlreduce.validation import Matrix

_NEVER = np.iinfo(np.int16).max
# Walking each row's order is quicker with many candidates, and bisecting their ranks with few.
_WALK_FROM = 220


class Neighbourhood(NamedTuple):
    """A block's neighbour order, computed once, with the scratch space to use it."""

    k: int
    include_self: bool
    block: np.ndarray  # the set of all rows
    order: np.ndarray  # [i, r]: row i's r-th nearest
    rank: np.ndarray  # [j, i]: j's place in row i's order; one more row holds _NEVER
    listeners: np.ndarray
    candidates: np.ndarray
    is_candidate: np.ndarray
    found: np.ndarray
    reach: np.ndarray
    trial: np.ndarray
    closer: np.ndarray


def neighbourhood(space: Space, X: Matrix, k: int, include_self: bool) -> Neighbourhood:
    rows = X.shape[0]
    places = np.arange(rows)
    order = np.empty((rows, rows), dtype=np.uint16)
    for chunk, distances in Index(space, X).distances(X, None if include_self else places):
        # One integer sort orders by distance and then by row.
        keys = np.minimum(distances, 2.0**52).astype(np.int64) * CAPACITY + places
        keys.sort(axis=1)
        order[chunk] = keys % CAPACITY
    rank = np.full((rows + 1, CAPACITY), _NEVER, dtype=np.int16)
    rank[order, places[:, None]] = places
    if not include_self:
        rank[places, places] = _NEVER
    return Neighbourhood(
        int(k),
        bool(include_self),
        pack(np.ones((rows, 1), dtype=bool)),
        order,
        rank,
        empty_sets(rows),
        np.zeros(CAPACITY + 4, dtype=np.uint16),
        np.zeros(CAPACITY, dtype=np.uint8),
        np.zeros(CAPACITY + 4, dtype=np.uint16),
        *np.zeros((3, CAPACITY), dtype=np.int16),
    )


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
        _bisect_ranks(hood, count)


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


@hot_kernel
def _bisect_ranks(hood: Neighbourhood, count: int) -> None:
    """Find the rank of every row's k-th nearest candidate, one binary digit at a time."""
    rank, candidates = hood.rank, hood.candidates
    reach, trial, closer = hood.reach, hood.trial, hood.closer
    for padding in range(count, count + 3):
        candidates[padding] = len(rank) - 1
    reach.fill(0)
    digit, k = CAPACITY // 2, np.int16(hood.k)
    while digit:
        for i in range(CAPACITY):
            trial[i] = reach[i] + digit
            closer[i] = 0
        for first in range(0, count, 4):
            a, b = rank[candidates[first]], rank[candidates[first + 1]]
            c, d = rank[candidates[first + 2]], rank[candidates[first + 3]]
            for i in range(CAPACITY):
                limit = trial[i]
                closer[i] += (a[i] < limit) + (b[i] < limit) + (c[i] < limit) + (d[i] < limit)
        for i in range(CAPACITY):
            reach[i] += digit * (closer[i] < k)
        digit //= 2
    for row in candidates[:count]:
        store(hood.listeners, row, at_most(rank, row, reach))
