"""Excel workbooks. A sheet is read by the rules of a CSV file."""

import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from mlreduce.datasets.readers.cells import as_text
from mlreduce.datasets.readers.csv_header import (
    SAMPLE_RECORDS,
    column_names,
    header_record,
    header_roles,
    names_what_is_wanted,
)
from mlreduce.datasets.readers.faults import Fault, some
from mlreduce.datasets.readers.grid import Grid, error_cell, read_grid, with_blank_rows
from mlreduce.datasets.readers.limits import check_limit
from mlreduce.datasets.readers.request import Request
from mlreduce.datasets.readers.roles import Roles
from mlreduce.datasets.readers.table import RawTable
from mlreduce.errors import unknown


class _Sheet(NamedTuple):
    rows: dict[int, list[str]]  # by their numbers
    errors: list[tuple[int, int]]  # the row and the column of each
    merged: list[Any]
    values: dict[int, list[Any]]  # the rows, before their cells became text


def _rows(sheet: Any) -> Iterator[Any]:
    sheet.reset_dimensions()  # some programs state a wrong size
    return sheet.iter_rows()


def _top(sheet: Any) -> list[list[str]]:
    rows = ([_text(cell.value, None) for cell in row] for row in _rows(sheet))
    return list(islice(filter(any, rows), SAMPLE_RECORDS))


def _sheet(book: Any, request: Request) -> Any:
    """The one that is named, or that alone has content, or that alone has the wanted columns."""
    sheets = {sheet.title: sheet for sheet in book.worksheets}
    if request.sheet:
        if request.sheet not in sheets:
            raise Fault(str(unknown("sheet", request.sheet, sheets)))
        return sheets[request.sheet]
    filled = {title: top for title, sheet in sheets.items() if (top := _top(sheet))}
    fitting = [
        title
        for title, top in filled.items()
        if any(names_what_is_wanted(row, request) for row in top)
    ]
    if not (titles := fitting or list(filled)):
        raise Fault("the file is empty.")
    if len(titles) > 1:
        raise Fault(f"holds several sheets. Set sheet to one of {some(titles)}.")
    return sheets[titles[0]]


def _text(value: Any, decimal: str | None) -> str:
    if isinstance(value, float):
        return as_text(value).replace(".", decimal or ".")
    return "" if value is None else unescape(as_text(value)).strip()


def _merged_ranges(path: Path, title: str) -> list[Any]:
    """Only a workbook that is wholly in memory tells them."""
    with zipfile.ZipFile(path) as archive:
        parts = (name for name in archive.namelist() if name.endswith(".xml"))
        if not any(b"mergeCell " in archive.read(name) for name in parts):
            return []
    return list(load_workbook(path)[title].merged_cells.ranges)


def _read_sheet(path: Path, request: Request) -> _Sheet:
    # A workbook gives either formulas or their results. Only both show that a result is absent.
    with (
        path.open("rb") as stream,  # given a path, openpyxl leaves a half-read sheet's file open
        closing(load_workbook(stream, read_only=True, data_only=True)) as results,
        closing(load_workbook(stream, read_only=True)) as formulas,
    ):
        sheet = _sheet(formulas, request)
        found = _Sheet({}, [], _merged_ranges(path, sheet.title), {})
        rows = zip(_rows(results[sheet.title]), _rows(sheet), strict=True)
        for line, (row, written) in islice(enumerate(rows, start=1), request.skip_lines, None):
            for index, (cell, formula) in enumerate(zip(row, written, strict=True)):
                if formula.data_type == "f" and cell.value is None and cell.data_type == "n":
                    raise Fault(
                        f"the formula in {cell.coordinate} has no stored result. "
                        "Open the file in a spreadsheet, and save it again.",
                        line,
                    )
                if cell.data_type == "e" and cell.value:
                    found.errors.append((line, index))
            cells = [_text(cell.value, request.decimal) for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                found.rows[line] = cells
                found.values[line] = [cell.value for cell in row]
    return found


def _check_errors(sheet: _Sheet, names: list[str], roles: Roles, request: Request) -> None:
    """#N/A is a missing value, except where it would become a word, a category or a tag."""
    used, as_written = roles.used, {*roles.text, *([] if request.missing_tags else roles.tags)}
    as_written |= {
        i for i in roles.nominal if not roles.like or roles.like[i].kind == "exact categories"
    }
    for line, index in sheet.errors:
        text = sheet.rows[line][index]
        if index in used and (text != "#N/A" or index in as_written):
            raise error_cell(text, names[index], index, line)


def _spread_merged(rows: dict[int, list[Any]], merged: list[Any]) -> None:
    """A merged range shows its value in all its cells, but stores it in the first."""
    for cells in merged:
        first = rows.get(cells.min_row, [])[cells.min_col - 1 : cells.min_col]
        for line in range(cells.min_row, min(cells.max_row, next(reversed(rows))) + 1):
            if first and (row := rows.get(line)):
                row[cells.min_col - 1 : cells.max_col] = first * len(
                    row[cells.min_col - 1 : cells.max_col]
                )


def _as_frame(sheet: _Sheet, names: list[str], table: RawTable) -> Any:
    from pandas import DataFrame

    blank = [None] * len(names)
    rows = {at: (sheet.values.get(at, []) + blank)[: len(names)] for at in table.lines or ()}
    _spread_merged(rows, sheet.merged)
    cells = [[unescape(c) if isinstance(c, str) else c for c in row] for row in rows.values()]
    return DataFrame(cells, columns=names, dtype=object)


def read_excel(path: Path, request: Request) -> tuple[RawTable, Roles]:
    request = replace(request, decimal=request.decimal or request.of_template.get("decimal"))
    try:
        with zipfile.ZipFile(path) as archive:
            check_limit("bytes", sum(member.file_size for member in archive.infolist()))
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions
            sheet = _read_sheet(path, request)
    except (zipfile.BadZipFile, KeyError, ValueError, TypeError, SyntaxError) as error:
        raise Fault(f"not an .xlsx file, or damaged or locked by a password ({error}).") from None
    if not sheet.rows:
        raise Fault("there are no data rows.")
    named, (line, header) = header_record(list(islice(sheet.rows.items(), SAMPLE_RECORDS)), request)
    width = max(map(len, sheet.rows.values()))
    names = column_names(header + [""] * (width - len(header)), line, named, request)
    roles, first = header_roles(path, request, names, line), line + request.header
    rows = {
        at: cells + [""] * (width - len(cells)) for at, cells in sheet.rows.items() if at >= first
    }
    if not rows:
        raise Fault("there are no data rows.")
    _check_errors(sheet, names, roles, request)
    _spread_merged(rows, sheet.merged)
    if width == 1:
        rows = with_blank_rows(rows, [at for at in range(first, max(rows)) if at not in rows], [""])
    columns = [
        pa.array([cell or None for cell in cells], pa.string())
        for cells in zip(*rows.values(), strict=True)
    ]
    table = read_grid(path, request, Grid(names, columns, list(rows)), roles)
    return replace(table, original=lambda: _as_frame(sheet, names, table)), roles
