"""Input checks shared by all estimators. Features become an array or a canonical CSR matrix."""

import sys
import warnings
from collections.abc import Collection
from typing import Any, TypeAlias

import numpy as np
from scipy import sparse
from sklearn.utils.multiclass import type_of_target
from sklearn.utils.validation import check_is_fitted, validate_data

Matrix: TypeAlias = sparse.csr_array
# An array is float32 or float64, and may be the caller's own: copy it to keep or change it.
Features: TypeAlias = np.ndarray | Matrix


def canonical(X: Any) -> Matrix:
    """A float64 CSR copy with sorted 32-bit indices and no stored zeros."""
    X = sparse.csr_array(X, dtype=np.float64, copy=True)
    X.sum_duplicates()
    X.eliminate_zeros()
    X.indices, X.indptr = sparse.safely_cast_index_arrays(X, np.int32)
    return X


def as_sparse(X: Features) -> Matrix:
    return canonical(X) if isinstance(X, np.ndarray) else X


def as_dense(X: Features) -> np.ndarray:
    return X if isinstance(X, np.ndarray) else X.toarray()


def _text_column(X: Any) -> str:
    for name, column in X.items() if hasattr(X, "columns") and hasattr(X, "items") else ():
        try:
            np.asarray(column, dtype=float)
        except (TypeError, ValueError):
            return f"column {name!r}"
    return "a column"


def _features(estimator: Any, X: Any, reset: bool) -> Features:
    floats = (np.float64, np.float32)
    try:
        X = validate_data(estimator, X, accept_sparse="csr", dtype=floats, reset=reset)
    except ValueError as error:
        if "could not convert string" not in str(error):
            raise
        raise ValueError(
            f"X must hold numbers, but {_text_column(X)} holds text ({error}). Drop it, or read "
            "the table with mlreduce.load, which encodes categories and the columns under text=."
        ) from error
    return canonical(X) if sparse.issparse(X) else X


def training_features(estimator: Any, X: Any) -> Features:
    return _features(estimator, X, reset=True)


def query_features(estimator: Any, X: Any) -> Features:
    check_is_fitted(estimator)
    return _features(estimator, X, reset=False)


def scale_features(estimator: Any, scaled_like: Any, X: Features) -> Features:
    """The rows that set the features' scales: those of `scaled_like`, or else X's own."""
    return X if scaled_like is None else _features(estimator, scaled_like, reset=False)


def _cells(values: Any, name: str) -> np.ndarray:
    """An array of single values, none of them missing."""
    advice = (
        "Pass a matrix of rows × labels: np.stack makes one of 0/1 vectors, and "
        "scikit-learn's MultiLabelBinarizer one of lists of tags."
    )
    try:
        cells = values.toarray() if sparse.issparse(values) else np.asarray(values)
    except ValueError as error:
        raise ValueError(f"{name} has rows of different lengths. {advice}") from error
    if isinstance(values, np.ma.MaskedArray) and values.mask.any():
        cells = np.where(values.mask, np.nan, cells)
    if cells.dtype.kind in "Of" and cells.ndim in (1, 2):
        from pandas import isna

        missing = isna(cells)
        if missing.any():
            row, column = np.argwhere(missing.reshape(len(cells), -1))[0]
            raise ValueError(
                f"{name} must hold only 0 and 1, but row {row}, column {column} is missing "
                "(NaN, None or NA). Fill it in, or drop the row."
            )
    if cells.dtype == object:
        for kind in set(map(type, cells.flat)):
            if issubclass(kind, Collection) and not issubclass(kind, str | bytes):
                raise ValueError(f"{name} holds a whole {kind.__name__} in one cell. {advice}")
    return cells


def binary_matrix(values: Any, rows: int, name: str = "Y") -> np.ndarray:
    """A C-ordered boolean copy of a rows × labels matrix of 0s and 1s. A vector is one label."""
    matrix = _cells(values, name)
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


def training_labels(Y: Any, rows: int) -> tuple[np.ndarray, np.ndarray]:
    """Y as a boolean matrix, and the classes: a vector's two, or 0 and 1 for each label."""
    if Y is None:
        raise ValueError("fit requires y to be passed, but the target y is None.")
    cells = _cells(Y, "Y")
    # Answers come in Y's own integers, unless those could overflow in a user's sums.
    binary = np.array([0, 1], dtype=np.int64 if cells.dtype == np.int64 else np.int32)
    if cells.ndim != 1:
        matrix = binary_matrix(cells, rows)
        return matrix, np.tile(binary, (matrix.shape[1], 1))
    if ((cells == 0) | (cells == 1)).all():
        return binary_matrix(cells, rows), binary
    kind = type_of_target(cells, input_name="y", raise_unknown=True)
    classes = np.unique(cells)
    if kind != "binary" or len(classes) != 2:
        raise ValueError(
            f"Y is a {kind} vector with {len(classes)} class(es). Only binary classification is "
            "supported for a vector. For more labels, pass a matrix that holds only 0 and 1."
        )
    return binary_matrix(cells == classes[1], rows), classes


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
    if np.ndim(value) or value not in options:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, options))}, not {value!r}.")


def _is_number(value: Any, kinds: Any) -> bool:
    return isinstance(value, kinds) and not isinstance(value, bool)


def check_number(
    name: str, value: Any, low: float, high: float = np.inf, *, above: bool = False
) -> None:
    """Require low ≤ value ≤ high, or low < value if `above`."""
    number = value.item() if isinstance(value, np.integer | np.floating) else value
    finite = _is_number(number, int | float) and abs(number) <= sys.float_info.max
    if not (finite and low <= number <= high) or (above and number == low):
        interval = f"{'(' if above else '['}{low}, {high}]"
        raise ValueError(f"{name} must be a number in {interval}, not {value!r}.")


def check_integer(name: str, value: Any, low: int, high: float = np.inf) -> None:
    if not (_is_number(value, int | np.integer) and low <= value <= high):
        raise ValueError(f"{name} must be a whole number in [{low}, {high}], not {value!r}.")


def usable_neighbours(k: int, rows: int) -> int:
    """k, or fewer if the rows run out. Warns when no row can be left out of a neighbourhood."""
    if k >= rows:
        warnings.warn(
            f"k={k} is not below the {rows} rows to search, so every row has the same neighbours. "
            "Lower k, or give more rows.",
            stacklevel=3,
        )
    return max(1, min(int(k), rows))


def read_only(copy: np.ndarray) -> np.ndarray:
    """Writing to a computed attribute would change nothing, so it raises."""
    copy.flags.writeable = False
    return copy
