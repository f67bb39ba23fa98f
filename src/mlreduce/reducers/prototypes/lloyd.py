"""k-means with sparse centres. scikit-learn's are dense, which on text takes gigabytes."""

import numpy as np

from mlreduce.kernels.compiling import hot_kernel
from mlreduce.neighbours.chunks import tasks
from mlreduce.neighbours.columns import Columns, as_columns, cells, mean_columns, measure
from mlreduce.validation import Features, Matrix, as_sparse, canonical

# A squared distance below this share of the row's squared length is rounding noise.
_NOISE = 1e-12
# From so many clusters on, it pays to measure only against those that moved.
_MANY = 64


def near_origin(X: Features) -> Matrix:
    """X with each feature that is never zero moved to reach it, so that products stay precise."""
    X = as_sparse(X)
    offset = canonical(np.clip(0, X.min(axis=0).toarray(), X.max(axis=0).toarray()).reshape(1, -1))
    return canonical(X - offset[np.zeros(X.shape[0], dtype=np.int32)]) if offset.nnz else X


def lloyd(X: Matrix, seeds: Matrix, rounds: int) -> np.ndarray:
    """Each row's cluster, once nothing moves or after so many rounds. Ties go to the first.

    As in scikit-learn, empty clusters take the rows that are farthest from their centres.
    """
    rows, count = _Rows(X), seeds.shape[0]
    nearest = rows.nearest(as_columns(seeds), rows.all)
    clusters, moved = rows.spread(*nearest, count), np.ones(count, dtype=bool)
    for _ in range(rounds - 1):
        nearest = rows.reassigned(clusters, moved, *nearest)
        before, clusters = clusters, rows.spread(*nearest, count)
        if not (changed := before != clusters).any():
            break
        moved = np.zeros(count, dtype=bool)
        moved[before[changed]] = moved[clusters[changed]] = True
    return clusters


class _Rows:
    """Here a row's distance `apart` from a centre is squared, and less the row's squared length."""

    def __init__(self, X: Matrix) -> None:
        self.by_row, self.by_feature, self.all = cells(X), cells(X.tocsc()), np.arange(X.shape[0])
        self.lengths = np.bincount(self.by_feature[1], self.by_feature[2] ** 2, X.shape[0])

    def nearest(self, means: Columns, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        found, apart, scratch = np.empty_like(rows), np.empty(len(rows)), means.lengths.copy()
        for part in tasks(len(rows), len(scratch), 1):
            _assign(*self.by_row, rows[part], means, scratch, found[part], apart[part])
        return found, apart

    def _among(
        self, clusters: np.ndarray, chosen: np.ndarray, rows: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The nearest of the chosen clusters' means. The others become one that is out of reach."""
        numbers = np.append(np.flatnonzero(chosen), len(chosen))
        places = np.where(chosen, np.cumsum(chosen) - 1, len(numbers) - 1)
        means = mean_columns(self.by_feature, places[clusters], len(numbers))
        means.lengths[-1] = np.inf
        found, apart = self.nearest(means, rows)
        return numbers[found], apart

    def reassigned(
        self, clusters: np.ndarray, moved: np.ndarray, found: np.ndarray, apart: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The nearest means, given the nearest before some moved."""
        if len(moved) < _MANY or moved.all():
            return self.nearest(mean_columns(self.by_feature, clusters, len(moved)), self.all)
        new = self._among(clusters, moved, self.all)
        # No mean that stayed is nearer than the last nearest was.
        beaten = np.flatnonzero(~_at_least_as_near(*new, found, apart))
        if len(unsure := beaten[moved[found[beaten]]]):
            found, apart = found.copy(), apart.copy()
            found[unsure], apart[unsure] = self._among(clusters, ~moved, unsure)
        wins = _at_least_as_near(*new, found, apart)
        return np.where(wins, new[0], found), np.where(wins, new[1], apart)

    def spread(self, found: np.ndarray, apart: np.ndarray, count: int) -> np.ndarray:
        """The clusters, after the farthest rows have gone to the empty ones."""
        clusters, apart = found.copy(), apart + self.lengths
        if len(empty := np.flatnonzero(np.bincount(clusters, minlength=count) == 0)):
            farthest = np.argsort(-apart, kind="stable")[: len(empty)]
            farthest = farthest[apart[farthest] > _NOISE * self.lengths[farthest]]
            clusters[farthest] = empty[: len(farthest)]
        return clusters


def _at_least_as_near(
    found: np.ndarray, apart: np.ndarray, other: np.ndarray, other_apart: np.ndarray
) -> np.ndarray:
    return (apart < other_apart) | ((apart == other_apart) & (found <= other))


@hot_kernel
def _assign(
    starts: np.ndarray,
    features: np.ndarray,
    values: np.ndarray,
    rows: np.ndarray,
    means: Columns,
    scratch: np.ndarray,
    found: np.ndarray,
    apart: np.ndarray,
) -> None:
    for place, row in enumerate(rows):
        own = slice(starts[row], starts[row + 1])
        measure(features[own], values[own], means, scratch)
        nearest, least = 0, np.inf
        for cluster in range(len(scratch)):
            if scratch[cluster] < least:
                nearest, least = cluster, scratch[cluster]
        found[place], apart[place] = nearest, least
