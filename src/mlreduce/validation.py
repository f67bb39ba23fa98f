"""Input checks shared by all estimators. Every kind of storage becomes one canonical form."""

from collections.abc import Collection
from typing import Any, TypeAlias

import numpy as np
from scipy import sparse
from sklearn.utils.validation import check_is_fitted, validate_data

Matrix: TypeAlias = sparse.csr_array


def canonical(X: Any) -> Matrix:
    """A float64 CSR copy with sorted 32-bit indices and no stored zeros."""
    X = sparse.csr_array(X, dtype=np.float64, copy=True)
    X.sum_duplicates()
    X.eliminate_zeros()
    X.indices, X.indptr = sparse.safely_cast_index_arrays(X, np.int32)
    return X


def training_features(estimator: Any, X: Any) -> Matrix:
    return canonical(validate_data(estimator, X, accept_sparse="csr", dtype=np.float64))


def query_features(estimator: Any, X: Any) -> Matrix:
    check_is_fitted(estimator)
    return canonical(
        validate_data(estimator, X, accept_sparse="csr", dtype=np.float64, reset=False)
    )


def scale_features(estimator: Any, scaled_like: Any, X: Matrix) -> Matrix:
    """The rows that set the features' scales: those of `scaled_like`, or else X's own."""
    if scaled_like is None:
        return X
    return canonical(
        validate_data(estimator, scaled_like, accept_sparse="csr", dtype=np.float64, reset=False)
    )


def binary_matrix(values: Any, rows: int, name: str = "Y") -> np.ndarray:
    """A C-ordered boolean copy of a rows × labels matrix of 0s and 1s. A vector is one label."""
    matrix = values.toarray() if sparse.issparse(values) else np.asarray(values)
    if matrix.ndim == 1:
        matrix = matrix[:, None]
    if matrix.ndim != 2 or matrix.shape[0] != rows or matrix.shape[1] == 0:
        raise ValueError(
            f"{name} must have {rows} rows and at least one label, but has shape {matrix.shape}."
        )
    ones = matrix == 1
    valid = ones | (matrix == 0)
    if not valid.all():
        row, column = np.argwhere(~valid)[0]
        raise ValueError(
            f"{name} must hold only 0 and 1, but row {row}, column {column} "
            f"is {matrix[row].tolist()[column]!r}."
        )
    return np.ascontiguousarray(ones)


def selection_matrix(selection: Any, Y: np.ndarray) -> np.ndarray:
    """The cells that take part in training: all, a mask of rows, or a mask of rows × labels."""
    if selection is None:
        return np.ones_like(Y)
    mask = binary_matrix(selection, len(Y), "selection")
    if np.ndim(selection) == 1:
        return np.repeat(mask, Y.shape[1], axis=1)
    if mask.shape != Y.shape:
        raise ValueError(f"selection must have Y's shape {Y.shape}, but has {mask.shape}.")
    return mask


def nominal_columns(X: Matrix, nominal: Any) -> np.ndarray:
    """Which columns are nominal: those of 0s and 1s ("auto"), none (False), or a given mask."""
    if nominal is False:
        return np.zeros(X.shape[1], dtype=bool)
    binary = np.bincount(X.indices[X.data != 1], minlength=X.shape[1]) == 0
    if isinstance(nominal, str) and nominal == "auto":
        return binary
    mask = np.asarray(nominal)
    if mask.shape != binary.shape or not np.isin(mask, (0, 1)).all():
        raise ValueError(f'nominal must be "auto", False or a mask of {len(binary)} booleans.')
    mask = mask.astype(bool)
    if (mask & ~binary).any():
        column = np.flatnonzero(mask & ~binary)[0]
        raise ValueError(f"Nominal column {column} holds more than 0 and 1; one-hot encode it.")
    return mask


def check_nominal(nominal: Any) -> None:
    named = nominal is False or (isinstance(nominal, str) and nominal == "auto")
    if not named and (np.ndim(nominal) != 1 or not np.isin(nominal, (0, 1)).all()):
        raise ValueError(f'nominal must be "auto", False or a mask of booleans, not {nominal!r}.')


def check_option(name: str, value: Any, options: Collection[Any]) -> None:
    if value not in options:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, options))}, not {value!r}.")


def check_number(
    name: str, value: Any, low: float, high: float = np.inf, *, above: bool = False
) -> None:
    """Require low ≤ value ≤ high, or low < value if `above`."""
    numeric = isinstance(value, int | float | np.integer | np.floating)
    if not (numeric and np.isfinite(value) and low <= value <= high) or (above and value == low):
        interval = f"{'(' if above else '['}{low}, {high}]"
        raise ValueError(f"{name} must be a number in {interval}, not {value!r}.")


def check_integer(name: str, value: Any, low: int, high: float = np.inf) -> None:
    if not (isinstance(value, int | np.integer) and low <= value <= high):
        raise ValueError(f"{name} must be a whole number in [{low}, {high}], not {value!r}.")
