"""A dataset whose features and labels are in two files, or two frames, with rows in one order."""

from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np

from mlreduce.datasets.dataset import Dataset
from mlreduce.datasets.formats import source_format, source_name
from mlreduce.datasets.layout import Layout
from mlreduce.datasets.readers.assemble import Labels, assemble, assemble_labels
from mlreduce.datasets.readers.cells import (
    find_columns,
    has_column,
    is_missing,
    loose,
    number,
    truth,
)
from mlreduce.datasets.readers.faults import Fault, notify, reading, shown, some
from mlreduce.datasets.readers.matrices import labels_like, matrices_like, numbered
from mlreduce.datasets.readers.request import Request
from mlreduce.datasets.readers.roles import Roles, labels_by_position
from mlreduce.datasets.readers.table import RawTable
from mlreduce.errors import InputError

Parsed = Dataset | tuple[RawTable, Roles]


def _values(table: RawTable, index: int) -> list[str]:
    texts, codes = table.texts(index)
    return [texts[code] if code >= 0 else "" for code in codes]


def _keys(table: RawTable, roles: Roles) -> dict[str, int]:
    """The columns that differ in every row, and so identify the rows."""
    keys = {}
    for index in [*roles.labels, *roles.keys]:
        texts, codes = table.texts(index)
        used = (
            [texts[code] for code in np.unique(codes[codes >= 0])]
            if len(texts) >= len(codes)
            else []
        )
        others = (truth(text) not in (0, 1, -1) and not is_missing(text) for text in used)
        if len(used) == len(codes) and any(others):
            keys[table.columns[index].name] = index
    return keys


def _same_number(here: str, there: str) -> bool:
    return None not in (number(here), number(there)) and Decimal(here) == Decimal(there)


def _check_order(features: RawTable, roles: Roles, labels: RawTable, other: Path) -> None:
    advice = "The rows must be the same, and in the same order."
    label_columns = [column.name for column in labels.columns]
    for index in roles.keys:
        name = features.columns[index].name
        (twin,) = find_columns([name], label_columns, "the rows' names", None)
        pairs = zip(_values(features, index), _values(labels, twin), strict=True)
        for row, (here, there) in enumerate(pairs):
            if here != there and not _same_number(here, there):
                cause = f"{shown(name)} is {shown(here)}, but {shown(there)} in {other}. {advice}"
                raise Fault(cause, features.place(row))
    ours, theirs = (list(map(str, table.row_names)) for table in (features, labels))
    if ours != theirs and sorted(ours) == sorted(theirs):
        raise Fault(f"its row names come in another order in {other}. {advice}")


def _columns(parsed: Parsed) -> list[str]:
    return [] if isinstance(parsed, Dataset) else [column.name for column in parsed[0].columns]


def _n_rows(parsed: Parsed) -> int:
    return len(parsed.Y) if isinstance(parsed, Dataset) else parsed[0].n_rows


def _labels(path: Path, parsed: Parsed, shared: list[str], request: Request) -> Labels:
    if isinstance(parsed, Dataset):
        return Labels(*labels_like(parsed, request.template))
    table, roles = parsed
    keys = _keys(table, roles)
    for name in keys:
        if keys[name] in roles.labels and not has_column(name, shared):
            raise Fault(f"the column {shown(name)} holds no labels. List it under drop.")
    columns = [index for index in roles.labels if index not in keys.values()]
    if not (roles.tags or columns):
        raise Fault("no column is left as a label.")
    labels = assemble_labels(path, table, replace(roles, labels=columns), request)
    if labels_by_position(request, _columns(parsed)):  # the features have the same names
        unnamed = Dataset(np.empty((table.n_rows, 0)), labels.Y, [], numbered("y", len(columns)))
        return Labels(*labels_like(unnamed, request.template))
    return labels


def _without_labels(path: Path, data: Dataset, labels: Labels) -> Dataset:
    """A feature with a label's name and values would give the answer away."""
    label_of, leaked = {loose(name): label for label, name in enumerate(labels.names)}, []
    for index, name in enumerate(data.feature_names):
        if (label := label_of.get(loose(name))) is not None:
            is_set = np.ravel((data.X[:, [index]] == 1).sum(axis=1))
            leaked += [index] * np.array_equal(is_set, labels.Y[:, label])
    if not leaked:
        return data
    names = some([data.feature_names[index] for index in leaked])
    if len(leaked) == len(data.feature_names):
        raise InputError(f"{path}: no column is left as a feature: {names} are labels.")
    notify(path, f"these columns are labels, so they are no features: {names}.")
    return data.take(features=np.setdiff1d(range(len(data.feature_names)), leaked))


def read_pair(
    features: Any, labels: Any, request: Request, parse: Callable[[Any, Request], Parsed]
) -> Dataset:
    path, other = source_name(features), source_name(labels)
    label_format = source_format(labels)
    for_labels = replace(request, labels=None, part="labels", format=label_format)
    with reading(other, label_format):
        Y_part = parse(labels, for_labels)
    keys = () if isinstance(Y_part, Dataset) else tuple(_keys(*Y_part))
    for_features = replace(request, labels=None, part="features", keys=keys)
    with reading(path, request.format):
        X_part = parse(features, for_features)
        find_columns(request.drop, sorted({*_columns(X_part), *_columns(Y_part)}), "drop", None)
        if _n_rows(X_part) != _n_rows(Y_part):
            raise Fault(f"has {_n_rows(X_part)} rows, but {other} has {_n_rows(Y_part)}.")
        if isinstance(X_part, Dataset):
            data = matrices_like(X_part, request.template)
        else:
            table, roles = X_part
            if not isinstance(Y_part, Dataset):
                _check_order(table, roles, Y_part[0], other)
            for index in set(roles.keys).difference(roles.features):
                name = table.columns[index].name
                if not request.template and not has_column(name, request.drop):
                    notify(path, f"{shown(name)} names the rows of both files, so it is left out.")
            data = assemble(path, table, roles, for_features)
    with reading(other, label_format):
        found = _labels(other, Y_part, _columns(X_part), for_labels)
    if not request.template:
        data = _without_labels(path, data, found)
    layout = data.layout or Layout.of_numbers(data.feature_names)
    layout = replace(layout, options=request.inherited, tag_vectors=found.from_vectors)
    return replace(data, Y=found.Y, label_names=found.names, layout=layout)
