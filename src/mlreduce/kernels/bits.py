"""Sets of up to 1,024 rows as single values in kernels, which LLVM maps to vector registers.

In memory a set is a row of a C-ordered uint64 array of WORDS columns. Kernels `load` and `store`
sets and combine them with &, |, ^ and ~. Nothing here checks bounds.
"""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import models, overload, register_model

from mlreduce.kernels.compiling import inline
from mlreduce.kernels.simd import (
    SHORT,
    WORD,
    aligned_zeros,
    call_llvm,
    primitive,
    repeated,
    vector_at,
)

WORDS = 16
CAPACITY = 64 * WORDS
# The row length of rank matrices. With a power of two, all rows would share a few cache sets.
RANK_STRIDE = CAPACITY + 32

_SET = ir.VectorType(WORD, WORDS)
_MASK = ir.VectorType(ir.IntType(1), 64)


def empty_sets(*shape: int) -> np.ndarray:
    return aligned_zeros((*shape, WORDS), np.uint64)


def pack(columns: np.ndarray) -> np.ndarray:
    """One set for each column of a boolean matrix."""
    sets = empty_sets(columns.shape[1])
    packed = np.packbits(columns.T, axis=1, bitorder="little")
    sets.view(np.uint8)[:, : packed.shape[1]] = packed
    return sets


def unpack(sets: np.ndarray, rows: int) -> np.ndarray:
    return np.unpackbits(sets.view(np.uint8), axis=1, count=rows, bitorder="little").T.view(bool)


class _RowSetType(types.Type):
    def __init__(self) -> None:
        super().__init__(name="RowSet")


_ROW_SET = _RowSetType()


@register_model(_RowSetType)
class _RowSetModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _SET)


_SETS = types.uint64[:, ::1]


@primitive(_ROW_SET)
def nothing(builder: Any) -> Any:
    return ir.Constant(_SET, None)


@primitive(_ROW_SET, _SETS, types.int64)
def load(builder: Any, sets: Any, row: Any) -> Any:
    return builder.load(vector_at(builder, sets, row, WORDS, 0, _SET), align=8)


@primitive(types.none, _SETS, types.int64, _ROW_SET)
def store(builder: Any, sets: Any, row: Any, value: Any) -> None:
    builder.store(value, vector_at(builder, sets, row, WORDS, 0, _SET), align=8)


@primitive(types.int64, _ROW_SET)
def size(builder: Any, value: Any) -> Any:
    counts = call_llvm(builder, f"llvm.ctpop.v{WORDS}i64", _SET, value)
    return call_llvm(builder, f"llvm.vector.reduce.add.v{WORDS}i64", WORD, counts)


@primitive(types.none, types.int16[:, ::1], types.int64, _ROW_SET, types.int16)
def tally(builder: Any, counts: Any, row: Any, value: Any, amount: Any) -> None:
    """Add `amount` to counts[row, i] for each i in the set."""
    lanes = ir.VectorType(SHORT, 64)
    zeros, amounts = ir.Constant(lanes, None), repeated(builder, amount, 64)
    for word in range(WORDS):
        address = vector_at(builder, counts, row, CAPACITY, 64 * word, lanes)
        mask = builder.bitcast(builder.extract_element(value, WORD(word)), _MASK)
        added = builder.add(builder.load(address, align=2), builder.select(mask, amounts, zeros))
        builder.store(added, address, align=2)


@primitive(_ROW_SET, types.int16[:, ::1], types.int64, types.int16[::1])
def at_most(builder: Any, values: Any, row: Any, limits: Any) -> Any:
    """The set of i with values[row, i] ≤ limits[i]."""
    lanes = ir.VectorType(SHORT, 64)
    result = ir.Constant(_SET, None)
    for word in range(WORDS):
        left = builder.load(vector_at(builder, values, row, RANK_STRIDE, 64 * word, lanes), align=2)
        right = builder.load(vector_at(builder, limits, WORD(0), 0, 64 * word, lanes), align=2)
        bits = builder.bitcast(builder.icmp_signed("<=", left, right), WORD)
        result = builder.insert_element(result, bits, WORD(word))
    return result


@primitive(
    types.none, types.int16[:, ::1], types.uint16[::1], types.int64, types.int16, types.int16[::1]
)
def kth_smallest(builder: Any, values: Any, rows: Any, count: Any, k: Any, out: Any) -> None:
    """out[i] = the k-th smallest of values[rows[:count], i], at most CAPACITY - 1.

    Each binary digit is found by counting the smaller values, for 128 columns at a time.
    """
    lanes = ir.VectorType(SHORT, 128)
    found, smaller = (cgutils.alloca_once(builder, lanes) for _ in range(2))
    with cgutils.for_range(builder, WORD(CAPACITY // lanes.count)) as tile:
        offset = builder.mul(tile.index, WORD(lanes.count))
        builder.store(lanes(None), found)
        with cgutils.for_range(builder, SHORT(CAPACITY.bit_length() - 1)) as step:
            digit = builder.lshr(SHORT(CAPACITY // 2), step.index)
            trial = builder.or_(builder.load(found), repeated(builder, digit, lanes.count))
            builder.store(lanes(None), smaller)
            with cgutils.for_range(builder, count) as member:
                row = builder.zext(builder.load(builder.gep(rows, [member.index])), WORD)
                place = vector_at(
                    builder, builder.gep(values, [offset]), row, RANK_STRIDE, 0, lanes
                )
                below = builder.icmp_signed("<", builder.load(place, align=2), trial)
                added = builder.add(builder.load(smaller), builder.zext(below, lanes))
                builder.store(added, smaller)
            few = builder.icmp_signed("<", builder.load(smaller), repeated(builder, k, lanes.count))
            builder.store(builder.select(few, trial, builder.load(found)), found)
        builder.store(builder.load(found), vector_at(builder, out, offset, 1, 0, lanes), align=2)


@primitive(types.int64, types.uint64)
def popcount(builder: Any, word: Any) -> Any:
    return builder.ctpop(word)


@primitive(types.int64, types.uint64)
def lowest_bit(builder: Any, word: Any) -> Any:
    return builder.cttz(word, ir.IntType(1)(0))


def _define_operator(symbol: Any, instruction: str) -> None:
    apply = primitive(_ROW_SET, _ROW_SET, _ROW_SET)(
        lambda builder, a, b: getattr(builder, instruction)(a, b)
    )
    overload(symbol)(lambda a, b: (lambda a, b: apply(a, b)) if a == b == _ROW_SET else None)


_define_operator(operator.and_, "and_")
_define_operator(operator.or_, "or_")
_define_operator(operator.xor, "xor")
_invert = primitive(_ROW_SET, _ROW_SET)(lambda builder, a: builder.not_(a))
overload(operator.invert)(lambda a: (lambda a: _invert(a)) if a == _ROW_SET else None)


@inline
def bit(row: int) -> Any:
    """The row's bit within word `row >> 6` of a set."""
    return np.uint64(1) << np.uint64(row & 63)


@inline
def holds(sets: np.ndarray, index: int, row: int) -> Any:
    """1 if sets[index] holds the row, or else 0."""
    return np.int64(sets[index, row >> 6] >> np.uint64(row & 63)) & 1


@inline
def list_rows(sets: np.ndarray, index: int, out: np.ndarray) -> int:
    """Write the rows of sets[index] to `out`, in order, and return their number."""
    count = 0
    for word in range(WORDS):
        left = sets[index, word]
        while left:
            out[count] = 64 * word + lowest_bit(left)
            left &= left - np.uint64(1)
            count += 1
    return count
