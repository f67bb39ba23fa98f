"""One row for each group of rows. Groups are a 0/1 matrix of groups × rows, and may overlap."""

import numpy as np
from scipy import sparse

from mlreduce.validation import Features, Matrix, canonical

CENTRES = ("median", "mean")


def membership(numbers: np.ndarray) -> Matrix:
    """The groups of a partition that is given by each row's group number."""
    rows = np.arange(len(numbers))
    return sparse.csr_array((np.ones(len(rows)), (numbers, rows)))


def majority_labels(groups: Matrix, Y: np.ndarray) -> np.ndarray:
    """The labels of more than half of each group's rows."""
    counts = groups.astype(np.int32) @ sparse.csr_array(Y)
    return counts.toarray() > np.diff(groups.indptr)[:, None] // 2


def centres(groups: Matrix, X: Features, centre: str) -> Features:
    """Each group's median or mean, feature by feature, in X's storage."""
    if centre == "median":
        return (_dense_medians if isinstance(X, np.ndarray) else _sparse_medians)(groups, X)
    sums, sizes = groups @ X, np.diff(groups.indptr)
    if isinstance(sums, np.ndarray):
        return sums / sizes[:, None]
    sums.data /= np.repeat(sizes, np.diff(sums.indptr))
    return canonical(sums)


def _dense_medians(groups: Matrix, X: np.ndarray) -> np.ndarray:
    sizes = np.diff(groups.indptr)
    medians = np.empty((len(sizes), X.shape[1]))
    for size in np.unique(sizes):
        alike = np.flatnonzero(sizes == size)
        ordered = np.sort(X[groups.indices[groups.indptr[alike, None] + np.arange(size)]], axis=1)
        medians[alike] = ordered[:, (size - 1) // 2].astype(float) / 2 + ordered[:, size // 2] / 2
    return medians


def _sparse_medians(groups: Matrix, X: Matrix) -> Matrix:
    sizes = np.diff(groups.indptr)
    # A feature that is zero in over half of a group's rows has the median zero.
    common = np.flatnonzero(2 * np.bincount(X.indices, minlength=X.shape[1]) >= sizes.min())
    by_feature = X[:, common][groups.indices].tocsc()
    owners = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)[by_feature.indices]
    # A run holds the non-zeros of one feature in one group.
    begins = np.diff(owners, prepend=-1, append=-1) != 0
    begins[by_feature.indptr] = True
    edges = np.flatnonzero(begins)
    starts, filled = edges[:-1], np.diff(edges)
    matters = 2 * filled >= sizes[owners[starts]]
    values = by_feature.data[np.repeat(matters, filled)]
    starts, filled = starts[matters], filled[matters]
    runs = np.repeat(np.arange(len(starts)), filled)
    values = values[np.lexsort((values, runs))]
    first, size = np.cumsum(filled) - filled, sizes[owners[starts]]
    negatives, zeros = np.bincount(runs[values < 0], minlength=len(starts)), size - filled

    def ranked(rank: np.ndarray) -> np.ndarray:
        above = rank >= negatives + zeros
        return np.where(
            above | (rank < negatives), values[first + (rank - zeros * above) % filled], 0
        )

    medians = ranked((size - 1) // 2) / 2 + ranked(size // 2) / 2
    features = common[np.searchsorted(by_feature.indptr, starts, side="right") - 1]
    shape = len(sizes), X.shape[1]
    return canonical(sparse.coo_array((medians, (owners[starts], features)), shape=shape))
