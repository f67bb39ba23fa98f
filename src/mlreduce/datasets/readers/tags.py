"""The 0/1 label matrix from columns of tags."""

from dataclasses import dataclass
from functools import reduce
from pathlib import Path

import numpy as np

from mlreduce.datasets.readers.cells import folded, is_missing, number, truth, value_key
from mlreduce.datasets.readers.faults import Fault, notify, shown, some
from mlreduce.datasets.readers.labels import binary_labels, unknown_labels
from mlreduce.datasets.readers.limits import check_label_shape
from mlreduce.datasets.readers.request import Request
from mlreduce.datasets.readers.table import RawTable
from mlreduce.datasets.readers.tag_cells import Cell, Tag, find_separator, open_cells, split

_BOOLEANS = {"true": 1.0, "false": 0.0}


@dataclass
class _Column:
    """The tags of each distinct cell, and the cell of each row."""

    table: RawTable
    codes: np.ndarray  # of the rows of one column of tags, and then of the next
    tags: list[list[Tag]]

    def place(self, code: int) -> str | None:
        rows = np.flatnonzero(self.codes == code)
        return self.table.place(rows[0] % self.table.n_rows) if len(rows) else None


def _marked_missing(text: str, place: str | None) -> Fault:
    return Fault(
        f"the tags are marked as missing, by {shown(text)}. Set missing_tags to 'empty' if that "
        "means no tag, or to 'tag' if it is the name of one.",
        place,
    )


def _parse(table: RawTable, texts: list[str], codes: np.ndarray, request: Request) -> _Column:
    column = _Column(table, codes, [])
    known = set(map(folded, request.template.label_names)) if request.template else set()
    markers = {code for code, text in enumerate(texts) if text and is_missing(text)}
    cells = open_cells(["" if code in markers else text for code, text in enumerate(texts)])
    whole = {code for code, text in enumerate(texts) if folded(text) in known}
    unclear = (cell for code, cell in enumerate(cells) if code not in whole)
    separator = request.tag_separator or find_separator(unclear, known, len(request.tags) > 1)
    for code, (text, cell) in enumerate(zip(texts, cells, strict=True)):
        tags = [Tag(text)] if code in whole or code in markers else split(cell, separator)
        if tags is None:
            raise Fault(
                f"the tags {shown(text)} are in a form that is not understood. Write them as "
                "a;b or as ['a', 'b'], or set tag_separator to what separates them.",
                column.place(code),
            )
        if request.missing_tags != "tag" and code not in whole:
            gaps = tags if code in markers else _gaps(cell, tags)
            if gaps and not request.missing_tags:
                raise _marked_missing(gaps[0].text, column.place(code))
            tags = [tag for tag in tags if tag not in gaps]
        column.tags.append(tags)
    return column


def _gaps(cell: Cell, tags: list[Tag]) -> list[Tag]:
    bare = [tag for tag in tags if cell.listed and not tag.quoted]
    return [tag for tag in bare if is_missing(tag.text) or tag.text == "None"]


def _value(tag: Tag) -> float | None:
    return _BOOLEANS.get(tag.text.lower(), number(tag.text))


def _are_vectors(column: _Column) -> bool:
    """Whether the cells give a value for each label, as [0, 1, 0], and do not list labels."""
    rows = [[_value(tag) for tag in tags] for tags in column.tags if tags]
    values = {value for row in rows for value in row if value is not None}
    if not rows or any(None in row for row in rows):
        return False
    repeats = any(len(set(row)) < len(row) for row in rows)
    if len(set(map(len, rows))) > 1 or len(rows[0]) == 1:
        return repeats and values <= {-1, 0, 1}
    return repeats or max(values) <= 1


def _from_vectors(column: _Column, request: Request) -> tuple[np.ndarray, list[str]]:
    width = len(column.tags[column.codes[0]]) or max(map(len, column.tags))
    names = [f"y{index + 1}" for index in range(width)]
    names = request.template.label_names if request.template else names
    check_label_shape(len(column.codes), len(names))
    used, first_rows, codes = np.unique(column.codes, return_index=True, return_inverse=True)
    for code in used:
        if (count := len(column.tags[code])) != len(names):
            cause = f"the vector of labels has {count} values, where {len(names)} are expected."
            raise Fault(cause, column.place(code))
    values = np.array([[_value(tag) for tag in column.tags[code]] for code in used], dtype=float)
    labelsets = binary_labels(values, names, lambda row: column.table.place(first_rows[row]))
    return labelsets[codes], names


def _from_names(path: Path, column: _Column, request: Request) -> tuple[np.ndarray, list[str]]:
    spelling = {value_key(tag.text): tag.text for tags in reversed(column.tags) for tag in tags}
    names = sorted(spelling.values(), key=folded)
    names = request.template.label_names if request.template else names
    if not names:
        raise Fault(f"no cell of {some(request.tags)} holds a tag.")
    check_label_shape(column.table.n_rows, len(names))
    label_of = {key(name): label for key in (value_key, folded) for label, name in enumerate(names)}
    if unseen := [tag for key, tag in spelling.items() if key not in label_of]:
        notify(path, f"tags that the first dataset lacks are left out: {some(sorted(unseen))}.")
    labelsets = np.zeros((len(column.tags), len(names)), dtype=bool)
    for code, tags in enumerate(column.tags):
        labels = (label_of.get(folded(tag.text), label_of.get(value_key(tag.text))) for tag in tags)
        labelsets[code, [label for label in labels if label is not None]] = True
    by_column = (labelsets[codes] for codes in column.codes.reshape(-1, column.table.n_rows))
    return reduce(np.logical_or, by_column).astype(np.int32), names


def _cells(table: RawTable, indices: list[int], request: Request) -> tuple[list[str], np.ndarray]:
    """The distinct cells of these columns, and the number of each cell among them."""
    # The format's own missing value names no tag. Among several columns it is just a spare one.
    missing = "" if request.missing_tags or len(indices) > 1 else "?"
    distinct: dict[str, int] = {}
    numbers = []
    for index in indices:
        texts, codes = table.texts(index)
        texts = [*texts, missing] if (codes < 0).any() else texts
        numbers.append(
            np.array([distinct.setdefault(t.strip(), len(distinct)) for t in texts])[codes]
        )
    return list(distinct), np.concatenate(numbers)


def labels_from_tags(
    path: Path, table: RawTable, indices: list[int], request: Request
) -> tuple[np.ndarray, list[str], bool]:
    """Y, its names, and whether the cells were vectors. An empty cell is a row without labels.

    Each tag is a label, in alphabetical order and regardless of case.
    """
    texts, codes = _cells(table, indices, request)
    layout = request.layout
    vectors = bool(layout and layout.tag_vectors) and len(indices) == 1
    blank = all(is_missing(texts[code]) for code in np.unique(codes))
    if blank and request.template and request.missing_tags != "tag":
        return unknown_labels(table.n_rows), request.template.label_names, vectors
    if len(indices) > 1 and all(truth(text) in (0, 1, -1) for text in texts if text):
        raise Fault(f"{some(request.tags)} say yes or no. Set labels to them, in place of tags.")
    for index in indices:
        if table.columns[index].values is None and not np.isnan(table.column_cells(index)).all():
            name = shown(table.columns[index].name)
            raise Fault(f"the column of tags {name} holds numbers, not text.")
    column = _parse(table, texts, codes, request)
    are_names = (
        len(indices) > 1 or request.format == "fasttext" or (layout and "tags" in layout.options)
    )
    if vectors or (not are_names and _are_vectors(column)):
        return *_from_vectors(column, request), True
    return *_from_names(path, column, request), False
