"""The gain of a numeric feature after Fayyad and Irani's MDL discretisation, as Weka does it.

A column becomes a sorted list of entries (value, class, number of rows). Its zeros take one entry
for each class that also has a non-zero, and a single REST entry for all other classes, so the cost
follows the non-zeros however many rows and classes there are.
"""

import numpy as np

from mlreduce.kernels.compiling import inline, kernel
from mlreduce.validation import Matrix

REST = -1
# Cuts whose costs differ by less than this many bits a row are tied, and the lowest wins.
TOLERANCE = 1e-11


def discretised_gains(X: Matrix, targets: np.ndarray, table: np.ndarray) -> np.ndarray:
    """Targets × features, for class numbers as targets × rows and a table of c·log2(c)."""
    columns = X.tocsc()
    order = np.lexsort((columns.data, np.repeat(np.arange(X.shape[1]), np.diff(columns.indptr))))
    starts, rows = columns.indptr.astype(np.int64), columns.indices[order].astype(np.int64)
    values = columns.data[order]
    return np.array(
        [_target_gains(starts, rows, values, target.astype(np.int64), table) for target in targets]
    )


@kernel
def _target_gains(
    starts: np.ndarray, rows: np.ndarray, values: np.ndarray, target: np.ndarray, table: np.ndarray
) -> np.ndarray:
    n = len(target)
    sizes = np.zeros(target.max() + 1, dtype=np.int64)
    for row in range(n):
        sizes[target[row]] += 1
    all_classes, all_terms = 0, 0.0
    for size in sizes:
        all_classes += size > 0
        all_terms += table[size]

    value, group, weight = np.empty(n + 1), np.empty(n + 1, np.int64), np.empty(n + 1, np.int64)
    counts, seen = np.zeros_like(sizes), np.empty_like(sizes)
    sides, stack = np.empty((2, n + 2, 3)), np.empty((n + 2, 2), dtype=np.int64)
    gains = np.zeros(len(starts) - 1)
    for feature in range(len(gains)):
        first, last = starts[feature], starts[feature + 1]
        classes, negatives = 0, 0
        for at in range(first, last):
            own = target[rows[at]]
            if counts[own] == 0:
                seen[classes] = own
                classes += 1
            counts[own] += 1
            negatives += values[at] < 0

        end, rest_rows, rest_terms = negatives, n, all_terms
        for own in seen[:classes]:
            if counts[own] < sizes[own]:
                value[end], group[end], weight[end] = 0.0, own, sizes[own] - counts[own]
                end += 1
            counts[own] = 0
            rest_rows -= sizes[own]
            rest_terms -= table[sizes[own]]
        if rest_rows:
            value[end], group[end], weight[end] = 0.0, REST, rest_rows
            end += 1
        zeros = end - negatives
        for at in range(first, last):
            entry = at - first + (zeros if values[at] > 0 else 0)
            value[entry], group[entry], weight[entry] = values[at], target[rows[at]], 1

        entries, rest = (value, group, weight), (rest_terms, all_classes - classes)
        bits = _bits_saved(entries, last - first + zeros, rest, table, counts, sides, stack)
        gains[feature] = bits / n
    return gains


@inline
def _bits_saved(
    entries: tuple,
    length: int,
    rest: tuple,
    table: np.ndarray,
    counts: np.ndarray,
    sides: np.ndarray,
    stack: np.ndarray,
) -> float:
    """Cut intervals for as long as it pays. The savings of the cuts add up to rows × gain."""
    value = entries[0]
    below, above = sides[0], sides[1]
    saved, pending = 0.0, 1
    stack[0, 0], stack[0, 1] = 0, length
    while pending:
        pending -= 1
        first, last = stack[pending, 0], stack[pending, 1]
        if value[first] == value[last - 1]:
            continue
        _describe_prefixes(entries, first, last, 1, rest, table, counts, below)
        rows, bits, classes = below[last - 1, 0], below[last - 1, 1], below[last - 1, 2]
        if classes == 1:
            continue
        _describe_prefixes(entries, last - 1, first - 1, -1, rest, table, counts, above)
        candidates, cut, least = 0, first, np.inf
        for at in range(first + 1, last):
            if value[at - 1] < value[at]:
                candidates += 1
                cost = below[at - 1, 1] + above[at, 1]
                if cost < least - TOLERANCE * rows:
                    cut, least = at, cost
        # log2(3^k − 2), in a form that does not overflow with hundreds of labelsets.
        price = np.log2(candidates) + classes * np.log2(3.0) + np.log2(1 - 2 * 3.0**-classes)
        price -= classes * bits / rows
        price += below[cut - 1, 2] * below[cut - 1, 1] / below[cut - 1, 0]
        price += above[cut, 2] * above[cut, 1] / above[cut, 0]
        if bits - least > max(price, 0.0):
            saved += bits - least
            stack[pending, 0], stack[pending, 1] = first, cut
            stack[pending + 1, 0], stack[pending + 1, 1] = cut, last
            pending += 2
    return saved


@kernel
def _describe_prefixes(
    entries: tuple,
    start: int,
    stop: int,
    step: int,
    rest: tuple,
    table: np.ndarray,
    counts: np.ndarray,
    out: np.ndarray,
) -> None:
    """out[at] = (rows, rows × entropy, classes) of the entries from `start` to `at`."""
    _, group, weight = entries
    rows, terms, classes = 0, 0.0, 0
    for at in range(start, stop, step):
        rows += weight[at]
        if group[at] == REST:
            terms += rest[0]
            classes += rest[1]
        else:
            before = counts[group[at]]
            counts[group[at]] = before + weight[at]
            terms += table[before + weight[at]] - table[before]
            classes += before == 0
        out[at, 0], out[at, 1], out[at, 2] = rows, table[rows] - terms, classes
    for at in range(start, stop, step):
        if group[at] != REST:
            counts[group[at]] = 0
