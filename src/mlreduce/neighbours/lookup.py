"""`kneighbors`, which shows a user the training rows behind a prediction."""

from typing import Any

import numpy as np

from mlreduce.neighbours.index import Index
from mlreduce.validation import check_integer, query_features


class NeighbourLookup:
    """For classifiers that search `index_`, which holds the training rows `sample_indices_`."""

    index_: Index
    k_: int
    sample_indices_: np.ndarray

    def kneighbors(
        self, X: Any, n_neighbors: int | None = None, return_distance: bool = True
    ) -> Any:
        """The distances to each row's nearest stored rows, and their numbers in the X of `fit`.

        By default there are as many as vote. A distance is Euclidean on range-scaled features,
        or 1 − cosine.
        """
        X = query_features(self, X)
        if not hasattr(self, "sample_indices_"):
            raise ValueError("A model saved by version 0.1 lacks its rows' numbers: fit it again.")
        if n_neighbors is None:
            n_neighbors = min(self.k_, len(self.index_))
        else:
            check_integer("n_neighbors", n_neighbors, 1, len(self.index_))
        found, apart = self.index_.nearest(X, max(1, int(n_neighbors)))
        rows = self.sample_indices_[found[:, :n_neighbors]].astype(np.intp)
        distances = self.index_.space.in_own_units(apart[:, :n_neighbors])
        return (distances, rows) if return_distance else rows
