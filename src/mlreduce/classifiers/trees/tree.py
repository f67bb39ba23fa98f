"""Finished trees: building them on a shared matrix, and sending rows down them."""

from typing import Any

import numpy as np
from scipy import sparse

from mlreduce.classifiers.trees.growing import grow
from mlreduce.classifiers.trees.histogram import Histogram, new_histogram
from mlreduce.classifiers.trees.pruning import prune
from mlreduce.classifiers.trees.sorted_matrix import Cells, SortedMatrix, make_cells, sort_matrix
from mlreduce.classifiers.trees.workspace import (
    FEATURE,
    FIRST_ROW,
    LEAF,
    LEFT,
    MAJORITY,
    RIGHT,
    Nodes,
    new_nodes,
)
from mlreduce.kernels.compiling import inline, kernel
from mlreduce.validation import Matrix

# The columns of a finished tree, whose nodes are in preorder: a left child follows its parent.
TESTED, THRESHOLD, RIGHT_CHILD, CLASS = range(4)


@kernel
def build_tree(
    matrix: SortedMatrix,
    cells: Cells,
    hist: Histogram,
    nodes: Nodes,
    y: np.ndarray,
    training_rows: np.ndarray,
    width: int,
    leaf_of_row: np.ndarray,
) -> np.ndarray:
    """C4.5: grow a tree on the rows numbered in `training_rows`, and prune it.

    Returns a row for each node. `leaf_of_row` receives the node at which each training row ends.
    """
    n_nodes = grow(matrix, cells, hist, nodes, y, training_rows, width)
    prune(matrix, nodes, y, n_nodes)
    return _in_preorder(nodes, n_nodes, leaf_of_row)


@inline
def _in_preorder(nodes: Nodes, n_nodes: int, leaf_of_row: np.ndarray) -> np.ndarray:
    """Copy the nodes that pruning has left. A right child tells its parent where it lands."""
    fields, stack, parents = nodes.fields, nodes.stack, nodes.spare_stack
    tree = np.zeros((n_nodes, 4))
    stack[0], parents[0], waiting, count = 0, -1, 1, 0
    while waiting:
        waiting -= 1
        node = stack[waiting]
        if parents[waiting] >= 0:
            tree[parents[waiting], RIGHT_CHILD] = count
        tree[count, TESTED], tree[count, CLASS] = fields[node, FEATURE], fields[node, MAJORITY]
        if fields[node, FEATURE] != LEAF:
            tree[count, THRESHOLD] = nodes.threshold[node]
            stack[waiting], parents[waiting] = fields[node, RIGHT], count
            stack[waiting + 1], parents[waiting + 1] = fields[node, LEFT], -1
            waiting += 2
        else:
            row = fields[node, FIRST_ROW]
            while row >= 0:
                leaf_of_row[row] = count
                row = nodes.next_row[row]
        count += 1
    return tree[:count].copy()


@kernel
def _find_leaves(
    tree: np.ndarray,
    indptr: np.ndarray,
    indices: np.ndarray,
    data: np.ndarray,
    width: int,
    appended: np.ndarray,
) -> np.ndarray:
    """The node at which each row of a CSR matrix of `width` features ends.

    `appended` holds the rows' 0/1 features from `width` on, which are a chain's earlier labels.
    """
    leaves, values = np.empty(len(indptr) - 1, dtype=np.int64), np.zeros(width)
    for row in range(len(leaves)):
        for entry in range(indptr[row], indptr[row + 1]):
            values[indices[entry]] = data[entry]
        node = 0
        while tree[node, TESTED] >= 0:
            feature = int(tree[node, TESTED])
            value = values[feature] if feature < width else appended[row, feature - width]
            node = node + 1 if value <= tree[node, THRESHOLD] else int(tree[node, RIGHT_CHILD])
        leaves[row] = node
        for entry in range(indptr[row], indptr[row + 1]):
            values[indices[entry]] = 0
    return leaves


class Tree:
    """A tree over classes 0, 1, …. `appended` holds 0/1 features that follow those of X."""

    def __init__(
        self, nodes: np.ndarray, leaves: np.ndarray, y: np.ndarray, n_classes: int
    ) -> None:
        self.nodes = nodes
        shares = sparse.csr_array((np.ones(len(y)), (leaves, y)), shape=(len(nodes), n_classes))
        shares.data /= np.repeat(np.bincount(leaves, minlength=len(nodes)), np.diff(shares.indptr))
        self.shares = shares

    def _leaves(self, X: Matrix, appended: np.ndarray | None) -> np.ndarray:
        appended = np.zeros((0, 0), dtype=bool) if appended is None else appended
        return _find_leaves(self.nodes, X.indptr, X.indices, X.data, X.shape[1], appended)

    def predict(self, X: Matrix, appended: np.ndarray | None = None) -> np.ndarray:
        return self.nodes[self._leaves(X, appended), CLASS].astype(np.int64)

    def expect(self, X: Matrix, by_class: Any, appended: np.ndarray | None = None) -> Any:
        """The rows' class probabilities, multiplied by a matrix with a row for each class."""
        return self.shares[self._leaves(X, appended)] @ by_class


class TreeTrainer:
    """Grows any number of trees on one matrix, which is sorted once."""

    def __init__(self, X: Matrix, nominal: np.ndarray, min_leaf: int, confidence: float) -> None:
        self.matrix = sort_matrix(X, nominal)
        self.min_leaf, self.confidence, self.shape = min_leaf, confidence, X.shape
        self.two_class_space = self._space(np.zeros(X.shape[0], dtype=np.uint32), 2)

    def _space(self, y: np.ndarray, n_classes: int) -> tuple[Cells, Histogram, Nodes]:
        cells = make_cells(self.matrix, y, n_classes)
        hist = new_histogram(self.matrix, cells, n_classes, self.min_leaf)
        return cells, hist, new_nodes(len(y), n_classes, self.confidence)

    def fit(self, y: np.ndarray, n_classes: int, rows: np.ndarray, width: int) -> Tree:
        """A tree on a mask of rows and the first `width` features."""
        y, rows = y.astype(np.uint32), np.flatnonzero(rows).astype(np.uint32)
        cells, hist, nodes = self.two_class_space if n_classes <= 2 else self._space(y, n_classes)
        leaves = np.empty(len(y), dtype=np.int32)
        tree = build_tree(self.matrix, cells, hist, nodes, y, rows, width, leaves)
        return Tree(tree, leaves[rows], y[rows], n_classes)
