"""Linear support vector machines with the squared hinge loss, for many labels side by side.

The method is LIBLINEAR's dual coordinate descent (Hsieh and others, ICML 2008).
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from scipy import sparse
from sklearn.svm import LinearSVC

from mlreduce.kernels.compiling import hot_kernel
from mlreduce.kernels.simd import aligned_zeros, primitive, repeated, vector_at
from mlreduce.validation import Matrix

_LANES = 8
# More labels' weights would not fit the processor's cache.
_LABELS_AT_ONCE = 64
# Descent ends when a pass finds the duality gap to be this share of the loss.
_TOLERANCE = 0.005
_PASSES, _NEWTON_STEPS = 100, 100_000


def signs_of(Y: np.ndarray) -> np.ndarray:
    """1 or -1 for each cell, with labels added up to whole vectors of the processor."""
    padded = np.pad(Y, [(0, 0), (0, -Y.shape[1] % _LANES)])
    return np.where(padded, np.float32(1), np.float32(-1)).copy(order="C")


@primitive(types.void, types.float32[::1], types.float32, types.float32[::1], types.int64)
def _add_times(builder: Any, target: Any, factor: Any, source: Any, vectors: Any) -> None:
    """target += factor × source. The compiler's own loop spends longer on setting itself up."""
    kind, factors = ir.VectorType(ir.FloatType(), _LANES), repeated(builder, factor, _LANES)
    with cgutils.for_range(builder, vectors) as loop:
        to, of = (
            vector_at(builder, each, loop.index, _LANES, 0, kind) for each in (target, source)
        )
        added = builder.fmul(factors, builder.load(of, align=4))
        builder.store(builder.fadd(builder.load(to, align=4), added), to, align=4)


@hot_kernel
def sweep(
    starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    order: np.ndarray,
    signs: np.ndarray,
    softness: np.ndarray,
    variances: np.ndarray | None,
    duals: np.ndarray,
    sums: np.ndarray,
    intercepts: np.ndarray,
    intercept_variance: float,
    step: np.ndarray,
    curvature: np.ndarray,
) -> None:
    """Dual coordinate descent on the squared hinge loss, for all labels at once.

    It visits the rows of a CSR matrix in `order`, and sets each one's duals to their best values.
    signs, duals: rows × labels, padded as by `signs_of`.
    softness: 1 / 2C for each row.
    variances, sums: features × labels. Their product is the weights, so a variance of 0 prunes.
        None stands for variances of 1.
    step, curvature: scratch, one a label. All reals are float32.
    """
    labels, zero, one = len(intercepts), np.float32(0), np.float32(1)
    own = np.float32(intercept_variance)
    for row in order:
        soft, length = softness[row], zero
        for label in range(labels):
            step[label], curvature[label] = intercepts[label], soft + own
        for at in range(starts[row], starts[row + 1]):
            feature, value = np.uint32(columns[at]), values[at]
            if variances is None:
                _add_times(step, value, sums[feature], labels // _LANES)
                length += value * value
            else:
                for label in range(labels):
                    reach = value * variances[feature, label]
                    step[label] += reach * sums[feature, label]
                    curvature[label] += reach * value
        for label in range(labels):
            sign, old = signs[row, label], duals[row, label]
            slope = one - sign * step[label] - soft * old
            new = max(zero, old + slope / (curvature[label] + length))
            duals[row, label], step[label] = new, (new - old) * sign
            intercepts[label] += own * step[label]
        for at in range(starts[row], starts[row + 1]):
            _add_times(sums[np.uint32(columns[at])], values[at], step, labels // _LANES)


def _descended(points: Matrix, Y: np.ndarray, costs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The weights with the intercepts as a last row, and which labels have not converged."""
    signs, softness = signs_of(Y), (0.5 / costs).astype(np.float32)
    weights = aligned_zeros((points.shape[1] + 1, signs.shape[1]), np.float32)
    duals, (step, bend) = np.zeros_like(signs), aligned_zeros((2, signs.shape[1]), np.float32)
    starts, columns, values = points.indptr, points.indices, points.data.astype(np.float32)
    curvature = (points.power(2).sum(axis=1) + 1 + softness).astype(np.float32)
    random, state = np.random.default_rng(0), (None, duals, weights[:-1], weights[-1], 1.0)
    for _ in range(_PASSES):
        moves = duals.copy()
        order = random.permutation(len(Y))
        sweep(starts, columns, values, order, signs, softness, *state, step, bend)
        moves -= duals
        gaps = np.einsum("i,ij,ij->j", curvature**2 / softness, moves, moves)
        is_moving = (gaps > _TOLERANCE * np.einsum("ij->j", duals))[: Y.shape[1]]
        if not is_moving.any():
            break
    return weights[:, : Y.shape[1]], is_moving


def fit_weights(points: Matrix, Y: np.ndarray, costs: np.ndarray, least: float) -> Matrix:
    """Columns × labels, with the intercepts as a last row. Weights below `least` become 0.

    `costs` is the inverse strength of the penalty, for each row.
    """
    parts = [sparse.csr_array((points.shape[1] + 1, 0))]
    for start in range(0, Y.shape[1], _LABELS_AT_ONCE):
        some = Y[:, start : start + _LABELS_AT_ONCE]
        weights, is_moving = _descended(points, some, costs)
        # Descent stalls under a weak penalty, where Newton's method does not.
        for label in np.flatnonzero(is_moving & some.any(axis=0) & ~some.all(axis=0)):
            newton = LinearSVC(dual=False, tol=1e-4 / max(1, costs.max()), max_iter=_NEWTON_STEPS)
            newton.fit(points, some[:, label], costs)
            weights[:, label] = np.append(newton.coef_, newton.intercept_)
        parts.append(sparse.csr_array(np.where(abs(weights) > least, weights, 0), dtype=float))
    return sparse.hstack(parts, format="csr")
