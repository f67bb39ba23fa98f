"""Multi-label svmlight files: `3,7 1:0.5 12:1`, with or without a first line of counts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import numpy as np
from scipy import sparse

from mlreduce.datasets.dataset import Dataset
from mlreduce.datasets.layout import Layout
from mlreduce.datasets.options import Options
from mlreduce.datasets.readers.faults import Fault, notify, some
from mlreduce.datasets.readers.labels import unknown_labels
from mlreduce.datasets.readers.limits import check_label_shape, check_limit
from mlreduce.datasets.readers.matrices import check_finite
from mlreduce.datasets.readers.request import Request
from mlreduce.datasets.readers.svmlight_rows import Content, parse_rows, read_content


@dataclass
class _Numbered:
    """A file's features or its labels, each in the column of the number that the file gives it."""

    what: str
    matrix: sparse.csr_matrix
    lines: list[int]
    count: int | None  # if it is stated
    start: int | None  # likewise

    def __post_init__(self) -> None:
        self.largest = int(self.matrix.indices.max(initial=0))
        check_limit("columns", self.largest, self._line_of(self.largest))
        check_limit("non-zero values", self.matrix.nnz)

    def _line_of(self, number: int) -> int | None:
        for stored in np.flatnonzero(self.matrix.indices == number)[:1]:
            return self.lines[np.searchsorted(self.matrix.indptr, stored, side="right") - 1]
        return None

    def evident_start(self) -> int | None:
        line_of_zero = self._line_of(0)
        if line_of_zero and self.start == 1:
            raise Fault(f"the {self.what} 0 occurs, but they are said to start at 1.", line_of_zero)
        if self.start is not None:
            return self.start
        return 0 if line_of_zero else 1 if self.largest == self.count else None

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
                self._line_of(self.largest),
            )
        return range(start, start + self.count)

    def columns(self, path: Path, numbers: Sequence[int], report_others: bool) -> sparse.csr_matrix:
        matrix = self.matrix.copy()
        matrix.resize(len(self.lines), max(self.largest, *numbers) + 1)
        matrix.eliminate_zeros()
        if report_others and len(unseen := np.setdiff1d(matrix.indices, numbers)):
            left_out = some(list(map(str, unseen)))
            notify(path, f"{self.what}s that the first dataset lacks are left out: {left_out}.")
        return matrix[:, np.asarray(numbers)].sorted_indices()


def _apply_options(found: Content, options: Options) -> None:
    n_labels = len(options.labels) if isinstance(options.labels, list) else options.labels
    if isinstance(n_labels, str) or (n_labels is not None and n_labels < 0):
        raise Fault("for svmlight, labels is the number of labels or the list of their names.")
    if isinstance(options.features, str):
        raise Fault("for svmlight, features is the number of features.")
    for what, named, count in (
        ("features", found.n_features, options.features),
        ("labels", found.n_labels, n_labels),
    ):
        if found.feature_names and count not in (None, named):
            raise Fault(f"the file names {named} {what}, not {count}.")
    found.n_features = options.features or found.n_features or None
    found.n_labels = n_labels or found.n_labels or None
    if options.zero_based is not None:
        found.first_feature = 1 - options.zero_based
    if isinstance(options.labels, list):
        found.label_names = options.labels


def _labels(found: Content, labelsets: list[tuple[float, ...]]) -> _Numbered:
    """Signs are the two classes of one label, as LIBSVM has them."""
    lines, count, start = list(found.rows), found.n_labels, 0 if found.feature_names else None
    signed = [line for line, text in found.rows.items() if text.startswith(("+", "-"))]
    if signed:
        if not {*labelsets} <= {(1,), (-1,)} or count not in (None, 1):
            sign = found.rows[signed[0]].partition(" ")[0]
            raise Fault(f"{sign!r} is not a list of label numbers, such as 0,3.", signed[0])
        labelsets, count, start = [(0,) * (each == (1,)) for each in labelsets], 1, 0
    distinct = [set(each) for each in labelsets]
    numbers = np.fromiter(chain.from_iterable(distinct), dtype=np.int32)
    parts = np.ones_like(numbers), numbers, np.cumsum([0, *map(len, distinct)])
    matrix = sparse.csr_matrix(parts, shape=(len(lines), numbers.max(initial=0) + 1))
    return _Numbered("label", matrix, lines, count, start)


def _numbers_like(
    features: _Numbered, labels: _Numbered, counted: bool, template: Dataset
) -> tuple[Sequence[int], Sequence[int]]:
    """The numbers that this file gives to the template's features and labels."""
    layout = template.layout
    if layout and layout.first_feature is not None:
        shift = 0 if features.start is None else features.start - layout.first_feature
        return [int(each.name[1:]) + shift for each in layout.inputs], layout.label_numbers
    features.count, labels.count = len(template.feature_names), len(template.label_names)
    if features.evident_start() is None and not counted:
        raise Fault("nothing shows whether the features start at 0 or at 1. Set zero_based.")
    return features.numbers(0), labels.numbers(0)


def _own_numbers(
    features: _Numbered, labels: _Numbered, counted: bool
) -> tuple[Sequence[int], Sequence[int]]:
    if not (numbers := features.numbers(usual_start=0 if counted else 1)):
        raise Fault("no row has a feature.")
    if not labels.matrix.nnz and labels.start is None:
        raise Fault("no row has a label.")
    occurring = np.unique(labels.matrix.indices).tolist()
    return numbers, occurring if labels.count is None else labels.numbers(usual_start=0)


def read_svmlight(path: Path, request: Request) -> Dataset:
    found = read_content(path, request)
    _apply_options(found, request)
    values, labelsets = parse_rows(found.rows)
    features = _Numbered("feature", values, list(found.rows), found.n_features, found.first_feature)
    labels, counted = _labels(found, labelsets), found.n_rows is not None
    template = None if found.feature_names else request.template  # names are matched later
    x_numbers, y_numbers = (
        _numbers_like(features, labels, counted, template)
        if template
        else _own_numbers(features, labels, counted)
    )
    # A template may have been cut down to some features, so the others are no news.
    X = features.columns(path, x_numbers, x_numbers[-1] - x_numbers[0] + 1 == len(x_numbers))
    check_label_shape(X.shape[0], len(y_numbers))
    Y = labels.columns(path, y_numbers, report_others=True).toarray()
    names = found.feature_names or [f"x{number}" for number in x_numbers]
    check_finite(X, names, lambda row: f"line {features.lines[row]}")
    if template:
        are_known = labels.matrix.nnz or labels.start is not None
        return replace(template, X=X, Y=Y if are_known else unknown_labels(len(Y)))
    label_names = found.label_names or [f"y{number}" for number in y_numbers]
    if found.feature_names:
        return Dataset(X, Y, names, label_names)
    layout = Layout.of_numbers(names, first_feature=x_numbers[0], label_numbers=tuple(y_numbers))
    return Dataset(X, Y, names, label_names, layout=layout)
