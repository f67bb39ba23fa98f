"""The 0/1 label matrix, from label columns or from one column of tags."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from mlreduce.datasets.readers.cells import folded, is_missing, truth
from mlreduce.datasets.readers.faults import Fault, shown
from mlreduce.datasets.readers.limits import check_label_shape
from mlreduce.datasets.readers.table import Table

_TAG_SEPARATORS = ",;|"
_NOT_BINARY = "Labels are 0/1, yes/no or true/false."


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
    return (cells == 1).astype(np.int32, order="C")


def _label_cells(table: Table, index: int) -> np.ndarray:
    column, cells = table.columns[index], table.column_cells(index)
    if column.values is None:
        return cells
    meanings = np.array([*map(truth, column.values), None], dtype=float)
    codes = np.nan_to_num(cells, nan=-1).astype(int)
    unread = np.flatnonzero(np.isnan(meanings[codes]))
    if len(unread) and codes[row := unread[0]] >= 0:
        text = column.values[codes[row]]
        if not is_missing(text):
            raise Fault(
                f"the label {shown(column.name)} is {shown(text)}. {_NOT_BINARY} "
                "For a column of label names, set tags in place of labels.",
                table.place(row),
            )
    return meanings[codes]


def labels_from_columns(table: Table, indices: list[int]) -> tuple[np.ndarray, list[str]]:
    check_label_shape(table.n_rows, len(indices))
    names = [table.columns[index].name for index in indices]
    cells = np.empty((table.n_rows, len(indices)), order="F")
    for label, index in enumerate(indices):
        cells[:, label] = _label_cells(table, index)
    return binary_labels(cells, names, table.place), names


def _tag_separator(texts: list[str]) -> str:
    used = [mark for mark in _TAG_SEPARATORS if any(mark in text for text in texts)]
    if len(used) > 1:
        raise Fault(f"the tags hold both {used[0]!r} and {used[1]!r}. Set tag_separator.")
    if used:
        return used[0]
    if joined := next((text for text in texts if re.search(r"[\s/+]", text.strip())), None):
        raise Fault(
            f"{shown(joined)} may be one tag or several. "
            "Set tag_separator to what separates them, or to ',' if it is one tag."
        )
    return ","


def _split_tags(text: str, separator: str) -> list[str]:
    text = text.strip()
    if text.startswith("[") and text.endswith("]"):  # a list, as pandas writes it
        tags = [tag.strip().strip("'\"") for tag in text[1:-1].split(separator)]
    else:
        tags = [tag.strip() for tag in text.split(separator)]
    return [tag for tag in tags if tag]


def labels_from_tags(
    table: Table, index: int, separator: str | None
) -> tuple[np.ndarray, list[str]]:
    """A label a tag, in alphabetical order and regardless of case. An empty cell has none."""
    column, cells = table.columns[index], table.column_cells(index)
    if column.values is None:
        raise Fault(f"the column of tags {shown(column.name)} holds numbers, not text.")
    unknown_codes = [code for code, text in enumerate(column.values) if text and is_missing(text)]
    missing = np.isnan(cells) | np.isin(cells, unknown_codes)
    if missing.any():
        raise Fault(
            "the tags are marked as missing. Leave the cell empty if the row has none.",
            table.place(missing.argmax()),
        )
    separator = separator or _tag_separator(column.values)
    tags_by_code = [_split_tags(text, separator) for text in column.values]
    spelling = {folded(tag): tag for tags in reversed(tags_by_code) for tag in tags}
    if not spelling:
        raise Fault(f"the column {shown(column.name)} holds no tags.")
    check_label_shape(table.n_rows, len(spelling))
    label_of = {key: label for label, key in enumerate(sorted(spelling))}
    labelsets = np.zeros((len(tags_by_code), len(label_of)), dtype=np.int32)
    for code, tags in enumerate(tags_by_code):
        labelsets[code, [label_of[folded(tag)] for tag in tags]] = 1
    return labelsets[cells.astype(int)], [spelling[key] for key in label_of]
