"""Reverse neighbours in a block: the rows that have a candidate among their k nearest.

The candidates are the selected rows. A candidate's rank for a row is its place in that row's order
of all rows by distance. Ranks are bit-sliced, like the counters of `kernels/counters.py`.
"""

from typing import Any, NamedTuple

import numpy as np

from mlreduce.kernels.bits import (
    CAPACITY,
    LISTED,
    bit,
    empty_sets,
    list_rows,
    load,
    nothing,
    pack,
    prefetch,
    size,
    store,
)
from mlreduce.kernels.compiling import hot_kernel, inline, part_kernel, uint32, uint64
from mlreduce.kernels.counters import LOW_DIGITS, add_four, carry_on, digits_of, store_low
from mlreduce.kernels.lanes import LANES, append, as_bits, filled, membership, numbered, read, where
from mlreduce.kernels.simd import aligned_zeros
from mlreduce.neighbours.index import Index
from mlreduce.neighbours.space import Space
from mlreduce.validation import Matrix

# The binary digits of a rank.
_DIGITS = CAPACITY.bit_length() - 1
# Walking each row's order is quicker with many candidates, and selecting by rank with few.
_WALK_FROM = 400


class Neighbourhood(NamedTuple):
    """A block's neighbour order, computed once, with the scratch space to use it."""

    rows: int
    k: int
    include_self: bool
    block: np.ndarray  # the set of all rows
    order: np.ndarray  # [g, r × LANES + i]: the r-th nearest of row g × LANES + i
    ranks: np.ndarray  # [j × _DIGITS + d]: the rows in whose order j's place has digit d set
    usual: np.ndarray  # by row: its reverse neighbours when all rows are candidates
    reverse: np.ndarray  # by row: the result, as a set
    candidates: np.ndarray  # as a list
    # For walking: the pairs of a candidate and a reverse neighbour that are not usual.
    pairs: np.ndarray
    # For selecting. [d]: the rows whose k-th candidate's rank has digit d set.
    reach: np.ndarray
    level: np.ndarray  # by candidate: the rows for which its rank has the same high digits
    counted: np.ndarray  # counters, as they are and as they may become


def neighbourhood(space: Space, X: Matrix, k: int, include_self: bool) -> Neighbourhood:
    rows = X.shape[0]
    places = np.arange(rows)
    order = np.empty((rows, rows), dtype=np.uint16)
    for chunk, distances in Index(space, X).distances(X, None if include_self else places):
        # One integer sort orders by distance and then by row.
        keys = np.minimum(distances, 2.0**52).astype(np.int64) * CAPACITY + places
        keys.sort(axis=1)
        order[chunk] = keys & (CAPACITY - 1)
    groups = -(-rows // LANES)
    by_group = np.resize(order, (groups, LANES, rows)).transpose(0, 2, 1).reshape(groups, -1)
    hood = Neighbourhood(
        rows,
        int(k),
        bool(include_self),
        pack(np.ones((rows, 1), dtype=bool)),
        np.ascontiguousarray(by_group),
        empty_sets(rows * _DIGITS),
        empty_sets(rows),
        empty_sets(rows),
        np.zeros(LISTED, dtype=np.uint16),
        np.zeros(LANES * (rows + 1), dtype=np.int32),
        empty_sets(_DIGITS),
        empty_sets(rows + 4),
        empty_sets(2, _DIGITS),
    )
    _slice_ranks(hood.order, aligned_zeros((rows * LANES,), np.int32), hood.ranks.view(np.uint16))
    is_neighbour = np.zeros((rows, rows), dtype=bool)
    is_neighbour[order[:, :k], places[:, None]] = True
    hood.usual[:] = pack(is_neighbour.T)
    return hood


@hot_kernel
def _slice_ranks(order: np.ndarray, ranks: np.ndarray, out: np.ndarray) -> None:
    """Fill Neighbourhood.ranks, seen as a group's 16 bits at a time. `ranks` is scratch."""
    for group in range(len(order)):
        for place in range(len(ranks)):
            ranks[uint64(order[group, place] * LANES + place % LANES)] = place // LANES
        for row in range(len(ranks) // LANES):
            for digit in range(_DIGITS):
                has_digit = (read(ranks, row * LANES) & (1 << digit)) > 0
                out[row * _DIGITS + digit, group] = as_bits(has_digit)


@part_kernel
def find_reverse_neighbours(
    hood: Neighbourhood, sets: np.ndarray, index: int, wanted: np.ndarray
) -> None:
    """Fill hood.reverse for the candidates sets[index], or at least for those listed as wanted.

    A row that is not its own neighbour is last in its own order, so with more than k candidates it
    needs no special care.
    """
    count = size(load(sets, index))
    if count <= hood.k:
        for row in wanted:
            store(hood.reverse, row, load(hood.block, 0))
            if not hood.include_self:
                hood.reverse[row, row >> 6] ^= bit(row)
    elif count >= _WALK_FROM:
        for row in wanted:
            store(hood.reverse, row, load(hood.usual, row))
        _walk_orders(hood, load(sets, index))
    else:
        _select_reach(hood, list_rows(load(sets, index), hood.candidates))
        for row in wanted:
            # The rows for which this candidate ranks behind the k-th. Going up through the digits,
            # one that differs decides anew, and an equal one keeps the answer so far.
            beyond = nothing()
            for digit in range(_DIGITS):
                rank, short = load(hood.ranks, row * _DIGITS + digit), ~load(hood.reach, digit)
                beyond = (rank & short) | ((rank ^ short) & beyond)
            store(hood.reverse, row, load(hood.block, 0) & ~beyond)


@part_kernel
def _walk_orders(hood: Neighbourhood, candidates: Any) -> None:
    """Add the reverse neighbours that candidates gain because nearer rows are not candidates.

    Sixteen rows at a time go down their orders until each has met k of the set `candidates`.
    """
    for group in range(len(hood.order)):
        order, rows = hood.order[group], numbered(group * LANES)
        taken = where(rows < hood.rows, filled(0), filled(hood.k))
        for depth in range(hood.k):
            taken = taken + membership(candidates, read(order, depth * LANES))
        depth, n_pairs = hood.k, 0
        while as_bits(taken < hood.k):
            neighbours = read(order, depth * LANES)
            found = membership(candidates, neighbours)
            # One number holds both the candidate and the lane of the row that met it.
            pairs = neighbours * LANES + numbered(0)
            n_pairs = append(hood.pairs, n_pairs, pairs, (found > 0) & (taken < hood.k))
            taken, depth = taken + found, depth + 1
        word, first = uint64(group * LANES >> 6), group * LANES
        for place in range(uint64(n_pairs)):
            pair = uint32(hood.pairs[place])
            hood.reverse[pair // uint32(LANES), word] |= bit(first + pair % uint32(LANES))


@inline
def _still_lower(hood: Neighbourhood, place: int, digit: int, last_reach: Any) -> Any:
    """The rows for which a candidate has the k-th one's higher digits, and a 0 for this one.

    `place` is the candidate's in hood.candidates, and `last_reach` is hood.reach[digit + 1].
    """
    start = hood.candidates[uint64(place)] * _DIGITS + digit
    prefetch(hood.ranks, start - min(digit, 2))
    level = load(hood.level, place)
    if digit < _DIGITS - 1:
        level = level & ~(load(hood.ranks, start + 1) ^ last_reach)
        store(hood.level, place, level)
    return level & ~load(hood.ranks, start)


@part_kernel
def _select_reach(hood: Neighbourhood, count: int) -> None:
    """Find for all rows at once the rank of their k-th candidate, from its highest digit down.

    A digit is 0 if at least k candidates have a lower rank than it would give as a 1. They are
    tallied in counters that start k short of overflowing. Where the digit is 1, those candidates
    are below the k-th for good, and stay counted. `count` is the length of hood.candidates' list.
    """
    everyone, kept, trial = ~nothing(), hood.counted[0], hood.counted[1]
    width = max(LOW_DIGITS, digits_of(hood.k - 1))
    for power in range(width):
        # Every counter starts at −k, in two's complement.
        store(kept, power, everyone if -hood.k >> power & 1 else nothing())
    # The candidates are filled up to whole fours with some that never count.
    for place in range(count + 3):
        store(hood.level, place, everyone if place < count else nothing())
    hood.candidates[count : count + 3] = 0
    reach = nothing()
    for digit in range(_DIGITS - 1, -1, -1):
        low, overflow = (load(kept, 0), load(kept, 1), load(kept, 2), load(kept, 3)), nothing()
        for power in range(LOW_DIGITS, width):
            store(trial, power, load(kept, power))
        for place in range(0, count, 4):
            low, carry = add_four(
                low,
                _still_lower(hood, place, digit, reach),
                _still_lower(hood, place + 1, digit, reach),
                _still_lower(hood, place + 2, digit, reach),
                _still_lower(hood, place + 3, digit, reach),
            )
            overflow = overflow | carry_on(trial, width, carry)
        store_low(trial, low)
        reach = ~overflow
        store(hood.reach, digit, reach)
        for power in range(width):
            store(kept, power, (load(trial, power) & reach) | (load(kept, power) & overflow))
