"""A file's columns as it states them, before labels are split off and nominals are encoded."""

from array import array
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np
from scipy import sparse

from mlreduce.datasets.readers.cells import as_text
from mlreduce.datasets.readers.faults import Fault, shown
from mlreduce.datasets.readers.limits import check_limit


@dataclass
class Column:
    """Numbers, or else codes into `values`, which the file declares or the reader collects."""

    name: str
    values: list[str] | None = None
    declared: bool = False
    dates: bool = False


class TextCodes(dict[str, int]):
    """Numbers each new text as it comes. Code 0, which a sparse row omits, is the empty text."""

    def __init__(self, column: Column) -> None:
        super().__init__({"": 0})
        self.texts = column.values = [""]

    def __missing__(self, text: str) -> int:
        self[text] = len(self.texts)
        self.texts.append(text)
        return self[text]


@dataclass
class RawTable:
    columns: list[Column]
    cells: sparse.csc_matrix  # NaN where missing
    lines: Sequence[int] | None = None  # of each row, in a text file
    written_sparse: bool = False
    row_names: Iterable[object] = ()
    separator: str | None = None
    original: Callable[[], Any] | None = None  # gives a table's rows as they came, in a DataFrame

    @property
    def n_rows(self) -> int:
        return self.cells.shape[0]

    def column_cells(self, index: int) -> np.ndarray:
        stored = slice(*self.cells.indptr[index : index + 2])
        cells = np.zeros(self.n_rows)
        cells[self.cells.indices[stored]] = self.cells.data[stored]
        return cells

    def texts(self, index: int) -> tuple[list[str], np.ndarray]:
        """A column's distinct values as text, and each row's number among them (−1 if missing)."""
        values, cells = self.columns[index].values, self.column_cells(index)
        if values is not None:
            return values, np.nan_to_num(cells, nan=-1).astype(int)
        levels = np.unique(cells[~np.isnan(cells)])
        codes = np.where(np.isnan(cells), -1, np.searchsorted(levels, cells))
        return list(map(as_text, levels.tolist())), codes

    def place(self, row: int | np.integer) -> str:
        return place_of(int(row), self.lines)


def place_of(row: int, lines: Sequence[int] | None = None) -> str:
    return f"row {row + 1}" if lines is None else f"line {lines[row]}"


class SparseRows:
    """Collects rows without their zeros, so that memory follows the content."""

    def __init__(self) -> None:
        self.lines = array("i")
        self._values = array("d")
        self._indices = array("i")
        self._ends = array("i", [0])

    def add(self, line: int, indices: Iterable[int], values: Sequence[float]) -> None:
        self._indices.extend(compress(indices, values))
        self._values.extend(filter(None, values))
        check_limit("non-zero values", len(self._values), line)
        self._ends.append(len(self._values))
        self.lines.append(line)

    def matrix(self, n_columns: int) -> sparse.csr_matrix:
        if not self.lines:
            raise Fault("there are no data rows.")
        parts = tuple(np.asarray(part) for part in (self._values, self._indices, self._ends))
        return sparse.csr_matrix(parts, shape=(len(self.lines), n_columns))


def sparse_columns(columns: Iterable[np.ndarray], n_rows: int) -> sparse.csc_matrix:
    """One at a time, so that memory follows the content."""
    values, rows, ends = [], [], [0]
    for cells in columns:
        stored = np.flatnonzero(cells != 0)
        rows.append(stored.astype(np.int32))
        values.append(cells if len(stored) == len(cells) else cells[stored])
        ends.append(ends[-1] + len(stored))
        check_limit("non-zero values", ends[-1])
    parts = np.concatenate(values), np.concatenate(rows), ends
    return sparse.csc_matrix(parts, (n_rows, len(values)), dtype=float)


def check_names(names: Sequence[str], lines: Sequence[int | None]) -> None:
    seen = set()
    for name, line in zip(names, lines, strict=True):
        if name and name in seen:
            raise Fault(f"two columns are named {shown(name)}.", line)
        seen.add(name)


def ragged_row(found: int, expected: int, line: int) -> Fault:
    hint = (
        "The row is incomplete, or the file is truncated."
        if found < expected
        else "Look for a decimal comma, or a separator in a value without quotes."
    )
    return Fault(f"{found} values where the header has {expected} columns. {hint}", line)
