"""The measures written straight from their definitions, for one dense single-label problem."""

import numpy as np


def acc2(present, positive):
    if positive.all() or not positive.any():
        return np.zeros(present.shape[1])
    return abs(present[positive].mean(axis=0) - present[~positive].mean(axis=0))


def entropy(y):
    shares = np.unique(y, return_counts=True)[1] / len(y)
    return -(shares * np.log2(shares)).sum()


def gain(bins, y):
    return entropy(y) - sum((bins == b).mean() * entropy(y[bins == b]) for b in np.unique(bins))


def mdl_cuts(x, y):
    candidates = np.unique(x)[:-1]
    if not len(candidates):
        return []
    gains = np.array([gain(x <= cut, y) for cut in candidates])
    cut = candidates[np.argmax(gains > gains.max() - 1e-11)]
    low = x <= cut
    k = len(set(y))
    price = np.log2(len(candidates)) + np.log2(3.0**k - 2) - k * entropy(y)
    price += sum(len(set(side)) * entropy(side) for side in (y[low], y[~low]))
    if gains.max() <= max(price / len(y), 0):
        return []
    return [*mdl_cuts(x[low], y[low]), cut, *mdl_cuts(x[~low], y[~low])]


def information_gain(X, y, nominal):
    return np.array(
        [
            gain(x if is_nominal else np.searchsorted(mdl_cuts(x, y), x), y)
            for x, is_nominal in zip(X.T, nominal, strict=True)
        ]
    )


def relieff(X, y, k):
    spans = np.ptp(X, axis=0)
    scores = np.zeros(X.shape[1])
    for row in range(len(X)):
        differences = abs(X - X[row]) / np.where(spans > 0, spans, 1)
        distances = differences.sum(axis=1).round(9)
        for group in np.unique(y):
            others = [other for other in np.flatnonzero(y == group) if other != row]
            slots = others[:k]
            for other in others[k:]:
                worst = np.argmax(distances[slots])
                if distances[other] < distances[slots[worst]]:
                    slots[worst] = other
            if slots:
                share = -1 if group == y[row] else (y == group).sum() / (y != y[row]).sum()
                scores += share * differences[slots].mean(axis=0)
    return scores / len(X)


def chi_square(x, y):
    observed = np.array([[((x == a) & (y == b)).sum() for b in set(y)] for a in set(x)])
    expected = np.outer(observed.sum(axis=1), observed.sum(axis=0)) / len(y)
    return ((observed - expected) ** 2 / expected).sum()


def binned(X, bins):
    """For whole numbers, so that no rounding decides on which side of an edge a value lies."""
    return np.minimum(bins - 1, (X - X.min(axis=0)) * bins // np.maximum(1, np.ptp(X, axis=0)))


def ppt_mi(X, y, limit):
    counts = (y[:, None] == y).sum(axis=1)
    while limit > 1 and len(set(y[counts >= limit])) < 2:
        limit -= 1
    return [gain(x, y[counts >= limit]) for x in X[counts >= limit].T]


def scls(X, Y):
    def merit(x):
        redundancy = sum(gain(x, X[:, earlier]) for earlier in order)
        return sum(gain(x, y) for y in Y.T) * (1 - redundancy / entropy(x))

    order, waiting = [], list(np.flatnonzero(np.ptp(X, axis=0)))
    while waiting:
        merits = np.array([merit(X[:, feature]) for feature in waiting])
        order.append(waiting.pop(np.argmax(merits > merits.max() - 1e-11)))
    return order
