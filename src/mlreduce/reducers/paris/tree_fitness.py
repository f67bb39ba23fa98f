"""The fitness of binary relevance and classifier chains on our C4.5. It grows the real trees."""

from typing import Any, NamedTuple

import numpy as np

from mlreduce.classifiers.binary_relevance import BinaryRelevance, ClassifierChain
from mlreduce.classifiers.learners import plain_tree
from mlreduce.classifiers.trees.block.growing import Grower, grow, new_grower
from mlreduce.classifiers.trees.block.nodes import (
    COLUMN,
    LEFT,
    POSITIVES,
    RIGHT,
    SIZE,
    Nodes,
    new_nodes,
)
from mlreduce.classifiers.trees.block.pruning import prune
from mlreduce.classifiers.trees.workspace import LEAF
from mlreduce.kernels.bits import empty_sets, load, nothing, pack, size, store
from mlreduce.kernels.compiling import hot_kernel, part_kernel, uint32
from mlreduce.reducers.paris.ceiling import (
    Ceiling,
    best_quality,
    cheapest_first,
    enter_errors,
    forget_errors,
    new_ceiling,
)
from mlreduce.reducers.paris.fitness import BlockFitness, Scorecard, quality, reduction
from mlreduce.reducers.paris.memory import Memory, entry_for, new_memory, recalls, remember
from mlreduce.validation import Matrix

# Python, and with it Ctrl-C, gets a turn when the grown nodes × the block's non-zeros pass this.
_STRETCH = 10**8
# A tree on so many rows costs far more than a check of the ceiling.
_COSTLY_ROWS = 20


def grows_plain_trees(classifier: Any) -> bool:
    ours = type(classifier) in (BinaryRelevance, ClassifierChain)
    return ours and plain_tree(classifier.estimator) is not None


class _Block(NamedTuple):
    n_features: int
    chained: bool
    shares_rows: bool  # every label trains on the rows that have any selected cell
    shared_rows: np.ndarray  # one set: those of the chromosome in hand
    stretch: int  # the nodes that one call may grow, and then finish its tree
    first_look: int  # the ceiling is not checked before so many labels are predicted
    order: np.ndarray  # the labels, as they follow the features in a chain
    everyone: np.ndarray  # one set
    memory: Memory


class TreeFitness(BlockFitness):
    def __init__(self, classifier: Any, X: Matrix, Y: np.ndarray, alpha: float) -> None:
        super().__init__(Y, alpha)
        rows, labels = Y.shape
        self.separable = not classifier.chained
        order = classifier.label_order(labels)
        tree: Any = plain_tree(classifier.estimator)
        matrix = tree.trainer(X, Y[:, order] if classifier.chained else None).matrix
        self.grower = new_grower(matrix, X.shape[1])
        self.nodes = new_nodes(rows, tree.min_leaf, tree.confidence)
        self.block = _Block(
            X.shape[1],
            classifier.chained,
            classifier.chained and classifier.rows == "any",
            empty_sets(1),
            1 + _STRETCH // (1 + len(matrix.values)),
            3 * labels // 4 if classifier.chained else 0,
            order,
            pack(np.ones((rows, 1), dtype=bool)),
            new_memory(labels),
        )
        self.ceiling = new_ceiling(Y)
        # Without a chain the costliest trees come last, where the ceiling may spare them.
        self.places = np.arange(labels) if classifier.chained else cheapest_first(Y)

    def of(self, chromosome: np.ndarray) -> float:
        return float(self.of_children(chromosome[None], np.zeros(1, dtype=np.int64), -np.inf)[0])

    def of_children(self, pool: np.ndarray, slots: np.ndarray, floor: float) -> np.ndarray:
        values = np.empty(len(slots))
        self._train(self.places, pool, slots, floor, self.predicted, values)
        return values

    def predict_label(
        self, label: int, columns: np.ndarray, slots: np.ndarray, out: np.ndarray
    ) -> None:
        pool = columns.reshape(len(columns), 1, -1)
        self._train(np.array([label]), pool, slots, -np.inf, out, np.empty(0))

    def _train(self, places: np.ndarray, pool: np.ndarray, slots: np.ndarray, *rest: Any) -> None:
        space, done = (self.grower, self.nodes, self.block, self.card, self.ceiling), 0
        while done < len(slots) * len(places):
            self.stop.check()
            done = _train(*space, self.alpha, done, places, pool, slots, *rest)


@hot_kernel
def _train(
    grower: Grower,
    nodes: Nodes,
    block: _Block,
    card: Scorecard,
    ceiling: Ceiling,
    alpha: float,
    step: int,
    places: np.ndarray,
    pool: np.ndarray,
    slots: np.ndarray,
    floor: float,
    out: np.ndarray,
    values: np.ndarray,
) -> int:
    """For each chromosome of pool[slots], train the labels at these places of the order.

    With room for `values`, the predictions go to out[label], and each chromosome gets its fitness,
    or `floor` if it cannot do better. Without, those of the one label go to out[slot].
    The trees are numbered through: this starts at `step`, and returns the number to go on from.
    """
    grown, scoring = 0, len(values) > 0
    while step < len(slots) * len(places) and grown < block.stretch:
        child, turn = divmod(step, len(places))
        chromosome, label = pool[slots[child]], block.order[places[turn]]
        if turn == 0 and scoring:
            forget_errors(ceiling)
            values[child] = alpha * reduction(card, chromosome)
        if block.shares_rows:
            if turn == 0:
                _unite(chromosome, block.shared_rows)
            chromosome = block.shared_rows
        column = min(label, len(chromosome) - 1)
        training, truth = load(chromosome, column), load(card.truth, label)
        may_give_up = scoring and turn >= block.first_look and size(training) >= _COSTLY_ROWS
        entry = entry_for(label, chromosome, column)
        if recalls(block.memory, entry, training):
            predicted = load(block.memory.predictions, entry)
        elif may_give_up and values[child] + best_quality(ceiling) < floor:
            # Skip this chromosome's remaining trees.
            values[child], step = floor, step - turn + len(places)
            continue
        else:
            n_nodes = grow(
                grower, nodes, training, truth, block.n_features + block.chained * places[turn]
            )
            prune(nodes, truth, n_nodes)
            grown += n_nodes
            predicted, read_labels = _apply(nodes, block, out)
            if not read_labels:
                remember(block.memory, entry, training, predicted)
        store(out, label if scoring else slots[child], predicted)
        if scoring:
            enter_errors(ceiling, label, predicted, truth)
            if turn == len(places) - 1:
                values[child] += quality(card, out)
        step += 1
    return step


@part_kernel
def _unite(sets: np.ndarray, out: np.ndarray) -> None:
    """out[0] = the union of the sets."""
    rows = nothing()
    for index in range(len(sets)):
        rows = rows | load(sets, index)
    store(out, 0, rows)


@part_kernel
def _apply(nodes: Nodes, block: _Block, earlier: np.ndarray) -> tuple[Any, bool]:
    """The block's rows that the tree calls positive, and whether it tests any `earlier` label.

    `earlier` holds the predictions by label. A tree that tests them cannot be remembered by its
    training rows alone.
    """
    fields, predicted, read_labels = nodes.fields, nothing(), False
    node, rows, waiting = uint32(0), load(block.everyone, 0), 0
    while True:
        column = fields[node, COLUMN]
        if column == LEAF:
            if 2 * fields[node, POSITIVES] > fields[node, SIZE]:
                predicted = predicted | rows
            if not waiting:
                return predicted, read_labels
            waiting -= 1
            node, rows = nodes.pending_nodes[waiting], load(nodes.pending_rows, waiting)
            continue
        above = load(nodes.above, node)
        if column >= block.n_features:
            above, read_labels = load(earlier, block.order[column - block.n_features]), True
        nodes.pending_nodes[waiting] = fields[node, RIGHT]
        store(nodes.pending_rows, waiting, rows & above)
        node, rows, waiting = uint32(fields[node, LEFT]), rows & ~above, waiting + 1
