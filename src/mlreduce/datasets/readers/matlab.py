"""MATLAB files with a matrix of features and one of labels, whole or as train and test parts."""

import math
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from scipy.io import matlab

from mlreduce.datasets.dataset import Dataset, compact
from mlreduce.datasets.options import Options
from mlreduce.datasets.readers.assemble import check_finite
from mlreduce.datasets.readers.faults import Fault, notify
from mlreduce.datasets.readers.labels import binary_labels
from mlreduce.datasets.readers.limits import check_label_shape, check_limit
from mlreduce.errors import unknown

_USUAL_NAMES = {
    "features": ("x", "data", "features", "feature"),
    "labels": ("y", "target", "targets", "labels", "label"),
}
_PARTS = (("{}",), ("train_{}", "test_{}"), ("{}_train", "{}_test"), ("train_{}",), ("{}_train",))


def _variables(role: str, given: object, present: list[str]) -> list[str]:
    """The variable, or its train and test parts."""
    if given is not None and not isinstance(given, str):
        raise Fault(f"for a .mat file, {role} is the name of a variable.")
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


def _read_variables(path: Path, options: Options) -> tuple[list[str], list[str], dict[str, Any]]:
    with path.open("rb") as stream:
        if matlab.matfile_version(stream)[0] == 2:
            raise Fault("MATLAB 7.3 files are not read. Save it again with save(…, '-v7').")
        listed = {name: (shape, kind) for name, shape, kind in matlab.whosmat(stream)}
        features = _variables("features", options.features, list(listed))
        labels = _variables("labels", options.labels, list(listed))
        for name in features + labels:
            shape, kind = listed[name]
            if kind not in ("sparse", "logical"):
                check_limit("cells of a dense MATLAB matrix", math.prod(shape), name)
        return features, labels, matlab.loadmat(stream, variable_names=features + labels)


def _matrix(name: str, value: Any) -> Any:
    if value.ndim != 2 or value.dtype.kind not in "biuf" or 0 in value.shape:
        raise Fault("not a matrix of real numbers.", name)
    return value


def _by_rows(path: Path, X: Any, Y: Any, name: str) -> tuple[Any, Any]:
    """Turn the matrices so that rows are instances: this field stores labels both ways."""
    if X.shape[0] not in Y.shape:
        X = X.T
    if X.shape[0] not in Y.shape:
        raise Fault(f"labels of shape {Y.shape} do not fit features of shape {X.T.shape}.", name)
    if Y.shape[0] == Y.shape[1]:
        notify(path, f"{name} is square; its rows are taken to be the instances.")
    check_limit("rows", X.shape[0], name)
    check_limit("columns", X.shape[1], name)
    return X, Y if Y.shape[0] == X.shape[0] else Y.T


def read_matlab(path: Path, options: Options) -> Dataset:
    check_limit("bytes", path.stat().st_size)
    try:
        features, labels, variables = _read_variables(path, options)
    except (matlab.MatReadError, ValueError, TypeError, IndexError) as error:
        raise Fault(f"not a MATLAB file, or truncated or damaged ({error}).") from None
    if len(features) != len(labels):
        raise Fault(f"{' and '.join(features)} do not pair with {' and '.join(labels)}.")
    parts = [
        _by_rows(path, _matrix(x, variables[x]), _matrix(y, variables[y]), y)
        for x, y in zip(features, labels, strict=True)
    ]
    if len({(X.shape[1], Y.shape[1]) for X, Y in parts}) > 1:
        raise Fault("the train and test parts have different numbers of columns.")
    X = sparse.vstack([sparse.csr_matrix(X, dtype=float) for X, _ in parts], format="csr")
    feature_names = [f"x{index + 1}" for index in range(X.shape[1])]
    check_finite(X, feature_names, lambda row: f"row {row + 1}")
    check_label_shape(X.shape[0], parts[0][1].shape[1])
    cells = np.vstack([Y.toarray() if sparse.issparse(Y) else Y for _, Y in parts])
    label_names = [f"y{index + 1}" for index in range(cells.shape[1])]
    Y = binary_labels(cells, label_names, lambda row: f"row {row + 1}")
    return Dataset(X if sparse.issparse(parts[0][0]) else compact(X), Y, feature_names, label_names)
