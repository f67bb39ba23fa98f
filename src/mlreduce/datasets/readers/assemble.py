"""From a table and the roles of its columns to features and labels."""

from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse

from mlreduce.datasets.dataset import Dataset, compact
from mlreduce.datasets.layout import Input, Layout
from mlreduce.datasets.readers.faults import Fault, notify, shown
from mlreduce.datasets.readers.labels import labels_from_columns, unknown_labels
from mlreduce.datasets.readers.limits import check_limit
from mlreduce.datasets.readers.matrices import check_finite
from mlreduce.datasets.readers.nominals import (
    Coding,
    code_column,
    code_like,
    numbers_the_rows,
    plain_input,
)
from mlreduce.datasets.readers.request import Request
from mlreduce.datasets.readers.roles import Roles
from mlreduce.datasets.readers.table import RawTable
from mlreduce.datasets.readers.tags import labels_from_tags
from mlreduce.migrations.words import first_words
from mlreduce.words import WORD_RULE, words

# With more categories, a NaN in each would take memory out of all proportion to the file.
MOST_CATEGORIES_WITH_NAN = 50
_WORD_RULES = {1: first_words, WORD_RULE: words}


class Labels(NamedTuple):
    Y: np.ndarray
    names: list[str]
    from_vectors: bool = False


def _encoded(path: Path, coding: Coding, codes: np.ndarray) -> sparse.csc_matrix:
    width = len(coding.source.feature_names)
    values = np.where(codes < 0, np.nan, coding.values[codes])
    missing = np.flatnonzero(np.isnan(values))
    if len(missing) and width > MOST_CATEGORIES_WITH_NAN:
        notify(
            path,
            f"{shown(coding.source.name)} has {width} categories, so its {len(missing)} missing "
            "values are 0 in all its features, not NaN.",
        )
        missing = missing[:0]
    known = np.flatnonzero(np.nan_to_num(values))
    check_limit("non-zero values", len(known) + len(missing) * width)
    rows = np.concatenate([known, np.repeat(missing, width)])
    slots = np.concatenate([coding.slots[codes[known]], np.tile(np.arange(width), len(missing))])
    return sparse.csc_matrix((values[rows], (rows, slots)), shape=(len(codes), width))


def _count_words(
    path: Path, table: RawTable, index: int, like: Input | None, rule: int
) -> tuple[Input, sparse.csr_matrix]:
    """Plain counts: pruning or weighting would learn from rows that may become test rows."""
    from sklearn.feature_extraction.text import CountVectorizer  # takes a second to import

    if rule not in _WORD_RULES:
        raise Fault("the words of the first dataset were cut by a newer mlreduce. Upgrade.")
    name = table.columns[index].name
    distinct, codes = table.texts(index)
    vectoriser = CountVectorizer(
        analyzer=_WORD_RULES[rule], vocabulary=like and like.values, dtype=np.float64
    )
    try:
        counts = vectoriser.fit_transform(distinct[code] if code >= 0 else "" for code in codes)
    except ValueError:
        raise Fault(f"the column {shown(name)} holds no word.") from None
    if like and (blank := int((counts.getnnz(axis=1) == 0).sum())):
        notify(path, f"in {blank} of {len(codes)} rows, {shown(name)} holds no known word.")
    return like or Input(name, "words", tuple(vectoriser.get_feature_names_out())), counts


def _coded(
    path: Path, table: RawTable, index: int, roles: Roles
) -> tuple[Input, sparse.spmatrix] | None:
    like = roles.like.get(index)
    if index in roles.text:
        return _count_words(path, table, index, like, roles.word_rule)
    found = (
        code_like(path, table, index, like)
        if like
        else code_column(path, table, index, index in roles.nominal)
    )
    return (found[0].source, _encoded(path, *found)) if found else None


def _plain_inputs(table: RawTable, roles: Roles) -> dict[int, Input]:
    """The columns whose cells are the feature's values already."""
    plain = {}
    for index in roles.features:
        found, like = plain_input(table.columns[index]), roles.like.get(index)
        if found and like and (found == like or found.kind == like.kind == "number"):
            plain[index] = like
        elif found and not like and index not in roles.nominal and index not in roles.text:
            plain[index] = found
    return plain


def _features(path: Path, table: RawTable, roles: Roles) -> tuple[sparse.csc_matrix, list[Input]]:
    plain = _plain_inputs(table, roles)
    counters = {index for index in plain if not roles.like and numbers_the_rows(path, table, index)}
    features = [index for index in roles.features if index not in counters]
    blocks, inputs, stored, width = [], [], 0, 0
    for is_plain, group in groupby(features, key=plain.__contains__):
        indices = list(group)
        if is_plain:
            blocks.append(table.cells[:, indices])
            inputs += [plain[index] for index in indices]
            stored, width = stored + blocks[-1].nnz, width + len(indices)
            continue
        for index in indices:
            if found := _coded(path, table, index, roles):
                inputs.append(found[0])
                blocks.append(found[1].tocsc())
                stored, width = stored + blocks[-1].nnz, width + blocks[-1].shape[1]
                check_limit("non-zero values", stored)
                check_limit("columns", width)
    if not inputs:
        raise Fault("no column is left as a feature. To count a column's words, name it in text=.")
    return (sparse.hstack(blocks, format="csc") if blocks[1:] else blocks[0]), inputs


def assemble_labels(path: Path, table: RawTable, roles: Roles, request: Request) -> Labels:
    if roles.tags:
        return Labels(*labels_from_tags(path, table, roles.tags, request))
    if not roles.labels:
        return Labels(unknown_labels(table.n_rows), [])
    return Labels(*labels_from_columns(table, roles.labels, request.template is not None))


def assemble(path: Path, table: RawTable, roles: Roles, request: Request) -> Dataset:
    labels = assemble_labels(path, table, roles, request)
    X, inputs = _features(path, table, roles)
    names = [name for column in inputs for name in column.feature_names]
    check_finite(X, names, table.place)
    used = {column.name for column in inputs} | {*labels.names}
    layout = Layout(
        tuple(inputs),
        left_out=tuple(column.name for column in table.columns if column.name not in used),
        options=request.inherited,
        tag_vectors=labels.from_vectors,
        separator=table.separator,
    )
    is_word = np.array([each.kind == "words" for each in inputs for _ in each.feature_names])
    X = X.tocsr() if is_word.any() or table.written_sparse else compact(X)
    return Dataset(X, labels.Y, names, labels.names, is_word if is_word.any() else None, layout)
