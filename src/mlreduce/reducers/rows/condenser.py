"""The loop of condensed nearest neighbours, for many sets of classes on the same rows.

It tracks each row's nearest kept row, so the scan from the top costs no distances. At first a newly
kept row is measured against all. A row is settled once a kept row is within its neighbour list,
because then only rows of that list can come nearer. When few are unsettled, only they are measured.
"""

from typing import NamedTuple

import numpy as np

from mlreduce.kernels.compiling import hot_kernel, inline, uint32
from mlreduce.neighbours.columns import Columns, as_columns, cells, measure
from mlreduce.neighbours.index import Index
from mlreduce.neighbours.space import RESOLUTION, Space
from mlreduce.validation import Features, as_sparse

# Measuring rows one by one pays for less than one in so many.
_FEW = 12


class _Scan(NamedTuple):
    classes: np.ndarray
    answers: np.ndarray  # the class of each row's nearest kept row
    apart: np.ndarray  # the distance to that row, or −∞ for a row that is kept itself
    radii: np.ndarray  # the distance to the last row of each neighbour list


class Condenser:
    """`listed` is the length of the neighbour lists. It changes the speed, and no answer."""

    def __init__(self, space: Space, X: Features, listed: int = 0) -> None:
        points, _ = space.embed(as_sparse(X))
        self.rows, self.columns = cells(points), as_columns(points)
        count = X.shape[0]
        self.radii, self.few = np.full(count, -np.inf), 0
        if 0 < listed < count:
            found, apart = Index(space, X).nearest(X, listed, np.arange(count))
            order = np.argsort(found, axis=None, kind="stable")
            starts = np.searchsorted(found.ravel()[order], np.arange(count + 1))
            # For each row, the rows that list it and their distances.
            self.listed_by = starts, (order // listed).astype(np.uint32), apart.ravel()[order]
            self.radii, self.few = apart[:, -1].copy(), count // _FEW

    def kept(self, classes: np.ndarray) -> np.ndarray:
        """A mask of rows. Among equally near kept rows, the one that was kept first counts."""
        firsts = np.sort(np.unique(classes, return_index=True)[1])
        count, classes = len(classes), classes.astype(np.int32)
        scan = _Scan(classes, classes.copy(), np.full(count, np.inf), self.radii)
        row = _against_all(*self.rows, self.columns, scan, firsts, self.few, np.empty(count))
        if row < count:
            unsettled = np.flatnonzero(scan.apart > scan.radii).astype(np.uint32)
            vector, lengths = np.zeros(len(self.columns.starts)), self.columns.lengths
            _against_few(*self.rows, lengths, *self.listed_by, scan, row, unsettled, vector)
        return scan.apart == -np.inf


@hot_kernel
def _against_all(
    starts: np.ndarray,
    features: np.ndarray,
    values: np.ndarray,
    columns: Columns,
    scan: _Scan,
    firsts: np.ndarray,
    few: int,
    measured: np.ndarray,
) -> int:
    """Keep rows until fewer than `few` are unsettled. Returns the next to keep, or their count.

    starts, features, values: the points as a CSR matrix. `columns` holds them by feature.
    firsts: the first row of each class, which are kept first.
    measured: scratch, a number for each row.
    """
    classes, answers, apart, radii = scan
    rows, count, row, unsettled = len(classes), 0, firsts[0], len(classes)
    while count < len(firsts) or (row < rows and unsettled >= few):
        own = slice(starts[row], starts[row + 1])
        measure(features[own], values[own], columns, measured)
        length, answer = columns.lengths[row], classes[row]
        apart[row], answers[row], first_wrong, unsettled = -np.inf, answer, rows, 0
        for other in range(rows):
            distance = np.rint((length + measured[other]) * RESOLUTION)
            nearer = distance < apart[other]
            apart[other] = distance if nearer else apart[other]
            answers[other] = answer if nearer else answers[other]
            first_wrong = min(first_wrong, other if answers[other] != classes[other] else rows)
            unsettled += apart[other] > radii[other]
        count += 1
        row = firsts[count] if count < len(firsts) else first_wrong
    return row


@inline
def _offer(scan: _Scan, other: int, distance: float, answer: int, first_wrong: int) -> int:
    """Tell `other` of a newly kept row of class `answer`. Returns the first misclassified row."""
    if distance < scan.apart[other]:
        scan.apart[other], scan.answers[other] = distance, answer
        if answer != scan.classes[other] and other < first_wrong:
            first_wrong = other
    return first_wrong


@hot_kernel
def _against_few(
    starts: np.ndarray,
    features: np.ndarray,
    values: np.ndarray,
    lengths: np.ndarray,
    list_starts: np.ndarray,
    listed_by: np.ndarray,
    distances: np.ndarray,
    scan: _Scan,
    row: int,
    unsettled: np.ndarray,
    vector: np.ndarray,
) -> None:
    """Keep `row`, and go on to the end. `vector` is zero, and stays so.

    starts, features, values, lengths: the points as a CSR matrix, and their squared lengths.
    list_starts, listed_by, distances: in CSR form, the rows that have each row in their lists.
    """
    while row < len(lengths):
        answer, first_wrong, left = scan.classes[row], row, 0
        scan.apart[row], scan.answers[row] = -np.inf, answer
        for entry in range(list_starts[row], list_starts[row + 1]):
            first_wrong = _offer(scan, listed_by[entry], distances[entry], answer, first_wrong)
        for entry in range(starts[row], starts[row + 1]):
            vector[features[entry]] = 2 * values[entry]
        for other in unsettled:
            if scan.apart[other] > scan.radii[other]:
                unsettled[left], left, measured = other, left + 1, lengths[other]
                for entry in range(uint32(starts[other]), uint32(starts[other + 1])):
                    measured -= vector[features[entry]] * values[entry]
                distance = np.rint((lengths[row] + measured) * RESOLUTION)
                first_wrong = _offer(scan, other, distance, answer, first_wrong)
        for entry in range(starts[row], starts[row + 1]):
            vector[features[entry]] = 0
        unsettled, row = unsettled[:left], first_wrong
        while row < len(lengths) and scan.answers[uint32(row)] == scan.classes[uint32(row)]:
            row += 1
