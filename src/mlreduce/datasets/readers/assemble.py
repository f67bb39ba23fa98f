"""From a table and the roles of its columns to a Dataset."""

from collections.abc import Callable, Sequence
from itertools import groupby
from pathlib import Path

import numpy as np
from scipy import sparse

from mlreduce.datasets.dataset import Dataset, compact
from mlreduce.datasets.options import Options
from mlreduce.datasets.readers.faults import Fault, shown
from mlreduce.datasets.readers.labels import labels_from_columns, labels_from_tags
from mlreduce.datasets.readers.limits import check_limit
from mlreduce.datasets.readers.nominals import Coding, code_column, plain_name
from mlreduce.datasets.readers.roles import Roles
from mlreduce.datasets.readers.table import Table


def check_finite(X: sparse.csr_matrix, names: Sequence[str], place: Callable[[int], str]) -> None:
    infinite = np.flatnonzero(np.isinf(X.data))
    if len(infinite):
        row = int(np.searchsorted(X.indptr, infinite[0], side="right")) - 1
        name = names[X.indices[infinite[0]]]
        raise Fault(f"the feature {shown(name)} is infinite.", place(row))


def _encoded(coding: Coding, codes: np.ndarray, stored_so_far: int) -> sparse.csc_matrix:
    width = len(coding.names)
    values = np.where(codes < 0, np.nan, coding.values[codes])
    missing = np.flatnonzero(np.isnan(values))
    known = np.flatnonzero(np.nan_to_num(values))
    check_limit("non-zero values", stored_so_far + len(known) + len(missing) * width)
    rows = np.concatenate([known, np.repeat(missing, width)])
    slots = np.concatenate([coding.slots[codes[known]], np.tile(np.arange(width), len(missing))])
    return sparse.csc_matrix((values[rows], (rows, slots)), shape=(len(codes), width))


def _features(path: Path, table: Table, roles: Roles) -> tuple[sparse.csr_matrix, list[str]]:
    plain = {
        index: name
        for index in roles.features
        if index not in roles.nominal and (name := plain_name(table.columns[index])) is not None
    }
    blocks, names, stored = [], [], 0
    for is_plain, group in groupby(roles.features, key=plain.__contains__):
        indices = list(group)
        if is_plain:
            blocks.append(table.cells[:, indices])
            names += [plain[index] for index in indices]
            stored += blocks[-1].nnz
            continue
        for index in indices:
            if found := code_column(path, table, index, index in roles.nominal):
                blocks.append(_encoded(*found, stored))
                names += found[0].names
                stored += blocks[-1].nnz
                check_limit("columns", len(names))
    if not names:
        raise Fault("no column is left as a feature.")
    return sparse.hstack(blocks, format="csc").tocsr(), names


def assemble(path: Path, table: Table, roles: Roles, options: Options) -> Dataset:
    if roles.tags is None:
        Y, label_names = labels_from_columns(table, roles.labels)
    else:
        Y, label_names = labels_from_tags(table, roles.tags, options.tag_separator)
    X, feature_names = _features(path, table, roles)
    check_finite(X, feature_names, table.place)
    return Dataset(X if table.written_sparse else compact(X), Y, feature_names, label_names)
