"""Collapsing, and pessimistic pruning with subtree raising."""

import math

import numpy as np

from mlreduce.classifiers.trees.sorted_matrix import SortedMatrix, value_at
from mlreduce.classifiers.trees.workspace import (
    CORRECT,
    FEATURE,
    FIRST_ROW,
    GONE,
    LEAF,
    LEFT,
    MAJORITY,
    RIGHT,
    RIVAL,
    SETTLED,
    SIZE,
    TINY,
    Nodes,
    with_class,
)
from mlreduce.kernels.compiling import hot_kernel, inline, int64, part_kernel, uint32, uint64

_KEEP = -1


@hot_kernel
def prune(matrix: SortedMatrix, nodes: Nodes, y: np.ndarray, n_nodes: int) -> None:
    """From the leaves up, give each node the form with the fewest estimated errors.

    It becomes a leaf, is replaced by its larger child (subtree raising), or stays as it is. As in
    J48, a simpler form wins even if it is worse by up to 0.1 errors.
    """
    _collapse(nodes, n_nodes)
    fields, stack, slack = nodes.fields, nodes.stack, 0.1 + TINY
    stack[0], depth = 0, 1
    while depth:
        node = int64(stack[depth - 1])
        is_leaf, size = fields[node, FEATURE] == LEAF, int64(fields[node, SIZE])
        left, right = int64(fields[node, LEFT]), int64(fields[node, RIGHT])
        if not is_leaf and not (fields[left, SETTLED] and fields[right, SETTLED]):
            stack[depth] = right if fields[left, SETTLED] else left
            depth += 1
            continue
        # Rows that raising has added may have changed the majority.
        if fields[node, RIVAL] >= fields[node, CORRECT]:
            rows = nodes.rows[: _gather(nodes, node, nodes.rows, _KEEP)]
            counts = _majority(nodes.class_counts, y, rows)
            fields[node, MAJORITY], fields[node, CORRECT], fields[node, RIVAL] = counts
        as_leaf = estimated_errors(size, size - fields[node, CORRECT], nodes.confidence, nodes.z)
        nodes.errors[node] = as_leaf
        if not is_leaf:
            as_tree, raised = nodes.errors[left] + nodes.errors[right], as_leaf
            small, large = (left, right) if 2 * fields[left, SIZE] <= size else (right, left)
            if fields[large, FEATURE] != LEAF:
                extra_rows = nodes.rows[: _gather(nodes, small, nodes.rows, _KEEP)]
                raised = _errors_if_raised(matrix, nodes, y, large, extra_rows)
            if as_leaf < min(as_tree, raised) + slack:
                _make_leaf(nodes, node)
            elif raised < as_tree + slack:
                _raise(matrix, nodes, y, node, large, small)
                continue
            else:
                nodes.errors[node] = as_tree
        fields[node, SETTLED] = 1
        depth -= 1


@hot_kernel
def _collapse(nodes: Nodes, n_nodes: int) -> None:
    """Make a leaf of each subtree that gets no more training rows right than a leaf would."""
    fields = nodes.fields
    # Children have higher numbers than their parents, and so come first.
    for node in range(n_nodes - 1, -1, -1):
        nodes.errors[node] = as_leaf = fields[node, SIZE] - fields[node, CORRECT]
        if fields[node, FEATURE] != LEAF:
            below = nodes.errors[fields[node, LEFT]] + nodes.errors[fields[node, RIGHT]]
            if below >= as_leaf:
                _make_leaf(nodes, node)
            else:
                nodes.errors[node] = below


@hot_kernel
def estimated_errors(rows: int, errors: int, confidence: float, z: float) -> float:
    """The upper confidence limit of a leaf's errors.

    Without errors it is the exact binomial limit. Otherwise it is the normal approximation with a
    continuity correction; `z` is the normal quantile of 1 − confidence.
    """
    if errors + 0.5 >= rows:
        return float(rows)
    if errors == 0:
        return rows * (1 - confidence ** (1 / rows))
    rate, zz = (errors + 0.5) / rows, z * z / rows
    spread = z * math.sqrt((rate * (1 - rate) + zz / 4) / rows)
    return rows * (rate + zz / 2 + spread) / (1 + zz)


@part_kernel
def _errors_if_raised(
    matrix: SortedMatrix, nodes: Nodes, y: np.ndarray, top: int, extra_rows: np.ndarray
) -> float:
    """The estimated errors of the subtree at `top` if `extra_rows` were sent down it too."""
    fields, rows = nodes.fields, nodes.spare_rows
    # `extra_rows` is the start of nodes.rows. The leaves that they reach are listed behind them.
    leaves, n_leaves = nodes.rows[len(extra_rows) :], 0
    for row in extra_rows:
        node = _leaf_for(matrix, nodes, top, row)
        leaves[n_leaves] = node
        n_leaves += nodes.first_extra[node] < 0
        nodes.next_extra[row], nodes.first_extra[node] = nodes.first_extra[node], row
    errors = nodes.errors[top]
    for leaf in leaves[:n_leaves]:
        added, correct = 0, fields[leaf, CORRECT]
        extra, nodes.first_extra[leaf] = nodes.first_extra[leaf], -1
        while extra >= 0:
            correct += y[extra] == fields[leaf, MAJORITY]
            rows[added], extra = extra, nodes.next_extra[extra]
            added += 1
        size = fields[leaf, SIZE] + added
        # The classes are counted anew only if another could have overtaken the majority.
        if fields[leaf, RIVAL] + added - (correct - fields[leaf, CORRECT]) > correct:
            _gather(nodes, leaf, rows[added:], _KEEP)
            correct = _majority(nodes.class_counts, y, rows[:size])[1]
        errors += estimated_errors(size, size - correct, nodes.confidence, nodes.z)
        errors -= nodes.errors[leaf]
    return errors


@part_kernel
def _raise(
    matrix: SortedMatrix, nodes: Nodes, y: np.ndarray, top: int, child: int, other: int
) -> None:
    """Replace a node by its child. Only the nodes that the other's rows pass need pruning again."""
    fields = nodes.fields
    extra_rows = nodes.rows[: _gather(nodes, other, nodes.rows, top)]
    for field in (FEATURE, LEFT, RIGHT):
        fields[top, field] = fields[child, field]
    nodes.threshold[top] = nodes.threshold[child]
    fields[child, FEATURE], fields[child, LEFT] = GONE, top
    for row in extra_rows:
        node = uint32(top)
        while fields[node, FEATURE] != LEAF:
            node = _child(matrix, nodes, node, row)
            fields[node, SIZE] += 1
            fields[node, CORRECT] += y[row] == fields[node, MAJORITY]
            fields[node, RIVAL] += y[row] != fields[node, MAJORITY]
            fields[node, SETTLED] = 0
        nodes.next_row[row], fields[node, FIRST_ROW] = fields[node, FIRST_ROW], row


@part_kernel
def _make_leaf(nodes: Nodes, node: int) -> None:
    first = -1
    for row in nodes.rows[: _gather(nodes, node, nodes.rows, node)]:
        nodes.next_row[row], first = first, row
    nodes.fields[node, FEATURE], nodes.fields[node, FIRST_ROW] = LEAF, first


@inline
def _leaf_for(matrix: SortedMatrix, nodes: Nodes, top: int, row: int) -> int:
    """The leaf that a row would reach.

    Raising has long chains pruned again and again, so a row goes on from where it last ended.
    """
    fields, trip = nodes.fields, nodes.last_trip
    node = uint32(trip[row, 1] if trip[row, 0] == top else top)
    while fields[node, FEATURE] == GONE:
        node = uint32(fields[node, LEFT])
    while fields[node, FEATURE] != LEAF:
        node = _child(matrix, nodes, node, row)
    trip[row, 0], trip[row, 1] = top, node
    return node


@inline
def _child(matrix: SortedMatrix, nodes: Nodes, node: int, row: int) -> int:
    if value_at(matrix, row, uint32(nodes.fields[node, FEATURE])) <= nodes.threshold[node]:
        return uint32(nodes.fields[node, LEFT])
    return uint32(nodes.fields[node, RIGHT])


@part_kernel
def _gather(nodes: Nodes, top: int, out: np.ndarray, successor: int) -> int:
    """Write the rows below a node to `out`, and return their number.

    Unless `successor` is _KEEP, the nodes are gone, and it takes their place.
    """
    fields, stack = nodes.fields, nodes.spare_stack
    stack[0], waiting, count = top, 1, 0
    while waiting:
        waiting -= 1
        node = uint32(stack[uint64(waiting)])
        if fields[node, FEATURE] == LEAF:
            row = fields[node, FIRST_ROW]
            while row >= 0:
                out[uint64(count)], row = row, nodes.next_row[uint32(row)]
                count += 1
        else:
            stack[waiting], stack[waiting + 1] = fields[node, LEFT], fields[node, RIGHT]
            waiting += 2
        if successor != _KEEP:
            fields[node, FEATURE], fields[node, LEFT] = GONE, successor
    return count


@inline
def _majority(counts: np.ndarray, y: np.ndarray, rows: np.ndarray) -> tuple[int, int, int]:
    """The most common class, its rows, and those of the next."""
    leaders = (int64(0), int64(0), int64(0))
    for row in rows:
        counts[y[row]] += 1
    for row in rows:
        label = y[row]
        count, counts[label] = counts[label], 0
        leaders = with_class(leaders, int64(label), int64(count))
    return leaders
