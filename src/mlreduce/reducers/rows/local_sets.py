"""Selection by local sets: the rows nearer to a row than its nearest enemy."""

from typing import Any

import numpy as np
from sklearn.utils import Tags

from mlreduce.kernels.bits import popcount
from mlreduce.kernels.compiling import hot_kernel
from mlreduce.neighbours.chunks import slices
from mlreduce.neighbours.index import Index
from mlreduce.neighbours.space import Space
from mlreduce.reducers.rows.base import RowSelector
from mlreduce.validation import Features, check_number


class HDLSSm(RowSelector):
    """A noise filter: deletes the rows that lie among rows with other labels.

    A row's enemies are the rows whose labels differ much from its own, and its local set is the
    rows that are nearer than its nearest enemy. A row stays if it is in at least as many local sets
    as there are rows whose nearest enemy it is.

    Parameters
    ----------
    estimator : classifier, optional
        Trained on the kept rows, to predict. By default it is ML-kNN.
    threshold : float or "auto", default="auto"
        Rows are enemies if they differ in more than this share of the labels. "auto" is 0.15, or
        the label density (the mean of Y) if 0.15 leaves over half of the rows without an enemy.

    Attributes
    ----------
    sample_indices_ : ndarray of int
        The numbers of the kept rows.
    reduction_, row_reduction_ : float
        Both are the share of the rows that were deleted.
    selection_ : ndarray of bool, rows × labels
        True throughout the kept rows.
    estimator_ : classifier
        The trained classifier.
    threshold_, switched_ : float, bool
        The threshold in use, and whether "auto" took the label density.

    References
    ----------
    Arnaiz-González, Díez-Pastor, Rodríguez and García-Osorio, Local sets for multi-label instance
    selection, Applied Soft Computing, 2018. doi:10.1016/j.asoc.2018.04.016

    Examples
    --------
    >>> import numpy as np
    >>> import mlreduce as mr
    >>> X = np.arange(40.0)[:, None]
    >>> Y = np.hstack([X < 20, X >= 20])
    >>> Y[5] = [False, True]  # unlike the rows around it
    >>> kept = mr.HDLSSm().select(X, Y).sample_indices_
    >>> np.setdiff1d(range(40), kept).tolist()  # deleted: that row, and one at the border
    [5, 19]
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
    """Keeps the rows at the borders between regions with different labels.

    It removes noise as HDLSSm does, which explains local sets and enemies. It then visits the rows
    from the smallest local set to the largest, and keeps each whose local set holds no kept row.

    Parameters
    ----------
    estimator : classifier, optional
        Trained on the kept rows, to predict. By default it is ML-kNN.
    threshold : float or "auto", default="auto"
        As in HDLSSm, for both steps.

    Attributes
    ----------
    sample_indices_ : ndarray of int
        The numbers of the kept rows.
    reduction_, row_reduction_ : float
        Both are the share of the rows that were deleted.
    selection_ : ndarray of bool, rows × labels
        True throughout the kept rows.
    estimator_ : classifier
        The trained classifier.
    threshold_, switched_ : float, bool
        The threshold in use, and whether "auto" took the label density.

    References
    ----------
    Arnaiz-González, Díez-Pastor, Rodríguez and García-Osorio, Local sets for multi-label instance
    selection, Applied Soft Computing, 2018. doi:10.1016/j.asoc.2018.04.016

    Examples
    --------
    >>> import numpy as np
    >>> import mlreduce as mr
    >>> X = np.arange(40.0)[:, None]
    >>> Y = np.hstack([X < 20, X >= 20])
    >>> mr.HDLSBo().select(X, Y).sample_indices_.tolist()
    [18, 21]
    """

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
    """Whether rows a and b differ in more than `tolerated` labels.

    `labelsets` holds each row's labels as bits, 64 to a word, so the ones in the exclusive or of
    two words are the labels that differ.
    """
    differing = 0
    for word in range(labelsets.shape[1]):
        differing += popcount(labelsets[a, word] ^ labelsets[b, word])
    return differing > tolerated


@hot_kernel
def _friendly(labelsets: np.ndarray, tolerated: int, first: int, end: int) -> int:
    """How many of the rows from `first` to before `end` have no enemy; see `_are_enemies`."""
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
    """Find the local sets of a run of rows that starts at row `first`.

    distances: from each of those rows to all rows; infinite to itself.
    labelsets, tolerated: as in `_are_enemies`.
    enemies, radii, sizes: receive each row's nearest enemy, its distance and the local set's size.
    memberships: for every row, the number of local sets that hold it, added up over all calls.
    """
    for place in range(len(distances)):
        row, apart = first + place, distances[place]
        enemy, radius, size = -1, np.inf, 0
        for other in range(len(apart)):
            # The distance is tested first, so that few rows' labels are compared.
            if apart[other] < radius and _are_enemies(labelsets, tolerated, row, other):
                enemy, radius = other, apart[other]
        for other in range(len(apart)):
            memberships[other] += apart[other] < radius
            size += apart[other] < radius
        enemies[row], radii[row], sizes[row] = enemy, radius, size
