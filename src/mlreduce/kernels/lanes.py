"""Sixteen numbers as one value in kernels, for loops that LLVM would not vectorise by itself.

Lanes hold int32, float32 or float64 numbers, or the flags that comparing them gives. They combine
with each other and with single numbers by the usual operators; `>>` shifts in zeros. Nothing here
checks bounds, so an array needs LANES places of slack behind its last entry.
Kernels call the operations below without their first argument, LLVM's `builder`.
"""

import inspect
import operator
from collections.abc import Callable
from typing import Any

import numba
from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from mlreduce.kernels import avx2
from mlreduce.kernels.simd import SHORT, WORD, call_llvm, picked, repeated, vector_at

LANES = 16
# The length of a table for `look_up_short`.
SHORT_TABLE = 64

_INT = ir.IntType(32)
_MASK = ir.IntType(LANES)


def _has(feature: str) -> bool:
    """Whether numba compiles for a processor with these instructions."""
    config: Any = numba.config
    if config.CPU_NAME is not None or config.CPU_FEATURES is not None or not config.ENABLE_AVX:
        return f"+{feature}" in (config.CPU_FEATURES or "").split(",")
    try:
        return bool(binding.get_host_cpu_features().get(feature))
    except RuntimeError:
        return False


# The first packs and permutes sixteen lanes in one instruction; the second only permutes eight.
AVX512, AVX2 = _has("avx512bw"), _has("avx2")


class _Lanes(types.Type):
    def __init__(self, number: Any, element: Any) -> None:
        super().__init__(name=f"Lanes({number})")
        self.number, self.vector = number, ir.VectorType(element, LANES)

    def __reduce__(self) -> Any:
        return _lanes_of, (self.number,)


_FLAGS = _Lanes(types.boolean, ir.IntType(1))
_INTS = _Lanes(types.int32, _INT)
_FLOATS = _Lanes(types.float32, ir.FloatType())
_REALS = _Lanes(types.float64, ir.DoubleType())


def _lanes_of(number: Any) -> Any:
    return {kind.number: kind for kind in (_FLAGS, _INTS, _FLOATS, _REALS)}[number]


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, numba_type.vector)


def _operation(result: Callable[..., Any]) -> Callable[[Any], Any]:
    """Make a kernel function of one that writes LLVM code. Arrays arrive as their addresses.

    `result` gives the type of its value from the types of its arguments.
    """

    def define(write: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            arguments = []
            for kind, value in zip(signature.args, values, strict=True):
                if isinstance(kind, types.Array):
                    value = context.make_array(kind)(context, builder, value).data
                elif isinstance(kind, types.Integer):
                    value = context.cast(builder, value, kind, types.int64)
                arguments.append(value)
            value = write(builder, *arguments)
            return context.get_dummy_value() if value is None else value

        type_callable(write)(lambda context: result)
        lower_builtin(write, *[types.Any] * len(inspect.signature(result).parameters))(generate)
        return write

    return define


def _in_every_lane(builder: Any, number: Any) -> Any:
    return repeated(builder, builder.trunc(number, _INT) if number.type == WORD else number, LANES)


def _place(builder: Any, array: Any, start: Any) -> Any:
    element = builder.gep(array, [start])
    return builder.bitcast(element, ir.VectorType(array.type.pointee, LANES).as_pointer())


@_operation(lambda array, start: _REALS if array.dtype == types.float64 else _INTS)
def read(builder: Any, array: Any, start: Any) -> Any:
    """array[start : start + LANES]. Numbers of 16 bits are taken as unsigned."""
    lanes = builder.load(_place(builder, array, start), align=2)
    return builder.zext(lanes, _INTS.vector) if lanes.type.element == SHORT else lanes


@_operation(lambda array, start, lanes: types.none)
def write(builder: Any, array: Any, start: Any, lanes: Any) -> None:
    """array[start : start + LANES] = lanes"""
    builder.store(lanes, _place(builder, array, start), align=4)


@_operation(lambda number: _INTS if isinstance(number, types.Integer) else _REALS)
def filled(builder: Any, number: Any) -> Any:
    """The number in every lane."""
    return _in_every_lane(builder, number)


@_operation(lambda start: _INTS)
def numbered(builder: Any, start: Any) -> Any:
    """start, start + 1, and so on."""
    return builder.add(_in_every_lane(builder, start), _INTS.vector(list(range(LANES))))


@_operation(lambda flags, chosen, otherwise: chosen)
def where(builder: Any, flags: Any, chosen: Any, otherwise: Any) -> Any:
    return builder.select(flags, chosen, otherwise)


@_operation(lambda ints, low, high: _FLAGS)
def between(builder: Any, ints: Any, low: Any, high: Any) -> Any:
    """low ≤ ints ≤ high in one comparison. `low` must not be above `high`.

    Below `low`, the difference wraps around to a huge unsigned number.
    """
    room = _in_every_lane(builder, builder.sub(high, low))
    return builder.icmp_unsigned("<=", builder.sub(ints, _in_every_lane(builder, low)), room)


def _count(builder: Any, flags: Any) -> Any:
    return builder.ctpop(builder.zext(builder.bitcast(flags, _MASK), WORD))


@_operation(lambda out, length, ints, flags: types.int64)
def append(builder: Any, out: Any, length: Any, ints: Any, flags: Any) -> Any:
    """Put the flagged lanes behind out[:length], and return the new length.

    The LANES places from `length` on may all be overwritten.
    """
    count = _count(builder, flags)
    if AVX512:
        name = "llvm.x86.avx512.mask.compress.v16i32"
        packed = call_llvm(builder, name, ints.type, ints, ints, flags)
        builder.store(packed, _place(builder, out, length), align=4)
    elif AVX2:
        avx2.store_packed(builder, builder.gep(out, [length]), ints, flags)
    else:
        left = cgutils.alloca_once_value(builder, builder.bitcast(flags, _MASK))
        with cgutils.for_range(builder, count) as loop:
            mask = builder.load(left)
            value = builder.extract_element(ints, builder.cttz(mask, ir.IntType(1)(1)))
            builder.store(value, builder.gep(out, [builder.add(length, loop.index)]))
            builder.store(builder.and_(mask, builder.sub(mask, _MASK(1))), left)
    return builder.add(length, count)


@_operation(lambda flags: types.uint16)
def as_bits(builder: Any, flags: Any) -> Any:
    """The flags as a number, the first in its lowest bit."""
    return builder.bitcast(flags, _MASK)


@_operation(lambda flags: types.int64)
def leading(builder: Any, flags: Any) -> Any:
    """The number of flags that are set before the first that is not."""
    unset = builder.not_(builder.bitcast(flags, _MASK))
    return builder.zext(builder.cttz(unset, ir.IntType(1)(0)), WORD)


@_operation(lambda members, rows: _INTS)
def membership(builder: Any, members: Any, rows: Any) -> Any:
    """1 for the rows that are in a set (`bits.py`), and 0 for the others.

    A row is the lowest ten bits of its lane. The others are ignored.
    """
    # Lanes have 32 bits, so row r is taken as bit r & 31 of the half word r >> 5.
    halves = builder.bitcast(members, ir.VectorType(_INT, 2 * LANES))
    places = builder.lshr(rows, _INTS.vector([5] * LANES))
    if AVX512:
        low, high = (picked(builder, halves, halves, range(at, at + LANES)) for at in (0, LANES))
        found = call_llvm(builder, "llvm.x86.avx512.vpermi2var.d.512", rows.type, low, places, high)
    elif AVX2:
        found = avx2.permuted(builder, halves, places)
    else:
        table = builder.bitcast(cgutils.alloca_once_value(builder, halves), _INT.as_pointer())
        found = _one_by_one(builder, table, builder.and_(places, _INTS.vector([31] * LANES)))
    rotated = call_llvm(builder, f"llvm.fshr.v{LANES}i32", rows.type, found, found, rows)
    return builder.and_(rotated, _INTS.vector([1] * LANES))


@_operation(lambda ints: _FLOATS)
def as_floats(builder: Any, ints: Any) -> Any:
    return builder.sitofp(ints, _FLOATS.vector)


@_operation(lambda ints: _REALS)
def as_reals(builder: Any, ints: Any) -> Any:
    return builder.sitofp(ints, _REALS.vector)


@_operation(lambda reals: _INTS)
def as_ints(builder: Any, reals: Any) -> Any:
    """Rounded towards zero."""
    return builder.fptosi(reals, _INTS.vector)


def _one_by_one(builder: Any, table: Any, places: Any) -> Any:
    """table[places], lane by lane. Gather instructions are slower on many processors."""
    found = ir.VectorType(table.type.pointee, LANES)(None)
    for lane in map(WORD, range(LANES)):
        place = builder.extract_element(places, lane)
        value = builder.load(builder.gep(table, [builder.zext(place, WORD)]))
        found = builder.insert_element(found, value, lane)
    return found


def _by_permuting(builder: Any, table: Any, places: Any) -> Any:
    """For places below 32: one instruction picks eight numbers from sixteen."""
    eight, name = ir.VectorType(ir.DoubleType(), 8), "llvm.x86.avx512.vpermi2var.pd.512"
    parts = [
        builder.load(vector_at(builder, table, WORD(i), 8, 0, eight), align=8) for i in range(4)
    ]
    halves = [
        builder.zext(picked(builder, places, places, range(at, at + 8)), ir.VectorType(WORD, 8))
        for at in (0, 8)
    ]

    def among(first: Any, second: Any) -> Any:
        low, high = (call_llvm(builder, name, eight, first, half, second) for half in halves)
        return picked(builder, low, high, range(LANES))

    early = builder.icmp_unsigned("<", places, _INTS.vector([16] * LANES))
    return builder.select(early, among(*parts[:2]), among(*parts[2:]))


@_operation(lambda table, places: _REALS)
def look_up(builder: Any, table: Any, places: Any) -> Any:
    """table[places], for a table of at least 32 float64. Quickest if all places are below 32."""
    if not AVX512:
        return _one_by_one(builder, table, places)
    far = builder.icmp_unsigned(">=", places, _INTS.vector([32] * LANES))
    any_far = builder.icmp_unsigned("!=", builder.bitcast(far, _MASK), _MASK(0))
    found = cgutils.alloca_once(builder, _REALS.vector)
    with builder.if_else(any_far) as branches:
        for branch, way in zip(branches, (_one_by_one, _by_permuting), strict=True):
            with branch:
                builder.store(way(builder, table, places), found)
    return builder.load(found)


@_operation(lambda table, places: _INTS)
def look_up_short(builder: Any, table: Any, places: Any) -> Any:
    """table[places], for a table of SHORT_TABLE uint16."""
    if AVX2 and not AVX512:
        pairs = builder.bitcast(table, ir.VectorType(_INT, SHORT_TABLE // 2).as_pointer())
        one, sixteen = (_INTS.vector([number] * LANES) for number in (1, 16))
        found = avx2.permuted(builder, builder.load(pairs, align=2), builder.lshr(places, one))
        found = builder.lshr(found, builder.mul(builder.and_(places, one), sixteen))
        return builder.and_(found, _INTS.vector([0xFFFF] * LANES))
    if not AVX512:
        return builder.zext(_one_by_one(builder, table, places), _INTS.vector)
    half, name = ir.VectorType(SHORT, 2 * LANES), "llvm.x86.avx512.vpermi2var.hi.512"
    low, high = (
        builder.load(vector_at(builder, table, WORD(i), 2 * LANES, 0, half), align=2)
        for i in range(2)
    )
    # The upper half of each lane is looked up too, and dropped.
    found = call_llvm(builder, name, half, low, builder.bitcast(places, half), high)
    return builder.and_(builder.bitcast(found, _INTS.vector), _INTS.vector([0xFFFF] * LANES))


@_operation(lambda ints: _INTS)
def running_sum(builder: Any, ints: Any) -> Any:
    """Each lane plus all before it, by adding copies that are shifted by 1, 2, 4 and 8 lanes."""
    for step in (1, 2, 4, 8):
        shifted = picked(builder, ints.type(None), ints, range(LANES - step, 2 * LANES - step))
        ints = builder.add(ints, shifted)
    return ints


@_operation(lambda lanes: lanes)
def last(builder: Any, lanes: Any) -> Any:
    """The last lane, in every lane."""
    return picked(builder, lanes, lanes, [LANES - 1] * LANES)


def _folded(builder: Any, lanes: Any, combine: Any) -> Any:
    """Combine the lanes into one number, by halving them four times."""
    for half in (8, 4, 2, 1):
        low, high = (picked(builder, lanes, lanes, range(at, at + half)) for at in (0, half))
        lanes = combine(low, high)
    return builder.extract_element(lanes, WORD(0))


@_operation(lambda reals: types.float64)
def total(builder: Any, reals: Any) -> Any:
    return builder.fpext(_folded(builder, reals, builder.fadd), ir.DoubleType())


@_operation(lambda reals: types.float64)
def greatest(builder: Any, reals: Any) -> Any:
    return _folded(
        builder, reals, lambda a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b)
    )


def _define_operator(symbol: Any, on_ints: str, on_reals: str = "") -> None:
    """The names are those of the builder's methods, or else a comparison's sign."""
    compares = not on_ints.isidentifier()

    def result(left: Any, right: Any) -> Any:
        if isinstance(left, _Lanes) and (right == left or isinstance(right, types.Number)):
            return _FLAGS if compares else left
        return None

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        (kind, other), (left, right) = signature.args, values
        if other != kind:
            right = repeated(builder, context.cast(builder, right, other, kind.number), LANES)
        is_real = isinstance(kind.number, types.Float)
        if compares:
            compare = builder.fcmp_ordered if is_real else builder.icmp_signed
            return compare(on_ints, left, right)
        return getattr(builder, on_reals if is_real else on_ints)(left, right)

    type_callable(symbol)(lambda context: result)
    for second in (_Lanes, types.Number):
        lower_builtin(symbol, _Lanes, second)(generate)


_define_operator(operator.add, "add", "fadd")
_define_operator(operator.sub, "sub", "fsub")
_define_operator(operator.mul, "mul", "fmul")
_define_operator(operator.truediv, "sdiv", "fdiv")
_define_operator(operator.and_, "and_")
_define_operator(operator.or_, "or_")
_define_operator(operator.xor, "xor")
_define_operator(operator.lshift, "shl")
_define_operator(operator.rshift, "lshr")
_define_operator(operator.lt, "<")
_define_operator(operator.le, "<=")
_define_operator(operator.gt, ">")
_define_operator(operator.ge, ">=")
