"""Growing a tree by divide and conquer.

Trees on sparse data are long chains that split off a few rows at each step. So the histogram
follows the larger child, by subtracting the smaller one's rows. Smaller children wait on a stack.
"""

import numpy as np

from mlreduce.classifiers.trees.cuts import highest_threshold
from mlreduce.classifiers.trees.histogram import Histogram, clear, fill, subtract
from mlreduce.classifiers.trees.sorted_matrix import Cells, SortedMatrix, rows_beyond, value_at
from mlreduce.classifiers.trees.splits import best_split
from mlreduce.classifiers.trees.workspace import (
    CORRECT,
    FEATURE,
    FIRST_ROW,
    LEAF,
    LEFT,
    MAJORITY,
    RIGHT,
    RIVAL,
    SETTLED,
    SIZE,
    Nodes,
    with_class,
)
from mlreduce.kernels.compiling import hot_kernel, inline, int64, part_kernel, uint64


@hot_kernel
def grow(
    matrix: SortedMatrix,
    cells: Cells,
    hist: Histogram,
    nodes: Nodes,
    y: np.ndarray,
    training_rows: np.ndarray,
    width: int,
) -> int:
    """Grow on these rows and the first `width` features. Returns the number of nodes.

    A node stays a leaf if it is nearly pure, too small, or has no test that gains anything.
    Otherwise its best test divides its rows between two children, which are grown in the same way.
    """
    fields, n_rows = nodes.fields, len(training_rows)
    for place, row in enumerate(training_rows):
        nodes.rows[place], nodes.places[row] = row, place
    # J48's mean gain omits nominal features with 0.3 × rows or more values, unless all are such.
    nominal_in_mean = 0.3 * n_rows > 2 or bool(matrix.nominal[:width].all())
    # Until a node is finished, FIRST_ROW is where its rows start in nodes.rows.
    fields[0, FIRST_ROW], fields[0, SIZE] = 0, n_rows
    nodes.stack[0], waiting, n_nodes = 0, 1, 1
    while waiting:
        waiting -= 1
        node = int64(nodes.stack[waiting])
        rows = nodes.rows[fields[node, FIRST_ROW] :][: fields[node, SIZE]]
        n_present, counted = _count_classes(hist, y, rows), False
        while True:
            size = len(rows)
            entropy = _describe(hist, n_present, fields, node)
            # A lone error never gets a leaf to itself, so any subtree would be collapsed.
            if fields[node, CORRECT] >= size - 1 or size < 2 * hist.min_leaf:
                break
            if not counted:
                fill(matrix, cells, hist, y, rows, width)
                counted = True
            majority = int64(fields[node, MAJORITY])
            split = best_split(matrix, cells, hist, size, majority, entropy, nominal_in_mean)
            feature, low, high = split
            if feature < 0:
                break
            threshold = _threshold(matrix, nodes.places, n_rows, feature, low, high)
            n_left = _partition(matrix, nodes, node, feature, threshold)
            left, right, n_nodes = n_nodes, n_nodes + 1, n_nodes + 2
            fields[node, FEATURE], nodes.threshold[node] = feature, threshold
            _add_children(fields, node, left, right, n_left)
            # Go on with the larger child, and let the smaller one wait.
            if 2 * n_left >= size:
                node, nodes.stack[waiting], shed, rows = left, right, rows[n_left:], rows[:n_left]
            else:
                node, nodes.stack[waiting], shed, rows = right, left, rows[:n_left], rows[n_left:]
            waiting += 1
            subtract(matrix, cells, hist, y, shed, width)
            for row in shed:
                hist.by_class[y[row]] -= 1
        if counted:
            clear(matrix, cells, hist, y, rows, width)
        _finish_leaf(hist, nodes, y, node, rows)
    for row in training_rows:
        nodes.places[row] = -1
    return n_nodes


@inline
def _count_classes(hist: Histogram, y: np.ndarray, rows: np.ndarray) -> int:
    """Fill hist.by_class, list the classes that occur in hist.classes, and return their number."""
    n_present = 0
    for row in rows:
        hist.classes[n_present] = y[row]
        n_present += hist.by_class[y[row]] == 0
        hist.by_class[y[row]] += 1
    return n_present


@inline
def _describe(hist: Histogram, n_present: int, fields: np.ndarray, node: int) -> float:
    """Record the node's majority, and return its entropy."""
    leaders = (int64(0), int64(0), int64(0))
    entropy = hist.xlogx[fields[node, SIZE]]
    for label in hist.classes[:n_present]:
        count = hist.by_class[label]
        entropy -= hist.xlogx[count]
        leaders = with_class(leaders, int64(label), count)
    fields[node, MAJORITY], fields[node, CORRECT], fields[node, RIVAL] = leaders
    fields[node, SETTLED] = 0
    return entropy


@part_kernel
def _threshold(
    matrix: SortedMatrix, places: np.ndarray, n_rows: int, feature: int, low: float, high: float
) -> float:
    """The largest value in the whole training set that is not above the cut's midpoint.

    `low` and `high` are the node's values on either side of the cut. The training set is the
    `n_rows` rows of the matrix whose entry in `places` is not -1.
    """
    if matrix.nominal[feature]:
        return 0.5
    middle = highest_threshold(low, high)
    first, end = matrix.column_starts[feature], matrix.column_starts[feature + 1]
    place = first + np.searchsorted(matrix.column_values[first:end], middle, side="right") - 1
    while place >= first and matrix.column_values[place] > low:
        if places[matrix.column_rows[place]] >= 0:
            low = matrix.column_values[place]
        place -= 1
    # Zeros are not stored. One occurs if some training row has no entry in the column.
    if low < 0 <= middle:
        filled = 0
        for row in matrix.column_rows[first:end]:
            filled += places[row] >= 0
        return 0.0 if filled < n_rows else low
    return low


@part_kernel
def _partition(
    matrix: SortedMatrix, nodes: Nodes, node: int, feature: int, threshold: float
) -> int:
    """Move the rows that go right to the back, and return the number of the others."""
    first = nodes.fields[node, FIRST_ROW]
    end = first + nodes.fields[node, SIZE]
    for row in nodes.spare_rows[: _rows_above(matrix, nodes, node, feature, threshold)]:
        end -= 1
        other, place = nodes.rows[uint64(end)], nodes.places[row]
        nodes.rows[uint64(place)], nodes.places[other] = other, place
        nodes.rows[uint64(end)], nodes.places[row] = row, end
    return end - first


@inline
def _rows_above(
    matrix: SortedMatrix, nodes: Nodes, node: int, feature: int, threshold: float
) -> int:
    """List in spare_rows the rows that go right, by way of the column if that is shorter."""
    first, size = int64(nodes.fields[node, FIRST_ROW]), int64(nodes.fields[node, SIZE])
    column, count = rows_beyond(matrix, feature, threshold), uint64(0)
    if threshold >= 0 and len(column) < 2 * size:
        for row in column:
            nodes.spare_rows[count] = row
            # Whether the row is in this node: a place before `first` wraps to a huge number.
            count += uint64(uint64(nodes.places[row] - first) < uint64(size))
    else:
        for row in nodes.rows[first : first + size]:
            nodes.spare_rows[count] = row
            count += uint64(value_at(matrix, row, feature) > threshold)
    return int64(count)


@inline
def _add_children(fields: np.ndarray, node: int, left: int, right: int, n_left: int) -> None:
    """The left child gets the node's first `n_left` rows, and the right child the others."""
    first, size = fields[node, FIRST_ROW], fields[node, SIZE]
    fields[node, LEFT], fields[node, RIGHT] = left, right
    fields[left, FIRST_ROW], fields[left, SIZE] = first, n_left
    fields[right, FIRST_ROW], fields[right, SIZE] = first + n_left, size - n_left


@inline
def _finish_leaf(hist: Histogram, nodes: Nodes, y: np.ndarray, node: int, rows: np.ndarray) -> None:
    """Link the leaf's rows into a list, to which pruning can add, and reset the class counts."""
    fields = nodes.fields
    fields[node, FEATURE], fields[node, FIRST_ROW] = LEAF, -1
    for row in rows:
        hist.by_class[y[row]], nodes.last_trip[row, 0] = 0, -1
        nodes.next_row[row], fields[node, FIRST_ROW] = fields[node, FIRST_ROW], row
