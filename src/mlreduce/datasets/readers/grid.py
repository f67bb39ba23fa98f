"""The cells of a CSV file or a sheet, which are all text, as columns of numbers and codes."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa

from mlreduce.datasets.readers.cells import are_positions
from mlreduce.datasets.readers.decimals import NumberReader
from mlreduce.datasets.readers.faults import Fault, notify, shown
from mlreduce.datasets.readers.request import Request
from mlreduce.datasets.readers.roles import Roles
from mlreduce.datasets.readers.table import Column, RawTable, TextCodes, sparse_columns

Row = TypeVar("Row")
_SUMMARY = re.compile(r"((grand )?totals?|sum|summe|gesamt|average|mean):?", re.I)
_SPREADSHEET_ERROR = re.compile(
    r"#(REF|DIV/0|VALUE|NUM|NULL|SPILL|CALC|FIELD|BEZUG|WERT|ZAHL|VALEUR|¡REF|¡VALOR)!"
    r"|#(NAME|NOM|¿NOMBRE)\?|Err:5\d\d"
)


@dataclass
class Grid:
    names: list[str]
    columns: list[pa.Array]  # null where a cell is empty
    lines: Sequence[int]  # of each row
    separator: str | None = None  # None for a sheet

    def as_frame(self) -> Any:
        return pa.table(self.columns, self.names).to_pandas()


def error_cell(text: str, name: str, index: int, line: int) -> Fault:
    from openpyxl.utils import get_column_letter  # slow to import

    cell = f"{get_column_letter(index + 1)}{line}" if index < 2**14 else "the cell"
    cause = f"{shown(text)} in the column {shown(name)} is a spreadsheet's error"
    return Fault(f"{cause}. Correct {cell}, or clear it.", line)


def with_blank_rows(rows: dict[int, Row], blank_lines: Sequence[int], blank: Row) -> dict[int, Row]:
    """A single column's rows by line. A blank line among them is one, unless all are so spaced."""
    gaps = dict.fromkeys(
        (line for line in blank_lines if rows and line < next(reversed(rows))), blank
    )
    if len(rows) > 2 and all(line - 1 in gaps for line in list(rows)[1:]):
        return rows
    return dict(sorted((rows | gaps).items()))


def _codes(column: Column, cells: pa.Array) -> np.ndarray:
    codes, encoded = TextCodes(column), cells.dictionary_encode()
    code_of = [codes[text.strip()] for text in encoded.dictionary.to_pylist()]
    return np.array([*code_of, 0], dtype=float)[encoded.indices.fill_null(len(code_of))]


def _sums_up(grid: Grid, decimal: str | None) -> bool:
    """Whether each number of the last row is the sum, or the mean, of those above it."""
    fitting = []
    for cells in grid.columns:
        with suppress(Fault):
            values = NumberReader(decimal, grid.separator).read_column("", cells, grid.lines)
            if values is not None and not np.isnan(values[-1]):
                total, count = np.nansum(values[:-1]), max(1, np.isfinite(values[:-1]).sum())
                fitting.append(np.isclose([total, total / count], values[-1], 1e-3, 0.005).any())
    return len(grid.lines) > 2 and bool(fitting) and all(fitting)


def _drop_summary(path: Path, grid: Grid, decimal: str | None) -> None:
    last = ((cells[-1].as_py() or "").strip() for cells in grid.columns)
    if not _SUMMARY.fullmatch(next(filter(None, last), "")):
        return
    if not _sums_up(grid, decimal):
        notify(path, f"line {grid.lines[-1]} is named like a summary, but is none. It is a row.")
        return
    notify(path, f"line {grid.lines[-1]} sums up the others, so it is left out.")
    grid.columns, grid.lines = [cells[:-1] for cells in grid.columns], grid.lines[:-1]


def _table(grid: Grid, roles: Roles, decimal: str | None) -> RawTable:
    columns, used = [Column(name) for name in grid.names], roles.used
    may_be_numbers = set(roles.features) - roles.nominal - roles.text
    numbers = NumberReader(decimal, grid.separator)

    def read(index: int) -> np.ndarray:
        column, cells = columns[index], grid.columns[index]
        if index in may_be_numbers:
            values = numbers.read_column(column.name, cells, grid.lines)
            if values is not None:
                return values
        if index not in used and (column.name or not index):
            return np.zeros(0)
        codes = _codes(column, cells)
        if codes.any() and not column.name:
            line = grid.lines[int((codes > 0).argmax())]
            raise Fault(f"column {index + 1} holds a value, but has no name in the header.", line)
        for code, text in enumerate(column.values or []):
            if _SPREADSHEET_ERROR.fullmatch(text):
                raise error_cell(text, column.name, index, grid.lines[(codes == code).argmax()])
        return codes

    cells = sparse_columns(map(read, range(len(columns))), len(grid.lines))
    numbers.check_unambiguous()
    return RawTable(columns, cells, grid.lines, separator=grid.separator, original=grid.as_frame)


def read_grid(
    path: Path, request: Request, grid: Grid, roles: Roles, likely_decimal: str | None = None
) -> RawTable:
    """`likely_decimal` is a first file's mark. It holds unless this file's numbers refute it."""
    _drop_summary(path, grid, request.decimal or likely_decimal)
    try:
        table = _table(grid, roles, request.decimal or likely_decimal)
    except Fault as fault:
        if request.decimal or not likely_decimal:
            raise
        try:
            table = _table(grid, roles, None)
        except Fault:
            raise fault from None
    if not grid.names[0]:
        table.row_names = [(text or "").strip() for text in grid.columns[0].to_pylist()]
    if any(table.row_names) and not request.row_names:
        notify(path, "the first column has no name, so it is left out as row names.")
    if are_positions(grid.names) and grid.names[0] and request.part != "both":
        notify(
            path,
            "0, 1, … in the first row are read as names. If they are data, set header to false.",
        )
    return table
