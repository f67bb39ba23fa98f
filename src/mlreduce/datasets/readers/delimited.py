"""CSV and TSV files."""

import math
from collections.abc import Callable
from pathlib import Path

from mlreduce.datasets.dataset import Dataset
from mlreduce.datasets.options import Options
from mlreduce.datasets.readers.assemble import assemble
from mlreduce.datasets.readers.cells import is_missing
from mlreduce.datasets.readers.csv_header import find_header, records
from mlreduce.datasets.readers.decimals import NumberReader
from mlreduce.datasets.readers.faults import Fault, notify
from mlreduce.datasets.readers.nominals import not_a_number
from mlreduce.datasets.readers.roles import assign_roles
from mlreduce.datasets.readers.table import Column, SparseRows, Table, TextCodes, ragged_row
from mlreduce.datasets.readers.text import check_text_size

CellReader = Callable[[str, int], float]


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


def read_delimited(path: Path, options: Options) -> Dataset:
    check_text_size(path, options)
    separator, header_line, names = find_header(path, options)
    unnamed = [index for index, name in enumerate(names) if not name]
    roles = assign_roles(path, options, names, ignored=unnamed, line=header_line)
    columns = [Column(name) for name in names]
    numbers = NumberReader(options.decimal, separator)
    readers = {index: _unnamed_reader(index) for index in unnamed if index > 0}
    for index in roles.features:
        readers[index] = _feature_reader(columns[index], numbers)
    for index in {*roles.labels, *roles.nominal, *([] if roles.tags is None else [roles.tags])}:
        readers[index] = _text_reader(columns[index])
    readers = dict(sorted(readers.items()))

    rows, has_row_names = SparseRows(), False
    first_row = header_line + options.header
    named_width = max(index + 1 for index, name in enumerate(names) if name)
    width = 0
    for line, cells in records(path, options, separator):
        if line < first_row:
            continue
        # The rows, or the header, may end with spare separators: but then all the rows do.
        width = width or len(cells)
        if len(cells) < named_width or any(cells[len(names) :]):
            raise ragged_row(len(cells), named_width, line)
        if len(cells) != width:
            raise Fault(f"{len(cells)} values, where line {rows.lines[0]} has {width}.", line)
        cells += [""] * (len(names) - width)
        has_row_names |= bool(cells[0] and not names[0])
        rows.add(line, readers, [read(cells[index], line) for index, read in readers.items()])
    numbers.check_unambiguous()
    if has_row_names:
        notify(path, "the first column has no name, so it is left out as row names.")
    table = Table(columns, rows.matrix(len(names)).tocsc(), rows.lines)
    return assemble(path, table, roles, options)
