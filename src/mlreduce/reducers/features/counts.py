"""The counts that the measures share: labelsets as classes, and features by class."""

import numpy as np
from scipy import sparse

from mlreduce.kernels.compiling import kernel
from mlreduce.labelsets import number_labelsets
from mlreduce.validation import Matrix


def labelset_classes(Y: np.ndarray) -> np.ndarray:
    """Each row's labelset as a class. Classes are numbered from the largest to the smallest."""
    classes, _ = number_labelsets(Y)
    return np.argsort(np.argsort(-np.bincount(classes), kind="stable")).astype(np.int32)[classes]


def labelset_counts(X: Matrix, classes: np.ndarray) -> Matrix:
    """Features × classes: how many rows of the class store the feature. Indices are sorted."""
    cells = X.indices, np.repeat(classes, np.diff(X.indptr))
    return sparse.csr_array(
        (np.ones(X.nnz, dtype=np.int32), cells), shape=(X.shape[1], classes.max() + 1)
    )


def label_counts(X: Matrix, Y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How many rows store each feature: among those of each label, and among all."""
    counts = np.zeros((Y.shape[1] + 1, X.shape[1]), dtype=np.int32)
    _count_by_label(X.indptr, X.indices.view(np.uint32), Y, counts)
    return counts[:-1], counts[-1]


@kernel
def _count_by_label(
    indptr: np.ndarray, indices: np.ndarray, Y: np.ndarray, counts: np.ndarray
) -> None:
    rows, labels = Y.shape
    for row in range(rows):
        features = indices[indptr[row] : indptr[row + 1]]
        for label in range(labels + 1):
            if label == labels or Y[row, label]:
                for feature in features:
                    counts[label, feature] += 1
