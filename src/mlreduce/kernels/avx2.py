"""What AVX-512 does to sixteen lanes in one instruction, built from AVX2's permutation of eight."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils

from mlreduce.kernels.simd import WORD, call_llvm, picked

_BYTE, _INT = ir.IntType(8), ir.IntType(32)
_EIGHT = ir.VectorType(_INT, 8)
# For each byte, the places of its set bits, a byte each.
_SET_BITS = [
    int.from_bytes(bytes(place for place in range(8) if byte >> place & 1), "little")
    for byte in range(256)
]


def _eights(builder: Any, lanes: Any) -> list[Any]:
    return [
        picked(builder, lanes, lanes, range(at, at + 8)) for at in range(0, lanes.type.count, 8)
    ]


def _permute(builder: Any, ints: Any, places: Any) -> Any:
    return call_llvm(builder, "llvm.x86.avx2.permd", _EIGHT, ints, places)


def permuted(builder: Any, table: Any, places: Any) -> Any:
    """table[places & 31], for a vector of 32 ints and one of 16 places."""
    halves = []
    for half in _eights(builder, places):
        found = [_permute(builder, part, half) for part in _eights(builder, table)]
        for bit in (3, 4):
            is_set = builder.icmp_signed(
                "<", builder.shl(half, _EIGHT([31 - bit] * 8)), _EIGHT(None)
            )
            pairs = zip(found[::2], found[1::2], strict=True)
            found = [builder.select(is_set, later, earlier) for earlier, later in pairs]
        halves += found
    return picked(builder, halves[0], halves[1], range(16))


def store_packed(builder: Any, address: Any, ints: Any, flags: Any) -> None:
    """Store the flagged ones of sixteen ints side by side. All sixteen places may be written."""
    orders = builder.module.globals.get("set_bits") or cgutils.global_constant(
        builder.module, "set_bits", ir.ArrayType(WORD, 256)(_SET_BITS)
    )
    for half, wanted in zip(_eights(builder, ints), _eights(builder, flags), strict=True):
        byte = builder.zext(builder.bitcast(wanted, _BYTE), WORD)
        order = builder.load(builder.gep(orders, [WORD(0), byte]))
        order = builder.zext(builder.bitcast(order, ir.VectorType(_BYTE, 8)), _EIGHT)
        place = builder.bitcast(address, _EIGHT.as_pointer())
        builder.store(_permute(builder, half, order), place, align=4)
        address = builder.gep(address, [builder.ctpop(byte)])
