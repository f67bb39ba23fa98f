"""SCLS: a greedy order by relevance to the labels, discounted by redundancy with earlier features.

A step costs the non-zeros of the rows that store the chosen feature, and one look at each waiting
feature. No features × features table is made. All information is in bits × rows.
"""

import numpy as np

from mlreduce.kernels.compiling import hot_kernel
from mlreduce.reducers.features.bins import Binned, c_log_c

# Merits that differ by less than this many bits are tied, and the lower feature wins.
TOLERANCE = 1e-11


def scls_order(binned: Binned, Y: np.ndarray) -> np.ndarray:
    """The features in the order of their choice. Constant ones are left out."""
    codes, sizes = binned
    (rows, features), bins = codes.shape, sizes.shape[1]
    waiting = np.flatnonzero(sizes.max(axis=1) < rows).astype(np.uint32)
    cells = codes.indptr, codes.indices.astype(np.uint32), codes.data.view(np.uint8)
    margins = sizes, rows - sizes[:, 0], c_log_c(np.arange(rows + 1))
    scratch = np.zeros((features, bins, bins), np.int32), np.zeros(features, bool), sizes[0].copy()

    def add_information(stored: np.ndarray, its_bins: np.ndarray, sums: np.ndarray) -> None:
        target = stored.astype(np.uint32), its_bins.view(np.uint8)
        _add_information(*cells, *margins, *scratch, *target, waiting, sums)

    relevance, redundancy = np.zeros((2, features))
    for label in Y.T:
        add_information(np.flatnonzero(label), label[label], relevance)

    # The merit is relevance × (1 − redundancy / entropy).
    prices = np.zeros(features)
    prices[waiting] = relevance[waiting] / binned.entropies()[waiting]
    columns, order = codes.tocsc(), np.empty(len(waiting), dtype=np.intp)
    for step in range(len(order)):
        place = _best(waiting, relevance, prices, redundancy, TOLERANCE * rows)
        order[step] = chosen = waiting[place]
        waiting = np.delete(waiting, place)
        column = slice(*columns.indptr[chosen : chosen + 2])
        add_information(columns.indices[column], columns.data[column], redundancy)
    return order


@hot_kernel
def _best(
    waiting: np.ndarray,
    relevance: np.ndarray,
    prices: np.ndarray,
    redundancy: np.ndarray,
    tolerance: float,
) -> int:
    """The place in `waiting` of the feature with the highest merit."""
    best, to_beat = 0, -np.inf
    for place in range(len(waiting)):
        feature = waiting[place]
        merit = relevance[feature] - prices[feature] * redundancy[feature]
        if merit > to_beat:
            best, to_beat = place, merit + tolerance
    return best


@hot_kernel
def _add_information(
    starts: np.ndarray,
    features: np.ndarray,
    codes: np.ndarray,
    sizes: np.ndarray,
    stored: np.ndarray,
    table: np.ndarray,
    joint: np.ndarray,
    met: np.ndarray,
    target_sizes: np.ndarray,
    target_rows: np.ndarray,
    target_bins: np.ndarray,
    waiting: np.ndarray,
    sums: np.ndarray,
) -> None:
    """Add to `sums` each waiting feature's mutual information with one target.

    starts, features, codes: the binned matrix, row by row, without bin 0.
    sizes, stored: each feature's rows by bin, and outside bin 0. table: c·log2(c) for each count c.
    joint, met: scratch, zero for the waiting features: feature × its bin × the target's, and
        whether a feature is stored in any of the target's rows. target_sizes: scratch.
    target_rows, target_bins: the target's rows outside bin 0, and their bins.
    """
    rows, bins = len(table) - 1, len(target_sizes)
    target_sizes.fill(0)
    for at in range(len(target_rows)):
        row, theirs = target_rows[at], target_bins[at]
        target_sizes[theirs] += 1
        for entry in range(starts[row], starts[row + 1]):
            joint[features[entry], codes[entry], theirs] += 1
            met[features[entry]] = True
    others = rows - len(target_rows)
    constant = table[rows] - table[others]

    for feature in waiting:
        # If the two are never stored together, all terms cancel but those of the two bins 0.
        bits, in_neither = constant - table[rows - stored[feature]], others - stored[feature]
        if met[feature]:
            met[feature] = False
            for own in range(1, bins):
                together = 0
                for theirs in range(1, bins):
                    count = joint[feature, own, theirs]
                    joint[feature, own, theirs] = 0
                    joint[feature, 0, theirs] += count
                    bits, together = bits + table[count], together + count
                bits += table[sizes[feature, own] - together] - table[sizes[feature, own]]
                in_neither += together
            for theirs in range(1, bins):
                size = target_sizes[theirs]
                bits += table[size - joint[feature, 0, theirs]] - table[size]
                joint[feature, 0, theirs] = 0
        sums[feature] += bits + table[in_neither]
