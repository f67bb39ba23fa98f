"""Exact neighbour search in chunks, through an inverted index."""

from collections.abc import Iterator

import numpy as np

from mlreduce.classifiers.space import Space
from mlreduce.jit import hot_kernel, inline
from mlreduce.validation import Matrix

# Squared distances are whole multiples of 1 / RESOLUTION, so that rounding noise breaks no tie.
RESOLUTION = 2.0**30
_CHUNK_CELLS = 2**16
_TILE = 1024


class Index:
    """Stored rows, searchable by distance. Ties go to the lower row."""

    def __init__(self, space: Space, X: Matrix) -> None:
        self.space = space
        points, self.lengths = space.embed(X)
        columns = points.tocsc()
        filled = np.diff(columns.indptr)
        # Well-filled columns are quicker to add whole than to scatter.
        is_dense = 6 * filled > len(self)
        self.dense_features = np.flatnonzero(is_dense)
        self.dense = np.ascontiguousarray(columns[:, self.dense_features].T.toarray())
        scattered = np.repeat(~is_dense, filled)
        self.starts = np.append(0, np.cumsum(filled * ~is_dense)).astype(np.uint32)
        self.rows = columns.indices[scattered].astype(np.uint32)
        self.values = columns.data[scattered]

    def __len__(self) -> int:
        return len(self.lengths)

    def distances(
        self, X: Matrix, own: np.ndarray | None = None
    ) -> Iterator[tuple[slice, np.ndarray]]:
        """Yield chunks of X's rows with their squared distances × RESOLUTION, in one buffer.

        `own` gives each row's place in the index, or -1. A row is infinitely far from itself.
        """
        points, lengths = self.space.embed(X)
        count = X.shape[0]
        own = np.full(count, -1) if own is None else own.astype(np.int64)
        slots = np.full(X.shape[1], -1, dtype=np.int32)
        slots[self.dense_features] = np.arange(len(self.dense_features))
        step = max(8, _CHUNK_CELLS // max(1, len(self)))
        buffer = np.empty((min(step, count), len(self)))
        for first in range(0, count, step):
            chunk = slice(first, min(first + step, count))
            out = buffer[: chunk.stop - first]
            indptr = points.indptr[first : chunk.stop + 1]
            _dense_products(self.dense, slots, indptr, points.indices, points.data, out)
            _sparse_products(
                self.starts, self.rows, self.values, indptr, points.indices, points.data, out
            )
            _to_distances(self.lengths, lengths[chunk], own[chunk], out)
            yield chunk, out

    def nearest(
        self, X: Matrix, k: int, own: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each row's k nearest stored rows and their distances; -1 and inf where they run out."""
        found = np.empty((X.shape[0], k), dtype=np.int32)
        apart = np.empty((X.shape[0], k))
        for chunk, distances in self.distances(X, own):
            _smallest(distances, found[chunk], apart[chunk])
        return found, apart


@hot_kernel
def _dense_products(
    dense: np.ndarray,
    slots: np.ndarray,
    indptr: np.ndarray,
    indices: np.ndarray,
    data: np.ndarray,
    out: np.ndarray,
) -> None:
    for first in range(0, out.shape[1], _TILE):
        for query in range(out.shape[0]):
            products = out[query, first : first + _TILE]
            for i in range(len(products)):
                products[i] = 0.0
            if len(dense) == 0:
                continue
            for entry in range(indptr[query], indptr[query + 1]):
                slot = slots[indices[entry]]
                if slot >= 0:
                    value, column = data[entry], dense[slot, first : first + _TILE]
                    for i in range(len(products)):
                        products[i] += value * column[i]


@hot_kernel
def _sparse_products(
    starts: np.ndarray,
    rows: np.ndarray,
    values: np.ndarray,
    indptr: np.ndarray,
    indices: np.ndarray,
    data: np.ndarray,
    out: np.ndarray,
) -> None:
    for query in range(out.shape[0]):
        products = out[query]
        for entry in range(indptr[query], indptr[query + 1]):
            feature, value = indices[entry], data[entry]
            for stored in range(starts[feature], starts[feature + 1]):
                products[rows[stored]] += value * values[stored]


@hot_kernel
def _to_distances(
    stored_lengths: np.ndarray, lengths: np.ndarray, own: np.ndarray, out: np.ndarray
) -> None:
    for query in range(out.shape[0]):
        row, length = out[query], lengths[query]
        for i in range(len(row)):
            row[i] = np.rint((length + stored_lengths[i] - 2 * row[i]) * RESOLUTION)
        if own[query] >= 0:
            row[own[query]] = np.inf


@inline
def insert_nearer(found: np.ndarray, apart: np.ndarray, row: int, distance: float) -> float:
    """Put a row into a sorted list, behind its ties, and return the list's last distance."""
    place = len(found) - 1
    while place > 0 and apart[place - 1] > distance:
        found[place], apart[place] = found[place - 1], apart[place - 1]
        place -= 1
    found[place], apart[place] = row, distance
    return apart[-1]


@hot_kernel
def _smallest(distances: np.ndarray, found: np.ndarray, apart: np.ndarray) -> None:
    for query in range(len(distances)):
        row, nearest, nearest_apart = distances[query], found[query], apart[query]
        for place in range(len(nearest)):
            nearest[place], nearest_apart[place] = -1, np.inf
        worst = np.inf
        for i in range(len(row)):
            if row[i] < worst:
                worst = insert_nearer(nearest, nearest_apart, i, row[i])
