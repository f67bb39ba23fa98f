"""pandas DataFrames, and the files that become one: Parquet, JSON and fastText's."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from mlreduce.datasets.formats import FASTTEXT_LABEL
from mlreduce.datasets.readers.cells import EXACT_INTEGERS, as_text, check_exact
from mlreduce.datasets.readers.faults import Fault, shown
from mlreduce.datasets.readers.limits import check_limit
from mlreduce.datasets.readers.request import Request
from mlreduce.datasets.readers.roles import Roles, assign_roles
from mlreduce.datasets.readers.table import (
    Column,
    RawTable,
    TextCodes,
    check_names,
    place_of,
    sparse_columns,
)
from mlreduce.datasets.readers.text import text_lines

_CONTAINERS = (list, tuple, set, frozenset, np.ndarray, dict)
_FASTTEXT_TAG = re.compile(rf"{FASTTEXT_LABEL}(\S+?),?(?={FASTTEXT_LABEL}|\s|$)")


def _list_text(cell: Any) -> str:
    items = sorted(cell, key=str) if isinstance(cell, set | frozenset) else cell
    items = items.tolist() if isinstance(items, np.ndarray) else items
    items = {str(key): each for key, each in items.items()} if isinstance(items, dict) else items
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
        if are_tags and isinstance(cell, _CONTAINERS):
            cells[row], has_lists = codes[_list_text(cell)], True
        elif isinstance(cell, (*_CONTAINERS, bytes, complex)) or sparse.issparse(cell):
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
    if isinstance(series.dtype, pd.CategoricalDtype) and index not in roles.tags:
        column.values, column.declared = list(map(as_text, series.cat.categories)), True
        return np.where(series.isna(), np.nan, series.cat.codes)
    # As text, the categories of `nominal` come in the order that a CSV file gives.
    as_written = index in roles.tags or (index in roles.nominal and not roles.like)
    if series.dtype.kind in "biuf":
        numbers = series.to_numpy(dtype=float, na_value=np.nan)
        if as_written and series.dtype.kind == "f":
            check_exact(column.name, numbers)
        # As floats, two identifiers might become one.
        if not as_written and not (
            series.dtype.kind in "iu" and (abs(numbers) >= EXACT_INTEGERS).any()
        ):
            return numbers
    column.dates = series.dtype.kind in "mM"
    return _text_cells(column, series, index in roles.tags, lines)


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
    cells = (
        _cells(columns[index], series, index, roles, lines) if index in used else np.zeros(0)
        for index, (_, series) in enumerate(frame.items())
    )
    table = RawTable(columns, sparse_columns(cells, len(frame)), lines, row_names=frame.index)
    return replace(table, original=lambda: frame), roles


def read_parquet(path: Path, request: Request) -> tuple[RawTable, Roles]:
    import pyarrow.parquet

    check_limit("bytes", path.stat().st_size)
    try:
        with path.open("rb") as stream:
            # Beside a null, pandas would make floats of them.
            whole = {pyarrow.int64(): pd.Int64Dtype(), pyarrow.uint64(): pd.UInt64Dtype()}
            frame = pyarrow.parquet.read_table(stream).to_pandas(types_mapper=whole.get)
    except pyarrow.ArrowException as error:
        cause = str(error).splitlines()[0]
        raise Fault(f"not a Parquet file, or truncated or damaged ({cause}).") from None
    return read_frame(path, request, frame)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    check_names([name for name, _ in pairs], [None] * len(pairs))
    return dict(pairs)


def _parsed(text: str, line: int | None) -> Any:
    try:
        return json.loads(text, object_pairs_hook=_object)
    except (ValueError, RecursionError) as error:
        cause = f"not JSON ({getattr(error, 'msg', error)})"
        advice = "Write an array of objects, or one whole object on each line."
        raise Fault(f"{cause}. {advice}", line or getattr(error, "lineno", None)) from None
    except Fault as fault:
        raise Fault(str(fault), line) from None


def _series(cells: list[Any]) -> pd.Series:
    has_big = any(isinstance(cell, int) and abs(cell) >= EXACT_INTEGERS for cell in cells)
    return pd.Series(cells, dtype=object if has_big else None)


def read_json(path: Path, request: Request) -> tuple[RawTable, Roles]:
    """Not by pandas, which names no line in its errors and turns some texts into dates."""
    texts = list(text_lines(path, request))
    lines: list[int] | None = [line for line, text in enumerate(texts, start=1) if text.strip()]
    if lines and texts[lines[0] - 1].lstrip().startswith("["):
        records, lines = _parsed("".join(texts), None), None
    else:
        records = [_parsed(texts[line - 1], line) for line in lines or []]
    for row, record in enumerate(records):
        if not isinstance(record, dict):
            raise Fault('not an object. A row is written {"name": value, …}.', place_of(row, lines))
    # The fullest row gives the order, so that a key which the first row lacks moves no column.
    names = dict.fromkeys(chain(max(records, key=len, default={}), *records))
    check_limit("non-zero values", len(records) * len(names))  # an absent key is NaN
    columns = {name: _series([record.get(name) for record in records]) for name in names}
    table, roles = read_frame(path, request, pd.DataFrame(columns), lines)
    return replace(table, original=lambda: pd.DataFrame(records, None, [*names], object)), roles


def read_fasttext(path: Path, request: Request) -> tuple[RawTable, Roles]:
    """Lines such as `__label__a __label__b text`, as the columns text and tags."""
    rows = {line: text for line, text in enumerate(text_lines(path, request), 1) if text.strip()}
    name = request.only_input or "text"
    texts = [_FASTTEXT_TAG.sub(" ", text).strip() for text in rows.values()]
    tags = [sorted(set(_FASTTEXT_TAG.findall(text))) or "" for text in rows.values()]
    request = replace(request, text=(name,), tags=("tags",))
    return read_frame(path, request, pd.DataFrame({name: texts, "tags": tags}), list(rows))
