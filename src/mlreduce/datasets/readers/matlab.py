"""MATLAB files with a matrix of features and one of labels, whole or as train and test parts."""

import math
from pathlib import Path
from typing import Any

from scipy.io import matlab

from mlreduce.datasets.dataset import Dataset
from mlreduce.datasets.options import Options
from mlreduce.datasets.readers.faults import Fault, notify
from mlreduce.datasets.readers.limits import check_limit
from mlreduce.datasets.readers.matrices import (
    feature_matrix,
    label_matrix,
    real_matrix,
    unnamed_dataset,
    variable_names,
)


def _read_variables(path: Path, options: Options) -> tuple[list[str], list[str], dict[str, Any]]:
    with path.open("rb") as stream:
        if matlab.matfile_version(stream)[0] == 2:
            raise Fault("MATLAB 7.3 files are not read. Save it again with save(…, '-v7').")
        listed = {name: (shape, kind) for name, shape, kind in matlab.whosmat(stream)}
        features = variable_names("features", options.features, list(listed))
        labels = variable_names("labels", options.labels, list(listed))
        for name in features + labels:
            shape, kind = listed[name]
            if kind not in ("sparse", "logical"):
                check_limit("cells of a dense MATLAB matrix", math.prod(shape), name)
        return features, labels, matlab.loadmat(stream, variable_names=features + labels)


def _by_rows(path: Path, X: Any, Y: Any, name: str) -> tuple[Any, Any]:
    """Turn the matrices so that rows are instances: this field stores labels both ways."""
    if X.shape[0] not in Y.shape:
        X = X.T
    if X.shape[0] not in Y.shape:
        raise Fault(f"labels of shape {Y.shape} do not fit features of shape {X.T.shape}.", name)
    if Y.shape[0] == Y.shape[1]:
        notify(path, f"{name} is square; its rows are taken to be the instances.")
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
        _by_rows(path, real_matrix(x, variables[x]), real_matrix(y, variables[y]), y)
        for x, y in zip(features, labels, strict=True)
    ]
    if len({(X.shape[1], Y.shape[1]) for X, Y in parts}) > 1:
        raise Fault("the train and test parts have different numbers of columns.")
    X = feature_matrix([X for X, _ in parts])
    return unnamed_dataset(X, *label_matrix(*(Y for _, Y in parts)))
