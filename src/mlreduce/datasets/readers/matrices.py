"""Features and labels that come as matrices, whose columns have no names."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np
from scipy import sparse

from mlreduce.datasets.dataset import Dataset, Matrix, compact
from mlreduce.datasets.readers.faults import Fault, shown, some
from mlreduce.datasets.readers.labels import binary_labels
from mlreduce.datasets.readers.limits import check_label_shape, check_limit
from mlreduce.datasets.readers.table import place_of
from mlreduce.errors import unknown

_USUAL_NAMES = {
    "features": ("x", "data", "features", "feature"),
    "labels": ("y", "target", "targets", "labels", "label"),
}
_PARTS = (("{}",), ("train_{}", "test_{}"), ("{}_train", "{}_test"), ("train_{}",), ("{}_train",))


def variable_names(role: str, given: object, present: list[str]) -> list[str]:
    """The variable, or its train and test parts."""
    if given is not None and not isinstance(given, str):
        raise Fault(f"for a .mat or .npz file, {role} is the name of a variable.")
    if given in present:
        return [str(given)]
    spelling = {name.lower(): name for name in present}
    for parts in _PARTS:
        stems = [given.lower()] if given else _USUAL_NAMES[role]
        tried = ([part.format(stem) for part in parts] for stem in stems)
        found = [[spelling[name] for name in names] for names in tried if set(names) <= {*spelling}]
        if len(found) == 1:
            return found[0]
        if found:
            raise Fault(f"the {role} may be {found[0][0]} or {found[1][0]}. Set {role} to one.")
    if given:
        raise Fault(str(unknown("variable", given, present)))
    raise Fault(f"set {role} to the variable that holds them, among: {', '.join(present[:20])}.")


def numbered(letter: str, count: int) -> list[str]:
    return [f"{letter}{index + 1}" for index in range(count)]


def real_matrix(name: str | None, value: Any) -> Any:
    if value.ndim != 2 or value.dtype.kind not in "biuf" or 0 in value.shape:
        raise Fault(
            f"not a matrix of real numbers, but {value.dtype} of shape {value.shape}.", name
        )
    return value


def check_finite(X: sparse.spmatrix, names: Sequence[str], place: Callable[[int], str]) -> None:
    if np.isinf(X.data).any():
        cells = X.tocsr().tocoo()
        first = np.isinf(cells.data).argmax()
        raise Fault(
            f"the feature {shown(names[cells.col[first]])} is infinite.", place(cells.row[first])
        )


def feature_matrix(parts: Sequence[Any]) -> Matrix:
    check_limit("rows", sum(part.shape[0] for part in parts))
    check_limit("columns", parts[0].shape[1])
    X = sparse.vstack([sparse.csr_matrix(part.astype(float)) for part in parts], format="csr")
    check_finite(X, numbered("x", X.shape[1]), place_of)
    return X if sparse.issparse(parts[0]) else compact(X)


def label_matrix(*parts: Any) -> tuple[np.ndarray, list[str]]:
    check_label_shape(sum(part.shape[0] for part in parts), parts[0].shape[1])
    cells = np.vstack(
        [part.toarray() if sparse.issparse(part) else np.asarray(part) for part in parts]
    )
    names = numbered("y", cells.shape[1])
    return binary_labels(cells, names, place_of), names


def unnamed_dataset(X: Matrix, Y: np.ndarray, label_names: list[str]) -> Dataset:
    return Dataset(X, Y, numbered("x", X.shape[1]), label_names)


def _columns_like(matrix: Any, names: list[str], wanted: list[str], letter: str) -> Any:
    """By name; or by position, if either side has only numbers for names."""
    what = "features" if letter == "x" else "labels"
    if names == wanted:
        return matrix
    place = {name: index for index, name in enumerate(names)}
    lacking = [name for name in wanted if name not in place]
    unnamed = [each == numbered(letter, len(each)) for each in (names, wanted)]
    if not lacking and not all(unnamed):
        return matrix[:, [place[name] for name in wanted]]
    if not any(unnamed):
        raise Fault(f"lacks {what} of the first dataset: {some(lacking)}.")
    if len(names) != len(wanted):
        raise Fault(f"has {len(names)} {what}, but the first dataset has {len(wanted)}.")
    return matrix


def labels_like(data: Dataset, template: Dataset | None) -> tuple[np.ndarray, list[str]]:
    if template is None or not data.labelled:
        return data.Y, data.label_names
    Y = _columns_like(data.Y, data.label_names, template.label_names, "y")
    return Y, template.label_names


def encoded_features(template: Dataset, names: Iterable[str]) -> list[str]:
    """The template's features among these columns, if they are as `save` writes them.

    Such a file may lack words, because it names only those of its own rows.
    """
    at_hand = set(names)
    found = np.array([name in at_hand for name in template.feature_names])
    words = np.zeros_like(found) if template.word_columns is None else template.word_columns
    if (found | words).all() and found[words].any() == words.any():
        return list(compress(template.feature_names, found))
    return []


def features_like(data: Dataset, template: Dataset) -> Matrix:
    X, names, wanted = data.X, data.feature_names, template.feature_names
    present = set(encoded_features(template, names))
    if present and (absent := [name for name in wanted if name not in present]):
        zeros = sparse.csr_matrix((X.shape[0], len(absent)))
        X, names = sparse.hstack([sparse.csr_matrix(X), zeros], format="csr"), names + absent
    return _columns_like(X, names, wanted, "x")


def matrices_like(data: Dataset, template: Dataset | None) -> Dataset:
    if template is None:
        return data
    return replace(template, X=features_like(data, template), Y=labels_like(data, template)[0])
