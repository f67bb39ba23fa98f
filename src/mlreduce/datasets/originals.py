"""Writing some rows of a user's table as they came, with every column."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mlreduce.datasets.formats import suffix_format, unpacked
from mlreduce.datasets.quoting import guarded
from mlreduce.datasets.readers.csv_header import line_after, long_cells
from mlreduce.datasets.readers.faults import Fault, reading
from mlreduce.datasets.readers.request import Request
from mlreduce.datasets.readers.roles import Roles
from mlreduce.datasets.readers.table import RawTable
from mlreduce.datasets.readers.text import text_lines
from mlreduce.files import atomic
from mlreduce.results.tables import FORMULA_STARTS

_LONGEST_SHEET_CELL = 32_767


def _json_value(cell: Any) -> Any:
    return cell.tolist() if isinstance(cell, np.generic | np.ndarray) else str(cell)


def _as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=_json_value)


def _plain(frame: pd.DataFrame) -> pd.DataFrame:
    """Python's own values, with None where one is missing, and the index as a column."""
    frame = frame if isinstance(frame.index, pd.RangeIndex) else frame.reset_index()
    return frame.astype(object).where(frame.notna(), None)


def _flat(frame: pd.DataFrame) -> pd.DataFrame:
    """A list of tags becomes JSON, which `load` reads back."""
    cells = [
        [_as_json(cell) if isinstance(cell, list | dict | np.ndarray) else cell for cell in row]
        for row in _plain(frame).to_numpy().tolist()
    ]
    return pd.DataFrame(cells, columns=_plain(frame.iloc[:0]).columns, dtype=object)


def _write_csv(frame: pd.DataFrame, path: Path) -> None:
    text = _flat(frame).to_csv(sep="," if path.suffix == ".csv" else "\t", index=False)
    path.write_bytes(text.encode("utf-8" if text.isascii() else "utf-8-sig"))


def _write_json(frame: pd.DataFrame, path: Path) -> None:
    records = _plain(frame).to_dict("records")
    lines = map(_as_json, [records] if path.suffix == ".json" else records)
    path.write_bytes("".join(f"{line}\n" for line in lines).encode())


def _write_sheet(frame: pd.DataFrame, path: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    book, frame = Workbook(), _flat(frame)
    for line, row in enumerate([frame.columns, *frame.to_numpy()], start=1):
        for column, value in enumerate(row, start=1):
            if is_text := isinstance(value, str):
                value = ILLEGAL_CHARACTERS_RE.sub(lambda found: f"_x{ord(found[0]):04X}_", value)
                if len(value) > _LONGEST_SHEET_CELL:
                    raise Fault("a text is too long for a cell of a sheet. Write CSV or Parquet.")
            cell = book.worksheets[0].cell(line, column, value)
            if is_text:
                cell.data_type = "s"  # and never a formula
    book.save(path)


_WRITERS: dict[str, Callable[[pd.DataFrame, Path], object]] = {
    **dict.fromkeys((".csv", ".tsv"), _write_csv),
    **dict.fromkeys((".jsonl", ".json"), _write_json),
    ".xlsx": _write_sheet,
    ".parquet": pd.DataFrame.to_parquet,
}


@dataclass(frozen=True)
class Originals:
    """A table file as it was parsed. Its rows are those of the dataset, in their order."""

    path: Path
    request: Request
    table: RawTable
    roles: Roles

    def texts(self) -> list[str]:
        """Each row's columns of text, joined by line breaks."""
        columns = (self.table.texts(at) for at in sorted(self.roles.text))
        cells = ([texts[code] if code >= 0 else "" for code in codes] for texts, codes in columns)
        return list(map("\n".join, zip(*cells, strict=True)))

    def _is_copied_to(self, output: Path) -> bool:
        """Whether that is the same kind of text file, which takes the very lines."""
        kind = self.request.format
        is_alike = output.suffix.lower() == unpacked(self.path).suffix.lower()
        is_alike |= kind == suffix_format(output) == "fasttext" and output == unpacked(output)
        return is_alike and kind in ("csv", "jsonl", "fasttext") and self.table.lines is not None

    def can_write(self, output: Path) -> bool:
        return self._is_copied_to(output) or output.suffix in _WRITERS

    def write(self, rows: Sequence[int], output: Path) -> None:
        with reading(output), atomic(output) as scratch:
            if self._is_copied_to(output):
                scratch.write_bytes(self._lines(rows))
                return
            try:
                _WRITERS[output.suffix](self._frame(rows, output), scratch)
            except (ValueError, TypeError) as error:
                raise Fault(f"this format cannot hold the rows ({error}).") from None

    def _lines(self, rows: Sequence[int]) -> bytes:
        """All that stands above the rows, and then their lines, in the file's own encoding."""
        # Read as plain UTF-8, a byte order mark stays if there is one.
        encoding = self.request.encoding.removesuffix("-sig")
        lines = list(text_lines(self.path, replace(self.request, encoding=encoding), ""))
        spans = list(pairwise([*(line - 1 for line in self.table.lines or ()), len(lines)]))
        kept = lines[: spans[0][0]]
        with long_cells():
            for its in (lines[slice(*spans[row])] for row in rows):
                # What follows a row may be a blank line or a summary, or the rest of a quoted cell.
                separator = self.table.separator
                kept += its[: line_after(its, 1, separator, self.request) - 1 if separator else 1]
        return "".join(kept).encode(encoding)

    def _frame(self, rows: Sequence[int], output: Path) -> pd.DataFrame:
        assert self.table.original
        whole = self.table.original()
        frame = whole.iloc[list(rows)].copy()
        frame = frame.reset_index(drop=True) if isinstance(whole.index, pd.RangeIndex) else frame
        if suffix_format(output) == "csv" and self.request.format != "csv":
            # Tags and categories must stay as they are. Other texts must not become formulas.
            for at in {*range(frame.shape[1])} - (self.roles.used - self.roles.text):
                cells = [_unrunnable(cell) for cell in frame.iloc[:, at].tolist()]
                frame.isetitem(at, pd.Series(cells, frame.index, dtype=object))
            frame.columns = pd.Index([guarded(str(name)) for name in frame.columns])
        return frame


def _unrunnable(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(FORMULA_STARTS) else cell
