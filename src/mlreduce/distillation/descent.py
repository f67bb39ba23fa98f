"""Dual coordinate descent on the squared hinge loss, for all labels at once."""

import numpy as np

from mlreduce.kernels.compiling import hot_kernel

# The prior variance of an intercept, beside about 1 for a weight.
INTERCEPT_VARIANCE = 0.25


@hot_kernel
def sweep(
    starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    order: np.ndarray,
    signs: np.ndarray,
    softness: np.ndarray,
    variances: np.ndarray,
    duals: np.ndarray,
    sums: np.ndarray,
    intercepts: np.ndarray,
    step: np.ndarray,
    curvature: np.ndarray,
) -> None:
    """Visit the rows of a CSR matrix in `order`, and set each one's duals to their best values.

    signs, duals: rows × labels; a sign is 1 or -1.
    softness: 1 / 2C for each row.
    variances, sums: features × labels. Their product is the weights, so a variance of 0 prunes.
    step, curvature: scratch, one a label. All reals are float32.
    """
    labels, zero, one = len(intercepts), np.float32(0), np.float32(1)
    own = np.float32(INTERCEPT_VARIANCE)
    for row in order:
        soft = softness[row]
        for label in range(labels):
            step[label], curvature[label] = intercepts[label], soft + own
        for at in range(starts[row], starts[row + 1]):
            feature, value = np.uint32(columns[at]), values[at]
            for label in range(labels):
                reach = value * variances[feature, label]
                step[label] += reach * sums[feature, label]
                curvature[label] += reach * value
        for label in range(labels):
            sign, old = signs[row, label], duals[row, label]
            new = max(zero, old + (one - sign * step[label] - soft * old) / curvature[label])
            duals[row, label], step[label] = new, (new - old) * sign
            intercepts[label] += own * step[label]
        for at in range(starts[row], starts[row + 1]):
            feature, value = np.uint32(columns[at]), values[at]
            for label in range(labels):
                sums[feature, label] += value * step[label]
