"""The 0/1 label matrix from label columns."""

from collections.abc import Callable, Sequence

import numpy as np

from mlreduce.datasets.readers.cells import is_missing, truth
from mlreduce.datasets.readers.faults import Fault, shown
from mlreduce.datasets.readers.limits import check_label_shape
from mlreduce.datasets.readers.table import RawTable

_NOT_BINARY = "Labels are 0/1, yes/no or true/false."


def unknown_labels(n_rows: int) -> np.ndarray:
    """Y without columns. Zeros would pass for known labels, and be scored."""
    return np.zeros((n_rows, 0), dtype=np.int32)


def binary_labels(
    cells: np.ndarray, names: Sequence[str], place: Callable[[int], str]
) -> np.ndarray:
    """0/1 from 0/1 or from −1/+1. Beside zeros, −1 often means unknown, so it is refused."""
    negative = 0 if (cells == 0).any() else -1
    wrong = (cells != 1) & (cells != negative)
    if wrong.any():
        row, label = divmod(int(wrong.argmax()), len(names))
        value = cells[row, label]
        state = "missing" if np.isnan(value) else f"{value:g}"
        raise Fault(f"the label {shown(names[label])} is {state}. {_NOT_BINARY}", place(row))
    return np.ascontiguousarray(cells == 1).astype(np.int32)


def _label_cells(table: RawTable, index: int) -> np.ndarray:
    column, cells = table.columns[index], table.column_cells(index)
    if column.values is None:
        return cells
    meanings = np.array([*map(truth, column.values), None], dtype=float)
    codes = np.fmax(cells, -1).astype(int)  # -1 where missing
    unread = np.flatnonzero(np.isnan(values := meanings[codes]))
    if len(unread) and codes[row := unread[0]] >= 0:
        text = column.values[codes[row]]
        if not is_missing(text):
            raise Fault(
                f"the label {shown(column.name)} is {shown(text)}. {_NOT_BINARY} "
                "For a column of label names or vectors, set tags in place of labels.",
                table.place(row),
            )
    return values


def labels_from_columns(
    table: RawTable, indices: list[int], may_be_unknown: bool
) -> tuple[np.ndarray, list[str]]:
    check_label_shape(table.n_rows, len(indices))
    names = [table.columns[index].name for index in indices]
    cells = np.empty((table.n_rows, len(indices)), order="F")
    for label, index in enumerate(indices):
        cells[:, label] = _label_cells(table, index)
    if may_be_unknown and np.isnan(cells).all():
        return unknown_labels(table.n_rows), names
    return binary_labels(cells, names, table.place), names
