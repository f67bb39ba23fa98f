"""How many of a node's rows have each feature and fall in each cell.

A count is one int32: the rows in its lowest 11 bits, and the positive ones in the next 11.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from mlreduce.classifiers.trees.block.layout import (
    Nominal,
    Numeric,
    count_close,
    entries_of,
    starts_of,
)
from mlreduce.classifiers.trees.sorted_matrix import SortedMatrix
from mlreduce.kernels.bits import LISTED, list_rows
from mlreduce.kernels.compiling import inline, int64, part_kernel, uint64
from mlreduce.kernels.lanes import LANES, filled, read, write
from mlreduce.kernels.simd import WORD, aligned_zeros, picked, primitive, repeated, vector_at

# The shifts of a count's positives, and of what a cell keeps above its count: how many of the
# following cells are too close for a cut. The scan thus reads both at once.
POSITIVE, CLOSE = 11, 22
ROWS, COUNT = 2**POSITIVE - 1, 2**CLOSE - 1
# Features are counted so many at a time, for so many rows of each class. That pays if a row has
# on average at least _DENSE of the tile's features; the others are counted one by one.
_TILE, _BATCH, _DENSE = 256, 63, 8
_TILE_BYTES = _TILE // 8
# Fewer will do, on average over the tiles, if nothing is then left to count one by one.
_ALL_DENSE = 2


class Counts(NamedTuple):
    """All counts are zero between trees, but for the zero cells, which a scan fills in."""

    all: np.ndarray  # the next three, end to end
    nominal: np.ndarray
    numeric: np.ndarray  # by feature: the rows where it is not zero
    cells: np.ndarray
    any_close: bool
    # The places in `all` that a row counts for: a bit for each in a dense tile, and a list.
    tile_starts: np.ndarray
    bits: np.ndarray  # [tile, row]
    row_starts: np.ndarray
    row_places: np.ndarray
    # The rows being counted.
    positives: np.ndarray
    negatives: np.ndarray


def _tiles(tiles: np.ndarray, places: np.ndarray, rows: np.ndarray, n_rows: int) -> np.ndarray:
    """Counts.bits, from the tile, the place and the row of each bit.

    Neighbouring places are in neighbouring bytes, so one mask finds 32 places in their order.
    """
    bits = aligned_zeros((tiles.max(initial=-1) + 1, n_rows, _TILE_BYTES), np.uint8)
    ones = (1 << places % _TILE // _TILE_BYTES).astype(np.uint8)
    np.bitwise_or.at(bits, (tiles, rows, places % _TILE_BYTES), ones)
    return bits


def new_counts(matrix: SortedMatrix, nominal: Nominal, numeric: Numeric) -> Counts:
    n_rows, n_cells = len(matrix.row_starts) - 1, len(numeric.values)
    first_numeric = -(-len(nominal.columns) // _TILE) * _TILE
    first_cell = first_numeric + -(-len(numeric.columns) // _TILE) * _TILE
    counts = aligned_zeros((first_cell + n_cells + LANES,), np.int32)

    close = np.zeros(n_cells, dtype=np.uint32)
    count_close(numeric.first_cell, numeric.values, close)
    # More than 1,023 follow only a cell of one row, which no cut can take alone.
    counts.view(np.uint32)[first_cell:][:n_cells] = np.minimum(close, 1023) << CLOSE

    binary, binary_rows, _ = entries_of(matrix, nominal.columns)
    features, cell_rows, _ = entries_of(matrix, numeric.columns)
    places, rows = np.append(binary, first_numeric + features), np.append(binary_rows, cell_rows)
    per_row = np.bincount(places // _TILE, minlength=first_cell // _TILE) / n_rows
    all_dense = not n_cells and per_row.sum() >= _ALL_DENSE * len(per_row)
    is_dense = (per_row >= _DENSE) | all_dense
    in_tile = is_dense[places // _TILE]
    bits = _tiles(
        (np.cumsum(is_dense) - 1)[places[in_tile] // _TILE], places[in_tile], rows[in_tile], n_rows
    )
    cells = np.repeat(np.arange(n_cells), np.diff(numeric.cell_starts))
    places = np.append(places[~in_tile], first_cell + cells).astype(np.uint32)
    rows = np.append(rows[~in_tile], cell_rows).astype(np.uint16)
    return Counts(
        all=counts,
        nominal=counts[:first_numeric],
        numeric=counts[first_numeric:first_cell],
        cells=counts[first_cell:],
        any_close=bool(close.any()),
        tile_starts=np.flatnonzero(is_dense) * _TILE,
        bits=bits,
        row_starts=starts_of(np.bincount(rows, minlength=n_rows)),
        row_places=places[np.argsort(rows, kind="stable")],
        positives=np.zeros(LISTED, dtype=np.uint16),
        negatives=np.zeros(LISTED, dtype=np.uint16),
    )


_ROW_LIST = types.uint16[::1]


@primitive(
    types.none,
    types.uint8[:, ::1],
    _ROW_LIST,
    _ROW_LIST,
    types.UniTuple(types.int64, 3),
    types.int32[::1],
)
def _count_tile(
    builder: Any, bits: Any, positives: Any, negatives: Any, how: Any, out: Any
) -> None:
    """Add the rows' bits to out[:_TILE]. `how` is the two lists' lengths, and a sign.

    The sums are bytes that stay in registers, so one instruction counts 64 features of a row.
    Two lists of at most _BATCH rows cannot overflow a signed byte.
    """
    n_positives, n_negatives, sign = cgutils.unpack_tuple(builder, how)
    small, wide = ir.VectorType(ir.IntType(8), 64), ir.VectorType(ir.IntType(32), 64)
    narrow = ir.VectorType(small.element, _TILE_BYTES)
    sums = [cgutils.alloca_once_value(builder, small(None)) for _ in range(_TILE // 64)]
    so_far = []
    for rows, length in ((positives, n_positives), (negatives, n_negatives)):
        with cgutils.for_range(builder, length) as loop:
            row = builder.zext(builder.load(builder.gep(rows, [loop.index])), WORD)
            held = builder.load(vector_at(builder, bits, row, _TILE_BYTES, 0, narrow), align=1)
            twice = picked(builder, held, held, range(64))
            for word, partial in enumerate(sums):
                mask = small([1 << 2 * word + place // _TILE_BYTES for place in range(64)])
                has = builder.icmp_unsigned("==", builder.and_(twice, mask), mask)
                builder.store(builder.sub(builder.load(partial), builder.sext(has, small)), partial)
        so_far.append([builder.load(partial) for partial in sums])
    # Two's complement: with all bits set, (x ^ flip) - flip is -x.
    flip = repeated(builder, builder.trunc(builder.ashr(sign, WORD(63)), small.element), 64)
    for word, both in enumerate(zip(*so_far, strict=True)):
        positive, either = (builder.sub(builder.xor(each, flip), flip) for each in both)
        place = vector_at(builder, out, WORD(word), 64, 0, wide)
        packed = builder.shl(builder.sext(positive, wide), wide([POSITIVE] * 64))
        packed = builder.add(packed, builder.sext(either, wide))
        builder.store(builder.add(builder.load(place, align=4), packed), place, align=4)


@inline
def _places(counts: Counts, row: int) -> np.ndarray:
    """The places in counts.all that a row adds to, outside the dense tiles."""
    return counts.row_places[counts.row_starts[row] : counts.row_starts[uint64(row + 1)]]


@part_kernel
def count_rows(counts: Counts, rows: Any, truth: Any, sign: int) -> None:
    """Add (sign 1) or take away (sign -1) a set of rows. `truth` is the set of positive rows."""
    positives = counts.positives[: list_rows(rows & truth, counts.positives)]
    negatives = counts.negatives[: list_rows(rows & ~truth, counts.negatives)]
    for first in range(0, max(len(positives), len(negatives)), _BATCH):
        some, others = positives[first : first + _BATCH], negatives[first : first + _BATCH]
        for tile, start in enumerate(counts.tile_starts):
            how = len(some), len(others), int64(sign)
            _count_tile(counts.bits[tile], some, others, how, counts.all[start:])
    if len(counts.row_places):
        for listed, weight in ((positives, sign + (sign << POSITIVE)), (negatives, sign)):
            for row in listed:
                places = _places(counts, row)
                for entry in range(uint64(len(places))):
                    counts.all[places[entry]] += weight


@part_kernel
def clear(counts: Counts, rows: Any, size: int) -> None:
    """Empty counts that hold these rows, of which there are `size`, in the cheaper way."""
    if LANES * size * len(counts.row_places) >= len(counts.all) * len(counts.row_starts):
        for first in range(0, len(counts.all) - LANES, LANES):
            write(counts.all, first, read(counts.all, first) & ~COUNT)
        return
    for start in counts.tile_starts:
        for first in range(0, _TILE, LANES):
            write(counts.all, start + first, filled(0))
    if len(counts.row_places):
        for row in counts.positives[: list_rows(rows, counts.positives)]:
            places = _places(counts, row)
            for entry in range(uint64(len(places))):
                counts.all[places[entry]] &= ~COUNT
