"""From held-out odds to probabilities that come true, and to the cut for a wanted precision."""

from typing import Any

import numpy as np
from scipy import optimize, sparse
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

# The calibration's log-odds are right around the thresholds, and too bold far above them.
KNOTS = np.array([-16, -4, -2, 0, 1.5, 3, 6, 16])
_FLATTEST, _PULL = 0.01, 2.0
_FEWEST_ANSWERS, _FOLDS = 10, 5


def heights(odds: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """The true log-odds at the knots: a rising broken line, held towards a straight one."""
    # In sixteenths, the cells fall into a few hundred levels.
    levels, level_of = np.unique(np.rint(16 * odds.ravel()), return_inverse=True)
    counts, hits = np.bincount(level_of), np.bincount(level_of, truth.ravel())
    design = np.c_[
        np.ones(len(levels)), (levels[:, None] / 16 - KNOTS[:-1]).clip(0, np.diff(KNOTS))
    ]

    def loss(slopes: np.ndarray) -> tuple[float, np.ndarray]:
        fitted, bends = design @ slopes, np.diff(slopes[1:])
        value = counts @ np.logaddexp(0, fitted) - hits @ fitted + _PULL * bends @ bends / 2
        pull = np.r_[0, -np.diff(bends, prepend=0, append=0)]
        return value, design.T @ (counts * expit(fitted) - hits) + _PULL * pull

    start = np.r_[KNOTS[0], np.ones(len(KNOTS) - 1)]
    bounds = [(-24, 0), *[(_FLATTEST, 2)] * (len(KNOTS) - 1)]
    slopes = optimize.minimize(loss, start, jac=True, bounds=bounds, method="L-BFGS-B").x
    return np.cumsum(slopes * np.r_[1, np.diff(KNOTS)])


def _precisions(sureness: np.ndarray, truth: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Rising levels, and the precision from each up, less half a standard error."""
    levels, level_of = np.unique(sureness, return_inverse=True)
    counts, hits = (np.bincount(level_of, one)[::-1].cumsum()[::-1] for one in (None, truth))
    shares = hits / counts
    errors = np.sqrt(shares * (1 - shares) / counts)
    return levels, np.where(counts >= _FEWEST_ANSWERS, shares - errors / 2, 0)


def _by_tag(odds: np.ndarray, tags: np.ndarray, truth: np.ndarray, count: int) -> Any:
    """A slope, and each tag's level: the chance of a hit is their sum, as log-odds."""
    design = sparse.hstack([3 * odds[:, None], sparse.eye_array(count, format="csr")[tags]])
    if truth.all() or not truth.any():
        return 1.0, np.zeros(count)
    model = LogisticRegression(C=0.5, max_iter=500).fit(design, truth)
    return max(_FLATTEST, 3 * model.coef_[0, 0]), model.coef_[0, 1:] + model.intercept_


def cuts_for(precision: float, odds: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Each tag's cut, in sixteenths, so that held-out answers are that precise in all.

    Some tags stay doubtful at any odds, as when people leave out the obvious one. So among the
    confident answers, each tag's record counts beside the odds.
    """
    levels, shares = _precisions(np.floor(16 * odds.ravel()), truth.ravel())
    lowest = levels[(shares >= 0.8 * min(precision, shares.max())).argmax()]
    rows, tags = np.nonzero(16 * odds >= lowest)
    damped, hits, count = np.arcsinh(odds[rows, tags]), truth[rows, tags], truth.shape[1]
    # The level is chosen on answers that the tags' records do not hold.
    sureness, folds = np.zeros(len(rows)), rows % _FOLDS
    for held in (folds == fold for fold in np.unique(folds)):
        slope, records = _by_tag(damped[~held], tags[~held], hits[~held], count)
        sureness[held] = slope * damped[held] + records[tags[held]]
    levels, shares = _precisions(sureness, hits)
    if shares.max() < precision:
        raise ValueError(
            f"No threshold gives a precision of {precision:g} on held-out texts. The most that "
            f"these texts support is {np.floor(100 * shares.max()) / 100:.2f}."
        )
    slope, records = _by_tag(damped, tags, hits, count)
    needed = (levels[(shares >= precision).argmax()] - records) / slope
    return np.floor(16 * np.sinh(needed.clip(-5, 5))).clip(lowest - 1)
