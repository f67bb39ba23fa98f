"""CSV and TSV files."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import dropwhile
from pathlib import Path

from mlreduce.datasets.readers.cells import are_positions, is_missing
from mlreduce.datasets.readers.csv_header import Record, find_header, long_cells, records
from mlreduce.datasets.readers.decimals import NumberReader
from mlreduce.datasets.readers.faults import Fault, notify
from mlreduce.datasets.readers.nominals import not_a_number
from mlreduce.datasets.readers.request import Request
from mlreduce.datasets.readers.roles import Roles, assign_roles
from mlreduce.datasets.readers.table import Column, RawTable, SparseRows, TextCodes, ragged_row
from mlreduce.datasets.readers.text import check_text_size

CellReader = Callable[[str, int], float]
_SUMMARY = re.compile(r"((grand )?totals?|sum|summe|gesamt|average|mean):?", re.I)


def _text_reader(column: Column) -> CellReader:
    codes = TextCodes(column)
    return lambda text, _: codes[text]


def _feature_reader(column: Column, numbers: NumberReader) -> CellReader:
    """The first value decides between numbers and text."""
    codes: TextCodes | None = None
    numeric = False

    def read(text: str, line: int) -> float:
        nonlocal codes, numeric
        if codes is not None:
            return codes[text]
        value = numbers.read(text, line)
        if value is not None:
            numeric = numeric or not math.isnan(value)
            return value
        if is_missing(text):
            return math.nan
        if numeric:
            raise not_a_number(text, column.name, line)
        codes = TextCodes(column)
        return codes[text]

    return read


def _unnamed_reader(index: int) -> CellReader:
    def read(text: str, line: int) -> float:
        if text:
            raise Fault(f"column {index + 1} holds a value, but has no name in the header.", line)
        return 0

    return read


def _cell_readers(
    columns: list[Column], roles: Roles, numbers: NumberReader
) -> dict[int, CellReader]:
    readers, used = {}, roles.used
    may_be_numbers = set(roles.features) - roles.nominal - roles.text
    for index, column in enumerate(columns):
        if index in may_be_numbers:
            readers[index] = _feature_reader(column, numbers)
        elif index in used:
            readers[index] = _text_reader(column)
        elif index and not column.name:
            readers[index] = _unnamed_reader(index)
    return readers


def _rows(path: Path, source: Iterable[Record], first_line: int, width: int) -> Iterator[Record]:
    """The records from that line on, with a notice where a row may be lost or be none."""
    last: Record = first_line, []
    expected, gaps = first_line, []
    for last in dropwhile(lambda record: record[0] < first_line, source):
        line, cells = last
        if width == 1:
            gaps += [line] * (line > expected)
            expected = line + 1 + cells[0].count("\n")
        if width == 1 or cells != [""]:
            yield line, cells
    if gaps:
        notify(
            path, f'the blank line before line {gaps[0]} is no row. An empty cell is written "".'
        )
    if _SUMMARY.fullmatch(next(filter(None, last[1]), "")):
        notify(path, f"line {last[0]} may be a summary, yet it is read as a row.")


def read_delimited(path: Path, request: Request) -> tuple[RawTable, Roles]:
    check_text_size(path, request)
    with long_cells():
        separator, line, names = find_header(path, request)
        numbers = NumberReader(request.decimal, separator)
        return read_records(path, request, names, line, records(path, request, separator), numbers)


def read_records(
    path: Path,
    request: Request,
    names: list[str],
    header_line: int,
    source: Iterable[Record],
    numbers: NumberReader,
) -> tuple[RawTable, Roles]:
    unnamed = [index for index, name in enumerate(names) if not name]
    roles = assign_roles(path, request, names, ignored=unnamed, line=header_line)
    columns = [Column(name) for name in names]
    readers = _cell_readers(columns, roles, numbers)
    rows, row_names = SparseRows(), []
    named_width = max(index + 1 for index, name in enumerate(names) if name)
    width = 0
    for line, cells in _rows(path, source, header_line + request.header, len(names)):
        # The rows, or the header, may end with spare separators: but then all the rows do.
        width = width or len(cells)
        if len(cells) < named_width or any(cells[len(names) :]):
            raise ragged_row(len(cells), named_width, line)
        if len(cells) != width:
            raise Fault(f"{len(cells)} values, where line {rows.lines[0]} has {width}.", line)
        cells += [""] * (len(names) - width)
        if not names[0]:
            row_names.append(cells[0])
        rows.add(line, readers, [read(cells[index], line) for index, read in readers.items()])
    numbers.check_unambiguous()
    if any(row_names) and not request.row_names:
        notify(path, "the first column has no name, so it is left out as row names.")
    if are_positions(names) and names[0] and request.part != "both":
        notify(
            path,
            "0, 1, … in the first row are read as names. If they are data, set header to false.",
        )
    cells_read = rows.matrix(len(names)).tocsc()
    return RawTable(columns, cells_read, rows.lines, row_names=row_names), roles
