"""Writing kernel functions in LLVM's vector types, which it maps to what the processor has."""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

WORD, SHORT = ir.IntType(64), ir.IntType(16)


def aligned_zeros(shape: tuple[int, ...], dtype: type) -> np.ndarray:
    """An array that starts on a cache line, which vector loads then never straddle."""
    length = int(np.prod(shape)) * np.dtype(dtype).itemsize
    memory = np.zeros(length + 64, dtype=np.uint8)
    return memory[-memory.ctypes.data % 64 :][:length].view(dtype).reshape(shape)


def primitive(result: Any, *parameters: Any) -> Callable[[Any], Any]:
    """Make a kernel function of one that writes LLVM code, given its numba types.

    Kernels call it without its first argument, LLVM's `builder`. Arrays arrive as their addresses.
    """

    def define(write: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            arguments = [
                context.make_array(kind)(context, builder, value).data
                if isinstance(kind, types.Array)
                else value
                for kind, value in zip(signature.args, values, strict=True)
            ]
            value = write(builder, *arguments)
            return context.get_dummy_value() if value is None else value

        typed = result(*parameters), generate
        # numba reads the number of arguments from the typing function.
        return intrinsic(
            (
                lambda context: typed,
                lambda context, a: typed,
                lambda context, a, b: typed,
                lambda context, a, b, c: typed,
                lambda context, a, b, c, d: typed,
                lambda context, a, b, c, d, e: typed,
            )[len(parameters)]
        )

    return define


def vector_at(builder: Any, array: Any, row: Any, width: int, offset: int, kind: Any) -> Any:
    """A pointer to array[row × width + offset], through which a value of type `kind` is read."""
    start = builder.add(builder.mul(row, WORD(width)), WORD(offset))
    return builder.bitcast(builder.gep(array, [start]), kind.as_pointer())


def call_llvm(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    """Call one of LLVM's built-in functions, which returns the type `result`."""
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def repeated(builder: Any, value: Any, count: int) -> Any:
    """A vector of `count` copies of a value."""
    zeros = ir.Constant(ir.VectorType(value.type, count), None)
    first = builder.insert_element(zeros, value, WORD(0))
    return builder.shuffle_vector(first, zeros, ir.VectorType(ir.IntType(32), count)(None))


def picked(builder: Any, first: Any, second: Any, places: Any) -> Any:
    """The lanes at these places of two vectors laid end to end."""
    order = ir.VectorType(ir.IntType(32), len(places))(list(places))
    return builder.shuffle_vector(first, second, order)
