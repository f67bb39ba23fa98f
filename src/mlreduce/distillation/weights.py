"""A linear model for each label, pruned to a number of bytes and fitted again."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import sparse

from mlreduce.classifiers.hinge import signs_of, sweep
from mlreduce.distillation import coding
from mlreduce.validation import Features

# Weights are whole multiples of this.
STEP = 0.1
_C = 0.5
_SWEEPS = 2
# A weight w gives itself the prior variance _SPREAD × √(|w| + _FLOOR) in the next round.
_SPREAD, _FLOOR = 1.5, 0.02
_USUAL_BYTES = 1.2
# The prior variance of an intercept, beside about 1 for a weight.
_INTERCEPT_VARIANCE = 0.25


class Prices(NamedTuple):
    """The bytes of a matrix of weights; and what each feature costs once it has any, in weights."""

    size: Callable[[sparse.csr_array], int] = lambda steps: coding.size(*coding.matrix_lists(steps))
    features: np.ndarray | None = None


def _after_prices(worth: np.ndarray, features: np.ndarray, prices: np.ndarray) -> np.ndarray:
    """No weight is worth more than the best that its feature's weights earn with its price."""
    order = np.lexsort((-worth, features))
    features, gains = features[order], worth[order].astype(float) ** 2
    first, totals = features.searchsorted(features), gains.cumsum()
    earned = totals - totals[first] + gains[first]
    earned /= np.arange(len(order)) - first + 1 + prices[features]
    best, capped = np.zeros(len(prices)), np.empty(len(worth))
    np.maximum.at(best, features, earned)
    capped[order] = np.minimum(gains, best[features])
    return capped


class Pruner:
    """Fits in rounds. Each shrinks small weights further, and drops those that matter least."""

    def __init__(
        self, points: Features, Y: np.ndarray, trust: np.ndarray, seed: int, prices: Prices
    ) -> None:
        self._prices = prices
        self._points = sparse.csr_array(points, dtype=np.float32)
        self._labels, self._random = Y.shape[1], np.random.default_rng(seed)
        self._signs = signs_of(Y)
        padded = self._signs > 0
        self._softness = (0.5 / (_C * trust)).astype(np.float32)
        self._duals = np.zeros_like(self._signs)
        self._intercepts = (2 * padded.mean(axis=0) - 1).astype(np.float32)
        self._sums = np.zeros((points.shape[1], padded.shape[1]), dtype=np.float32)
        self._variances = np.ones_like(self._sums)
        energy = np.bincount(self._points.indices, self._points.data**2, points.shape[1])
        self._reach = np.sqrt(np.sqrt(energy)).astype(np.float32)
        self._descend()

    def _descend(self) -> None:
        starts, columns, values = self._points.indptr, self._points.indices, self._points.data
        state = self._variances, self._duals, self._sums, self._intercepts, _INTERCEPT_VARIANCE
        step, curvature = np.empty((2, len(self._intercepts)), dtype=np.float32)
        signs, softness = self._signs, self._softness
        for _ in range(_SWEEPS):
            order = self._random.permutation(len(self._signs))
            sweep(starts, columns, values, order, signs, softness, *state, step, curvature)

    def _largest(self, least: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The flat places, values and worths of the weights above `least`."""
        weights = (self._variances * self._sums).ravel()
        places = np.flatnonzero(abs(weights) > least)
        values, features = weights[places], places // len(self._intercepts)
        worth = abs(values) * self._reach[features]
        if self._prices.features is not None:
            worth = _after_prices(worth, features, self._prices.features)
        return places, values, worth

    def prune(self, count: int) -> None:
        places, values, worth = self._largest(STEP / 20)
        kept = _best(worth, count)
        self._variances.fill(0)
        self._variances.ravel()[places[kept]] = _SPREAD * np.sqrt(abs(values[kept]) + _FLOOR)
        self._descend()

    def _rounded(self, room: float) -> sparse.csr_array:
        """The most useful weights that fit the room, in steps."""
        places, values, worth = self._largest(0.501 * STEP)
        where, steps = np.divmod(places, len(self._intercepts)), np.rint(values / STEP)
        count = len(places)
        while True:
            kept = _best(worth, count)
            cells = steps[kept], (where[0][kept], where[1][kept])
            matrix = sparse.csr_array(cells, shape=(len(self._sums), self._labels), dtype=float)
            if (used := self._prices.size(matrix)) <= room or not count:
                return matrix
            count = max(0, int(count * room / used * 0.995))

    def fitted(self, room: float) -> tuple[sparse.csr_array, np.ndarray]:
        """The weights in steps, in at most `room` bytes, and the intercepts."""
        self.prune(int(2 * room / _USUAL_BYTES))
        trial = self._rounded(room)
        self.prune(int(room * max(1, trial.nnz) / self._prices.size(trial)))
        return self._rounded(room), self._intercepts[: self._labels].astype(float)


def _best(worth: np.ndarray, count: int) -> np.ndarray | slice:
    """The places of the greatest values: at most `count`, and fewer if there is a tie."""
    if max(0, count) >= len(worth):
        return slice(None)
    cut = len(worth) - max(0, count) - 1
    return np.flatnonzero(worth > np.partition(worth, cut)[cut])
