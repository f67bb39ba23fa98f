"""rdata's parser, made to stream.

mldr stores a sparse dataset as a dense frame of gigabytes. Here each column loses its zeros as
soon as it is parsed, so that the frame is never in memory.
"""

import bz2
import gzip
import lzma
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any

import numpy as np
from rdata.parser import DEFAULT_ALTREP_MAP, RObject, RObjectType
from rdata.parser._parser import get_altrep_name, parse_r_object_info
from rdata.parser._xdr import ParserXDR

from mlreduce.datasets.readers.faults import Fault
from mlreduce.datasets.readers.limits import check_limit

# R compresses its files without saying so in their names.
_OPENERS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZ": bz2.open,
    b"\xfd7": lzma.open,
}
_NUMBERS = (RObjectType.REAL, RObjectType.INT, RObjectType.LGL)
_CHAR = RObjectType.CHAR.value
# Shorter vectors may be rdata's own business, such as the bounds of a sequence.
_MIN_PACKED_LENGTH = 4


class Packed:
    """A numeric vector without its zeros. NA is NaN."""

    def __init__(self, vector: np.ndarray) -> None:
        if isinstance(vector, np.ma.MaskedArray):
            vector = np.ma.filled(vector.astype(float), np.nan)
        self.length = len(vector)
        self.rows = np.flatnonzero(vector != 0).astype(np.int32)
        self.values = vector[self.rows].astype(float)

    def unpacked(self) -> np.ndarray:
        vector = np.zeros(self.length)
        vector[self.rows] = self.values
        return vector

    def __iter__(self) -> Iterator[float]:
        return iter(self.unpacked())


class _StreamingParser(ParserXDR):
    def __init__(self, stream: IO[bytes]) -> None:
        super().__init__(
            memoryview(b""), expand_altrep=True, altrep_constructor_dict=DEFAULT_ALTREP_MAP
        )
        self._stream = stream
        self._texts: dict[tuple[int, bytes | None], RObject] = {}
        self._bytes_read = 0
        self._stored = 0
        self._peeked: int | None = None

    def parse_string(self, length: int) -> bytes:
        if length > 4:
            self._bytes_read += length
            check_limit("bytes of unpacked R data", self._bytes_read)
        content = self._stream.read(length)
        if len(content) != length:
            raise EOFError("it ends too early")
        return content

    def parse_int(self) -> int:
        peeked, self._peeked = self._peeked, None
        return int.from_bytes(self.parse_string(4), signed=True) if peeked is None else peeked

    def _parse_array_values(self, dtype: Any, length: int) -> np.ndarray:
        check_limit("rows", length if length >= 0 else 2**31)  # −1 announces a longer vector
        stored = np.dtype(dtype).newbyteorder(">")
        return np.frombuffer(self.parse_string(length * stored.itemsize), stored).astype(dtype)

    def _parse_vector_value(self, reference_list: Any, bytecode_rep_list: Any = None) -> list[Any]:
        length = self.parse_int()
        check_limit("rows", length)
        self._count(length)
        return [self.parse_R_object(reference_list, bytecode_rep_list) for _ in range(length)]

    def _count(self, values: int) -> None:
        self._stored += values
        check_limit("non-zero values", self._stored)

    def _parse_text(self, flags: int) -> RObject:
        """One object for equal texts, because a column of text has millions of few values."""
        length = self.parse_int()
        check_limit("bytes in a line", length)
        key = flags, self.parse_string(length) if length >= 0 else None
        if key not in self._texts:
            self._texts[key] = RObject(parse_r_object_info(flags), key[1], attributes=None)
        return self._texts[key]

    def parse_R_object(
        self, reference_list: Any = None, bytecode_rep_list: Any = None, info_int: int | None = None
    ) -> RObject:
        if info_int is None:
            flags = self.parse_int()
            if flags & 0xFF == _CHAR:
                return self._parse_text(flags)
            self._peeked = flags
        parsed = super().parse_R_object(reference_list, bytecode_rep_list, info_int)
        is_vector = parsed.info.type in _NUMBERS and isinstance(parsed.value, np.ndarray)
        if is_vector and len(parsed.value) >= _MIN_PACKED_LENGTH:
            parsed.value = Packed(parsed.value)
            self._count(len(parsed.value.rows))
        return parsed

    def expand_altrep_to_object(self, info: RObject, state: RObject) -> Any:
        if get_altrep_name(info).startswith(b"compact_"):
            check_limit("rows", int(state.value[0]))
        return super().expand_altrep_to_object(info, state)


def parse_r_file(path: Path) -> RObject:
    """The object of an .rds file, or the list of the objects of an .rda file."""
    check_limit("bytes", path.stat().st_size)
    with path.open("rb") as raw:
        opener = _OPENERS.get(raw.read(2), open)
    with opener(path, "rb") as stream, warnings.catch_warnings(action="ignore"):
        start = stream.read(2)
        if start == b"RD":
            start = stream.read(5)[3:]
        if start != b"X\n":
            raise Fault("not a file that R's save or saveRDS writes with its default settings.")
        try:
            parsed = _StreamingParser(stream).parse_all().object
        except (ValueError, LookupError, TypeError, AssertionError, RuntimeError) as error:
            raise Fault(f"damaged, or it holds an unsupported R object ({error}).") from None
        stream.read(1)  # reaching the end verifies the checksum
    return parsed
