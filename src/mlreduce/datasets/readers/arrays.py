"""NumPy and SciPy matrices, in memory or as .npy and .npz files. Nothing is unpickled."""

import zipfile
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from mlreduce.datasets.dataset import Dataset, load_dataset
from mlreduce.datasets.readers.faults import Fault
from mlreduce.datasets.readers.labels import unknown_labels
from mlreduce.datasets.readers.limits import check_limit
from mlreduce.datasets.readers.matrices import (
    feature_matrix,
    label_matrix,
    real_matrix,
    unnamed_dataset,
    variable_names,
)
from mlreduce.datasets.readers.request import Request


def read_matrix(path: Path, request: Request, matrix: Any) -> Dataset:
    """One matrix: the features, or the labels, of a dataset in two parts."""
    if request.part == "labels":
        Y, names = label_matrix(real_matrix(None, matrix[:, None] if matrix.ndim == 1 else matrix))
        return Dataset(np.empty((len(Y), 0)), Y, [], names)
    if request.part == "both" and request.template is None:
        raise Fault("holds one matrix, and so no labels. Set labels to the file that has them.")
    X = feature_matrix([real_matrix(None, matrix)])
    return unnamed_dataset(X, unknown_labels(X.shape[0]), [])


def _from_archive(path: Path, request: Request, stored: Any) -> Dataset:
    check_limit("bytes of unpacked arrays", sum(each.file_size for each in stored.zip.infolist()))
    if {"format", "shape", "data"} <= {*stored}:
        matrix = sparse.load_npz(path)
        if hasattr(matrix, "check_format"):
            matrix.check_format()
        return read_matrix(path, request, matrix)
    if len(stored) == 1:
        return read_matrix(path, request, *stored.values())

    def joined(role: str, given: object) -> np.ndarray:
        names = variable_names(role, given, list(stored))
        return np.concatenate([stored[name] for name in names])

    if request.part != "both":
        return read_matrix(path, request, joined(request.part, getattr(request, request.part)))
    X = read_matrix(path, replace(request, part="features"), joined("features", request.features))
    Y = read_matrix(path, replace(request, part="labels"), joined("labels", request.labels))
    if len(Y.Y) != len(X.Y):
        raise Fault(f"the features have {len(X.Y)} rows, but the labels {len(Y.Y)}.")
    return replace(X, Y=Y.Y, label_names=Y.label_names)


def is_saved_dataset(path: Path) -> bool:
    """Whether `save` or a study wrote this file."""
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return {"header.npy", "Y.npy"} <= {*archive.namelist()}


def read_numpy(path: Path, request: Request) -> Dataset:
    check_limit("bytes", path.stat().st_size)
    if is_saved_dataset(path):
        if request.template is None and (request.labels or request.features):
            raise Fault(
                "a saved dataset has its labels and features, so those options do not apply."
            )
        return load_dataset(path)
    try:
        with path.open("rb") as stream:
            stored = np.load(stream, allow_pickle=False)
            if isinstance(stored, np.ndarray):
                return read_matrix(path, request, stored)
            return _from_archive(path, request, stored)
    except (ValueError, KeyError) as error:
        if "pickle" in str(error):
            raise Fault(
                "holds something other than arrays of numbers, and pickles are never loaded. "
                "Save numbers with numpy.save, or a sparse matrix with scipy.sparse.save_npz."
            ) from None
        raise Fault(f"not a NumPy file, or truncated or damaged ({error}).") from None
