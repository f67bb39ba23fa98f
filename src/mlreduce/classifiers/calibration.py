"""From held-out scores to confidences, and to thresholds for the three F1s."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import optimize
from scipy.special import expit, logit

from mlreduce.classifiers.thresholds import LEVELS, best_level, qualities

# Log-odds are whole multiples of 1 / _STEPS, and at most so many of them.
_STEPS, _MOST = 16, 255
# The slopes and the intercept when there is no evidence, and the least that a slope can be.
_PRIOR, _FLATTEST = np.array([3.0, 2.0, 0.0]), 0.25
# Negative cells below this score are many and alike, so about _SAMPLE of them stand for all.
_EASY, _SAMPLE = -0.5, 20_000
_OFFSET_PULL = 3.0


@dataclass
class Calibration:
    """A cell's log-odds are linear in its score and its row's top score, plus its label's offset.

    The top score lifts the best label of a row in which all scores are low.
    """

    slopes: np.ndarray
    offsets: np.ndarray
    cuts: np.ndarray

    @classmethod
    def fitted(cls, scores: np.ndarray, Y: np.ndarray, counts: np.ndarray, rows: int) -> Self:
        """`counts` are each label's positives among all the training `rows`."""
        slopes = _rounded(_pooled(scores, Y))
        odds = cls(slopes, np.zeros(Y.shape[1]), np.zeros(0)).log_odds(scores)
        offsets = _offsets(odds, Y)
        # Cuts come from the pooled confidences, which rare labels' few positives cannot unsettle.
        cuts = logit(_thresholds(expit(odds), Y).clip(1e-4, 0.99)) + offsets
        cuts = np.where(counts == 0, np.inf, np.where(counts == rows, -np.inf, cuts))
        return cls(slopes, _rounded(offsets), _rounded(cuts))

    def log_odds(self, scores: np.ndarray) -> np.ndarray:
        behind, ahead, intercept = (self.slopes / _STEPS).tolist()
        odds = scores * behind
        odds += (ahead - behind) * scores.max(axis=1, keepdims=True) + intercept
        odds += (self.offsets / _STEPS).astype(odds.dtype)
        # Just inside the outermost cuts, which so mean "always" and "never".
        return odds.clip((0.5 - _MOST) / _STEPS, (_MOST - 0.5) / _STEPS, out=odds)

    @property
    def cut_odds(self) -> np.ndarray:
        return self.cuts / _STEPS


def _rounded(odds: np.ndarray) -> np.ndarray:
    return np.rint(odds * _STEPS).clip(-_MOST, _MOST)


def _pooled(scores: np.ndarray, Y: np.ndarray) -> np.ndarray:
    """One logistic regression for all cells: on the gap to the row's top score, and on that."""
    hard, share = Y | (scores > _EASY), min(1, _SAMPLE / Y.size)
    rows, labels = np.nonzero(hard | (np.random.default_rng(0).random(Y.shape) < share))
    top, truth = scores.max(axis=1)[rows], Y[rows, labels]
    design = np.stack([scores[rows, labels] - top, top, np.ones(len(top))])
    weights = np.where(hard[rows, labels], 1, 1 / share)

    def loss(slopes: np.ndarray) -> tuple[float, np.ndarray]:
        odds, apart = slopes @ design, slopes - _PRIOR
        value = weights @ np.logaddexp(0, np.where(truth, -odds, odds))
        slope = design @ (weights * (expit(odds) - truth))
        return (value + apart @ apart / 2) / len(top), (slope + apart) / len(top)

    bounds = [(_FLATTEST, None), (_FLATTEST, None), (None, None)]
    return optimize.minimize(loss, _PRIOR, jac=True, bounds=bounds, method="L-BFGS-B").x


def _offsets(odds: np.ndarray, Y: np.ndarray) -> np.ndarray:
    """What each label's log-odds lack, shrunk towards 0. Newton's method, in short steps."""
    offsets, positives = np.zeros(Y.shape[1]), Y.sum(axis=0)
    for _ in range(4):
        chances = expit(odds + offsets)
        expected = chances.sum(axis=0)
        curvature = expected - np.einsum("ij,ij->j", chances, chances) + _OFFSET_PULL
        offsets += ((positives - expected - _OFFSET_PULL * offsets) / curvature).clip(-1, 1)
    return offsets


def _thresholds(chances: np.ndarray, Y: np.ndarray) -> np.ndarray:
    """A prediction raises an expected F1 if its chance is above half of that F1.

    So a label's threshold lies between half its own F1 and half the micro F1, nearer the one that
    its predictions move more. One factor for all labels is then fitted to the truth.
    """
    thresholds, positives = np.full(Y.shape[1], 0.2), chances.sum(axis=0)
    for _ in range(4):
        predicted = chances > thresholds
        hits = np.einsum("ij,ij->j", chances, predicted)
        sizes = predicted.sum(axis=0) + positives + 1e-3
        own, pooled = (hits + 0.1) / (sizes + 1), (hits.sum() + 0.1) / (sizes.sum() + 1)
        # Micro F1 counts twice: it stands in for example F1 too.
        sway, pooled_sway = 1 / (len(sizes) * sizes), 2 / sizes.sum()
        thresholds = (sway * own + pooled_sway * pooled) / (sway + pooled_sway)
    ratios = thresholds / pooled
    return ratios * LEVELS[best_level(_smooth(qualities(chances / ratios, Y)))]


def _smooth(curve: np.ndarray) -> np.ndarray:
    return np.convolve(np.pad(curve, 2, "edge"), np.array([1, 2, 3, 2, 1]) / 9, "valid")


def promise(scores: np.ndarray, Y: np.ndarray) -> float:
    """How good some scores' F1s can be: a quick stand-in for a calibration, to compare them by."""
    top = scores.max(axis=1, keepdims=True)
    # A row's top score helps where labels compete, and misleads where they are independent.
    lifted = (scores - share * top for share in (0, 0.4))
    return max(float(_smooth(qualities((each + 1) / 1.5, Y)).max()) for each in lifted)
