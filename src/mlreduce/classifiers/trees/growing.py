"""Growing a tree.

Trees on sparse data are long chains that shed a few rows at each step. So the histogram follows
the larger child, by subtracting the smaller one's rows, and smaller children wait on a stack.
"""

import numpy as np

from mlreduce.classifiers.trees.cuts import highest_threshold
from mlreduce.classifiers.trees.histogram import Histogram, clear, fill, subtract
from mlreduce.classifiers.trees.splits import best_split
from mlreduce.classifiers.trees.table import Cells, Table, rows_beyond, value_at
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


@part_kernel
def _threshold(
    table: Table, places: np.ndarray, n_rows: int, feature: int, low: float, high: float
) -> float:
    """The largest value in the whole training set that is not above the cut's midpoint."""
    if table.nominal[feature]:
        return 0.5
    middle = highest_threshold(low, high)
    first, end = table.column_starts[feature], table.column_starts[feature + 1]
    place = first + np.searchsorted(table.column_values[first:end], middle, side="right") - 1
    while place >= first and table.column_values[place] > low:
        if places[table.column_rows[place]] >= 0:
            low = table.column_values[place]
        place -= 1
    if low < 0 <= middle:
        filled = 0
        for row in table.column_rows[first:end]:
            filled += places[row] >= 0
        return 0.0 if filled < n_rows else low
    return low


@inline
def _rows_above(table: Table, nodes: Nodes, node: int, feature: int, threshold: float) -> int:
    """List in spare_rows the rows that go right, by way of the column if that is shorter."""
    first, size = int64(nodes.fields[node, FIRST_ROW]), int64(nodes.fields[node, SIZE])
    column, count = rows_beyond(table, feature, threshold), uint64(0)
    if threshold >= 0 and len(column) < 2 * size:
        for row in column:
            nodes.spare_rows[count] = row
            count += uint64(uint64(nodes.places[row] - first) < uint64(size))
    else:
        for row in nodes.rows[first : first + size]:
            nodes.spare_rows[count] = row
            count += uint64(value_at(table, row, feature) > threshold)
    return int64(count)


@part_kernel
def _partition(table: Table, nodes: Nodes, node: int, feature: int, threshold: float) -> int:
    """Move the rows that go right to the back, and return the number of the others."""
    first = nodes.fields[node, FIRST_ROW]
    end = first + nodes.fields[node, SIZE]
    for row in nodes.spare_rows[: _rows_above(table, nodes, node, feature, threshold)]:
        end -= 1
        other, place = nodes.rows[uint64(end)], nodes.places[row]
        nodes.rows[uint64(place)], nodes.places[other] = other, place
        nodes.rows[uint64(end)], nodes.places[row] = row, end
    return end - first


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


@hot_kernel
def grow(
    table: Table,
    cells: Cells,
    hist: Histogram,
    nodes: Nodes,
    y: np.ndarray,
    training_rows: np.ndarray,
    width: int,
) -> int:
    """Grow on these rows and the first `width` features. Returns the number of nodes."""
    fields, n_rows = nodes.fields, len(training_rows)
    for place, row in enumerate(training_rows):
        nodes.rows[place], nodes.places[row] = row, place
    # J48 leaves attributes with at least 0.3 values a row out of the mean gain, unless all are so.
    nominal_in_mean = 0.3 * n_rows > 2 or bool(table.nominal[:width].all())
    # Until a node is finished, FIRST_ROW is where its rows start in nodes.rows.
    fields[0, FIRST_ROW], fields[0, SIZE] = 0, n_rows
    nodes.stack[0], waiting, n_nodes = 0, 1, 1
    while waiting:
        waiting -= 1
        node = int64(nodes.stack[waiting])
        rows = nodes.rows[fields[node, FIRST_ROW] :][: fields[node, SIZE]]
        n_present, counted = 0, False
        for row in rows:
            hist.classes[n_present] = y[row]
            n_present += hist.by_class[y[row]] == 0
            hist.by_class[y[row]] += 1
        while True:
            size = len(rows)
            entropy = _describe(hist, n_present, fields, node)
            # A lone error never gets a leaf to itself, so any subtree would be collapsed.
            if fields[node, CORRECT] >= size - 1 or size < 2 * hist.min_leaf:
                break
            if not counted:
                fill(table, cells, hist, y, rows, width)
                counted = True
            majority = int64(fields[node, MAJORITY])
            split = best_split(table, cells, hist, size, majority, entropy, nominal_in_mean)
            feature, low, high = split
            if feature < 0:
                break
            threshold = _threshold(table, nodes.places, n_rows, feature, low, high)
            n_left = _partition(table, nodes, node, feature, threshold)
            left, right, n_nodes = n_nodes, n_nodes + 1, n_nodes + 2
            fields[node, FEATURE], fields[node, LEFT], fields[node, RIGHT] = feature, left, right
            nodes.threshold[node] = threshold
            fields[left, FIRST_ROW], fields[left, SIZE] = fields[node, FIRST_ROW], n_left
            fields[right, FIRST_ROW] = fields[node, FIRST_ROW] + n_left
            fields[right, SIZE] = size - n_left
            if 2 * n_left >= size:
                node, nodes.stack[waiting], shed, rows = left, right, rows[n_left:], rows[:n_left]
            else:
                node, nodes.stack[waiting], shed, rows = right, left, rows[:n_left], rows[n_left:]
            waiting += 1
            subtract(table, cells, hist, y, shed, width)
            for row in shed:
                hist.by_class[y[row]] -= 1
        if counted:
            clear(table, cells, hist, y, rows, width)
        fields[node, FEATURE], fields[node, FIRST_ROW] = LEAF, -1
        for row in rows:
            hist.by_class[y[row]], nodes.last_trip[row, 0] = 0, -1
            nodes.next_row[row], fields[node, FIRST_ROW] = fields[node, FIRST_ROW], row
    for row in training_rows:
        nodes.places[row] = -1
    return n_nodes
