"""Selection by local sets: the rows nearer to a row than its nearest enemy."""

from typing import Any

import numpy as np
from sklearn.utils import Tags

from mlreduce.kernels.bits import popcount
from mlreduce.kernels.compiling import hot_kernel
from mlreduce.neighbours.chunks import slices
from mlreduce.neighbours.index import Index
from mlreduce.neighbours.space import Space
from mlreduce.selection.base import RowSelector
from mlreduce.validation import Features, check_number


class HDLSSm(RowSelector):
    """A noise filter: keeps a row that is in as many local sets as it is the nearest enemy of.

    Rows are enemies if they differ in more than the share `threshold` of the labels. "auto" is
    0.15, or the label density if that leaves over half of the rows without an enemy. The value
    used is `threshold_`, and `switched_` says whether it is the density.
    """

    def __init__(self, estimator: Any = None, threshold: float | str = "auto") -> None:
        self.estimator = estimator
        self.threshold = threshold

    def check_settings(self) -> None:
        super().check_settings()
        if self.threshold != "auto":
            check_number("threshold", self.threshold, 0, 1)

    def _select(self, X: Features, Y: np.ndarray) -> np.ndarray:
        return self._smooth(Space(X, "euclidean"), X, Y)

    def _smooth(self, space: Space, X: Features, Y: np.ndarray) -> np.ndarray:
        threshold = 0.15 if self.threshold == "auto" else self.threshold
        self.switched_ = self.threshold == "auto" and 2 * _count_friendly(Y, 0.15) > len(Y)
        self.threshold_ = float(Y.mean() if self.switched_ else threshold)
        enemies, _, _, memberships = _local_sets(space, X, Y, self.threshold_)
        return memberships >= np.bincount(enemies[enemies >= 0], minlength=len(Y))


class HDLSBo(HDLSSm):
    """A border selector. After HDLSSm it visits the rows by the size of their local sets, and
    keeps each whose local set holds no kept row yet."""

    def _select(self, X: Features, Y: np.ndarray) -> np.ndarray:
        space = Space(X, "euclidean")
        survivors = np.flatnonzero(self._smooth(space, X, Y))
        _, radii, sizes, _ = _local_sets(space, X[survivors], Y[survivors], self.threshold_)
        order = np.argsort(sizes, kind="stable")
        visited, radii = X[survivors[order]], radii[order]
        chosen = np.zeros(len(order), dtype=bool)
        for chunk, distances in Index(space, visited).distances(visited):
            for row, apart in enumerate(distances, chunk.start):
                chosen[row] = not (chosen[:row] & (apart[:row] < radii[row])).any()
        kept = np.zeros(len(Y), dtype=bool)
        kept[survivors[order[chosen]]] = True
        return kept

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        # Of well-separated classes it keeps fewer rows than ML-kNN has neighbours.
        tags.classifier_tags.poor_score = True
        return tags


def _enmity(Y: np.ndarray, threshold: float) -> tuple[np.ndarray, int]:
    """The packed labelsets, and the most labels in which two rows may differ and be friends."""
    labels = Y.shape[1]
    packed = np.packbits(np.pad(Y, ((0, 0), (0, -labels % 64))), axis=1).view(np.uint64)
    return packed, int(np.count_nonzero(np.arange(1, labels + 1) / labels <= threshold))


def _count_friendly(Y: np.ndarray, threshold: float) -> int:
    """The number of rows without any enemy."""
    enmity = _enmity(Y, threshold)
    return sum(_friendly(*enmity, part.start, part.stop) for part in slices(len(Y), 256))


def _local_sets(
    space: Space, X: Features, Y: np.ndarray, threshold: float
) -> tuple[np.ndarray, ...]:
    """By row: the nearest enemy (or -1), its distance, the local set's size, the sets it is in."""
    labelsets, tolerated = _enmity(Y, threshold)
    enemies, sizes, memberships = np.zeros((3, len(Y)), dtype=np.int64)
    radii = np.empty(len(Y))
    for chunk, distances in Index(space, X).distances(X, np.arange(len(Y))):
        _scan(distances, chunk.start, labelsets, tolerated, enemies, radii, sizes, memberships)
    return enemies, radii, sizes, memberships


@hot_kernel
def _are_enemies(labelsets: np.ndarray, tolerated: int, a: int, b: int) -> bool:
    differing = 0
    for word in range(labelsets.shape[1]):
        differing += popcount(labelsets[a, word] ^ labelsets[b, word])
    return differing > tolerated


@hot_kernel
def _friendly(labelsets: np.ndarray, tolerated: int, first: int, end: int) -> int:
    count = 0
    for row in range(first, end):
        for other in range(len(labelsets)):
            if _are_enemies(labelsets, tolerated, row, other):
                break
        else:
            count += 1
    return count


@hot_kernel
def _scan(
    distances: np.ndarray,
    first: int,
    labelsets: np.ndarray,
    tolerated: int,
    enemies: np.ndarray,
    radii: np.ndarray,
    sizes: np.ndarray,
    memberships: np.ndarray,
) -> None:
    for place in range(len(distances)):
        row, apart = first + place, distances[place]
        enemy, radius, size = -1, np.inf, 0
        for other in range(len(apart)):
            if apart[other] < radius and _are_enemies(labelsets, tolerated, row, other):
                enemy, radius = other, apart[other]
        for other in range(len(apart)):
            memberships[other] += apart[other] < radius
            size += apart[other] < radius
        enemies[row], radii[row], sizes[row] = enemy, radius, size
