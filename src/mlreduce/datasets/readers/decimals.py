"""Numbers with a decimal point or a decimal comma, without guessing at 1,234."""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mlreduce.datasets.readers.cells import MISSING, is_missing, number
from mlreduce.datasets.readers.faults import Fault, shown
from mlreduce.datasets.readers.nominals import not_a_number

_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = {
    ".": re.compile(r"[+-]?[1-9]\d{0,2}(?:[,'’\s]\d{3})+(?:\.\d*)?"),
    ",": re.compile(r"[+-]?[1-9]\d{0,2}(?:[.'’\s]\d{3})+(?:,\d*)?"),
}
_ADVICE = "Set decimal to '.' or ','; thousands may then be grouped."


def _bytes(cells: pa.Array) -> bytes:
    """All cells' text in one piece, which is far quicker to search than each cell."""
    content = cells.buffers()[2]
    return content.to_pybytes() if content else b""


def _with_points(cells: pa.Array) -> pa.Array:
    buffers = [*cells.buffers()[:2], pa.py_buffer(_bytes(cells).replace(b",", b"."))]
    return pa.Array.from_buffers(cells.type, len(cells), buffers, offset=cells.offset)


class NumberReader:
    """Reads one file's numbers, and remembers which marks they used."""

    def __init__(self, decimal: str | None, separator: str | None) -> None:
        self._decimal = decimal
        self._first_use: dict[str, tuple[str, int]] = {}
        # Semicolons come from places where 1.234 is a whole number.
        self._surely_decimal = set() if separator == ";" else {"."}

    def read_column(self, name: str, cells: pa.Array, lines: Sequence[int]) -> np.ndarray | None:
        """None for a column of texts: its first value decides."""
        texts = (cell.as_py() or "" for cell in cells)
        first = next((text.strip() for text in texts if not is_missing(text)), "0")
        if all(NumberReader(mark, None)._read(first, 0) is None for mark in {None, self._decimal}):
            return None
        mark = self._decimal or ("," if "," in first or "," in self._first_use else ".")
        with suppress(pa.ArrowInvalid):
            return self._plain(cells, mark, lines)
        cells = pc.utf8_trim_whitespace(cells)
        cells = pc.if_else(pc.is_in(pc.ascii_lower(cells), pa.array(MISSING)), None, cells)
        with suppress(pa.ArrowInvalid):
            return self._plain(
                cells, self._decimal or ("," if b"," in _bytes(cells) else "."), lines
            )
        values = np.full(len(cells), np.nan)
        for row, text in enumerate(cells.to_pylist()):
            if text is not None:
                if (value := self._read(text, lines[row])) is None:
                    raise not_a_number(text, name, lines[row])
                values[row] = value
        return values

    def _plain(self, cells: pa.Array, mark: str, lines: Sequence[int]) -> np.ndarray:
        """All at once, if no cell has more than digits and that mark."""
        if mark == "," and b"." in _bytes(cells):
            raise pa.ArrowInvalid
        points = cells if mark == "." else _with_points(cells)
        values = points.cast(pa.float64()).to_numpy(zero_copy_only=False)
        is_settled = mark in self._first_use and mark in self._surely_decimal
        if not (self._decimal or is_settled) and mark.encode() in _bytes(cells):
            marked = pc.match_substring(cells, mark)
            unclear = pc.match_substring_regex(cells, f"^{_MAYBE_THOUSANDS.pattern}$")
            for witnesses in (marked, pc.and_not(marked, unclear)):
                if (row := pc.index(witnesses, True).as_py()) >= 0:
                    self._read(cells[row].as_py(), lines[row])
        return values

    def _read(self, text: str, line: int) -> float | None:
        text = text.replace("\N{MINUS SIGN}", "-")
        if self._decimal:
            return self._read_declared(text, self._decimal)
        value = number(text.replace(",", "."))
        mark = "," if "," in text else "." if "." in text else None
        if mark and value is not None:
            if mark not in self._first_use:
                self._first_use[mark] = text, line
            if mark not in self._surely_decimal and not _MAYBE_THOUSANDS.fullmatch(text):
                self._surely_decimal.add(mark)
        return value

    @staticmethod
    def _read_declared(text: str, decimal: str) -> float | None:
        if _GROUPED[decimal].fullmatch(text):
            text = re.sub(rf"[^\d+\-{decimal}]", "", text)
        elif decimal == "," and "." in text:
            return None
        return number(text.replace(decimal, "."))

    def check_unambiguous(self) -> None:
        uses = list(self._first_use.values())
        if len(uses) > 1:
            (first, first_line), (second, line) = uses
            raise Fault(
                f"{shown(second)} and {shown(first)} (line {first_line}) use different marks. "
                f"{_ADVICE}",
                line,
            )
        if self._first_use.keys() - self._surely_decimal:
            text, line = uses[0]
            raise Fault(f"{shown(text)} may have decimals or thousands. {_ADVICE}", line)
