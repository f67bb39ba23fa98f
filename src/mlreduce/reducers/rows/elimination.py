"""Backward elimination: repeatedly delete the rows whose votes the training set misses least."""

import numpy as np
from scipy import sparse

from mlreduce.kernels.compiling import kernel
from mlreduce.neighbours.index import Index
from mlreduce.neighbours.space import Space
from mlreduce.neighbours.votes import vote_weights
from mlreduce.validation import Features

_VOTERS = 25
_SHARE_PER_ROUND = 0.1
# Weight added to every vote's total, so that one lucky neighbour counts for little.
_SMOOTHING = 2.0


def nearest_kept(
    index: Index, X: Features, kept: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """Every training row's nearest kept rows, which the index holds, and their distances."""
    own = np.where(kept, np.cumsum(kept) - 1, -1)
    found, apart = index.nearest(X, count, own)
    return np.where(found >= 0, np.flatnonzero(kept)[found], -1).astype(np.int32), apart


def eliminate(
    space: Space,
    X: Features,
    Y: np.ndarray,
    keep: int,
    random: np.random.RandomState,
    neighbours: str,
) -> np.ndarray:
    """A mask of `keep` rows. All rows, deleted ones too, judge the votes that they get."""
    labels = sparse.csr_array(Y)
    # Rare labels weigh more, as they do in macro-F1.
    importance = np.maximum(1, Y.sum(axis=0)) ** -0.5
    tie_order = random.permutation(len(Y))
    kept, listed = np.ones(len(Y), dtype=bool), np.inf
    while (left := int(kept.sum())) > keep:
        # Lists are updated by striking out deleted rows, and made anew when half of those are gone.
        if 2 * left < listed:
            index = Index(space, X if kept.all() else X[kept], neighbours)
            (found, apart), listed = nearest_kept(index, X, kept, 3 * _VOTERS), left
            del index
        worth = _worth(found, apart, kept, labels.indptr, labels.indices, importance, _VOTERS)
        rows = tie_order[kept[tie_order]]
        doomed = min(left - keep, max(1, int(_SHARE_PER_ROUND * left)))
        kept[rows[np.argsort(worth[rows], kind="stable")[:doomed]]] = False
    return kept


@kernel
def _worth(
    found: np.ndarray,
    apart: np.ndarray,
    kept: np.ndarray,
    starts: np.ndarray,
    labels: np.ndarray,
    importance: np.ndarray,
    k: int,
) -> np.ndarray:
    """How much the weighted squared error of all vote shares would grow without each row.

    found, apart: each row's nearest rows and their distances. They may list deleted rows, or -1.
    kept: a mask of the rows that are not deleted.
    starts, labels: Y in CSR form; row i has the labels `labels[starts[i] : starts[i + 1]]`.
    importance: each label's weight in the error.
    k: how many rows vote. One more is looked up, because its distance sets their weights.

    A row's error is the sum over labels of importance × (truth − votes / total)². Multiplied out,
    it needs only the sums `agreement` (of importance × truth × votes) and `squares` (of
    importance × votes²). Taking a voter away changes only the terms of that voter's labels, so
    nothing is summed anew. No other row takes its place, and the other weights stay.
    """
    worth = np.zeros(len(kept))
    voters, distances, weights = np.empty(k + 1, np.int32), np.empty(k + 1), np.empty(k)
    votes, truth = np.zeros(len(importance)), np.zeros(len(importance))
    for row in range(len(kept)):
        count = 0
        distances[:] = np.inf
        for place, other in enumerate(found[row]):
            if other >= 0 and kept[other] and count <= k:
                voters[count], distances[count] = other, apart[row, place]
                count += 1
        count = vote_weights(distances, k, weights)
        for label in labels[starts[row] : starts[row + 1]]:
            truth[label] = 1
        # The error is a constant - 2 × agreement / total + squares / total².
        total, agreement, squares = _SMOOTHING, 0.0, 0.0
        for place in range(count):
            voter, weight = voters[place], weights[place]
            total += weight
            for label in labels[starts[voter] : starts[voter + 1]]:
                agreement += importance[label] * truth[label] * weight
                # (v + w)² − v² = w × (2v + w)
                squares += importance[label] * weight * (2 * votes[label] + weight)
                votes[label] += weight
        error = (squares / total - 2 * agreement) / total
        for place in range(count):
            voter, weight = voters[place], weights[place]
            rest, agreement_left, squares_left = total - weight, agreement, squares
            for label in labels[starts[voter] : starts[voter + 1]]:
                agreement_left -= importance[label] * truth[label] * weight
                squares_left -= importance[label] * weight * (2 * votes[label] - weight)
            worth[voter] += (squares_left / rest - 2 * agreement_left) / rest - error
        votes[:], truth[:] = 0, 0
    return worth
