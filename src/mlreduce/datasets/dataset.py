"""A multi-label dataset, and the compact file that holds it after conversion."""

from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np
from scipy import sparse

from mlreduce.results.storage import load_arrays, save_arrays

Matrix: TypeAlias = np.ndarray | sparse.csr_matrix
MAX_SPARSE_DENSITY = 0.25


@dataclass(eq=False)
class Dataset:
    """Features X (float64, NaN where missing) and labels Y (int32, 0 or 1), a row an instance."""

    X: Matrix
    Y: np.ndarray
    feature_names: list[str]
    label_names: list[str]

    def __repr__(self) -> str:
        rows, inputs = self.X.shape
        return f"Dataset({rows} rows, {inputs} inputs, {self.Y.shape[1]} labels)"


def compact(X: Matrix) -> Matrix:
    """X as CSR if it is mostly zero, or else as an array."""
    stored = np.count_nonzero(X) if isinstance(X, np.ndarray) else X.nnz
    if stored <= MAX_SPARSE_DENSITY * X.shape[0] * X.shape[1]:
        return sparse.csr_matrix(X)
    return X if isinstance(X, np.ndarray) else X.toarray()


def save_dataset(path: Path, dataset: Dataset) -> None:
    X = compact(dataset.X) if isinstance(dataset.X, np.ndarray) else dataset.X
    if isinstance(X, np.ndarray):
        features = {"X": X}
    else:
        features = {"X_data": X.data, "X_indices": X.indices, "X_indptr": X.indptr}
    header = {"feature_names": dataset.feature_names, "label_names": dataset.label_names}
    save_arrays(path, "dataset", header, {**features, "Y": dataset.Y.astype(np.uint8)})


def load_dataset(path: Path) -> Dataset:
    header, arrays = load_arrays(path, "dataset")
    Y = arrays["Y"].astype(np.int32)
    X = arrays.get("X")
    if X is None:
        parts = arrays["X_data"], arrays["X_indices"], arrays["X_indptr"]
        X = sparse.csr_matrix(parts, shape=(len(Y), len(header["feature_names"])))
    return Dataset(X, Y, header["feature_names"], header["label_names"])
