"""pandas DataFrames, and the files that become one: Parquet and JSON lines."""

import json
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from mlreduce.datasets.readers.cells import as_text
from mlreduce.datasets.readers.faults import Fault, shown
from mlreduce.datasets.readers.limits import check_limit
from mlreduce.datasets.readers.request import Request
from mlreduce.datasets.readers.roles import Roles, assign_roles
from mlreduce.datasets.readers.table import Column, RawTable, TextCodes, check_names, place_of
from mlreduce.datasets.readers.text import check_text_size, text_lines

_LISTS = (list, tuple, set, frozenset, np.ndarray)


def _list_text(cell: Any) -> str:
    items = sorted(cell, key=str) if isinstance(cell, set | frozenset) else cell
    items = items.tolist() if isinstance(items, np.ndarray) else items
    return json.dumps(items, ensure_ascii=False, default=_plain_item)


def _plain_item(item: Any) -> Any:
    if isinstance(item, np.generic | np.ndarray):
        return item.tolist()
    return None if item is pd.NA else [str(item)]  # nested, and so refused


def _text_cells(
    column: Column, series: pd.Series, are_tags: bool, lines: Sequence[int] | None
) -> np.ndarray:
    codes, cells = TextCodes(column), np.zeros(len(series))
    absent, has_lists = series.isna().to_numpy(), False
    for row, cell in enumerate(series.tolist()):
        if are_tags and isinstance(cell, _LISTS):
            cells[row], has_lists = codes[_list_text(cell)], True
        elif isinstance(cell, (*_LISTS, dict, bytes, complex)) or sparse.issparse(cell):
            raise Fault(
                f"the column {shown(column.name)} holds a {type(cell).__name__} in one cell. "
                "If it lists each row's labels, set tags to it. Otherwise spread it over "
                "columns, or list it under drop.",
                place_of(row, lines),
            )
        elif not absent[row]:
            cells[row] = codes[as_text(cell)]
    # Among texts, pandas cannot tell an empty cell from a missing one. Among lists, [] is empty.
    return np.where(absent, np.nan, cells) if has_lists else cells


def _cells(
    column: Column, series: pd.Series, index: int, roles: Roles, lines: Sequence[int] | None
) -> np.ndarray:
    if isinstance(series.dtype, pd.CategoricalDtype) and index != roles.tags:
        column.values, column.declared = list(map(as_text, series.cat.categories)), True
        return np.where(series.isna(), np.nan, series.cat.codes)
    # As text, the categories of `nominal` come in the order that a CSV file gives.
    as_written = index == roles.tags or (index in roles.nominal and not roles.like)
    if series.dtype.kind in "biuf" and not as_written:
        return series.to_numpy(dtype=float, na_value=np.nan)
    column.dates = series.dtype.kind in "mM"
    return _text_cells(column, series, index == roles.tags, lines)


def read_frame(
    path: Path, request: Request, content: Any, lines: Sequence[int] | None = None
) -> tuple[RawTable, Roles]:
    frame = pd.DataFrame(content)  # a Series or an array of objects is welcome too
    if frame.columns.nlevels > 1:
        raise Fault("the columns have names of several levels. Give each one name.")
    if frame.empty:
        raise Fault("there are no data rows.")
    check_limit("rows", len(frame))
    check_limit("columns", frame.shape[1])
    names = [str(name) for name in frame.columns]
    check_names(names, [None] * len(names))
    roles = assign_roles(path, request, names)
    columns, used = [Column(name) for name in names], roles.used
    values, rows, ends = [], [], [0]
    for index, (_, series) in enumerate(frame.items()):
        cells = (
            _cells(columns[index], series, index, roles, lines) if index in used else np.zeros(0)
        )
        rows.append(np.flatnonzero(cells).astype(np.int32))
        values.append(cells[rows[-1]])
        ends.append(ends[-1] + len(rows[-1]))
        check_limit("non-zero values", ends[-1])
    parts = np.concatenate(values), np.concatenate(rows), ends
    table = RawTable(columns, sparse.csc_matrix(parts, frame.shape, dtype=float), lines)
    table.row_names = frame.index
    return table, roles


def read_parquet(path: Path, request: Request) -> tuple[RawTable, Roles]:
    import pyarrow

    check_limit("bytes", path.stat().st_size)
    try:
        with path.open("rb") as stream:
            frame = pd.read_parquet(stream)
    except pyarrow.ArrowException as error:
        cause = str(error).splitlines()[0]
        raise Fault(f"not a Parquet file, or truncated or damaged ({cause}).") from None
    return read_frame(path, request, frame)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    check_names([name for name, _ in pairs], [None] * len(pairs))
    return dict(pairs)


def read_json_lines(path: Path, request: Request) -> tuple[RawTable, Roles]:
    """Line by line, because pandas names no line in its errors and turns some texts into dates."""
    check_text_size(path, request)
    records, lines, names = [], [], set[str]()
    for line, text in enumerate(text_lines(path, request), start=1):
        if not text.strip():
            continue
        try:
            record = json.loads(text, object_pairs_hook=_object)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", error)
            raise Fault(f"not JSON ({cause}). Each line must be one whole object.", line) from None
        except Fault as fault:
            raise Fault(str(fault), line) from None
        if not isinstance(record, dict):
            raise Fault('not an object. Each line must be one row, as {"name": value, …}.', line)
        records.append(record)
        lines.append(line)
        names.update(record)
        check_limit("non-zero values", len(records) * len(names), line)  # an absent key is NaN
    # The fullest row gives the order, so that a key which the first row lacks moves no column.
    fullest: dict[str, Any] = max(records, key=len, default={})
    order = dict.fromkeys(chain(fullest, *records))
    return read_frame(path, request, pd.DataFrame(records, columns=list(order)), lines)
