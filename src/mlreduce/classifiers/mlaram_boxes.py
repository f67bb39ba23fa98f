"""MLARAM's prototypes as sparse boxes, listed by feature.

A complement-coded prototype w is a box [low, high]. Its size |w| is the number of features less
the box's side lengths, and |I∧w| is |w| less the growth needed to hold the input. A box stores no
side for a feature where it is the point 0, so all boxes together are no larger than the data.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from mlreduce.kernels.compiling import inline, kernel
from mlreduce.neighbours.chunks import slices
from mlreduce.validation import Matrix

# The choice parameter of adaptive resonance theory, at scikit-multilearn's value.
ALPHA = 1e-13
# Python, and with it Ctrl-C, gets a turn after about so many steps.
STEPS_A_CALL = 2**27


class Boxes(NamedTuple):
    """Feature f's sides are starts[f]:starts[f + 1] of owner, low and high."""

    starts: np.ndarray
    owner: np.ndarray
    low: np.ndarray
    high: np.ndarray
    size: np.ndarray  # |w| of each box
    from_origin: np.ndarray  # the growth that each box needs to hold a row of zeros


def learn_boxes(X: Matrix, labelset: np.ndarray, vigilance: float) -> tuple[Boxes, np.ndarray]:
    """The boxes, and the box that took each row."""
    rows, features = X.shape
    # A row adds at most one side to each of its features, so the columns of X give enough room.
    room = np.append(0, np.bincount(X.indices, minlength=features).cumsum())
    owner = np.zeros(X.nnz, dtype=np.uint32)
    boxes = Boxes(room, owner, np.zeros(X.nnz), np.zeros(X.nnz), np.zeros(rows), np.zeros(rows))
    ends, order = room[:-1].copy(), np.argsort(labelset, kind="stable")
    box_of_row, first_box, count = np.empty(rows, np.int64), 0, 0
    notes = box_of_row, np.empty(rows, np.int64), np.empty(X.nnz, np.int64)
    data = X.indptr, X.indices, X.data, labelset, order
    for part in slices(rows, max(16, STEPS_A_CALL // (X.nnz + rows))):
        place = part.start, part.stop, first_box, count
        first_box, count = _learn(*data, vigilance, boxes, ends, notes, place)

    used = np.flatnonzero(np.arange(X.nnz) < np.repeat(ends, np.diff(room)))
    starts = np.append(0, (ends - room[:-1]).cumsum())
    sides = sparse.csr_array((used, owner[used], starts), shape=(features, count))
    used = sides.sorted_indices().data
    low, high = boxes.low[used], boxes.high[used]
    packed = Boxes(starts, owner[used], low, high, boxes.size[:count], boxes.from_origin[:count])
    return packed, box_of_row


@inline
def _growth(value: float, low: float, high: float) -> float:
    return max(low - value, value - high, 0.0)


@inline
def _correction(value: float, low: float, high: float) -> float:
    """A side's true growth, less the guess that it must reach 0 and then go on to the value."""
    return _growth(value, low, high) - _growth(0.0, low, high) - abs(value)


@kernel
def _learn(
    indptr: np.ndarray,
    indices: np.ndarray,
    data: np.ndarray,
    labelset: np.ndarray,
    order: np.ndarray,
    vigilance: float,
    boxes: Boxes,
    ends: np.ndarray,
    notes: tuple,
    place: tuple,
) -> tuple[int, int]:
    """Learn a stretch of `order`. Returns the current labelset's first box, and the box count.

    Labelsets never share a box, so they are learnt in turn: the current one's come last.
    """
    starts, owner, low, high, size, from_origin = boxes
    rows, features = len(order), len(ends)
    box_of_row, founder, side_of_cell = notes
    corrections, spread = np.zeros(rows), np.zeros(features)
    start, stop, first_box, count = place
    for position in range(start, stop):
        row = order[position]
        if position and labelset[row] != labelset[order[position - 1]]:
            first_box = count
        length = 0.0
        corrections[first_box:count] = 0.0
        for cell in range(indptr[row], indptr[row + 1]):
            feature, value = indices[cell], data[cell]
            length += abs(value)
            side = ends[feature] - 1
            while side >= starts[feature] and owner[side] >= first_box:
                corrections[owner[side]] += _correction(value, low[side], high[side])
                side -= 1

        winner, best, grown_size = count, 0.0, float(features)
        for box in range(first_box, count):
            match = size[box] - max(from_origin[box] + length + corrections[box], 0.0)
            if match / features > vigilance and match / size[box] >= best:
                winner, best, grown_size = box, match / size[box], match
        is_new = winner == count
        if is_new:
            founder[winner] = row
            count += 1
        box_of_row[row], size[winner] = winner, grown_size

        for cell in range(indptr[row], indptr[row + 1]):
            feature, value = indices[cell], data[cell]
            spread[feature] = value
            side = ends[feature] - 1
            while not is_new and side >= starts[feature] and owner[side] >= first_box:
                if owner[side] == winner:
                    break
                side -= 1
            if side < starts[feature] or owner[side] != winner:
                side = ends[feature]
                ends[feature] += 1
                owner[side] = winner
                low[side] = high[side] = value if is_new else 0.0
            low[side], high[side] = min(low[side], value), max(high[side], value)
            side_of_cell[cell] = side

        # Only the sides that the founding row made can exclude 0, and may now have to reach it.
        from_origin[winner] = 0.0
        for cell in range(indptr[founder[winner]], indptr[founder[winner] + 1]):
            side, value = side_of_cell[cell], spread[indices[cell]]
            low[side], high[side] = min(low[side], value), max(high[side], value)
            from_origin[winner] += _growth(0.0, low[side], high[side])
        for cell in range(indptr[row], indptr[row + 1]):
            spread[indices[cell]] = 0.0
    return first_box, count


@kernel
def _activate(features: np.ndarray, values: np.ndarray, boxes: Boxes, out: np.ndarray) -> None:
    out[:] = 0.0
    length = 0.0
    for at in range(len(features)):
        first, last = boxes.starts[features[at]], boxes.starts[features[at] + 1]
        owner, low, high = boxes.owner[first:last], boxes.low[first:last], boxes.high[first:last]
        value = values[at]
        length += abs(value)
        if len(owner) == len(out):  # Every box has this side, in order: the loop is vectorised.
            for box in range(len(out)):
                out[box] += _correction(value, low[box], high[box])
        else:
            for side in range(len(owner)):
                out[owner[side]] += _correction(value, low[side], high[side])
    for box in range(len(out)):
        match = boxes.size[box] - (boxes.from_origin[box] + length + out[box])
        out[box] = match / (boxes.size[box] + ALPHA) if match > ALPHA else 0.0


@kernel
def vote(
    indptr: np.ndarray,
    indices: np.ndarray,
    data: np.ndarray,
    boxes: Boxes,
    members: np.ndarray,
    labels: np.ndarray,
    threshold: float,
) -> np.ndarray:
    """Each label's share of the rows in the most active boxes, weighted by activation."""
    shares = np.zeros((len(indptr) - 1, labels.shape[1]))
    activation = np.empty(len(members))
    for row in range(len(shares)):
        first, last = indptr[row], indptr[row + 1]
        _activate(indices[first:last], data[first:last], boxes, activation)
        least, most = np.inf, 0.0
        for value in activation:
            least, most = min(least, value), max(most, value)
        if most == 0:  # The row is as far from every box as it can be, so all count alike.
            activation[:] = least = most = 1.0
        total = 0.0
        for box in range(len(members)):
            if (most - activation[box]) / most <= threshold * (most - least):
                weight = activation[box] * members[box]
                total += weight
                for label in range(labels.shape[1]):
                    shares[row, label] += weight * labels[box, label]
        for label in range(labels.shape[1]):
            shares[row, label] /= total
    return shares
