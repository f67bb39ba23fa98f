"""Excel workbooks. A sheet is read by the rules of a CSV file."""

import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from mlreduce.datasets.readers.cells import as_text
from mlreduce.datasets.readers.csv_header import (
    SAMPLE_RECORDS,
    Record,
    column_names,
    header_record,
    names_what_is_wanted,
)
from mlreduce.datasets.readers.decimals import NumberReader
from mlreduce.datasets.readers.delimited import read_records
from mlreduce.datasets.readers.faults import Fault, some
from mlreduce.datasets.readers.limits import check_limit
from mlreduce.datasets.readers.request import Request
from mlreduce.datasets.readers.roles import Roles
from mlreduce.datasets.readers.table import RawTable
from mlreduce.errors import unknown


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


def _records(path: Path, request: Request) -> Iterator[Record]:
    # A workbook gives either formulas or their results. Only both show that a result is absent.
    with (
        path.open("rb") as stream,  # given a path, openpyxl leaves a half-read sheet's file open
        closing(load_workbook(stream, read_only=True, data_only=True)) as results,
        closing(load_workbook(stream, read_only=True)) as formulas,
    ):
        sheet = _sheet(formulas, request)
        rows = zip(_rows(results[sheet.title]), _rows(sheet), strict=True)
        for line, (row, written) in islice(enumerate(rows, start=1), request.skip_lines, None):
            for cell, formula in zip(row, written, strict=True):
                if formula.data_type == "f" and cell.value is None and cell.data_type == "n":
                    raise Fault(
                        f"the formula in {cell.coordinate} has no stored result. "
                        "Open the file in a spreadsheet, and save it again.",
                        line,
                    )
            cells = [_text(cell.value, request.decimal) for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield line, cells


def read_excel(path: Path, request: Request) -> tuple[RawTable, Roles]:
    try:
        with zipfile.ZipFile(path) as archive:
            check_limit("bytes", sum(member.file_size for member in archive.infolist()))
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions
            records = list(_records(path, request))
    except (zipfile.BadZipFile, KeyError, ValueError, TypeError, SyntaxError) as error:
        raise Fault(f"not an .xlsx file, or damaged or locked by a password ({error}).") from None
    if not records:
        raise Fault("there are no data rows.")
    names_wanted, (line, header) = header_record(records[:SAMPLE_RECORDS], request)
    width = max(len(cells) for _, cells in records)
    names = column_names(header + [""] * (width - len(header)), line, names_wanted, request)
    padded = ((line, cells + [""] * (width - len(cells))) for line, cells in records)
    return read_records(path, request, names, line, padded, NumberReader(request.decimal, ","))
