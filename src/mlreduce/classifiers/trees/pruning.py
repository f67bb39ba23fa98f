"""Collapsing, and pessimistic pruning with subtree raising."""

import math

import numpy as np

from mlreduce.classifiers.trees.table import Table, value_at
from mlreduce.classifiers.trees.workspace import (
    CORRECT,
    FEATURE,
    FIRST_ROW,
    LEFT,
    MAJORITY,
    RIGHT,
    SETTLED,
    SIZE,
    TINY,
    Nodes,
)
from mlreduce.jit import hot_kernel, inline, int64, uint32


@hot_kernel
def estimated_errors(rows: int, errors: int, confidence: float, z: float) -> float:
    """The upper confidence limit of a leaf's errors."""
    if errors + 0.5 >= rows:
        return float(rows)
    if errors == 0:
        return rows * (1 - confidence ** (1 / rows))
    rate, zz = (errors + 0.5) / rows, z * z / rows
    spread = z * math.sqrt((rate * (1 - rate) + zz / 4) / rows)
    return rows * (rate + zz / 2 + spread) / (1 + zz)


@inline
def _gather(nodes: Nodes, top: int, out: np.ndarray) -> int:
    """Write the rows below a node to `out`, and return their number."""
    fields, stack = nodes.fields, nodes.spare_stack
    stack[0], waiting, count = top, 1, 0
    while waiting:
        waiting -= 1
        node = stack[waiting]
        if fields[node, FEATURE] >= 0:
            stack[waiting], stack[waiting + 1] = fields[node, LEFT], fields[node, RIGHT]
            waiting += 2
            continue
        row = fields[node, FIRST_ROW]
        while row >= 0:
            out[count], row = row, nodes.next_row[row]
            count += 1
    return count


@inline
def _majority(counts: np.ndarray, y: np.ndarray, rows: np.ndarray) -> tuple[int, int]:
    majority, correct = 0, 0
    for row in rows:
        label = y[row]
        counts[label] += 1
        if counts[label] > correct or (counts[label] == correct and label < majority):
            majority, correct = label, counts[label]
    for row in rows:
        counts[y[row]] = 0
    return majority, correct


@hot_kernel
def _make_leaf(nodes: Nodes, node: int) -> None:
    first = -1
    for row in nodes.rows[: _gather(nodes, node, nodes.rows)]:
        nodes.next_row[row], first = first, row
    nodes.fields[node, FEATURE], nodes.fields[node, FIRST_ROW] = -1, first


@inline
def _child(table: Table, nodes: Nodes, node: int, row: int) -> int:
    if value_at(table, row, nodes.fields[node, FEATURE]) <= nodes.threshold[node]:
        return uint32(nodes.fields[node, LEFT])
    return uint32(nodes.fields[node, RIGHT])


@hot_kernel
def _errors_with_guests(
    table: Table, nodes: Nodes, y: np.ndarray, top: int, guests: np.ndarray
) -> float:
    """The estimated errors of a subtree if the guests were sent down it too."""
    fields, rows = nodes.fields, nodes.spare_rows
    # The leaves that get guests are listed behind the guests, where there is room for them all.
    hosts, n_hosts = nodes.rows[len(guests) :], 0
    for row in guests:
        node = uint32(top)
        while fields[node, FEATURE] >= 0:
            node = _child(table, nodes, node, row)
        hosts[n_hosts] = node
        n_hosts += nodes.first_guest[node] < 0
        nodes.next_guest[row], nodes.first_guest[node] = nodes.first_guest[node], row
    errors = nodes.errors[top]
    for leaf in hosts[:n_hosts]:
        added, correct = 0, fields[leaf, CORRECT]
        guest, nodes.first_guest[leaf] = nodes.first_guest[leaf], -1
        while guest >= 0:
            correct += y[guest] == fields[leaf, MAJORITY]
            rows[added], guest = guest, nodes.next_guest[guest]
            added += 1
        size = fields[leaf, SIZE] + added
        if 2 * correct < size:
            _gather(nodes, leaf, rows[added:])
            correct = _majority(nodes.class_counts, y, rows[:size])[1]
        errors += estimated_errors(size, size - correct, nodes.confidence, nodes.z)
        errors -= nodes.errors[leaf]
    return errors


@hot_kernel
def _raise(
    table: Table, nodes: Nodes, y: np.ndarray, top: int, child: int, guests: np.ndarray
) -> None:
    """Replace a node by its child. Only the nodes that the guests pass need pruning again."""
    fields = nodes.fields
    for field in (FEATURE, LEFT, RIGHT):
        fields[top, field] = fields[child, field]
    nodes.threshold[top] = nodes.threshold[child]
    for row in guests:
        node = uint32(top)
        while fields[node, FEATURE] >= 0:
            node = _child(table, nodes, node, row)
            fields[node, SIZE] += 1
            fields[node, CORRECT] += y[row] == fields[node, MAJORITY]
            fields[node, SETTLED] = 0
        nodes.next_row[row], fields[node, FIRST_ROW] = fields[node, FIRST_ROW], row


@hot_kernel
def _collapse(nodes: Nodes, n_nodes: int) -> None:
    """Make a leaf of each subtree that gets no more training rows right than a leaf would."""
    fields = nodes.fields
    for node in range(n_nodes - 1, -1, -1):
        nodes.errors[node] = as_leaf = fields[node, SIZE] - fields[node, CORRECT]
        if fields[node, FEATURE] >= 0:
            below = nodes.errors[fields[node, LEFT]] + nodes.errors[fields[node, RIGHT]]
            if below >= as_leaf:
                _make_leaf(nodes, node)
            else:
                nodes.errors[node] = below


@hot_kernel
def prune(table: Table, nodes: Nodes, y: np.ndarray, n_nodes: int) -> None:
    _collapse(nodes, n_nodes)
    fields, stack, slack = nodes.fields, nodes.stack, 0.1 + TINY
    stack[0], depth = 0, 1
    while depth:
        node = int64(stack[depth - 1])
        is_leaf, size = fields[node, FEATURE] < 0, int64(fields[node, SIZE])
        left, right = int64(fields[node, LEFT]), int64(fields[node, RIGHT])
        if not is_leaf and not (fields[left, SETTLED] and fields[right, SETTLED]):
            stack[depth] = right if fields[left, SETTLED] else left
            depth += 1
            continue
        # Rows that raising has added may have changed the majority.
        if 2 * fields[node, CORRECT] <= size:
            rows = nodes.rows[: _gather(nodes, node, nodes.rows)]
            fields[node, MAJORITY], fields[node, CORRECT] = _majority(nodes.class_counts, y, rows)
        as_leaf = estimated_errors(size, size - fields[node, CORRECT], nodes.confidence, nodes.z)
        nodes.errors[node] = as_leaf
        if not is_leaf:
            as_tree, raised = nodes.errors[left] + nodes.errors[right], as_leaf
            small, large = (left, right) if 2 * fields[left, SIZE] <= size else (right, left)
            guests = nodes.rows[:0]
            if fields[large, FEATURE] >= 0:
                guests = nodes.rows[: _gather(nodes, small, nodes.rows)]
                raised = _errors_with_guests(table, nodes, y, large, guests)
            if as_leaf < min(as_tree, raised) + slack:
                _make_leaf(nodes, node)
            elif raised < as_tree + slack:
                _raise(table, nodes, y, node, large, guests)
                continue
            else:
                nodes.errors[node] = as_tree
        fields[node, SETTLED] = 1
        depth -= 1
