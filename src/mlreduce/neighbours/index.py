"""Stored rows, searchable by distance."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from mlreduce.neighbours import chunks
from mlreduce.neighbours.approximate import ApproximateSearch, load_faiss
from mlreduce.neighbours.dense import DenseSearch
from mlreduce.neighbours.inverted import InvertedSearch
from mlreduce.neighbours.space import Space
from mlreduce.validation import Features, as_dense, as_sparse, check_option

_DENSE_FROM = 0.25
# For longer lists, sorting all distances is quicker than inserting the near ones.
_LONGEST_LIST = 200
_WHOLE_UP_TO = 2.0**51


def check_neighbours(neighbours: str) -> None:
    check_option("neighbours", neighbours, ("exact", "approximate"))
    if neighbours == "approximate":
        load_faiss()


class Index:
    """Distances are squared, and whole multiples of 1 / RESOLUTION. Ties go to the lower row.

    The way to search follows from X's values and never from their storage, which therefore
    changes no answer. Mostly empty rows are always searched exactly. A dense X is not copied.

    In each method, `own` gives each row's place in the index, or -1. A row is infinitely far
    from itself.
    """

    def __init__(self, space: Space, X: Features, neighbours: str = "exact") -> None:
        self.space = space
        filled = np.count_nonzero(X != 0) if isinstance(X, np.ndarray) else X.nnz
        self.search: InvertedSearch | DenseSearch
        if filled <= _DENSE_FROM * X.shape[0] * X.shape[1]:
            self.search = InvertedSearch(space, as_sparse(X))
        elif neighbours == "approximate" and ApproximateSearch.pays(X.shape[0]):
            self.search = ApproximateSearch(space, as_dense(X))
        else:
            self.search = DenseSearch(space, as_dense(X))

    def __setstate__(self, state: dict[str, Any]) -> None:
        from mlreduce.migrations.estimators import index_state

        vars(self).update(index_state(state))

    def __len__(self) -> int:
        return len(self.search)

    def distances(
        self, X: Features, own: np.ndarray | None = None
    ) -> Iterator[tuple[slice, np.ndarray]]:
        """Yield chunks of X's rows with their distances to all stored rows, in one buffer.

        A magnified space's largest distances keep only their order, to stay below 2⁵².
        """
        for chunk, apart in self.search.distances(X, _places(X, own)):
            if self.space.zoom > 1:
                far = (apart > _WHOLE_UP_TO) & (apart < np.inf)
                # Read as integers, the bits of positive floats keep their order.
                steps = apart[far].view(np.int64) - np.float64(_WHOLE_UP_TO).view(np.int64)
                apart[far] = _WHOLE_UP_TO + (steps >> 11)
            yield chunk, apart

    def nearest(
        self, X: Features, k: int, own: np.ndarray | None = None, n_jobs: int | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each row's k nearest stored rows and their distances; -1 and inf where they run out."""
        places = _places(X, own)
        found = np.full((X.shape[0], k), -1, dtype=np.int32)
        apart = np.full((X.shape[0], k), np.inf)

        def sort(part: slice) -> None:
            self._sort(X[part], places[part], found[part], apart[part])

        if k > _LONGEST_LIST:
            chunks.run(sort, chunks.tasks(len(places), 4 * len(self), n_jobs), n_jobs)
        else:
            self.search.nearest(X, places, found, apart, n_jobs)
        return found, apart

    def _sort(self, X: Features, own: np.ndarray, found: np.ndarray, apart: np.ndarray) -> None:
        width = min(found.shape[1], len(self))
        for chunk, distances in self.search.distances(X, own):
            order = np.argsort(distances, axis=1, kind="stable")[:, :width]
            apart[chunk, :width] = np.take_along_axis(distances, order, axis=1)
            found[chunk, :width] = np.where(apart[chunk, :width] < np.inf, order, -1)


def _places(X: Features, own: np.ndarray | None) -> np.ndarray:
    return np.full(X.shape[0], -1) if own is None else own.astype(np.int64)
