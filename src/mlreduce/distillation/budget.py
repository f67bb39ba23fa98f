"""Spends a number of bytes on the scaling, the weights and the rows, as inner folds advise."""

import numpy as np
from scipy import sparse

from mlreduce.classifiers.calibration import Calibration, promise
from mlreduce.classifiers.thresholds import most_tags
from mlreduce.distillation import coding
from mlreduce.distillation.model import Model, Scorer, calibration_lists
from mlreduce.distillation.rows import Candidates, Rows
from mlreduce.distillation.scaling import from_lists, scaling_lists
from mlreduce.distillation.weights import Prices, Pruner
from mlreduce.validation import Features

_FOLDS = 5
# Inner folds are used until so many rows have been held out. At most so many cells are scored.
_ENOUGH_ROWS, _MOST_CELLS = 3000, 3_000_000
_SCALING_SHARE = 0.2
# The rows' possible parts in the scores, in percent.
_MIXTURES = {"both": (0, 35, 70, 100), "weights": (0,), "rows": (100,)}
PARTS = tuple(_MIXTURES)
# The weights' share of the bytes beside rows.
_WEIGHTS_SHARE = 0.35
# The bytes of an empty scaling, of no weights, of no rows, and of the other lists' heads.
_NO_SCALING, _NO_WEIGHTS, _NO_ROWS, _HEADS = 84, 22, 64, 80
# A label's intercept, offset and cut each take at most ten bits.
_PER_NUMBER = 1.25


def least_bytes(labels: int) -> int:
    """Room for a model that keeps no feature."""
    return _NO_SCALING + _NO_WEIGHTS + _NO_ROWS + _HEADS + int(3 * _PER_NUMBER * labels)


class Training:
    """Fits scorers of a given size, on all rows or without one of its inner folds."""

    def __init__(
        self, points: Features, Y: np.ndarray, trust: np.ndarray, seed: int, prices: Prices
    ) -> None:
        self.prices = prices
        self.points, self.Y, self.trust, self.seed = points, Y, trust, seed
        self.folds = np.random.default_rng([seed, 1]).permutation(len(Y)) % _FOLDS
        self.candidates: Candidates | None = None

    def scorers(self, mixtures: tuple[int, ...], room: float, without: int = -1) -> list[Scorer]:
        """For each mixture, a scorer of `room` bytes beyond an empty one's, without one fold."""
        shape, rest = (self.points.shape[1], self.Y.shape[1]), self.folds != without
        no_weights = sparse.csr_array(shape), np.zeros(shape[1])
        no_rows = Rows.none(*shape), np.zeros(shape[1])
        pairs = {}
        if min(mixtures) < 100:
            pruner = Pruner(
                self.points[rest], self.Y[rest], self.trust[rest], self.seed, self.prices
            )
            pairs[0] = (weights := pruner.fitted(room + _NO_WEIGHTS)), no_rows
        if blends := [part for part in mixtures if 0 < part < 100]:
            assert self.candidates
            if _bytes(weights[0]) > _WEIGHTS_SHARE * room:
                weights = pruner.fitted(_WEIGHTS_SHARE * room + _NO_WEIGHTS)
            rows = self.candidates.fitted(room - _bytes(weights[0]) + _NO_ROWS, without)
            # Rows alone are judged by these, to save a fit. In the end they get all the room.
            pairs |= dict.fromkeys(blends, (weights, rows)) | {100: (no_weights, rows)}
        elif 100 in mixtures:
            assert self.candidates
            pairs[100] = no_weights, self.candidates.fitted(room + _NO_ROWS, without)
        return [Scorer.mixed(*pairs[part], part) for part in mixtures]

    def held_out(
        self, mixtures: tuple[int, ...], room: float, effort: int = 1
    ) -> tuple[np.ndarray, np.ndarray]:
        """Some rows' scores under each mixture, from scorers that never saw them; their labels."""
        left, scores, truth = max(1, effort * _MOST_CELLS // self.Y.shape[1]), [], []
        for fold in range(self.folds.max() + 1):
            tested = np.flatnonzero(self.folds == fold)[:left]
            # A single row cannot be left out.
            scorers = self.scorers(mixtures, room, fold if len(self.Y) > 1 else -1)
            scores.append(np.stack([each.scores(self.points[tested]) for each in scorers]))
            truth.append(self.Y[tested])
            left -= len(tested)
            if not left or sum(map(len, truth)) >= effort * _ENOUGH_ROWS:
                break
        return np.concatenate(scores, axis=1, dtype=float), np.concatenate(truth)


def _bytes(weights: sparse.csr_array) -> int:
    return coding.size(*coding.matrix_lists(weights)) - _NO_WEIGHTS


def distil(X: Features, Y: np.ndarray, budget: int, parts: str, seed: int) -> Model:
    """A model that packs into `budget` bytes, which is at least `least_bytes`."""
    labels = Y.shape[1]
    room = budget - least_bytes(labels)
    lists = scaling_lists(X, Y, _SCALING_SHARE * room)
    room += _NO_SCALING - coding.size(*lists)
    scaling = from_lists(lists)
    training = Training(scaling.points(X), Y, scaling.row_weights(X), seed, Prices())
    # A kept row would give away the words of its text.
    mixtures = _MIXTURES["weights" if scaling.is_text else parts]
    if max(mixtures):
        training.candidates = Candidates(training.points, Y, training.folds, room, seed)
    scores, truth = training.held_out(mixtures, room)
    best = np.argmax([promise(each, truth) for each in scores]) if len(mixtures) > 1 else 0
    calibration = Calibration.fitted(scores[best], truth, Y.sum(axis=0), len(Y))
    room += max(0, int(2 * _PER_NUMBER * labels) - coding.size(*calibration_lists(calibration)))
    scorer = training.scorers((mixtures[best],), room)[0]
    return Model(lists, scorer, calibration, most_tags(X, Y) if scaling.is_text else labels)
