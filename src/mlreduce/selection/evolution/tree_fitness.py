"""The fitness of binary relevance and classifier chains on our C4.5. It grows the real trees."""

from typing import Any, NamedTuple

import numpy as np

from mlreduce.classifiers.binary_relevance import BinaryRelevance, ClassifierChain
from mlreduce.classifiers.learners import plain_tree
from mlreduce.classifiers.trees.histogram import Histogram
from mlreduce.classifiers.trees.table import Cells, Table, rows_beyond
from mlreduce.classifiers.trees.tree import CLASS, RIGHT_CHILD, TESTED, THRESHOLD, build_tree
from mlreduce.classifiers.trees.workspace import Nodes
from mlreduce.kernels.bits import (
    WORDS,
    bit,
    empty_sets,
    list_rows,
    load,
    nothing,
    pack,
    size,
    store,
)
from mlreduce.kernels.compiling import hot_kernel, kernel
from mlreduce.kernels.draws import word_at
from mlreduce.selection.evolution.fitness import BlockFitness
from mlreduce.validation import Matrix

_CACHED_TREES = 61


def grows_plain_trees(classifier: Any) -> bool:
    ours = type(classifier) in (BinaryRelevance, ClassifierChain)
    return ours and plain_tree(classifier.estimator) is not None


class _Block(NamedTuple):
    n_features: int
    chained: bool
    order: np.ndarray
    y: np.ndarray  # by label
    everyone: np.ndarray
    ones: np.ndarray  # the rows that have each 0/1 feature
    place_in_ones: np.ndarray
    reaching: np.ndarray  # the rows that reach each node
    training_rows: np.ndarray
    leaves: np.ndarray
    # Each label's recent trees, found by a hash of their column. They lie in a ring of nodes,
    # and one is gone when the ring has come round to it.
    cached_columns: np.ndarray
    cached_spans: np.ndarray
    ring: np.ndarray
    ring_end: np.ndarray


class TreeFitness(BlockFitness):
    def __init__(self, classifier: Any, X: Matrix, Y: np.ndarray, alpha: float) -> None:
        super().__init__(Y, alpha)
        rows, labels = Y.shape
        self.separable = not classifier.chained
        order = classifier.label_order(labels)
        tree: Any = plain_tree(classifier.estimator)
        trainer = tree.trainer(X, Y[:, order] if classifier.chained else None)
        table = trainer.table
        cells, hist, nodes = trainer.two_class_space
        self.space = (table, cells, hist, nodes)
        nominal = (table.nominal & (np.diff(table.column_starts) > 0))[: X.shape[1]]
        self.block = _Block(
            X.shape[1],
            classifier.chained,
            order,
            np.ascontiguousarray(Y.T, dtype=np.uint32),
            pack(np.ones((rows, 1), dtype=bool)),
            pack(X[:, nominal].astype(bool).toarray()),
            np.cumsum(nominal) - 1,
            empty_sets(rows + 2),
            np.zeros(rows, dtype=np.uint32),
            np.zeros(rows, dtype=np.int32),
            empty_sets(labels * _CACHED_TREES),
            np.zeros((labels * _CACHED_TREES, 2), dtype=np.int64),
            np.empty((_CACHED_TREES * (rows + 8 * labels), 4)),
            np.zeros(1, dtype=np.int64),
        )

    def predict(self, chromosome: np.ndarray) -> None:
        places = np.arange(len(self.predicted))
        labels = self.block.order
        columns = np.minimum(labels, len(chromosome) - 1)
        _predict(*self.space, self.block, places, chromosome, columns, self.predicted, labels)

    def predict_label(
        self, label: int, columns: np.ndarray, slots: np.ndarray, out: np.ndarray
    ) -> None:
        _predict(*self.space, self.block, np.full(len(slots), label), columns, slots, out, slots)


@kernel
def _predict(
    table: Table,
    cells: Cells,
    hist: Histogram,
    nodes: Nodes,
    block: _Block,
    places: np.ndarray,
    columns: np.ndarray,
    sources: np.ndarray,
    out: np.ndarray,
    targets: np.ndarray,
) -> None:
    """Train the label at places[i] of the order on columns[sources[i]], into out[targets[i]]."""
    ring, spans = block.ring, block.cached_spans
    for step in range(len(places)):
        label, source = block.order[places[step]], sources[step]
        code = np.uint64(0)
        for word in range(WORDS):
            code = word_at(code ^ columns[source, word], 1)
        entry = label * _CACHED_TREES + np.int64(code % np.uint64(_CACHED_TREES))
        start, length = spans[entry, 0], spans[entry, 1]
        same = size(load(block.cached_columns, entry) ^ load(columns, source)) == 0
        if not (same and length and block.ring_end[0] - start <= len(ring)):
            rows = block.training_rows[: list_rows(columns, source, block.training_rows)]
            width = block.n_features + block.chained * places[step]
            y = block.y[label]
            tree = build_tree(table, cells, hist, nodes, y, rows, width, block.leaves)
            start, length = block.ring_end[0], len(tree)
            if start % len(ring) + length > len(ring):
                start += -start % len(ring)
            for node in range(length):
                for field in range(4):
                    ring[start % len(ring) + node, field] = tree[node, field]
            spans[entry, 0], spans[entry, 1], block.ring_end[0] = start, length, start + length
            store(block.cached_columns, entry, load(columns, source))
        _apply(table, block, ring[start % len(ring) :][:length], out, targets[step])


@hot_kernel
def _apply(table: Table, block: _Block, tree: np.ndarray, out: np.ndarray, target: int) -> None:
    """Send all the block's rows down a tree at once. A chain reads earlier labels from `out`."""
    reaching, spare = block.reaching, len(block.reaching) - 1
    store(reaching, 0, load(block.everyone, 0))
    predicted = nothing()
    for node in range(len(tree)):
        feature, threshold = int(tree[node, TESTED]), tree[node, THRESHOLD]
        if feature < 0:
            if tree[node, CLASS]:
                predicted = predicted | load(reaching, node)
            continue
        if feature >= block.n_features:
            above = load(out, block.order[feature - block.n_features])
        elif table.nominal[feature]:
            above = load(block.ones, block.place_in_ones[feature])
        else:
            store(reaching, spare, nothing())
            for row in rows_beyond(table, feature, threshold):
                reaching[spare, row >> 6] |= bit(row)
            above = load(reaching, spare) if threshold >= 0 else ~load(reaching, spare)
        store(reaching, int(tree[node, RIGHT_CHILD]), load(reaching, node) & above)
        store(reaching, node + 1, load(reaching, node) & ~above)
    store(out, target, predicted)
