"""A dataset as ARFF, Mulan XML, CSV or svmlight text. Numbers keep every digit."""

import csv
import json
from collections.abc import Iterator
from typing import TextIO
from xml.etree import ElementTree

import numpy as np
from scipy import sparse

from mlreduce.datasets.dataset import Dataset
from mlreduce.datasets.quoting import SVMLIGHT_NAMES, guarded

_ARFF_ESCAPES = str.maketrans(
    {"\n": r"\n", "\r": r"\r", "\t": r"\t", **{mark: f"\\{mark}" for mark in "\\'\"%"}}
)
Row = dict[int, str]  # the cells that are not zero, by column


def _feature_rows(data: Dataset, missing: str) -> Iterator[Row]:
    X = sparse.csr_matrix(data.X, dtype=float, copy=True)
    X.sum_duplicates()
    for start, end in zip(X.indptr[:-1], X.indptr[1:], strict=True):
        cells = zip(X.indices[start:end].tolist(), X.data[start:end].tolist(), strict=True)
        yield {
            column: repr(value).removesuffix(".0") if value == value else missing
            for column, value in cells
            if value
        }


def _rows(data: Dataset, missing: str) -> Iterator[Row]:
    """The features, and then the labels."""
    first = len(data.feature_names)
    unknown = dict.fromkeys(range(first, first + len(data.label_names)), missing)
    for row, labels in zip(_feature_rows(data, missing), data.Y, strict=True):
        positive = (np.flatnonzero(labels) + first).tolist()
        yield row | (dict.fromkeys(positive, "1") if data.labelled else unknown)


def _dense_lines(data: Dataset, missing: str, separator: str) -> Iterator[str]:
    zeros = ["0"] * (len(data.feature_names) + len(data.label_names))
    for row in _rows(data, missing):
        cells = zeros.copy()
        for column, text in row.items():
            cells[column] = text
        yield separator.join(cells) + "\n"


def _quoted(name: str) -> str:
    return f"'{name.translate(_ARFF_ESCAPES)}'"


def write_arff(stream: TextIO, data: Dataset, title: str, sparse_rows: bool) -> None:
    """All features are numeric, so that a training and a test file have one header."""
    # MEKA takes whatever follows the first colon for options.
    relation = f"{title.replace(':', ' ')}: -C -{len(data.label_names)}"
    stream.write(f"@relation {_quoted(relation)}\n\n")
    stream.writelines(f"@attribute {_quoted(name)} numeric\n" for name in data.feature_names)
    stream.writelines(f"@attribute {_quoted(name)} {{0,1}}\n" for name in data.label_names)
    stream.write("\n@data\n")
    if not sparse_rows:
        stream.writelines(_dense_lines(data, "?", ","))
        return
    for row in _rows(data, "?"):
        stream.write("{" + ",".join(f"{column} {text}" for column, text in row.items()) + "}\n")


def mulan_xml(label_names: list[str]) -> str:
    root = ElementTree.Element("labels", xmlns="http://mulan.sourceforge.net/labels")
    root.extend([ElementTree.Element("label", name=name) for name in label_names])
    ElementTree.indent(root)
    labels = ElementTree.tostring(root, encoding="unicode")
    return f'<?xml version="1.0" encoding="utf-8"?>\n{labels}\n'


def write_csv(stream: TextIO, data: Dataset, separator: str) -> None:
    names = [*data.feature_names, *data.label_names]
    if not all(map(str.isascii, names)):
        stream.write("\N{BYTE ORDER MARK}")  # without it, Excel garbles accents
    header = csv.writer(stream, delimiter=separator, quoting=csv.QUOTE_ALL, lineterminator="\n")
    header.writerow(map(guarded, names))
    stream.writelines(_dense_lines(data, "", separator))


def write_svmlight(stream: TextIO, data: Dataset) -> None:
    """Not by scikit-learn's writer, which drops the last digit and writes empty rows as blanks."""
    names = json.dumps([len(data.Y), data.feature_names, data.label_names])
    # LIBSVM takes no comment line, but ignores the end of a row if it holds no colon.
    comment = " " + SVMLIGHT_NAMES + names.replace(":", r"\u003a")
    for row, labels in zip(_feature_rows(data, "nan"), data.Y, strict=True):
        cells = " ".join(f"{column + 1}:{text}" for column, text in row.items())
        listed = ",".join(map(str, np.flatnonzero(labels)))
        if len(labels) == 1:
            listed = "+1" if labels[0] else "-1"
        stream.write(f"{listed} {cells or '1:0'}{comment}\n")
        comment = ""
    stream.write(comment)
