"""CSV and TSV files. Arrow parses the rows, after a check of what it would let pass."""

import csv
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import pyarrow as pa
import pyarrow.csv

from mlreduce.datasets.readers.csv_header import (
    bad_quote,
    csv_reader,
    find_header,
    header_roles,
    line_after,
    long_cells,
    saved_names,
)
from mlreduce.datasets.readers.faults import Fault
from mlreduce.datasets.readers.grid import Grid, read_grid, with_blank_rows
from mlreduce.datasets.readers.matrices import encoded_features
from mlreduce.datasets.readers.request import Request
from mlreduce.datasets.readers.roles import Roles
from mlreduce.datasets.readers.table import RawTable, ragged_row
from mlreduce.datasets.readers.text import text_lines

_LARGEST_BLOCK = 2**30


class _Rows:
    """The rows below the header by their lines, each with as many cells as the first."""

    def __init__(self, lines: list[str], names: list[str], separator: str, quotes: bool) -> None:
        self._lines, self._separator, self._quotes = lines, separator, quotes
        self._most = len(names)
        self._least = max(index + 1 for index, name in enumerate(names) if name)
        # Arrow takes neither runs of spaces nor a separator beyond ASCII.
        self.delimiter = separator if separator.isascii() and separator != " " else ","
        self.texts: dict[int, str] = {}
        self.width = 0
        self.swallowing: int | None = None  # the line of a quoted cell that looks like whole rows

    def read(self, first: int) -> "_Rows":
        blank, has_content = [], re.compile(rf"[^\s{re.escape(self._separator)}]").search
        start = first - 1
        while start < len(self._lines):
            line, text = start + 1, self._lines[start]
            width, height = text.count(self._separator) + 1, 1
            if not has_content(text):
                blank.append(line)
            elif '"' in text or width > self._most or self.delimiter != self._separator:
                height = self._add_parsed(line)
            else:
                self._add(line, text, width)
            start += height
        if self._most == 1:
            self.texts = with_blank_rows(
                self.texts, blank, '""' + self.delimiter * (self.width - 1) + "\n"
            )
        if not self.texts:
            raise Fault("there are no data rows.")
        return self

    def _following(self, line: int) -> Iterator[str]:
        return map(self._lines.__getitem__, range(line - 1, len(self._lines)))

    def _add_parsed(self, line: int) -> int:
        """Arrow would take an open quote for a long cell. Returns the number of lines."""
        reader = csv_reader(self._following(line), self._separator, self._quotes)
        try:
            cells = next(reader)
        except csv.Error as error:
            raise bad_quote(error, line) from None
        if self._most > 1 and not any(map(str.strip, cells)):
            return reader.line_num
        if any(map(str.strip, cells[self._most :])):
            raise ragged_row(len(cells), self._least, line)
        taken = self._lines[line - 1 : line - 1 + reader.line_num]
        widths = {text.count(self._separator) + 1 for text in taken if text.strip()}
        if len(taken) > 1 and widths == {len(cells)}:
            self.swallowing = self.swallowing or line
        text = "".join(taken)
        if ' "' in text or not self._quotes or self.delimiter != self._separator:
            text = self.delimiter.join('"' + cell.replace('"', '""') + '"' for cell in cells) + "\n"
        self._add(line, text, len(cells))
        return len(taken)

    def _add(self, line: int, text: str, width: int) -> None:
        # The rows, or the header, may end with spare separators: but then all the rows do.
        self.width = self.width or width
        if width < self._least:
            raise ragged_row(width, self._least, line)
        if width != self.width:
            first = next(iter(self.texts))
            raise Fault(f"{width} values, where line {first} has {self.width}.", line)
        self.texts[line] = text


def _checked_rows(
    lines: list[str], first: int, names: list[str], separator: str, quotes: bool | None
) -> _Rows:
    """Many programs write tab-separated text without quoting, so there a quote may be text."""
    if quotes is not None or separator != "\t":
        return _Rows(lines, names, separator, quotes is not False).read(first)
    try:
        rows = _Rows(lines, names, separator, quotes=True).read(first)
    except Fault as fault:
        try:
            return _Rows(lines, names, separator, quotes=False).read(first)
        except Fault:
            raise fault from None
    if rows.swallowing:
        raise Fault(
            "a quote opens a cell whose lines look like whole rows. Set quotes to false if they "
            "are rows, or to true if they are one cell.",
            rows.swallowing,
        )
    return rows


def _columns(rows: _Rows, count: int) -> list[pa.Array]:
    content = "".join(rows.texts.values()).encode()
    names = list(map(str, range(rows.width)))
    # Small blocks stay in the processor's cache, but each must hold some whole rows.
    block = min(max(2**20, 256 * max(map(len, rows.texts.values()))), _LARGEST_BLOCK)
    parsed = pyarrow.csv.read_csv(
        pa.BufferReader(content),
        pyarrow.csv.ReadOptions(use_threads=False, block_size=block, column_names=names),
        pyarrow.csv.ParseOptions(delimiter=rows.delimiter, newlines_in_values=b'"' in content),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.string()),
            check_utf8=False,  # it was decoded already
            null_values=[""],
            strings_can_be_null=True,
        ),
    ).combine_chunks()
    spare = [pa.nulls(len(parsed), pa.string())] * (count - rows.width)
    return [column.chunk(0) for column in parsed.columns[:count]] + spare


def _grid(path: Path, request: Request) -> tuple[Grid, Roles]:
    separator, line, names = find_header(path, request)
    roles = header_roles(path, request, names, line)
    lines = list(text_lines(path, request))
    lines[-1] = lines[-1].removesuffix("\n") + "\n"
    first = line_after(lines, line, separator, request) if request.header else line
    rows = _checked_rows(lines, first, names, separator, request.quotes)
    return Grid(names, _columns(rows, len(names)), list(rows.texts), separator), roles


def read_delimited(path: Path, request: Request) -> tuple[RawTable, Roles]:
    layout, decimal = request.layout, request.of_template.get("decimal")
    with long_cells():
        # How the first file was written says nothing of one that `save` wrote.
        if request.template and encoded_features(request.template, saved_names(path, request)):
            own_mark = None if isinstance(request.like, str) else request.decimal
            request, decimal = replace(request, header=True, decimal=own_mark), None
        grid, roles = _grid(path, request)
    if layout and layout.separator not in (None, grid.separator):
        decimal = None
    return read_grid(path, request, grid, roles, decimal), roles
