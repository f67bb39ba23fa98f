"""A multi-label dataset, and the compact file that holds it after conversion."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from scipy import sparse

from mlreduce.datasets.layout import Layout
from mlreduce.errors import InputError
from mlreduce.results.storage import load_arrays, save_arrays

if TYPE_CHECKING:
    import pandas as pd

Matrix: TypeAlias = np.ndarray | sparse.csr_matrix
MAX_SPARSE_DENSITY = 0.25


@dataclass(eq=False)
class Dataset:
    """Features and labels with their names, one row for each instance.

    Parameters
    ----------
    X : ndarray or CSR matrix of rows × features
        float64, with NaN where a value is missing.
    Y : ndarray of rows × labels
        int32, 0 or 1. It has no columns if the labels are unknown, as in a file that was read with
        `like=` to be predicted on.
    feature_names, label_names : list of str
        The names of the columns of X and of Y.
    word_columns : ndarray of bool, optional
        Marks the features that count words.
    layout : Layout, optional
        How a file's columns became these features. `load` sets it, and `like=` reads it.
    dropped_words : ndarray of bool, optional
        Marks the words of rows that `take` left out, which no other row has. `save` omits their
        names.

    Attributes
    ----------
    labelled : bool
        Whether the labels are known.
    Y_frame : DataFrame
        Y under the labels' names.

    Examples
    --------
    >>> import numpy as np
    >>> import mlreduce as mr
    >>> X, Y = np.array([[1.5, 20], [1.8, 35], [1.7, 50]]), np.array([[1, 0], [1, 1], [0, 1]])
    >>> data = mr.Dataset(X, Y, ["height", "age"], ["runs", "swims"])
    >>> data.take(rows=[0, 2], features=[1]).X.tolist()
    [[20.0], [50.0]]
    """

    X: Matrix
    Y: np.ndarray
    feature_names: list[str]
    label_names: list[str]
    word_columns: np.ndarray | None = None
    layout: Layout | None = None
    dropped_words: np.ndarray | None = None

    def __repr__(self) -> str:
        rows, inputs = self.X.shape
        unknown = "" if self.labelled else ", all unknown"
        return f"Dataset({rows} rows, {inputs} inputs, {len(self.label_names)} labels{unknown})"

    @property
    def labelled(self) -> bool:
        return self.Y.shape[1] > 0

    @property
    def Y_frame(self) -> "pd.DataFrame":
        """Y under the labels' names, which a model that is fitted on it remembers."""
        import pandas as pd

        if not self.labelled:
            raise InputError("The labels of this dataset are unknown: its file has none.")
        return pd.DataFrame(self.Y, columns=self.label_names)

    def take(self, rows: Any = None, features: Any = None) -> "Dataset":
        """Some rows and features, by their numbers or by masks. Features keep their order.

        A dataset without rows is made to be shipped, so it names no word of a single text.
        """
        data = replace(self) if rows is None else self._rows(np.arange(len(self.Y))[rows])
        if features is None:
            return data
        kept = np.zeros(len(self.feature_names), dtype=bool)
        kept[features] = True
        words, dropped = (
            None if mask is None else mask[kept] for mask in (data.word_columns, data.dropped_words)
        )
        names = [data.feature_names[index] for index in np.flatnonzero(kept)]
        layout = data.layout and data.layout.keeping(kept)
        return Dataset(data.X[:, kept], data.Y, names, data.label_names, words, layout, dropped)

    def _rows(self, chosen: np.ndarray) -> "Dataset":
        data = replace(self, X=self.X[chosen], Y=self.Y[chosen])
        if self.word_columns is None:
            return data
        texts = rows_with_each_feature(self.X)
        earlier = False if self.dropped_words is None else self.dropped_words
        if not len(data.Y):
            return without_words(data, self.word_columns & (texts == 1) | earlier)
        lost = (texts > 0) & (rows_with_each_feature(data.X) == 0)
        return replace(data, dropped_words=self.word_columns & lost | earlier)


def rows_with_each_feature(X: Matrix) -> np.ndarray:
    return np.ravel((X != 0).sum(axis=0))


def without_words(data: Dataset, words: np.ndarray | None) -> Dataset:
    """Those words lose their names. Their features stay, so that a fitted model still fits."""
    if words is None or data.layout is None:
        return data
    layout = data.layout.unnaming(words)
    names = np.where(
        words, *(np.array(each.feature_names, dtype=object) for each in (layout, data))
    )
    return replace(data, feature_names=names.tolist(), layout=layout, dropped_words=None)


def median_imputer() -> Any:
    from sklearn.impute import SimpleImputer  # slow to import

    # The median keeps sparse columns sparse.
    return SimpleImputer(strategy="median", keep_empty_features=True)


def missing_values(X: Matrix) -> int:
    return int(np.isnan(X if isinstance(X, np.ndarray) else X.data).sum())


def compact(X: Matrix) -> Matrix:
    """X as CSR if it is mostly zero, or else as an array."""
    stored = np.count_nonzero(X) if isinstance(X, np.ndarray) else X.nnz
    if stored <= MAX_SPARSE_DENSITY * X.shape[0] * X.shape[1]:
        return sparse.csr_matrix(X)
    return X if isinstance(X, np.ndarray) else np.ascontiguousarray(X.toarray())


def save_dataset(path: Path, dataset: Dataset) -> None:
    X = compact(dataset.X) if isinstance(dataset.X, np.ndarray) else dataset.X
    if isinstance(X, np.ndarray):
        features = {"X": X}
    else:
        features = {"X_data": X.data, "X_indices": X.indices, "X_indptr": X.indptr}
    if dataset.word_columns is not None:
        features["word_columns"] = dataset.word_columns
    header = {
        "feature_names": dataset.feature_names,
        "label_names": dataset.label_names,
        "layout": dataset.layout and dataset.layout.as_json(),
    }
    save_arrays(path, "dataset", header, {**features, "Y": dataset.Y.astype(np.uint8)})


def load_dataset(path: Path) -> Dataset:
    header, arrays = load_arrays(path, "dataset")
    Y = arrays["Y"].astype(np.int32)
    X = arrays.get("X")
    if X is None:
        parts = arrays["X_data"], arrays["X_indices"], arrays["X_indptr"]
        X = sparse.csr_matrix(parts, shape=(len(Y), len(header["feature_names"])))
    layout = Layout.from_json(header["layout"]) if header.get("layout") else None
    names = header["feature_names"], header["label_names"]
    return Dataset(X, Y, *names, arrays.get("word_columns"), layout)
