"""Multi-label svmlight files: `3,7 1:0.5 12:1`, with or without a first line of counts."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse

from mlreduce.datasets.dataset import Dataset
from mlreduce.datasets.options import Options
from mlreduce.datasets.readers.assemble import check_finite
from mlreduce.datasets.readers.cells import number
from mlreduce.datasets.readers.faults import Fault, notify, shown
from mlreduce.datasets.readers.limits import check_label_shape, check_limit
from mlreduce.datasets.readers.table import SparseRows
from mlreduce.datasets.readers.text import check_text_size, text_lines

# The Extreme Classification Repository starts its files with: rows features labels.
_COUNTS = re.compile(r"\s*(\d{1,18})\s+(\d{1,18})\s+(\d{1,18})\s*")
_LABELS = re.compile(r"\d{1,9}(?:\.0)?(?:,\d{1,9}(?:\.0)?)*,?")
_INDEX = re.compile(r"\d{1,18}")


@dataclass
class _Numbering:
    """The numbers that a file gives to its features, or to its labels."""

    what: str
    count: int | None
    starts_at_zero: bool = False
    largest: int = 0
    line_of_largest: int = 0

    def note(self, indices: list[int], line: int) -> None:
        if indices and max(indices) > self.largest:
            self.largest, self.line_of_largest = max(indices), line
            check_limit("columns", self.largest, line)
        self.starts_at_zero |= 0 in indices

    def numbers(self, usual_start: int) -> range:
        start = 0 if self.starts_at_zero else 1 if self.largest == self.count else usual_start
        if self.count is None:
            return range(start, self.largest + 1)
        check_limit("columns", self.count)
        if self.largest >= start + self.count:
            raise Fault(
                f"the {self.what} {self.largest} is out of range: "
                f"they run from {start} to {start + self.count - 1}.",
                self.line_of_largest,
            )
        return range(start, start + self.count)


def _parse_row(text: str, line: int) -> tuple[list[int], list[int], list[float]]:
    words = re.sub(r",\s+(?=\d+(?:[,\s]|$))", ",", text).split()
    labels = []
    if words and ":" not in words[0]:
        if not _LABELS.fullmatch(listed := words.pop(0)):
            raise Fault(f"{shown(listed)} is not a list of label numbers, such as 0,3.", line)
        labels = sorted({int(float(label)) for label in listed.split(",") if label})
    indices, values = [], []
    for word in words:
        index, _, amount = word.partition(":")
        if index == "qid":
            continue
        if (value := number(amount)) is None or not _INDEX.fullmatch(index):
            raise Fault(f"{shown(word)} is not index:value. The file may be truncated.", line)
        indices.append(int(index))
        values.append(value)
    if len(set(indices)) < len(indices):
        raise Fault("the row gives one index twice.", line)
    return labels, indices, values


def _stated_counts(options: Options) -> tuple[int | None, int | None]:
    count = len(options.labels) if isinstance(options.labels, list) else options.labels
    if isinstance(count, str) or (count is not None and count < 0):
        raise Fault("for svmlight, labels is the number of labels or the list of their names.")
    if isinstance(options.features, str):
        raise Fault("for svmlight, features is the number of features.")
    return options.features, count


def _label_matrix(
    positives: SparseRows, numbering: _Numbering, options: Options
) -> tuple[np.ndarray, list[str]]:
    numbers = np.asarray(numbering.numbers(usual_start=0))
    Y = positives.matrix(int(numbers[-1]) + 1)
    if numbering.count is None:
        numbers = np.unique(Y.indices)
    if not Y.nnz:
        raise Fault("no row has a label.")
    check_label_shape(Y.shape[0], len(numbers))
    names = options.labels if isinstance(options.labels, list) else [f"y{n}" for n in numbers]
    return Y[:, numbers].astype(np.int32).toarray(), names


def read_svmlight(path: Path, options: Options) -> Dataset:
    check_text_size(path, options)
    n_features, n_labels = _stated_counts(options)
    features, labels = _Numbering("feature", n_features), _Numbering("label", n_labels)
    rows, positives = SparseRows(), SparseRows()
    n_rows = None
    for line, text in enumerate(text_lines(path, options), start=1):
        content = text.partition("#")[0]
        if not rows.lines and (counts := _COUNTS.fullmatch(content)):
            n_rows = int(counts[1])
            features.count = n_features or int(counts[2]) or None
            labels.count = n_labels or int(counts[3]) or None
            continue
        if text == " \n":  # how scikit-learn writes it
            notify(path, "a line of one space is read as a row with no label and only zeros.")
        elif not content.strip():
            continue
        label_numbers, indices, values = _parse_row(content, line)
        labels.note(label_numbers, line)
        features.note(indices, line)
        positives.add(line, label_numbers, [1] * len(label_numbers))
        rows.add(line, indices, values)
    if n_rows not in (None, len(rows.lines)):
        raise Fault(
            f"{len(rows.lines)} rows where the first line announces {n_rows}: "
            "the file may be truncated."
        )
    numbers = features.numbers(usual_start=1 if n_rows is None else 0)
    X: sparse.csr_matrix = rows.matrix(numbers.stop)[:, numbers.start :].sorted_indices()
    if not numbers:
        raise Fault("no row has a feature.")
    feature_names = [f"x{index}" for index in numbers]
    check_finite(X, feature_names, lambda row: f"line {rows.lines[row]}")
    Y, label_names = _label_matrix(positives, labels, options)
    return Dataset(X, Y, feature_names, label_names)
