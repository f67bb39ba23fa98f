"""Multi-label svmlight files: `3,7 1:0.5 12:1`, with or without a first line of counts."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from scipy import sparse

from mlreduce.datasets.dataset import Dataset
from mlreduce.datasets.layout import Layout
from mlreduce.datasets.options import Options
from mlreduce.datasets.quoting import SVMLIGHT_NAMES
from mlreduce.datasets.readers.cells import number
from mlreduce.datasets.readers.faults import Fault, notify, shown, some
from mlreduce.datasets.readers.labels import unknown_labels
from mlreduce.datasets.readers.limits import check_label_shape, check_limit
from mlreduce.datasets.readers.matrices import check_finite
from mlreduce.datasets.readers.request import Request
from mlreduce.datasets.readers.table import SparseRows
from mlreduce.datasets.readers.text import check_text_size, text_lines

# The Extreme Classification Repository starts its files with: rows features labels.
_COUNTS = re.compile(r"\s*(\d{1,18})\s+(\d{1,18})\s+(\d{1,18})\s*")
_LABELS = re.compile(r"\d{1,9}(?:\.0)?(?:,\d{1,9}(?:\.0)?)*,?")
_STATED_BASE = re.compile(r"# Column indices are (zero|one)-based")  # by scikit-learn
_INDEX = re.compile(r"\d{1,18}")


@dataclass
class _Numbering:
    """The numbers that a file gives to its features, or to its labels."""

    what: str
    count: int | None
    start: int | None = None  # if it is stated
    line_of_zero: int | None = None
    largest: int = 0
    line_of_largest: int = 0

    def note(self, indices: list[int], line: int) -> None:
        if indices and max(indices) > self.largest:
            self.largest, self.line_of_largest = max(indices), line
            check_limit("columns", self.largest, line)
        if self.line_of_zero is None and 0 in indices:
            self.line_of_zero = line

    def evident_start(self) -> int | None:
        if self.line_of_zero and self.start == 1:
            raise Fault(
                f"the {self.what} 0 occurs, but they are said to start at 1.", self.line_of_zero
            )
        if self.start is not None:
            return self.start
        return 0 if self.line_of_zero else 1 if self.largest == self.count else None

    def numbers(self, usual_start: int) -> range:
        start = self.evident_start()
        start = usual_start if start is None else start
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


@dataclass
class _Content:
    features: _Numbering
    labels: _Numbering
    rows: SparseRows = field(default_factory=SparseRows)
    positives: SparseRows = field(default_factory=SparseRows)
    n_rows: int | None = None  # if it is stated
    feature_names: list[str] | None = None
    label_names: list[str] | None = None

    def state_counts(self, rows: int, features: int, labels: int) -> None:
        self.n_rows = rows
        self.features.count = self.features.count or features or None
        self.labels.count = self.labels.count or labels or None

    def state_names(self, text: str, line: int) -> None:
        try:
            stated = json.loads(text)
            features, labels = (list(map(str, stated[key])) for key in ("features", "labels"))
            self.n_rows = int(stated["rows"])
        except (ValueError, KeyError, TypeError):
            raise Fault("the comment that names the columns is damaged.", line) from None
        for numbering, names in ((self.features, features), (self.labels, labels)):
            if numbering.count not in (None, len(names)):
                cause = f"the file names {len(names)} {numbering.what}s, not {numbering.count}."
                raise Fault(cause, line)
        self.features.count, self.labels.count, self.labels.start = len(features), len(labels), 0
        self.feature_names, self.label_names = features, self.label_names or labels


def _parse(path: Path, options: Options) -> _Content:
    n_features, n_labels = _stated_counts(options)
    start = None if options.zero_based is None else 1 - options.zero_based
    found = _Content(_Numbering("feature", n_features, start), _Numbering("label", n_labels))
    found.label_names = options.labels if isinstance(options.labels, list) else None
    for line, text in enumerate(text_lines(path, options), start=1):
        content = text.partition("#")[0]
        if not found.rows.lines:
            if counts := _COUNTS.fullmatch(content):
                found.state_counts(*map(int, counts.groups()))
                continue
            if text.startswith(SVMLIGHT_NAMES):
                found.state_names(text.removeprefix(SVMLIGHT_NAMES), line)
            elif start is None and (base := _STATED_BASE.match(text)):
                found.features.start = int(base[1] == "one")
        if text == " \n":  # how scikit-learn writes it
            notify(path, "a line of one space is read as a row with no label and only zeros.")
        elif not content.strip():
            continue
        label_numbers, indices, values = _parse_row(content, line)
        found.labels.note(label_numbers, line)
        found.features.note(indices, line)
        found.positives.add(line, label_numbers, [1] * len(label_numbers))
        found.rows.add(line, indices, values)
    if found.n_rows not in (None, len(found.rows.lines)):
        raise Fault(
            f"{len(found.rows.lines)} rows where the first line announces {found.n_rows}: "
            "the file may be truncated."
        )
    return found


def _columns(
    path: Path, rows: SparseRows, largest: int, numbers: Sequence[int], what: str | None
) -> sparse.csr_matrix:
    """The columns of those numbers. Others that hold values are reported as `what`."""
    matrix = rows.matrix(max(largest, *numbers) + 1)
    if what and len(unseen := np.setdiff1d(matrix.indices, numbers)):
        notify(
            path,
            f"{what} that the first dataset lacks are left out: {some(list(map(str, unseen)))}.",
        )
    return matrix[:, np.asarray(numbers)].sorted_indices()


def _numbers_like(found: _Content, template: Dataset) -> tuple[Sequence[int], Sequence[int]]:
    """The numbers that this file gives to the template's features and labels."""
    layout = template.layout
    if layout and layout.first_feature is not None:
        start = found.features.start
        shift = 0 if start is None else start - layout.first_feature
        return [int(each.name[1:]) + shift for each in layout.inputs], layout.label_numbers
    found.features.count = len(template.feature_names)
    found.labels.count = len(template.label_names)
    if found.features.evident_start() is None and found.n_rows is None:
        raise Fault("nothing shows whether the features start at 0 or at 1. Set zero_based.")
    return found.features.numbers(0), found.labels.numbers(0)


def _own_numbers(found: _Content) -> tuple[Sequence[int], Sequence[int]]:
    features = found.features.numbers(usual_start=1 if found.n_rows is None else 0)
    labels = found.labels.numbers(usual_start=0)
    occurring = np.unique(found.positives.matrix(labels.stop).indices).tolist()
    if not features:
        raise Fault("no row has a feature.")
    if not occurring and not found.feature_names:
        raise Fault("no row has a label.")
    return features, occurring if found.labels.count is None else labels


def read_svmlight(path: Path, request: Request) -> Dataset:
    check_text_size(path, request)
    found = _parse(path, request)
    template = None if found.feature_names else request.template  # names are matched later
    features, labels = _numbers_like(found, template) if template else _own_numbers(found)
    # A template may have been cut down to some features, so the others are no news.
    whole = template and features[-1] - features[0] + 1 == len(features)
    X = _columns(path, found.rows, found.features.largest, features, "features" if whole else None)
    check_label_shape(X.shape[0], len(labels))
    positives = _columns(path, found.positives, found.labels.largest, labels, "labels")
    Y = positives.astype(np.int32).toarray()
    names = found.feature_names or [f"x{index}" for index in features]
    check_finite(X, names, lambda row: f"line {found.rows.lines[row]}")
    no_labels = not (found.labels.largest or found.labels.line_of_zero)
    if template and no_labels:
        Y = unknown_labels(len(Y))
    if template:
        return replace(template, X=X, Y=Y)
    label_names = found.label_names or [f"y{number}" for number in labels]
    if found.feature_names:
        return Dataset(X, Y, names, label_names)
    layout = Layout.of_numbers(names, first_feature=features[0], label_numbers=tuple(labels))
    return Dataset(X, Y, names, label_names, layout=layout)
